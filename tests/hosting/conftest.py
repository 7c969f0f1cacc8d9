import os
import socket

import pytest

from bot.app import App
from bot.config import load_settings
from bot.folder import DataFolder
from bot.store.database import Database
from bot.store.store import Store
from tests.standins.discord import Discord
from tests.standins.launch import start_bot
from tests.standins.music import MusicServices


@pytest.fixture
def configure(sealed, monkeypatch):
    """Set settings in the environment, for this process and the ones that it starts."""

    def configure(**settings):
        for key, value in settings.items():
            monkeypatch.setenv(f"BANDHOP_{key.upper()}", str(value))

    return configure


@pytest.fixture
async def services(configure):
    """Every outside address, pointed at loopback."""
    async with MusicServices() as services:
        configure(
            addresses__lastfm=services.lastfm_url,
            addresses__listenbrainz=services.listenbrainz_url,
            addresses__musicbrainz=services.musicbrainz_url,
            addresses__hetrec=services.file_url("hetrec"),
            addresses__artist_tags=services.file_url("artist_tags"),
            addresses__requests_per_second=1000,
        )
        yield services


@pytest.fixture
def lastfm_key(configure, services):
    configure(lastfm_api_key=services.key, lastfm_secret=services.secret)


@pytest.fixture
def dead_address():
    """A port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
async def discord():
    # A busy machine is not a fault, so only `expire_next` ends an interaction.
    async with Discord(deadline=120) as discord:
        yield discord


@pytest.fixture
def launch(discord, services, data_folder, tmp_path):
    """Start the unmodified bot in its own process, with this test's settings."""

    def launch(**env):
        settings = {key: value for key, value in os.environ.items() if key.startswith("BANDHOP_")}
        return start_bot(discord, settings | env, cwd=tmp_path)

    return launch


@pytest.fixture
def open_app(services, data_folder):
    return lambda: App.open(load_settings())


@pytest.fixture
def folder(tmp_path):
    """The data folder, with nothing in it."""
    folder = DataFolder(tmp_path / "data")
    folder.prepare()
    return folder


@pytest.fixture
async def store(folder):
    async with Database.open(folder) as database:
        yield Store(database, 100)
