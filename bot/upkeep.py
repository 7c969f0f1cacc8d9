"""What the bot does by itself in the background. A failure is logged, and tried again in the next round."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.app import App
from bot.growth import MOST_WANTED
from bot.listeners import counting
from bot.services.downloads import PublicSet, download, drop_abandoned
from bot.services.http import ServiceError
from bot.store.backups import keep_daily_backups
from bot.store.database import StoreError
from similarity.errors import Refusal

log = logging.getLogger(__name__)

HOUR = 3600


class Chore:
    """Work that never raises. A failure is logged once, however many rounds it lasts."""

    def __init__(self, what: str, work: Callable[[], Awaitable[None]]) -> None:
        self._what, self._work = what, work
        self._failure = ""

    async def attempt(self) -> None:
        try:
            await self._work()
        except Exception as error:
            is_expected = isinstance(error, Refusal | OSError)
            last, self._failure = self._failure, str(error) if is_expected else type(error).__name__
            if self._failure == last:
                return
            if is_expected:
                log.warning("%s failed: %s", self._what, error)
            else:
                log.exception("%s failed", self._what)
        else:
            self._failure = ""

    async def every(self, seconds: float) -> None:
        while True:
            await self.attempt()
            await asyncio.sleep(seconds)


async def keep_up(app: App) -> None:
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_tend_catalogue(app))
        tasks.create_task(_fill_catalogue(app))
        tasks.create_task(Chore("renewing look-ups", app.growth.renew).every(HOUR))
        tasks.create_task(Chore("refreshing accounts", app.linking.refresh_accounts).every(HOUR / 6))
        tasks.create_task(Chore("tidying the database", lambda: tidy(app)).every(HOUR))


async def fetch_public_set(app: App, public_set: PublicSet) -> None:
    """It is tried once. After a failure, `bandhop fetch` tries again."""
    tried, clients = f"fetched {public_set.file_name}", app.clients
    if await app.store.database.state(tried) == public_set.url:
        return
    log.info("downloading %s. %s", public_set.title, public_set.terms)
    try:
        await download(
            clients.http, public_set, app.settings.folder.downloads, lambda *_: None, **clients.pace
        )
    except ServiceError as error:
        log.warning("%s The catalogue works without it; `bandhop fetch` tries again.", error)
    with suppress(StoreError):  # the disk is full, so the next start tries again
        await app.store.database.set_state(tried, public_set.url)


async def update_catalogue(app: App) -> None:
    built_at = app.recipe.built_at()
    if not await asyncio.to_thread(app.recipe.is_current) or await app.store.lookups.has_news(built_at):
        await app.rebuild()
    elif built_at != app.loaded_build:  # `bandhop fetch` built it
        await app.load()


async def tidy(app: App) -> None:
    folder = app.settings.folder
    try:
        await app.store.lookups.drop_old_misses()
        await app.store.buttons.drop_old()
        await asyncio.to_thread(drop_abandoned, folder.downloads)
    finally:  # these two complete members' deletions, so a full disk must not keep them from running
        await app.store.database.scrub()
        await asyncio.to_thread(keep_daily_backups, folder, app.settings.backup_days)


async def _tend_catalogue(app: App) -> None:
    update = Chore("rebuilding the catalogue", lambda: update_catalogue(app))
    for public_set in app.clients.public_sets if app.settings.fetch_public_sets else []:
        await Chore(f"fetching {public_set.title}", partial(fetch_public_set, app, public_set)).attempt()
        await update.attempt()
    await update.every(60 * app.settings.rebuild_minutes)


async def _fill_catalogue(app: App) -> None:
    async def want_what_members_play() -> None:
        app.growth.want(
            await app.counters.run(counting.most_played, app.settings.folder.database, MOST_WANTED)
        )

    async def fill() -> None:
        await app.growth.wait_for_work()
        await app.growth.fill(app.engine)

    if app.settings.look_up_artists and await app.store.members.anyone():
        await Chore("listing members' artists", want_what_members_play).attempt()
    await Chore("looking up artists", fill).every(0.05)
