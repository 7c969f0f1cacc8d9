"""The bot's memory over many commands, eight at a time, in the load's mix without its autocompletes.

The first fifth fills the caches. Flat means under 5% more from there to the end.
"""

import asyncio
import time

import psutil

from benchmarks import load
from benchmarks.asking import MIX, send
from benchmarks.bots import running
from benchmarks.report import megabytes, row

AT_ONCE = 8
STAGES = 10
MOST_SECONDS = 1800


async def run(inputs):
    count = inputs.sizes.soak_commands
    plan, listeners = load.prepare(inputs, count, MIX | {"autocomplete": 0})
    async with running(inputs.spare_home(inputs.scale), listeners) as (discord, bot):
        process, own, workers, started = psutil.Process(bot.pid), [], [], time.perf_counter()
        async with asyncio.timeout(MOST_SECONDS):
            for stage in range(STAGES):
                waiting = iter(plan[stage::STAGES])
                await asyncio.gather(*(work_through(discord, waiting) for _ in range(AT_ONCE)))
                discord.requests.clear()
                own.append(process.memory_info().rss)
                workers.append(sum(child.memory_info().rss for child in process.children(recursive=True)))
        rate = count / (time.perf_counter() - started)
    growth = own[-1] / own[STAGES // 5 - 1] - 1
    return [
        row(f"Growth over {count:,} commands", f"{growth:+.1%}", "", "flat", growth < 0.05),
        row("The bot after each tenth", ", ".join(map(megabytes, own))),
        row("Its workers after each tenth", ", ".join(map(megabytes, workers))),
        row("Commands a second", f"{rate:.0f}"),
    ]


async def work_through(discord, waiting):
    for kind, options in waiting:
        await (await send(discord, kind, options)).answer()
