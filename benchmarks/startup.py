"""Restarting the bot with a built catalogue, from launching the process to its first answer: the median."""

import time

import numpy as np
import psutil

from benchmarks.bots import SETTINGS, answered, logged
from benchmarks.measure import peak_memory
from benchmarks.report import duration, megabytes, row, under
from tests.standins.discord import Discord
from tests.standins.launch import start_bot


async def run(inputs):
    home = inputs.spare_home(inputs.scale)
    async with Discord() as discord:
        first, *rest = [await start(discord, home) for _ in range(inputs.sizes.launches + 1)]
    seconds, peak, total = np.median(rest, axis=0)
    return [
        under(f"To the first answer, scale {inputs.scale:g}", seconds, 2),
        row("The same with no database yet, and commands to sync", duration(first[0])),
        under("The bot's peak memory", peak, 300e6, megabytes),
        row("Its memory with any workers", megabytes(total)),
    ]


async def start(discord, home):
    started = time.perf_counter()
    async with await start_bot(discord, SETTINGS, home) as bot:
        await bot.ready()
        exchange = await answered(discord.command("similar", artist="Interpol"))
        await logged(bot, "ready in")
        process = psutil.Process(bot.pid)
        total = sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
        peak = peak_memory(process)
        await bot.stop()
    return exchange.answered_at - started, peak, total
