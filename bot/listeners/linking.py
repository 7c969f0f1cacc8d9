"""Adding, refreshing and removing a member's sources, one change at a time for each member."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from weakref import WeakValueDictionary

from bot.listeners import counting
from bot.listeners.counting import Change
from bot.listeners.listening import Listening
from bot.services.clients import Clients
from bot.services.http import ServiceDown
from bot.services.library import Library
from bot.store.lookups import LASTFM
from bot.store.members import REFRESH_SECONDS
from bot.store.store import Store
from bot.workers import WorkerFailed, Workers
from similarity.errors import Refusal

log = logging.getLogger(__name__)

LISTENBRAINZ = "ListenBrainz"
NO_ROOM = "This bot has stored all the Last.fm data that Last.fm allows. Upload an export with /link instead."


class Linking:
    def __init__(
        self,
        store: Store,
        clients: Clients,
        workers: Workers,
        on_plays: Callable[[Counter[str]], None],
        on_deletion: Callable[[int], None],
    ) -> None:
        """`on_plays` is told the plays that each artist gained or lost, `on_deletion` the member."""
        self._store, self._clients, self._workers = store, clients, workers
        self._on_plays, self._on_deletion = on_plays, on_deletion
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    async def add_upload(self, member: int, data: bytes, show_in: int | None) -> Change:
        async with self._lock(member):
            sources = await self._store.members.sources(member, with_data=True)
            return await self._save(
                member, await self._workers.run(counting.add_upload, data, sources), show_in
            )

    async def link_account(self, member: int, service: str, user: str, show_in: int | None) -> Change:
        async with self._lock(member):
            return await self._set_account(member, service, user, await self._library(service, user), show_in)

    async def refresh_accounts(self) -> None:
        """A refresh that fails leaves the stored library as it was."""
        for source, member, service, user in await self._store.members.due_accounts():
            try:
                library = await self._library(service, user)
                async with self._lock(member):
                    current = await self._store.members.sources(member)
                    if any((s.id, s.account) == (source, user) for s in current):  # else unlinked meanwhile
                        await self._set_account(member, service, user, library, None)
            except Refusal as refusal:
                log.warning("refresh of a %s account failed: %s", service, refusal)
                is_passing = isinstance(refusal, ServiceDown | WorkerFailed)
                await self._store.members.postpone(source, 3600 if is_passing else REFRESH_SECONDS)
            except Exception:  # or this account would stay first in line, and hold up all the others
                log.exception("refresh of a %s account failed", service)
                await self._store.members.postpone(source, REFRESH_SECONDS)

    async def remove(self, member: int, source: int | None) -> None:
        """Remove one source, or everything. Without a last source, nothing at all is kept."""
        async with self._lock(member):
            before = await self._packed(member)
            sources = [] if source is None else await self._store.members.sources(member, with_data=True)
            if kept := [each for each in sources if each.id != source]:
                totals = await self._workers.run(counting.recount, kept)
                await self._store.members.save(
                    member, [each._replace(data=b"") for each in kept], totals, None
                )
            else:
                await self._store.members.delete(member)
            self._on_deletion(member)
            await self._report_plays(member, before)
            await self._store.database.scrub()

    def _lock(self, member: int) -> asyncio.Lock:
        return self._locks.setdefault(member, asyncio.Lock())

    async def _library(self, service: str, user: str) -> Library:
        return await (self._clients.lastfm if service == LASTFM else self._clients.listenbrainz).library(user)

    async def _set_account(
        self, member: int, service: str, user: str, library: Library, show_in: int | None
    ) -> Change:
        sources = await self._store.members.sources(member, with_data=True)
        change = await self._workers.run(counting.set_account, service, user, library, sources)
        new = change.sources[-1]
        growth = len(new.data) - sum(len(source.data) for source in sources if source.id == new.id)
        if service == LASTFM and not await self._store.lookups.make_room(max(growth, 0)):
            raise Refusal(NO_ROOM)
        return await self._save(member, change, show_in)

    async def _save(self, member: int, change: Change, show_in: int | None) -> Change:
        if change.is_new:
            before = await self._packed(member)
            await self._store.members.save(member, change.sources, change.totals, show_in)
            await self._report_plays(member, before)
        elif show_in is not None:
            await self._store.consent.show(member, show_in)
        return change

    async def _packed(self, member: int) -> bytes | None:
        return (await self._store.members.listening([member])).get(member)

    async def _report_plays(self, member: int, before: bytes | None) -> None:
        self._on_plays(await asyncio.to_thread(_difference, before, await self._packed(member)))


def _difference(before: bytes | None, after: bytes | None) -> Counter[str]:
    plays = Counter(Listening.unpack(after).by_artist if after else {})
    plays.subtract(Listening.unpack(before).by_artist if before else {})
    return plays
