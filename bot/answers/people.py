"""Questions about members' tastes."""

import asyncio

from bot.answers.ask import Ask, handle
from bot.listeners.audience import Listener
from bot.periods import Period
from bot.questions import Blend, Compat, Me, Neighbours, Recommend
from bot.replies import playlist, tastes
from bot.replies.compat import compat_reply
from bot.replies.reply import Reply, clip, counted, paginate
from bot.replies.sources import source_lines
from bot.replies.tastes import Person
from similarity import Engine
from similarity.errors import NoAnswer
from similarity.frog import Step
from similarity.names import song_key


@handle.register
async def _compat(question: Compat, ask: Ask) -> Reply:
    period, people, notes = Period(question.period), [], []
    for member, found in (
        (ask.member, await ask.me(period)),
        (question.friend, await ask.friend(question.friend, period)),
    ):
        person, why = await ask.person(found, question.genre), ""
        if period is not Period.ALL and any(
            not s.account and not s.dates for s in await ask.app.store.members.sources(member)
        ):
            why = f" {clip(person.name)} has a source with no dates, which is left out."
            notes.append(why.strip())
        if not len(person.taste.ids):
            within = f" of {question.genre}" * bool(question.genre) + f" in the last {period}" * (
                period is not Period.ALL
            )
            raise NoAnswer(f"{person.name} has no plays{within}.{why} Try a wider comparison.")
        people.append(person)
    return await asyncio.to_thread(compat_reply, ask.voice, question, people[0], people[1], notes)


@handle.register
async def _neighbours(question: Neighbours, ask: Ask) -> Reply:
    me = await ask.person(await ask.me())
    ranking = await ask.ranking(lambda crowd: crowd.percents(me.taste) + 1e-6)  # 0% still gets a place
    page, buttons = paginate(
        [(member, name) for member, name, _ in ranking if member != ask.member], question
    )
    shown = [
        (number, Person(name, listener.taste))
        for number, (member, name) in page
        if (listener := await ask.app.audience.listener(ask.engine, member))
    ]
    return await asyncio.to_thread(tastes.neighbours, ask.voice, me, shown, buttons)


@handle.register
async def _recommend(question: Recommend, ask: Ask) -> Reply:
    me = await ask.person(await ask.me())
    friend = await ask.person(await ask.friend(question.friend)) if question.friend else None
    return await asyncio.to_thread(tastes.recommend, ask.voice, question, me, friend)


@handle.register
async def _me(question: Me, ask: Ask) -> Reply:
    me, sources = await ask.person(await ask.me()), await ask.app.store.members.sources(ask.member)
    return await asyncio.to_thread(tastes.me, ask.voice, question, me, source_lines(sources))


@handle.register
async def _blend(question: Blend, ask: Ask) -> Reply:
    (my_name, mine), (their_name, theirs) = await ask.me(), await ask.friend(question.friend)

    def blended() -> Reply:
        artists = ask.engine.blend(mine.taste, theirs.taste, avoid=question.avoid)
        songs = _songs_we_play(ask.engine, artists, [mine, theirs])
        steps = [
            Step(name, own[question.variation % len(own)] if (own := songs[name]) else None)
            for name in artists
        ]
        note = f"{counted(len(steps), 'artist')} from both libraries"
        reply = playlist.playlist(
            ask.voice, question, f"{clip(my_name)} → {clip(their_name)}", note, steps, set()
        )
        reply.buttons.append(tastes.HIDE_ME)
        return reply

    return await asyncio.to_thread(blended)


def _songs_we_play(engine: Engine, artists: list[str], listeners: list[Listener]) -> dict[str, list[str]]:
    """For each artist: the top song of whoever plays it more, then the other's, then its best known."""
    played: dict[int, list[tuple[int, str]]] = {engine.directory.row(name): [] for name in artists}
    for listening, _ in listeners:
        for row, plays, song in zip(
            engine.tastes.ids(listening.artists).tolist(), listening.plays, listening.songs, strict=True
        ):
            if song and row in played:
                played[row].append((plays, song))
    songs = {}
    for name, ours in zip(artists, played.values(), strict=True):
        distinct: dict[str, str] = {}
        for title in [*(song for _, song in sorted(ours, reverse=True)), *engine.songs(name)]:
            distinct.setdefault(song_key(title), title)
        songs[name] = list(distinct.values())
    return songs
