import pytest
from aiohttp import web
from yarl import URL

from bot.periods import Period
from bot.services.http import ServiceDown, ServiceError
from bot.services.lastfm import LastFm
from bot.services.library import MAX_PAGES
from similarity.credits import Credit
from similarity.profile import Profile
from tests.standins.music import Artist, lastfm_error, lastfm_list


@pytest.fixture
def lastfm(http, services):
    return LastFm(http, services.key, services.secret, services.lastfm_url, per_second=1000)


def library_page(plays, page=1, pages=1, user="ada"):
    rows = [{"name": name, "playcount": str(count)} for name, count in plays.items()]
    return lastfm_list("topartists", "artist", rows, user=user, page=page, totalPages=pages, total=2 * pages)


async def test_profile_with_lists_of_one(lastfm, services):
    services.artists = [Artist("Wire", {"post-punk": 100}, ["Mannequin"], listeners=900)]
    assert await lastfm.profile("wire") == Profile(
        "Wire", Credit.LASTFM, {"post-punk": 100}, ("Mannequin",), 900
    )


async def test_profile_keeps_the_top_tags_and_five_different_songs(lastfm, services):
    tags = {f"tag {n}": 100 - n for n in range(50)}
    services.artists = [Artist("Wire", tags, ["A", "A - 2006 Remaster", *"BCDEF"], listeners=900)]
    profile = await lastfm.profile("Wire")
    assert list(profile.tags) == list(tags)[:30]
    assert (profile.songs, profile.listeners) == (tuple("ABCDE"), 900)


@pytest.mark.parametrize("name", ["Nobody", "Untagged", "[unknown]", " "])
async def test_no_profile(lastfm, services, name):
    services.artists = [Artist("Untagged", songs=["A"]), Artist("[unknown]", {"rock": 100})]
    assert await lastfm.profile(name) is None


async def test_a_correction_is_only_a_suggestion(lastfm, services):
    services.artists = [Artist("Miley Cyrus", {"pop": 100})]
    services.corrections = {"Noah Cyrus": "Miley Cyrus"}
    assert await lastfm.profile("Noah Cyrus") is None
    assert await lastfm.correction("Noah Cyrus") == "Miley Cyrus"
    services.artists.append(Artist("Noah Cyrus", {"folk pop": 100}))
    assert (await lastfm.profile("Noah Cyrus")).tags == {"folk pop": 100}


@pytest.mark.parametrize("name", ["Nobody", "wire", "Mystery"])
async def test_no_correction(lastfm, services, name):
    services.artists = [Artist("Wire")]
    services.corrections = {"Mystery": "[unknown]"}
    assert await lastfm.correction(name) is None


@pytest.mark.parametrize("other", ["[unknown]", "Blur"])
async def test_somebody_elses_songs_are_not_taken(lastfm, services, other):
    services.artists = [Artist("Unknown", {"rock": 100})]  # the same key as "[unknown]"
    services.next_replies = [None, lastfm_list("toptracks", "track", [{"name": "Track 1"}], artist=other)]
    assert await lastfm.profile("Unknown") == Profile("Unknown", Credit.LASTFM, {"rock": 100})


@pytest.mark.parametrize(
    "twice", [set(), {"artist.getTopTracks"}, {"artist.getTopTracks", "artist.getTopTags"}]
)
@pytest.mark.parametrize("name", ["+44", "Florence + the Machine", "C+C", "A&limit=1#?", "100% 東京"])
async def test_names_arrive_intact_however_often_they_are_decoded(lastfm, services, name, twice):
    services.decoded_twice = twice
    services.artists = [Artist(name, {"right": 100}, ["Right"]), Artist("Decoy", {"wrong": 100}, ["Wrong"])]
    services.corrections = {" 44": "Decoy"}
    profile = await lastfm.profile(name)
    assert (profile.name, profile.tags, profile.songs) == (name, {"right": 100}, ("Right",))


async def test_a_fault_while_fetching_songs_gives_no_half_profile(lastfm, services):
    services.artists = [Artist("Wire", {"post-punk": 100}, ["Mannequin"])]
    services.next_replies = [None, *(lastfm_error(8) for _ in range(9))]
    with pytest.raises(ServiceDown):
        await lastfm.profile("Wire")


@pytest.mark.parametrize(("limit", "expected"), [(3, "ABC"), (99, "ABCDE"), (0, "")])
async def test_chart_pages_until_it_has_enough(lastfm, services, limit, expected):
    services.artists = [Artist(name) for name in ["A", "[unknown]", *"BCDE"]]
    services.page_size = 2
    assert await lastfm.chart(limit) == list(expected)


