import pytest

from bot.services.http import Http
from tests.standins.music import MusicServices


@pytest.fixture
async def services():
    async with MusicServices() as services:
        yield services


@pytest.fixture
async def http():
    async with Http("operator@example.org") as http:
        yield http
