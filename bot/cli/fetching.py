"""`bandhop fetch`."""

import logging

from rich.console import Console
from rich.progress import Progress

from bot.cli.common import own_engine
from bot.config import Settings
from bot.growth import Growth
from bot.recipe import Recipe
from bot.services.clients import Clients
from bot.services.downloads import PublicSet, download
from bot.services.http import Http, ServiceError
from bot.store.database import Database
from bot.store.store import Store
from similarity import Engine
from similarity.errors import BadCatalogue, Refusal

CHART_SIZE = 1000


async def fetch_everything(settings: Settings) -> tuple[bool, list[str]]:
    """Whether anything arrived, and why the rest did not. One failure costs nothing else."""
    logging.getLogger("stamina").setLevel(logging.ERROR)  # or it would print a line for every retry
    async with Http(settings.contact) as http:
        clients = Clients(http, settings)
        jobs = [_public_set(clients, settings, public_set) for public_set in clients.public_sets]
        jobs += [_charts(clients, settings)] if clients.has_lastfm else []
        failures = []
        for job in jobs:
            try:
                await job
            except Refusal as error:
                failures.append(str(error))
    return len(failures) < len(jobs), failures


async def _public_set(clients: Clients, settings: Settings, public_set: PublicSet) -> None:
    print(f"{public_set.title}: {public_set.terms}", flush=True)
    with _bars() as bars:
        bar = bars.add_task(public_set.title, total=None)
        await download(
            clients.http,
            public_set,
            settings.folder.downloads,
            lambda done, total: bars.update(bar, completed=done, total=total),
            **clients.pace,
        )


async def _charts(clients: Clients, settings: Settings) -> None:
    print("Today's charts: from Last.fm (https://www.last.fm), for non-commercial use only.", flush=True)
    names = await clients.lastfm.chart(CHART_SIZE)
    try:
        engine = Engine.load(settings.folder.catalogue)  # even an old one: the rebuild comes afterwards
    except BadCatalogue:
        engine = own_engine(Recipe.of(settings))
    async with Database.open(settings.folder) as database:
        growth = Growth(Store(database, settings.lastfm_cap_mb).lookups, clients, enabled=True)
        with _bars() as bars:
            for name in bars.track(
                [name for name in names if growth.lacks(engine, name)], description="Chart artists"
            ):
                await growth.look_up(name)
                if growth.is_resting:
                    raise ServiceError("Last.fm stopped answering. The artists fetched so far are kept.")


def _bars() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
