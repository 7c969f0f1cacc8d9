"""100 interactions a second: 60 autocompletes, 25 `/similar`, 10 `/genre`, 3 `/frog` and 2 `/compat`.

The bot has just started. Each interaction is sent on time whatever became of the others, and is timed from
when it was due to its finished text. The stand-in for Discord shares the machine.
"""

import asyncio
import gc
import math
import time
from typing import NamedTuple

from benchmarks.asking import MIX, Asker, send
from benchmarks.bots import is_refused, running
from benchmarks.measure import percentile
from benchmarks.report import duration, row, under

RATE = 100
MEMBERS = 500
GRACE = 10  # seconds after the last one is sent


class Sent(NamedTuple):
    kind: str
    due: float
    exchange: object

    @property
    def seconds(self):
        return (self.exchange.answered_at or math.inf) - self.due


async def run(inputs):
    plan, listeners = prepare(inputs, RATE * inputs.sizes.load_seconds)
    async with running(inputs.spare_home(inputs.scale), listeners) as (discord, _):
        return summary(await play(discord, plan), 0.05)


def prepare(inputs, count, mix=MIX):
    """The interactions, and the histories of the members who send them."""
    members = min(MEMBERS, inputs.sizes.members)
    plan = Asker(inputs.engine(inputs.scale), members).interactions(count, mix)
    return plan, inputs.listeners(inputs.scale, members)


async def play(discord, plan):
    gc.disable()  # a pause of the stand-in would be charged to the bot
    try:
        sent, started = [], time.perf_counter()
        for number, (kind, options) in enumerate(plan):
            due = started + number / RATE
            await asyncio.sleep(due - time.perf_counter())
            sent.append(Sent(kind, due, await send(discord, kind, options)))
        await asyncio.sleep(GRACE)
    finally:
        gc.enable()
    return sent


def summary(sent, limit):
    def spread(seconds):
        return " / ".join(duration(percentile(seconds, percent)) for percent in (50, 99, 100))

    seconds = [each.seconds for each in sent]
    lost, late = seconds.count(math.inf), sum(each > 3 for each in seconds)
    drawn = [bool(each.exchange.files) for each in sent if each.kind in ("frog", "compat")]
    return [
        under(f"All {len(sent):,}: p99", percentile(seconds, 99), limit),
        row("Lost", str(lost), "", "none", not lost),
        row("Not finished in 3 s", str(late), "", "none", not late),
        row("Refused", str(sum(is_refused(each.exchange) for each in sent))),
        row("Pictures delivered", f"{sum(drawn)} of {len(drawn)}"),
        row("All: p50 / p99 / slowest", spread(seconds)),
        *(row(f"Only {kind}", spread([each.seconds for each in sent if each.kind == kind])) for kind in MIX),
        row("The stand-in's own delay in sending", spread([s.exchange.sent_at - s.due for s in sent])),
    ]
