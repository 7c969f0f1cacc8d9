"""What the bot does by itself in the background. A failure is logged, and tried again in the next round."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.app import App
from bot.growth import MOST_WANTED
from bot.listeners import counting
from bot.services.downloads import download
from bot.services.http import ServiceError
from bot.store.backups import keep_daily_backups
from similarity.errors import Refusal

log = logging.getLogger(__name__)

HOUR = 3600


async def keep_up(app: App) -> None:
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_tend_catalogue(app))
        tasks.create_task(_fill_catalogue(app))
        tasks.create_task(_every(HOUR / 6, "refreshing accounts", app.linking.refresh_accounts))
        tasks.create_task(_every(HOUR, "tidying the database", lambda: tidy(app)))


async def fetch_public_sets(app: App) -> None:
    """Each set is tried once. After a failure, `bandhop fetch` tries again."""
    for public_set in app.clients.public_sets:
        tried = f"fetched {public_set.file_name}"
        if await app.store.database.state(tried) == public_set.url:
            continue
        log.info("downloading %s. %s", public_set.title, public_set.terms)
        try:
            await download(
                app.clients.http,
                public_set,
                app.settings.folder.downloads,
                lambda *_: None,
                **app.clients.pace,
            )
        except ServiceError as error:
            log.warning("%s The catalogue works without it; `bandhop fetch` tries again.", error)
        await app.store.database.set_state(tried, public_set.url)
        await update_catalogue(app)


async def update_catalogue(app: App) -> None:
    built_at = app.recipe.built_at()
    if not await asyncio.to_thread(app.recipe.is_current) or await app.store.lookups.has_news(built_at):
        await app.rebuild()
    elif built_at != app.loaded_build:  # `bandhop fetch` built it
        await app.load()


async def tidy(app: App) -> None:
    await app.store.lookups.drop_old_misses()
    await app.store.buttons.drop_old()
    await app.store.database.scrub()
    await asyncio.to_thread(keep_daily_backups, app.settings.folder, app.settings.backup_days)


async def _tend_catalogue(app: App) -> None:
    if app.settings.fetch_public_sets:
        await _attempt("fetching the public sets", lambda: fetch_public_sets(app))
    await _every(60 * app.settings.rebuild_minutes, "rebuilding the catalogue", lambda: update_catalogue(app))


async def _fill_catalogue(app: App) -> None:
    async def want_what_members_play() -> None:
        app.growth.want(
            await app.counters.run(counting.most_played, app.settings.folder.database, MOST_WANTED)
        )

    async def fill() -> None:
        await app.growth.wait_for_work()
        await app.growth.fill(app.engine)

    if app.settings.look_up_artists and await app.store.members.anyone():
        await _attempt("listing members' artists", want_what_members_play)
    await _every(0.05, "looking up artists", fill)


async def _every(seconds: float, what: str, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await _attempt(what, chore)
        await asyncio.sleep(seconds)


async def _attempt(what: str, chore: Callable[[], Awaitable[None]]) -> None:
    try:
        await chore()
    except (Refusal, OSError) as error:
        log.warning("%s failed: %s", what, error)
    except Exception:
        log.exception("%s failed", what)
