import pytest
from aiohttp import web

from bot.periods import Period
from bot.services.http import ServiceDown, ServiceError
from bot.services.listenbrainz import ListenBrainz
from tests.standins.music import listenbrainz_page


@pytest.fixture
def listenbrainz(http, services):
    return ListenBrainz(http, url=services.listenbrainz_url, per_second=1000)


def row(name, plays, mbid=None):
    return {"artist_name": name, "listen_count": plays, "artist_mbid": mbid}


@pytest.mark.parametrize("user", ["ada", "a/../b?c#d %41 é+"])
async def test_library_has_every_page_and_period(listenbrainz, services, user):
    plays = {"Low": 9, "Wire": 5, "Blur": 1}
    services.listenbrainz_users[user] = {Period.ALL: {**plays, "[unknown]": 7}, Period.YEAR: {"Low": 2}}
    services.page_size = 3
    assert await listenbrainz.library(user) == {p: {} for p in Period} | {
        Period.ALL: plays,
        Period.YEAR: {"Low": 2},
    }


async def test_stops_where_the_kept_artists_end(listenbrainz, services):
    services.listenbrainz_users["ada"] = {Period.ALL: {f"Band {n}": 1 for n in range(1200)}}
    assert len((await listenbrainz.library("ada"))[Period.ALL]) == 1000


async def test_a_name_with_and_without_an_mbid_adds_up_but_a_repeated_row_does_not(listenbrainz, services):
    services.listenbrainz_users["ada"] = {}
    services.next_replies = [
        listenbrainz_page("ada", [row("Low", 5, "an-mbid"), row("X", 2)], total=4),
        listenbrainz_page("ada", [row("X", 2), row("Low", 1)], total=4),
    ]
    assert (await listenbrainz.library("ada"))[Period.ALL] == {"Low": 6, "X": 2}


@pytest.mark.parametrize(
    "bad_page",
    [
        lambda: web.Response(status=204),
        lambda: web.Response(status=503),
        lambda: listenbrainz_page("eve", [row("Theirs", 1)], total=2),
    ],
)
async def test_never_gives_part_of_a_library(listenbrainz, services, bad_page):
    services.listenbrainz_users["ada"] = {Period.ALL: {"Low": 9, "Wire": 5}}
    services.page_size = 1
    services.next_replies = [None, *(bad_page() for _ in range(9))]
    with pytest.raises(ServiceDown):
        await listenbrainz.library("ada")


async def test_paging_is_bounded(listenbrainz, services, monkeypatch):
    monkeypatch.setattr("bot.services.listenbrainz.MAX_PAGES", 1)
    services.listenbrainz_users["ada"] = {Period.ALL: {"Low": 9, "Wire": 5}}
    services.page_size = 1
    with pytest.raises(ServiceError, match="too big"):
        await listenbrainz.library("ada")


@pytest.mark.parametrize(
    ("user", "explanation"),
    [("nobody", "no user"), ("..", "no user"), ("imported", "1st and 15th"), ("new", "no plays yet")],
)
async def test_refusals_are_explained(listenbrainz, services, user, explanation):
    services.listenbrainz_users = {"imported": {}, "new": {Period.ALL: {}}}
    with pytest.raises(ServiceError, match=explanation):
        await listenbrainz.library(user)


async def test_token(http, services):
    services.listenbrainz_users["ada"] = {Period.ALL: {"Low": 9}}
    await ListenBrainz(http, services.token, services.listenbrainz_url, per_second=1000).library("ada")
    assert {request.headers["Authorization"] for request in services.requests} == {f"Token {services.token}"}
    with pytest.raises(ServiceError, match="valid token"):
        await ListenBrainz(http, "wrong", services.listenbrainz_url, per_second=1000).library("ada")
