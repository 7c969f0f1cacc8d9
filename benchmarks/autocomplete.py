"""Suggestions from the largest catalogue, for a member with a hundred favourites: the 99th percentile."""

from benchmarks.asking import TYPING, Asker
from benchmarks.bots import answered, running, to_text
from benchmarks.measure import percentile, times
from benchmarks.report import under
from bot.chat import suggestions
from bot.listeners.counting import FAVOURITES

LIMIT = 0.025


async def run(inputs):
    scale, calls = inputs.scales[-1], inputs.sizes.calls
    engine, (plays,) = inputs.engine(scale), inputs.listeners(scale, 1)
    asker, favourites = Asker(engine), list(plays)[:FAVOURITES]
    artists = {kind: [asker.typed(kind, asker.artist()) for _ in range(calls)] for kind in TYPING}
    mixed = [text for texts in artists.values() for text in texts[: calls // 3]]
    trips = [f"{asker.artist()} to {text}" for text in mixed]
    genres = [asker.typed(kind, asker.genre()) for kind in TYPING for _ in range(calls // 3)]

    found = {
        f"{len(engine.artists):,} artists in Python, {kind}": times(
            lambda text: suggestions.artists(engine, text, favourites), texts
        )
        for kind, texts in artists.items()
    }
    found["Trips in Python, mixed"] = times(lambda text: suggestions.trips(engine, text, favourites), trips)
    found["Genres in Python, mixed"] = times(lambda text: suggestions.genres(engine, text), genres)
    async with running(inputs.spare_home(scale), [plays]) as (discord, _):
        for kind, texts in artists.items():
            found[f"Artists through Discord, {kind}"] = [
                to_text(await answered(discord.autocomplete("similar", "artist", artist=text)))
                for text in texts
            ]
    return [under(work, percentile(seconds, 99), LIMIT) for work, seconds in found.items()]
