"""Linking, refreshing and deleting, through real workers, SQLite and HTTP."""

import asyncio
import gc
import weakref

import pytest
from aiohttp import web

from bot.listeners import audience as audience_module
from bot.listeners import counting
from bot.listeners.linking import LISTENBRAINZ
from bot.listeners.listening import Listening
from bot.periods import Period
from bot.store.backups import DAY
from bot.store.lookups import LASTFM
from bot.store.members import Totals
from bot.upkeep import keep_up
from similarity.credits import Credit
from similarity.errors import Refusal
from similarity.profile import Profile
from tests.hosting.hosting_kit import sql, until
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP, lastfm_csv
from tests.standins.music import lastfm_error

GUILD = 5


@pytest.fixture
async def app(open_app, lastfm_key, configure):
    configure(look_up_artists=True)
    async with open_app() as app:
        yield app


async def plays_of(app, member=1, period=Period.ALL):
    listener = await app.audience.listener(app.engine, member, period)
    return listener and listener.listening.by_artist


def table(**plays):
    return "\n".join(["artist,plays", *(f"{artist},{count}" for artist, count in plays.items())]).encode()


async def make_due(app):
    await app.store.database.write("UPDATE sources SET refresh_at = refresh_at - ?", DAY + 1)


async def test_sources_add_up_with_no_play_counted_twice(app, services):
    async def upload(data):
        return await app.linking.add_upload(1, data, GUILD)

    await upload(older := lastfm_csv({"Wire": 3, "Blur": 2}))
    revision = await app.store.members.revision(1)
    assert not (await upload(older)).is_new
    assert await app.store.members.revision(1) == revision

    await upload(lastfm_csv({"Wire": 5, "Blur": 1}) + b"\n" + lastfm_csv({"Blur": 4}, days_ago=40))
    assert await plays_of(app) == {"Wire": 5, "Blur": 6}

    services.lastfm_users["me"] = {Period.ALL: {"Wire": 8, "blur": 6, "Nas": 1}, Period.WEEK: {"Nas": 1}}
    await app.linking.link_account(1, LASTFM, "me", GUILD)
    assert {name.title(): n for name, n in (await plays_of(app)).items()} == {"Wire": 8, "Blur": 6, "Nas": 1}
    account = (await app.store.members.sources(1))[-1]

    await upload(table(Wire=100, Pulp=7))
    await upload(table(Wire=110))
    assert (await plays_of(app))["Wire"] == 118 and "Pulp" not in await plays_of(app)
    assert await plays_of(app, period=Period.WEEK) == {"Wire": 5, "Blur": 2, "Nas": 1}

    sources = await app.store.members.sources(1, with_data=True)
    assert len(sources) == 4
    mine = counting.download(sources)
    assert not (await upload(mine)).is_new
    await app.linking.add_upload(2, mine, None)
    assert await plays_of(app, 2) == await plays_of(app)

    with pytest.raises(Refusal):
        await upload(b"")
    await app.linking.remove(1, account.id)
    assert await plays_of(app) == {"Wire": 115, "Blur": 6}

    await asyncio.gather(*(app.linking.add_upload(3, lastfm_csv({a: 1}), None) for a in ("Nas", "SZA")))
    assert await plays_of(app, 3) == {"Nas": 1, "SZA": 1}


async def test_what_is_deleted_leaves_the_files_the_caches_and_the_queue(app, services, data_folder):
    await app.linking.add_upload(1, lastfm_csv(POST_PUNK | {"My Secret Band": 99}), GUILD)
    await app.linking.add_upload(1, table(Blur=1), GUILD)
    await app.linking.add_upload(2, lastfm_csv(BRITPOP), GUILD)
    secret, _ = await app.store.members.sources(1, with_data=True)
    held = [weakref.ref((await app.audience.listener(app.engine, 1)).taste)]

    def note_crowd(crowd):
        held.append(weakref.ref(crowd))
        return crowd.plays_of(app.engine.membership("britpop"))

    assert list(await app.audience.rank(app.engine, GUILD, note_crowd, 10)) == [2, 1]
    await app.linking.remove(1, secret.id)

    files = b"".join(path.read_bytes() for path in data_folder.root.glob("bandhop.sqlite3*"))
    assert b"My Secret Band" not in files and secret.data[:40] not in files
    gc.collect()
    assert [reference() for reference in held] == [None, None]
    assert await plays_of(app) == {"Blur": 1}
    await app.growth.fill(app.engine)
    assert {request.query["artist"] for request in services.requests} == {"A Garage Band Next Door"}

    await app.linking.remove(1, (await app.store.members.sources(1))[0].id)
    assert await plays_of(app) is None and await app.store.consent.guilds(1) == []


