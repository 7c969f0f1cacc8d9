"""ListenBrainz: a user's public statistics, which hold their top 1,000 artists."""

from collections import Counter
from functools import partial
from urllib.parse import quote

from pydantic import BaseModel

from bot.periods import Period
from bot.services.http import Http, Service, ServiceError
from bot.services.library import MAX_PAGES, PAGE_SIZE, Library, gather_library, too_many_pages

NAME = "ListenBrainz"
URL = "https://api.listenbrainz.org/1/"

_RANGES = {
    Period.WEEK: "week",
    Period.MONTH: "month",
    Period.QUARTER: "quarter",
    Period.YEAR: "year",
    Period.ALL: "all_time",
}
_UNKNOWN_USER = "ListenBrainz has no user with that name. Check the spelling."
_BAD_TOKEN = "ListenBrainz wants a valid token from this bot. The bot's operator needs to check it."
_NOT_COMPUTED = (
    "ListenBrainz hasn't calculated that account's statistics yet. New listens take a day, and imported "
    "ones are counted on the 1st and 15th of the month. You can upload an export meanwhile."
)


class _Artist(BaseModel):
    artist_name: str
    artist_mbid: str | None = None
    listen_count: int


class _Page(BaseModel):
    artists: list[_Artist]
    total_artist_count: int
    user_id: str


class _Reply(BaseModel):
    payload: _Page


class ListenBrainz:
    def __init__(self, http: Http, token: str = "", url: str = URL, per_second: float = 2) -> None:
        self._service = Service(http, NAME, per_second)
        self._headers = {"Authorization": f"Token {token.strip()}"} if token.strip() else {}
        self._url = url.rstrip("/")

    async def library(self, user: str) -> Library:
        """All the artists that ListenBrainz keeps for a user, in every period."""
        user = user.strip()
        if user in {"", ".", ".."}:  # no quoting keeps these from changing the path
            raise ServiceError(_UNKNOWN_USER)
        return await gather_library(NAME, partial(self._plays, user))

    async def _plays(self, user: str, period: Period) -> dict[str, int]:
        rows: list[_Artist] = []
        for _ in range(MAX_PAGES):
            page = await self._page(user, period, offset=len(rows))
            if page is None:
                if period is Period.ALL:
                    raise ServiceError(_NOT_COMPUTED)
                return {}  # a period without listens has no statistics either
            rows += page.artists
            # The total also counts artists that are not kept, so an empty page can come first.
            if not page.artists or len(rows) >= page.total_artist_count:
                return _add_up(rows)
        raise too_many_pages(NAME)

    async def _page(self, user: str, period: Period, offset: int) -> _Page | None:
        """None if there are no statistics for the period."""

        def read(status: int, body: bytes) -> _Page | None:
            if status == 204 and offset:
                raise self._service.down("left out part of the library")
            if status == 204:
                return None
            if status == 401:
                raise ServiceError(_BAD_TOKEN)
            if status == 404:
                raise ServiceError(_UNKNOWN_USER)
            page = self._service.parse(_Reply, status, body).payload
            if page.user_id.casefold() != user.casefold():
                raise self._service.down("answered about a different user")
            return page

        url = f"{self._url}/stats/user/{quote(user, safe='')}/artists"
        params = {"range": _RANGES[period], "count": PAGE_SIZE, "offset": offset}
        return await self._service.get(url, read, params=params, headers=self._headers)


def _add_up(rows: list[_Artist]) -> dict[str, int]:
    """A name listed with and without an MBID has the plays of both. A row on two pages counts once."""
    plays: Counter[str] = Counter()
    for row in {(row.artist_name, row.artist_mbid): row for row in rows}.values():
        plays[row.artist_name] += row.listen_count
    return plays
