"""MusicBrainz: artists' tags, with no API key."""

import re
from functools import partial

from pydantic import BaseModel

from bot.services.http import Http, Service
from similarity.credits import Credit
from similarity.names import artist_key, is_placeholder
from similarity.profile import Profile

NAME = "MusicBrainz"
URL = "https://musicbrainz.org/ws/2/"

_LUCENE_SYNTAX = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')


class _Tag(BaseModel):
    name: str
    count: int = 0  # votes for, less votes against


class _Alias(BaseModel):
    name: str


class _Artist(BaseModel):
    name: str
    aliases: list[_Alias] = []
    tags: list[_Tag] = []

    @property
    def votes(self) -> dict[str, float]:
        return {tag.name: tag.count for tag in self.tags if tag.count > 0}

    def spelling(self, key: str) -> str | None:
        """The name or alias that has this artist key."""
        names = [self.name, *(alias.name for alias in self.aliases)]
        return next((name for name in names if artist_key(name) == key), None)


class _Search(BaseModel):
    artists: list[_Artist]


class MusicBrainz:
    def __init__(self, http: Http, url: str = URL, per_second: float = 0.9) -> None:
        self._service = Service(http, NAME, per_second)
        self._url = url.rstrip("/")

    async def profile(self, name: str) -> Profile | None:
        """The tags of the best-known artist with this name. None if they are unknown or untagged.

        An artist found by an alias is named by that alias, so the profile has the key that was asked for.
        """
        if is_placeholder(name):
            return None
        key = artist_key(name)
        found = [artist for artist in await self._search(name) if artist.votes and artist.spelling(key)]
        if not found:
            return None
        # A name beats an alias, however famous: Black Sabbath were once called Earth.
        best = max(found, key=lambda artist: (artist_key(artist.name) == key, sum(artist.votes.values())))
        return Profile(best.spelling(key) or name, Credit.MUSICBRAINZ, best.votes)

    async def _search(self, name: str) -> list[_Artist]:
        """Search results carry tags and aliases, so one request is enough."""
        phrase = _LUCENE_SYNTAX.sub(r"\\\g<0>", name.strip())
        params = {"query": f'artist:"{phrase}" OR alias:"{phrase}"', "limit": 50, "fmt": "json"}
        read = partial(self._service.parse, _Search)
        reply = await self._service.get(f"{self._url}/artist", read, params=params)
        return [artist for artist in reply.artists if not is_placeholder(artist.name)]
