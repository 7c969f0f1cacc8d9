"""Everything that a running bot has apart from Discord: the engine, the store, services and workers."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.config import Settings
from bot.growth import Growth
from bot.listeners.audience import Audience
from bot.listeners.linking import Linking
from bot.recipe import Recipe
from bot.services.clients import Clients
from bot.services.http import Http
from bot.store.database import Database
from bot.store.store import Store
from bot.workers import Workers
from similarity import Engine
from similarity.errors import BadCatalogue

log = logging.getLogger(__name__)


class App:
    engine: Engine  # replaced whole by a rebuild; a question keeps the one that it started with

    def __init__(self, settings: Settings, database: Database, http: Http) -> None:
        self.settings = settings
        self.recipe = Recipe.of(settings)
        self.store = Store(database, settings.lastfm_cap_mb)
        self.clients = Clients(http, settings)
        self.counters = Workers(2, seconds=300, most_waiting=20, jobs_per_worker=50)
        self.builder = Workers(1, seconds=3600, most_waiting=2, jobs_per_worker=1)  # gives its memory back
        self.painter = Workers(1, seconds=20, most_waiting=6)
        self.growth = Growth(self.store.lookups, self.clients, settings.look_up_artists)
        self.audience = Audience(self.store, self.counters, settings.folder.catalogue)
        self.linking = Linking(self.store, self.clients, self.counters, self.growth.want, self._forget)
        self.loaded_build = 0.0  # when the catalogue in use was built

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["App"]:
        async with AsyncExitStack() as stack:
            stack.enter_context(settings.folder.claimed())
            database = await stack.enter_async_context(Database.open(settings.folder))
            app = cls(settings, database, await stack.enter_async_context(Http(settings.contact)))
            stack.push_async_callback(app._stop_workers)
            try:
                await app.load()
            except BadCatalogue:
                log.info("there is no usable catalogue, so one is being built")
                await app.rebuild()
            yield app

    async def load(self) -> None:
        built_at = self.recipe.built_at()
        self.engine = await asyncio.to_thread(lambda: Engine.load(self.settings.folder.catalogue).warmed_up())
        self.loaded_build = built_at
        self.audience.clear()

    async def rebuild(self) -> None:
        started = time.perf_counter()
        for warning in await self.builder.run(self.recipe.build):
            log.warning("%s", warning)
        await self.load()
        log.info(
            "catalogue built: %d artists in %.1f s", len(self.engine.artists), time.perf_counter() - started
        )

    def _forget(self, member: int) -> None:
        self.audience.forget(member)
        self.engine.tastes.forget()

    async def _stop_workers(self) -> None:
        await asyncio.gather(self.counters.close(), self.builder.close(), self.painter.close())