async def test_accounts_refresh_by_themselves_and_never_for_the_worse(app, services, data_folder, caplog):
    services.page_size = 2
    services.lastfm_users["lastfm-name"] = library = {Period.ALL: {"Wire": 3, "Blur": 2, "Pulp": 1}}
    services.listenbrainz_users["brainz-name"] = {Period.ALL: {"Nas": 1}}
    await app.linking.link_account(1, LASTFM, "lastfm-name", GUILD)
    await app.store.consent.hide([1], GUILD)
    good = await app.store.members.sources(1, with_data=True)
    library[Period.ALL] = {"Wire": 30, "Blur": 20, "Pulp": 10}

    services.requests.clear()
    await app.linking.refresh_accounts()
    assert services.requests == []

    for replies in (
        [web.Response(status=503) for _ in range(4)],
        [None, *(lastfm_error(8) for _ in range(4))],  # the second page
        [None, None, lastfm_error(17)],  # a recent period
        [lastfm_error(6)],
    ):
        await make_due(app)
        services.next_replies = replies
        await app.linking.refresh_accounts()
        assert await app.store.members.sources(1, with_data=True) == good
        assert replies == [] and await app.store.members.due_accounts() == []
    assert caplog.text.count("refresh of a Last.fm account failed") == 4 and "-name" not in caplog.text

    await app.linking.link_account(2, LISTENBRAINZ, "brainz-name", None)
    services.listenbrainz_users["brainz-name"] = {Period.ALL: {"Nas": 2}}
    await make_due(app)
    upkeep = asyncio.create_task(keep_up(app))
    await until(lambda: sql(data_folder.database, "SELECT plays FROM sources ORDER BY id") == [(60,), (2,)])
    await until(lambda: list(data_folder.backups.glob("*.sqlite3")))
    upkeep.cancel()
    await asyncio.wait([upkeep])
    assert await plays_of(app) == library[Period.ALL]
    assert await app.store.consent.guilds(1) == []


async def test_no_account_holds_up_the_others_or_comes_back_after_an_unlink(app, services, monkeypatch):
    for member in 1, 2, 3:
        services.lastfm_users[f"user{member}"] = {Period.ALL: {"Wire": 1}}
        await app.linking.link_account(member, LASTFM, f"user{member}", GUILD)
        services.lastfm_users[f"user{member}"] = {Period.ALL: {"Wire": 2}}
    fetch = app.clients.lastfm.library

    async def eventful_fetch(user):
        if user == "user1":
            raise ValueError("a bug")
        if user == "user2":
            await app.linking.remove(2, None)
        return await fetch(user)

    monkeypatch.setattr(app.clients.lastfm, "library", eventful_fetch)
    await make_due(app)
    await app.linking.refresh_accounts()
    assert [await plays_of(app, member) for member in (1, 2, 3)] == [{"Wire": 1}, None, {"Wire": 2}]
    assert await app.store.members.due_accounts() == []


async def test_near_the_cap_look_ups_make_way_and_then_links_are_refused(
    open_app, services, lastfm_key, configure
):
    configure(lastfm_cap_mb=0.0003)
    services.lastfm_users["me"] = services.listenbrainz_users["me"] = {Period.ALL: POST_PUNK}
    async with open_app() as app:
        for key in "older", "newer":
            await app.store.lookups.put(key, Credit.LASTFM, Profile(key, Credit.LASTFM, {"rock": 1}))
        await app.linking.link_account(1, LASTFM, "me", None)
        assert await app.store.database.rows("SELECT key FROM lookups") == [("newer",)]
        with pytest.raises(Refusal, match="Upload an export"):
            await app.linking.link_account(2, LASTFM, "me", None)
        assert await plays_of(app, 2) is None

        await app.linking.link_account(1, LASTFM, "me", None)
        await app.linking.link_account(2, LISTENBRAINZ, "me", None)
        assert await plays_of(app, 1) == await plays_of(app, 2) == POST_PUNK


async def test_a_ranking_is_current_and_a_warm_one_reads_no_history(app, monkeypatch):
    async def save(member, plays):
        listening = Listening(list(plays), list(plays.values()), [0] * len(plays), [""] * len(plays))
        await app.store.members.save(member, [], Totals(listening.pack(), []), GUILD)

    async def rank():
        read.clear()
        return list(await app.audience.rank(app.engine, GUILD, lambda crowd: crowd.percents(mine) + 1, 3))

    def noting(members, listening=app.store.members.listening):
        read.extend(members)
        return listening(members)

    read, mine = [], app.engine.taste(POST_PUNK)
    monkeypatch.setattr(app.store.members, "listening", noting)
    monkeypatch.setattr(audience_module, "MOST_LATECOMERS", 2)
    monkeypatch.setattr(audience_module, "MOST_IN_A_THREAD", 2)  # so the three are gathered by a worker
    monkeypatch.setattr("bot.store.members.READ_AT_ONCE", 2)
    assert await rank() == []
    for member, plays in (1, RAP), (2, BRITPOP), (3, POST_PUNK):
        await save(member, plays)
    assert (await rank(), read) == ([3, 2, 1], [1, 2, 3])
    assert (await rank(), read) == ([3, 2, 1], [])
    await save(3, {"Bad Bunny": 5})
    await save(4, POST_PUNK)
    assert ((await rank())[:2], read) == ([4, 2], [3, 4])
    assert ((await rank())[:2], read) == ([4, 2], [])
    await app.store.consent.hide([2, 4], GUILD)
    assert sorted(await rank()) == [1, 3]