async def test_library_has_every_page_and_period(lastfm, services):
    plays = {"Low": 9, "Wire": 5, "1975": 1}
    services.lastfm_users["Ada"] = {Period.ALL: {**plays, "[unknown]": 7}, Period.QUARTER: {"Low": 2}}
    services.page_size = 3
    assert await lastfm.library("ada") == {p: {} for p in Period} | {
        Period.ALL: plays,
        Period.QUARTER: {"Low": 2},
    }
    assert [r.query["page"] for r in services.requests if r.query["period"] == "overall"] == ["1", "2"]


async def test_an_artist_on_two_pages_counts_once(lastfm, services):
    services.lastfm_users["ada"] = {}
    services.next_replies = [library_page({"A": 5, "X": 2}, 1, 2), library_page({"X": 2, "B": 1}, 2, 2)]
    assert (await lastfm.library("ada"))[Period.ALL] == {"A": 5, "X": 2, "B": 1}


BAD_SECOND_PAGES = {
    "another user": lambda: library_page({"Theirs": 1}, 2, 2, user="eve"),
    "the first again": lambda: library_page({"Low": 9}, 1, 2),
    "empty": lambda: library_page({}, 2, 2),
    "not JSON": lambda: web.Response(text="<html>"),
    "other JSON": lambda: web.json_response({}),
    "bare 400": lambda: web.Response(status=400),
    "backend fault": lambda: lastfm_error(8),
    "rate limit": lambda: lastfm_error(29),
}


@pytest.mark.parametrize("fault", BAD_SECOND_PAGES)
async def test_a_bad_page_is_retried_and_never_gives_part_of_a_library(lastfm, services, fault):
    services.lastfm_users["ada"] = {Period.ALL: {"Low": 9, "Wire": 5}}
    services.page_size = 1
    services.next_replies = [None, BAD_SECOND_PAGES[fault]()]
    assert (await lastfm.library("ada"))[Period.ALL] == {"Low": 9, "Wire": 5}
    services.next_replies = [None, *(BAD_SECOND_PAGES[fault]() for _ in range(9))]
    with pytest.raises(ServiceDown):
        await lastfm.library("ada")


async def test_an_endless_library_is_refused_at_its_first_page(lastfm, services):
    services.next_replies = [library_page({"Low": 9}, pages=MAX_PAGES + 1)]
    with pytest.raises(ServiceError, match="too big"):
        await lastfm.library("ada")


@pytest.mark.parametrize(
    ("user", "explanation"),
    [("nobody", "no user"), ("shy", "Hide recent listening information"), ("new", "no plays yet")],
)
async def test_refusals_are_explained_and_not_retried(lastfm, services, user, explanation):
    services.lastfm_users = {"shy": {Period.ALL: {"Low": 1}}, "new": {}}
    services.private_users = {"shy"}
    with pytest.raises(ServiceError, match=explanation):
        await lastfm.library(user)
    assert len(services.requests) == 1


@pytest.mark.parametrize(
    ("wrong", "explanation"),
    [
        ({"key": ""}, "no Last.fm API key"),
        ({"key": "wrong"}, "doesn't accept this bot's API key"),
        ({"secret": ""}, "no Last.fm API secret"),
        ({"secret": "wrong"}, "doesn't accept this bot's API secret"),
    ],
)
async def test_missing_or_bad_credentials(http, services, wrong, explanation):
    credentials = {"key": services.key, "secret": services.secret} | wrong
    with pytest.raises(ServiceError, match=explanation):
        await LastFm(http, **credentials, url=services.lastfm_url, per_second=1000).begin_approval()


async def test_approval(lastfm, services):
    approval = await lastfm.begin_approval()
    assert URL(approval.url).query == {"api_key": services.key, "token": approval.token}
    assert services.key not in repr(approval)
    assert await lastfm.approved_user(approval.token) is None
    services.approve(approval.token, "Ada")
    assert await lastfm.approved_user(approval.token) == "Ada"
    with pytest.raises(ServiceError, match="no longer valid"):
        await lastfm.approved_user(approval.token)


async def test_expired_approval(lastfm, services):
    approval = await lastfm.begin_approval()
    services.expire(approval.token)
    with pytest.raises(ServiceError, match="expired"):
        await lastfm.approved_user(approval.token)
