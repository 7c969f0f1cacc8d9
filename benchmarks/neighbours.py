"""`/neighbours` in a large server whose members have 1,000 artists each."""

from statistics import median

import psutil

from benchmarks import peers
from benchmarks.bots import answered, running, to_text
from benchmarks.measure import peak_memory, race
from benchmarks.report import duration, faster, megabytes, row, under
from similarity.crowd import Crowd


async def run(inputs):
    sizes = inputs.sizes
    listeners = list(inputs.listeners(inputs.scale, sizes.members))
    ours, theirs = in_python(inputs.engine(inputs.scale), listeners, sizes.repeats)
    async with running(inputs.spare_home(inputs.scale), listeners, sizes.linked) as (discord, bot):
        cold = await answered(discord.command("neighbours"))
        others = range(2, 2 + sizes.repeats)
        warm = [to_text(await answered(discord.command("neighbours", user=user))) for user in others]
        again = [to_text(await answered(discord.command("neighbours"))) for _ in others]
        peak = peak_memory(psutil.Process(bot.pid))
    return [
        faster(f"`Crowd.percents`, {sizes.members:,} members", ours, "set overlap", theirs, 10),
        under(f"Cold, among {sizes.linked:,} linked: acknowledged", cold.acknowledged_at - cold.sent_at, 3),
        row("Cold: finished", duration(to_text(cold))),
        under("Warm, a new member each time: median", median(warm), 0.15),
        under("Warm, a new member each time: slowest", max(warm), 0.15),
        under("Warm, the same member again: median", median(again), 0.15),
        row("The bot's peak memory", megabytes(peak)),
    ]


def in_python(engine, listeners, repeats):
    """Both sides start from what they would keep ready: a matrix, or a set for each member."""
    crowd, sets = Crowd(map(engine.taste, listeners)), [set(plays) for plays in listeners]
    tastes = [engine.taste(plays) for plays in listeners[:repeats]]
    return race(
        lambda me: crowd.percents(tastes[me]), lambda me: peers.set_overlap(sets[me], sets), range(repeats)
    )
