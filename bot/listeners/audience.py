"""Members' tastes, kept ready: one by one, and a server's all together."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from bot.listeners import counting
from bot.listeners.listening import Listening
from bot.periods import Period
from bot.store.backups import DAY
from bot.store.store import Store
from bot.workers import Workers
from similarity import Engine
from similarity.arrays import Floats, best
from similarity.crowd import Crowd
from similarity.errors import BadCatalogue
from similarity.taste import Taste

CACHED_ARTISTS = 200_000  # over all the members that are kept one by one
CACHED_MEMBERS = 10_000  # over all the servers
MOST_LATECOMERS = 40  # members that are scored on the side before a server's matrix is made again
MOST_IN_A_THREAD = 200  # a larger crowd would slow other answers for too long, so a worker makes it


class Listener(NamedTuple):
    listening: Listening
    taste: Taste


class Gathering(NamedTuple):
    revisions: dict[int, int]  # member -> the revision that the crowd holds, in the crowd's order
    crowd: Crowd


class Place(NamedTuple):
    guild: int
    engine: Engine
    is_late: bool  # the latecomers, or the main gathering


class Audience:
    def __init__(self, store: Store, workers: Workers, catalogue: Path) -> None:
        self._store, self._workers, self._catalogue = store, workers, catalogue
        self._listeners = LRUCache[tuple[int, int, Period, int, Engine], Listener](
            CACHED_ARTISTS, lambda listener: min(len(listener.listening.artists) + 100, CACHED_ARTISTS)
        )
        self._gatherings = LRUCache[Place, Gathering](
            CACHED_MEMBERS, lambda gathering: min(gathering.crowd.size + 1, CACHED_MEMBERS)
        )
        self._gathering = WeakValueDictionary[int, asyncio.Lock]()
        self._deletions = 0  # work that began before a deletion must not refill the caches

    async def listener(self, engine: Engine, member: int, period: Period = Period.ALL) -> Listener | None:
        """None if they have not linked."""
        if (revision := await self._store.members.revision(member)) is None:
            return None
        key, deletions = (member, revision, period, int(time.time() // DAY), engine), self._deletions
        if listener := self._listeners.get(key):
            return listener
        if period is not Period.ALL:
            sources = await self._store.members.sources(member, with_data=True)
            listening = await self._workers.run(counting.listening_in, period, sources)
        elif data := (await self._store.members.listening([member])).get(member):
            listening = await asyncio.to_thread(Listening.unpack, data)
        else:
            return None
        listener = Listener(listening, await asyncio.to_thread(listening.taste, engine))
        if deletions == self._deletions:
            self._listeners[key] = listener
        return listener

    async def rank(
        self, engine: Engine, guild: int, score: Callable[[Crowd], Floats], limit: int
    ) -> dict[int, float]:
        """The server's opted-in members with the highest scores, best first."""
        shown = await self._store.consent.shown_in(guild)
        parts = await self._parts(engine, guild, shown)

        def top() -> dict[int, float]:
            members = [member for part in parts for member in part.revisions]
            is_current = [
                shown.get(m) == revision for part in parts for m, revision in part.revisions.items()
            ]
            scores = np.concatenate([score(part.crowd) for part in parts]) * is_current
            return {members[at]: scores.item(at) for at in best(scores, limit).tolist()}

        return await asyncio.to_thread(top)

    def forget(self, member: int) -> None:
        """Drop everything that was worked out from a member's deleted history."""
        self._deletions += 1
        for key in [key for key in self._listeners if key[0] == member]:
            del self._listeners[key]
        for place in [
            place for place, gathering in self._gatherings.items() if member in gathering.revisions
        ]:
            del self._gatherings[place]

    def clear(self) -> None:
        self._listeners.clear()
        self._gatherings.clear()

    async def _parts(self, engine: Engine, guild: int, shown: dict[int, int]) -> list[Gathering]:
        """Gatherings that between them hold the present revision of everyone shown, once."""

        def missing_from(gathering: Gathering) -> dict[int, int]:
            return {m: revision for m, revision in shown.items() if gathering.revisions.get(m) != revision}

        place = Place(guild, engine, is_late=False)
        main = self._gatherings.get(place)
        if main is None or len(missing_from(main)) > MOST_LATECOMERS:
            # Several cold questions at once make the matrix only once.
            async with self._gathering.setdefault(guild, asyncio.Lock()):
                if (made := self._gatherings.get(place)) is main or made is None:
                    made = await self._gather(place, shown)
                main = made
        if not (late := missing_from(main)):
            return [main]
        place = place._replace(is_late=True)
        side = self._gatherings.get(place)
        return [main, side if side and side.revisions == late else await self._gather(place, late)]

    async def _gather(self, place: Place, revisions: dict[int, int]) -> Gathering:
        deletions = self._deletions
        packed = await self._store.members.listening(revisions)
        crowd, engine, listenings = None, place.engine, list(packed.values())
        if len(packed) > MOST_IN_A_THREAD:
            crowd = await self._workers.run(
                _crowd_from_disk, self._catalogue, engine.catalogue.build, listenings
            )
        crowd = crowd or await asyncio.to_thread(_crowd, engine, listenings)
        gathering = Gathering({member: revisions[member] for member in packed}, crowd)
        if deletions == self._deletions:
            self._gatherings[place] = gathering
        return gathering


def _crowd(engine: Engine, listenings: list[bytes]) -> Crowd:
    return Crowd(Listening.unpack(data).taste(engine) for data in listenings)


def _crowd_from_disk(catalogue: Path, build: str, listenings: list[bytes]) -> Crowd | None:
    """None if the folder no longer holds the catalogue that the bot is answering from."""
    with suppress(BadCatalogue):
        if (engine := Engine.load(catalogue)).catalogue.build == build:
            return _crowd(engine, listenings)
    return None
