"""The same load while the catalogue is rebuilt and a member links a large export.

When those two ran is read from the bot's log.
"""

import asyncio
import re
import time
from datetime import datetime

from benchmarks import load
from benchmarks.bots import answered, logged, running
from benchmarks.measure import percentile
from benchmarks.report import row, under

LIMIT = 0.25
NEWCOMER = 10**6


async def run(inputs):
    sizes, home = inputs.sizes, inputs.spare_home(inputs.scale)
    plan, listeners = load.prepare(inputs, load.RATE * sizes.load_seconds)
    export = inputs.export(inputs.scale, sizes.plays).read_bytes()

    async def disturb(discord):
        await asyncio.sleep(sizes.load_seconds / 20)
        (home / "tags.dat").touch()
        await asyncio.sleep(sizes.load_seconds / 20)
        await answered(discord.command("link", file=("scrobbles.csv", export), user=NEWCOMER))

    async with running(home, listeners, rebuild_minutes=0.01) as (discord, bot):
        began = time.time()
        sent, _ = await asyncio.gather(load.play(discord, plan), disturb(discord))
        await logged(bot, "catalogue built")
        spans = {
            "rebuild": span(bot.output, r"catalogue built: \d+ artists in ([\d.]+) s", 1, began),
            f"{sizes.plays:,}-play import": span(bot.output, r"link answered in (\d+) ms", 1e-3, began),
        }

    rows = load.summary(sent, LIMIT)
    for what, (start, end) in spans.items():
        during = [each.seconds for each in sent if start <= each.due - sent[0].due <= end]
        target = f"overlaps the load's {sizes.load_seconds} s"
        rows.append(row(f"The {what} ran", f"from {start:.1f} s to {end:.1f} s", "", target, bool(during)))
        if during:
            rows.append(under(f"The {len(during):,} sent meanwhile: p99", percentile(during, 99), LIMIT))
    return rows


def span(log, pattern, unit, began):
    """When the work in a line of the log started and ended, in seconds after `began`."""
    stamp, took = re.search(rf"^(\S+ \S+) INFO \S+ {pattern}", log, re.MULTILINE).groups()
    end = datetime.fromisoformat(stamp).timestamp() - began
    return end - float(took) * unit, end
