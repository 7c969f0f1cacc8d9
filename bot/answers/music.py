"""Questions about music. Artists that the catalogue lacks are looked up first."""

import asyncio
from collections.abc import Iterable

from bot.answers.ask import Ask, handle
from bot.questions import Frog, Genre, Map, Similar
from bot.replies import genre, playlist, similar
from bot.replies.refusals import Redirect
from bot.replies.reply import Button, Reply
from bot.replies.trips import likely_ends, readings
from similarity.errors import Refusal, UnknownName

MOST_STOPS = 30  # artists to go via or to avoid


@handle.register
async def _similar(question: Similar, ask: Ask) -> Reply:
    taste = (await ask.me())[1].taste if question.only == "unheard" else None
    await _know(ask, question, [question.artist])
    return await asyncio.to_thread(similar.similar, ask.voice, question, taste)


@handle.register
async def _genre(question: Genre, ask: Ask) -> Reply:
    listeners: list[tuple[str, float]] | None = None if ask.guild is None else []
    if question.view == "listeners":
        membership = ask.engine.membership(question.name)
        listeners = [
            (name, plays) for _, name, plays in await ask.ranking(lambda crowd: crowd.plays_of(membership))
        ]
    return await asyncio.to_thread(genre.genre, ask.voice, question, listeners)


@handle.register
async def _frog(question: Frog, ask: Ask) -> Reply:
    if len(question.via) + len(question.avoid) > MOST_STOPS:
        raise Refusal(f"I can go via or avoid at most {MOST_STOPS} artists in one trip.")
    ends = likely_ends(ask.engine, question)
    if len(ends) == 2 and (question.end is not None or not readings(ask.engine, question.start)):
        # Kept apart, so that a suggestion can replace either.
        question = question.but(start=ends[0], end=ends[1], page=question.page)
    await _know(ask, question, [*ends, *question.via, *question.avoid])
    return await asyncio.to_thread(playlist.frog, ask.voice, question)


@handle.register
async def _map(question: Map, ask: Ask) -> Reply:
    await _know(ask, question, filter(None, [question.artist]))
    return await asyncio.to_thread(genre.scene_map, ask.voice, question)


async def _know(ask: Ask, question: Similar | Frog | Map, names: Iterable[str]) -> None:
    """Stops at the first name that nobody knows, and offers the nearest that are known."""
    growth = ask.app.growth
    for name in names:
        await growth.learn(ask.engine, name)
        if name not in ask.engine:
            near = await asyncio.to_thread(ask.engine.directory.artist_search.nearest, name)
            near = list(dict.fromkeys(filter(None, [await growth.correction(name), *near])))
            outage = " I couldn't look it up just now, so try again later." if growth.is_resting else ""
            buttons = (
                Button(other, question.swapping("artist", name, other), replaces=False) for other in near
            )
            raise Redirect(f"{UnknownName('artist', name, near)}{outage}", *buttons)
