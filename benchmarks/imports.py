"""`/link` with a large last.fm export, from the command to the finished reply."""

import gzip
from statistics import median

import pandas as pd
import psutil

from benchmarks.bots import answered, running, to_text
from benchmarks.measure import peak_memory, python, timed
from benchmarks.report import duration, megabytes, row


async def run(inputs):
    plays, count = inputs.sizes.plays, inputs.sizes.launches
    path = inputs.export(inputs.scale, plays)
    theirs = median(timed(lambda: pd.read_csv(path, header=None))[0] for _ in range(count))
    their_peak = python("-c", "import sys, pandas; pandas.read_csv(sys.argv[1], header=None)", path).peak
    plain = path.read_bytes()
    packed = gzip.compress(plain)
    uploads = {
        f"{plays:,} plays, {megabytes(len(plain))}, the first since the start": [plain],
        "Later ones, the median": [plain] * count,
        f"Gzipped to {megabytes(len(packed))}": [packed] * count,
    }
    rows, members = [], iter(range(1, 100))
    async with running(inputs.spare_home(inputs.scale)) as (discord, bot):
        for work, files in uploads.items():
            ours = median([await link(discord, next(members), file, plays) for file in files])
            met, peer = ours < 3 or ours <= 3 * theirs, f"pandas.read_csv: {duration(theirs)}"
            rows.append(row(work, duration(ours), peer, "at most 3x the peer, or under 3 s", met))
        peak = max(map(peak_memory, psutil.Process(bot.pid).children(recursive=True)))
    peer = f"pandas.read_csv: {megabytes(their_peak)}"
    return [*rows, row("The worker's peak memory", megabytes(peak), peer, "under 500 MB", peak < 500e6)]


async def link(discord, member, file, plays):
    exchange = await answered(discord.command("link", file=file, user=member))
    if f"{plays:,}" not in exchange.text:
        raise RuntimeError(f"Not every play was read: {exchange.text}")
    return to_text(exchange)
