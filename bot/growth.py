"""Looking up artists that the catalogue lacks: at once for a question, slowly for linked histories."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress

from bot.services.clients import Clients
from bot.services.http import ServiceError
from bot.store.database import StoreError
from bot.store.lookups import Lookups
from similarity import Engine
from similarity.credits import Credit
from similarity.names import artist_key, lead_artist
from similarity.profile import Profile

log = logging.getLogger(__name__)

UNKNOWN_SECONDS = 10  # how long a question waits for an artist that is not known at all
THIN_SECONDS = 1.5  # and for one that has an answer already
REST_SECONDS = 60  # after a failure, questions do not wait for the service
MOST_WANTED = 50_000
BATCH = 20
RENEWED_AT_ONCE = 100


class Growth:
    def __init__(self, lookups: Lookups, clients: Clients, enabled: bool) -> None:
        self._lookups, self._clients, self._enabled = lookups, clients, enabled
        self._credit = Credit.LASTFM if clients.has_lastfm else Credit.MUSICBRAINZ
        self._service = clients.lastfm if clients.has_lastfm else clients.musicbrainz
        self._wanted: dict[str, int] = {}
        self._queue: list[str] = []  # the wanted, most played last; emptied whenever they change
        self._has_work = asyncio.Event()
        self._questions = 0
        self._resting_until = 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    async def learn(self, engine: Engine, name: str) -> None:
        """Have the engine know this artist well, if the cache or a service does."""
        artist = engine.directory.find(name)
        if artist and (not artist.is_thin or artist_key(artist.name) in engine.directory.newcomers):
            return
        self._questions += 1
        try:
            asked = (artist.name, THIN_SECONDS) if artist else (lead_artist(name), UNKNOWN_SECONDS)
            profile = await self.look_up(*asked)
        finally:
            self._questions -= 1
        if profile:
            await asyncio.to_thread(engine.learn, profile)

    async def look_up(self, name: str, seconds: float | None = None) -> Profile | None:
        """An expired answer is still better than none."""
        key = artist_key(name)
        cached = await self._lookups.get(key, self._credit)
        profile = cached.profile if cached else None
        if (cached and cached.is_fresh) or not key or not self._enabled or self.is_resting:
            return profile
        try:
            async with asyncio.timeout(seconds):
                profile = await self._service.profile(name) or profile
            await self._lookups.put(key, self._credit, profile)
        except TimeoutError:
            self.want({name: 10**9})
        except (ServiceError, StoreError) as error:
            log.warning("look-ups pause for %d s: %s", REST_SECONDS, error)
            self._resting_until = time.monotonic() + REST_SECONDS
        return profile

    async def correction(self, name: str) -> str | None:
        """What Last.fm would take the name for. It is only ever offered, never put in the name's place."""
        if self._enabled and self._clients.has_lastfm and not self.is_resting:
            with suppress(ServiceError, TimeoutError):
                async with asyncio.timeout(THIN_SECONDS):
                    return await self._clients.lastfm.correction(name)
        return None

    def want(self, plays: Mapping[str, int]) -> None:
        """Add to the plays that order the background look-ups. A deletion's negative ones take away."""
        if not self._enabled:
            return
        for name, count in plays.items():
            self._wanted[name] = total = self._wanted.get(name, 0) + count
            if total <= 0:
                del self._wanted[name]
        if len(self._wanted) > 2 * MOST_WANTED:
            self._wanted = {name: self._wanted[name] for name in self._by_plays()[-MOST_WANTED:]}
        self._queue.clear()
        self._has_work.set()

    def lacks(self, engine: Engine, name: str) -> bool:
        """Whether a look-up could add to what is known."""
        artist = engine.directory.find(name)
        return artist is None or artist.is_thin or (self._clients.has_lastfm and not artist.songs)

    async def wait_for_work(self) -> None:
        await self._has_work.wait()

    async def fill(self, engine: Engine) -> None:
        """Look up the most played of the wanted artists, one at a time, giving way to questions."""
        for _ in range(BATCH):
            await self._give_way()
            self._queue = self._queue or self._by_plays()
            if not self._queue:
                self._has_work.clear()
                return
            plays = self._wanted.pop(name := self._queue.pop())
            if self.lacks(engine, name):
                await self.look_up(lead_artist(name))
                if self.is_resting:
                    self.want({name: (plays + 1) // 2})  # again later, but not for ever first in the queue

    async def renew(self) -> None:
        """Ask again about expired hits. No question would, once they are in the catalogue."""
        for name in await self._lookups.expired_hits(RENEWED_AT_ONCE):
            await self._give_way()
            await self.look_up(name)
            if self.is_resting:
                return

    def _by_plays(self) -> list[str]:
        return sorted(self._wanted, key=self._wanted.__getitem__)

    async def _give_way(self) -> None:
        while self._questions or self.is_resting:  # noqa: ASYNC110 - there is no event for time passing
            await asyncio.sleep(0.1)
