"""Drawing alone, and through Discord from the command to the picture: medians, apart from the first."""

from statistics import median

from benchmarks.asking import Asker
from benchmarks.bots import answered, running, to_picture
from benchmarks.measure import times
from benchmarks.report import duration, row, under
from bot.pictures.draw import draw
from bot.questions import Compat, Frog, Map
from bot.replies import genre, playlist, tastes
from bot.replies.compat import compat_reply
from bot.replies.voice import Voice

LIMITS = {"compat": 0.3, "frog": 0.3, "map": 1}


async def run(inputs):
    engine, count = inputs.engine(inputs.scale), inputs.sizes.repeats + 1
    asker, voice, listeners = Asker(engine), Voice(engine), list(inputs.listeners(inputs.scale, count + 1))
    me, *friends = (tastes.Person("A member", engine.taste(plays)) for plays in listeners)
    cases = {
        "compat": [{"friend": friend} for friend in range(2, count + 2)],
        "frog": [{"start": asker.artist(), "end": asker.artist()} for _ in range(count)],
        "map": [{"artist": asker.artist()} for _ in range(count)],
    }
    replies = {
        "compat": [compat_reply(voice, Compat(0), me, friend) for friend in friends],
        "frog": [playlist.frog(voice, Frog(**options)) for options in cases["frog"]],
        "map": [genre.scene_map(voice, Map(**options)) for options in cases["map"]],
    }
    rows = [
        under(f"`/{name}`, drawing", median(times(draw, [r.picture for r in replies[name]])[1:]), limit)
        for name, limit in LIMITS.items()
    ]
    async with running(inputs.spare_home(inputs.scale), listeners) as (discord, _):
        for name, limit in LIMITS.items():
            first, *rest = [
                await to_picture(await answered(discord.command(name, **options))) for options in cases[name]
            ]
            rows.append(under(f"`/{name}` through Discord", median(rest), limit))
            rows.append(row(f"`/{name}` through Discord, the first since the start", duration(first)))
    return rows
