"""Every feature by every way in, on a small and a large catalogue: the median over varied questions.

Python is the engine's call alone. The terminal is a fresh process, which reads any history afresh. Discord is
from the command or the last button to the finished text. Histories have 20,000 plays or 1,000 artists, and
the server has 100 members.
"""

from functools import partial
from statistics import median

from benchmarks.asking import send
from benchmarks.bots import answered, running, to_picture, to_text
from benchmarks.inputs import STARTER
from benchmarks.measure import times
from benchmarks.report import duration
from benchmarks.ways import FEATURES, MEMBERS, in_terminal, make_cases

DRAWING = "frog", "compat", "blend", "map"


async def run(inputs):
    rows = [{"Feature": feature.name} for feature in FEATURES]
    for scale, size in (STARTER, "starter"), (inputs.scale, f"scale {inputs.scale:g}"):
        engine, home = inputs.engine(scale), inputs.home(scale)
        cases = make_cases(inputs, scale, engine)
        for row, feature in zip(rows, FEATURES, strict=True):
            python = feature.python and median(times(partial(feature.python, engine), cases))
            terminal = feature.terminal and in_terminal(feature, cases[: inputs.sizes.launches], home)
            row[f"Python, {size}"] = duration(python) if python else ""
            row[f"Terminal, {size}"] = duration(terminal) if terminal else ""
        async with running(inputs.spare_home(scale), inputs.listeners(scale, MEMBERS)) as (discord, _):
            for row, feature in zip(rows, FEATURES, strict=True):
                seconds = [await in_discord(discord, feature, case) for case in cases]
                row[f"Discord, {size}"] = duration(median(seconds))
    return rows


async def in_discord(discord, feature, case):
    command, *buttons = feature.discord.split(" > ")
    name, *pairs = command.split()
    options = {
        key: getattr(case, value[1:-1]) if value.startswith("{") else value
        for key, value in (pair.split("=") for pair in pairs)
    }
    exchange = await answered(send(discord, name, options))
    if name in DRAWING:
        with_picture = await to_picture(exchange)  # so that its drawing cannot slow the next one
    for label in buttons:
        exchange = await answered(discord.press(exchange, label))
    return with_picture if name == "map" else to_text(exchange)
