"""Last.fm: artists' tags and songs, the charts, members' libraries and proof that an account is theirs."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from urllib.parse import urlencode

from bot.periods import Period
from bot.services import lastfm_replies as replies
from bot.services.http import Http, Model, Service, ServiceError, try_parse
from bot.services.library import MAX_PAGES, PAGE_SIZE, Library, gather_library, too_many_pages
from similarity.credits import Credit
from similarity.names import artist_key, is_placeholder, song_key
from similarity.profile import Profile

NAME = "Last.fm"
URL = "https://ws.audioscrobbler.com/2.0/"
APPROVAL_URL = "https://www.last.fm/api/auth/"
MAX_TAGS = 30
MAX_SONGS = 5

_PERIODS = {
    Period.WEEK: "7day",
    Period.MONTH: "1month",
    Period.QUARTER: "3month",
    Period.YEAR: "12month",
    Period.ALL: "overall",
}

# Last.fm's error codes. Its own messages mislead (17 talks about logging in), so they are never shown.
_UNKNOWN_USER = "Last.fm has no user with that name. Check the spelling."
_NOTHING_THERE = {6, 14}  # no such artist or user; token not approved yet
_PASSING = {8, 11, 16, 29}
_EXPLANATIONS = {
    4: "That Last.fm approval is no longer valid. Start linking again.",
    10: "Last.fm doesn't accept this bot's API key. The bot's operator needs to check it.",
    13: "Last.fm doesn't accept this bot's API secret. The bot's operator needs to check it.",
    15: "That Last.fm approval has expired. Start linking again.",
    17: "That Last.fm profile is private. Turn off “Hide recent listening information” in Last.fm's "
    "privacy settings, or upload an export instead.",
    26: "Last.fm has suspended this bot's API key. The bot's operator needs a new one.",
}

About = TypeVar("About", bound=replies.AboutArtist)


@dataclass(frozen=True, repr=False)  # the address holds the API key, which must stay out of logs
class Approval:
    token: str
    url: str  # where the member says yes


class LastFm:
    def __init__(self, http: Http, key: str, secret: str = "", url: str = URL, per_second: float = 4) -> None:
        self._service = Service(http, NAME, per_second)
        self._key, self._secret, self._url = key.strip(), secret.strip(), url

    async def profile(self, name: str) -> Profile | None:
        """This very artist's top tags and songs. None if they are unknown or untagged."""
        tagged = await self._about(name, "artist.getTopTags", replies.TopTags)
        if tagged is None:
            return None
        tags = {tag.name: float(tag.count) for tag in tagged.tags[:MAX_TAGS] if tag.count > 0}
        if not tags:
            return None
        # Ask for spares: a song is often listed again as its own remaster.
        played = await self._about(name, "artist.getTopTracks", replies.TopTracks, limit=str(2 * MAX_SONGS))
        tracks = played.tracks if played else []
        songs: dict[str, str] = {}
        for track in tracks:
            songs.setdefault(song_key(track.name), track.name)
        listeners = tracks[0].listeners if tracks else 0
        return Profile(tagged.artist, Credit.LASTFM, tags, tuple(songs.values())[:MAX_SONGS], listeners)

    async def correction(self, name: str) -> str | None:
        """Another artist whom Last.fm thinks was meant. Only a suggestion: it confuses different people."""
        for spelling in _spellings(name):
            reply = await self._call("artist.getCorrection", replies.Correction, {"artist": spelling})
            if reply and not is_placeholder(reply.name):
                return None if artist_key(reply.name) == artist_key(name) else reply.name
        return None

    async def chart(self, limit: int) -> list[str]:
        """The artists most played at the moment."""
        if limit <= 0:
            return []
        names: dict[str, None] = {}  # an ordered set, since pages can overlap
        for page in range(1, MAX_PAGES + 1):
            params = {"limit": str(min(limit, PAGE_SIZE)), "page": str(page)}
            reply = await self._call("chart.getTopArtists", replies.Chart, params)
            if reply is None or not reply.artists:
                break
            names |= dict.fromkeys(artist.name for artist in reply.artists if not is_placeholder(artist.name))
            if len(names) >= limit or page >= reply.pages:
                break
        return list(names)[:limit]

    async def library(self, user: str) -> Library:
        """All of a user's artists, in every period."""
        return await gather_library(NAME, partial(self._plays, user.strip()))

    async def check_user(self, user: str) -> None:
        """Raise now what `library` would, before the member is sent off to approve anything."""
        params = {"user": user.strip(), "limit": "1"}
        if await self._call("user.getTopArtists", replies.TopArtists, params) is None:
            raise ServiceError(_UNKNOWN_USER)

    async def begin_approval(self) -> Approval:
        """The first step of proving that an account is the member's own. It lasts an hour."""
        reply = await self._call("auth.getToken", replies.Token, {}, signed=True)
        if reply is None:
            raise self._service.down("didn't start the approval")
        return Approval(
            reply.token, f"{APPROVAL_URL}?{urlencode({'api_key': self._key, 'token': reply.token})}"
        )

    async def approved_user(self, token: str) -> str | None:
        """The account that approved the token, or None while nobody has. A token gives its name only once."""
        reply = await self._call("auth.getSession", replies.Session, {"token": token}, signed=True)
        return reply.user if reply else None

    async def _about(self, name: str, method: str, shape: type[About], **params: str) -> About | None:
        for spelling in _spellings(name):
            reply = await self._call(method, shape, {"artist": spelling, "autocorrect": "0", **params})
            # Even with autocorrect off, the reply can be about somebody else.
            if reply and artist_key(reply.artist) == artist_key(name) and not is_placeholder(reply.artist):
                return reply
        return None

    async def _plays(self, user: str, period: Period) -> dict[str, int]:
        plays: dict[str, int] = {}
        for page in range(1, MAX_PAGES + 1):
            params = {"user": user, "period": _PERIODS[period], "limit": str(PAGE_SIZE), "page": str(page)}
            check = partial(self._check_page, user, page)
            reply = await self._call("user.getTopArtists", replies.TopArtists, params, check=check)
            if reply is None:
                raise ServiceError(_UNKNOWN_USER)
            # Never added up: an artist in a tie can be listed on two pages.
            plays |= {artist.name: artist.playcount for artist in reply.artists}
            if page >= reply.pages:
                return plays
            if reply.pages > MAX_PAGES:
                break
        raise too_many_pages(NAME)

    def _check_page(self, user: str, page: int, reply: replies.TopArtists) -> None:
        if reply.user.casefold() != user.casefold():
            raise self._service.down("answered about a different user")
        if reply.total and page <= reply.pages and (reply.page != page or not reply.artists):
            raise self._service.down("left out part of the library")

    async def _call(
        self,
        method: str,
        shape: type[Model],
        params: dict[str, str],
        *,
        signed: bool = False,
        check: Callable[[Model], None] = lambda reply: None,
    ) -> Model | None:
        """One API method's reply, or None if there is nothing there. `check` can reject it for a retry."""
        if not self._key:
            raise ServiceError("This bot has no Last.fm API key. The bot's operator can add one.")
        query = {"method": method, "api_key": self._key, **params}
        if signed:
            query["api_sig"] = self._signature(query)

        def read(status: int, body: bytes) -> Model | None:
            failure = try_parse(replies.Failure, body)  # errors also arrive inside HTTP 200
            if failure and failure.error in _NOTHING_THERE:
                return None
            if failure:
                raise self._explain(failure.error)
            if status == 400:  # with no error code, this is how some passing faults arrive
                raise self._service.down("had a fault (HTTP 400)")
            reply = self._service.parse(shape, status, body)
            check(reply)
            return reply

        return await self._service.get(self._url, read, params={**query, "format": "json"})

    def _signature(self, query: dict[str, str]) -> str:
        if not self._secret:
            raise ServiceError("This bot has no Last.fm API secret. The bot's operator can add one.")
        text = "".join(name + value for name, value in sorted(query.items())) + self._secret
        return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()

    def _explain(self, code: int) -> ServiceError:
        if code in _PASSING:
            return self._service.down(f"is busy or down (error {code})")
        return ServiceError(_EXPLANATIONS.get(code, f"Last.fm refused the request (error {code})."))


def _spellings(name: str) -> list[str]:
    """The ways to send a name. Some methods decode it twice, which turns a plain "+" into a space.

    Which ones do is only partly known, so the plain form is the fallback.
    """
    if is_placeholder(name):
        return []
    return [name.replace("+", "%2B"), name] if "+" in name else [name]
