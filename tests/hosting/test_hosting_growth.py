"""The catalogue's growth: look-ups, downloads and rebuilds."""

import asyncio
import json
import os
import shutil
from itertools import islice

import pytest

from bot import growth as growth_module
from bot import upkeep
from bot.cli import hosting
from bot.config import load_settings
from bot.questions import Frog, Similar
from bot.recipe import Recipe
from bot.replies.refusals import Redirect
from bot.store.backups import DAY, back_up
from bot.store.database import StoreError
from similarity import Engine
from similarity.credits import Credit
from similarity.errors import Refusal
from similarity.sources.starter import starter_entries
from tests.hosting.hosting_kit import (
    artist_tags_archive,
    ask,
    bandhop,
    hetrec_zip,
    limit_files,
    linux_only,
    newcomer,
    serve,
    sql,
    until,
)
from tests.standins.listeners import lastfm_csv


@pytest.fixture(autouse=True)
def looking_up(configure, monkeypatch):
    configure(look_up_artists=True)
    monkeypatch.setattr(growth_module, "THIN_SECONDS", 60)  # the machine may be busy


@pytest.fixture
async def app(open_app, lastfm_key, looking_up):
    async with open_app() as app:
        yield app


def asked_about(services):
    return [r.query["artist"] for r in services.requests if r.query.get("method") == "artist.getTopTags"]


async def age_lookups(app, days):
    await app.store.database.write("UPDATE lookups SET fetched_at = fetched_at - ?", days * DAY)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def test_without_a_key_musicbrainz_is_asked(open_app, services):
    services.artists.append(newcomer("Zorblat"))
    async with open_app() as app:
        text = await ask(app, Similar("zorblat"))
    assert "Artists like Zorblat" in text and "MusicBrainz" in text and "Last.fm" not in text
    assert [request.path for request in services.requests] == ["/musicbrainz/artist"]


async def test_nothing_is_asked_when_look_ups_are_off(open_app, services, lastfm_key, configure):
    configure(look_up_artists=False)
    services.artists.append(newcomer("Zorblat"))
    async with open_app() as app:
        with pytest.raises(Redirect, match="don't know"):
            await ask(app, Similar("Zorblat"))
        app.growth.want({"Zorblat": 1})
        await app.growth.fill(app.engine)
    assert services.requests == []


@pytest.mark.parametrize("question", [Frog("Zorblat", "Quxx"), Frog("Zorblat to Quxx"), Frog("Zorblat Blur")])
async def test_the_ends_of_a_trip_are_looked_up(app, services, question):
    services.artists += [newcomer("Zorblat"), newcomer("Quxx")]
    text = await ask(app, question)
    assert text.startswith("Zorblat → ") and "Zorblat Theme" in text and "[Last.fm](" in text


async def test_a_miss_is_remembered_until_it_expires(app, services):
    for _ in range(2):
        with pytest.raises(Redirect, match="don't know the artist “Zorblat”"):
            await ask(app, Similar("Zorblat"))
        services.artists.append(newcomer("Zorblat"))
    assert asked_about(services) == ["Zorblat"]
    await age_lookups(app, 8)
    assert "Artists like Zorblat" in await ask(app, Similar("Zorblat"))


async def test_a_hit_is_renewed_when_it_expires_and_kept_if_that_fails(app, services):
    services.artists.append(artist := newcomer("Zorblat"))
    first = await app.growth.look_up("Zorblat")
    artist.songs = ["Comeback"]
    await app.growth.renew()
    assert await app.growth.look_up("Zorblat") == first and asked_about(services) == ["Zorblat"]

    await age_lookups(app, 91)
    await app.growth.renew()
    renewed, is_fresh = await app.store.lookups.get("zorblat", Credit.LASTFM)
    assert renewed.songs == ("Comeback",) and is_fresh

    await age_lookups(app, 91)
    services.down = True
    assert await app.growth.look_up("Zorblat") == renewed


async def test_a_correction_is_only_offered(app, services):
    services.artists += [newcomer("Zorblat"), newcomer("Quxx")]
    services.corrections = {"Zzorb": "Zorblat", "Quxx": "Zorblat"}
    with pytest.raises(Redirect, match="don't know the artist “Zzorb”") as refusal:
        await ask(app, Similar("Zzorb"))
    assert "Artists like Zorblat" in await ask(app, refusal.value.buttons[0].action)
    assert "Artists like Quxx" in await ask(app, Similar("Quxx"))


async def test_with_the_services_down_what_is_known_still_answers(app, services, caplog):
    services.down = True
    for name in "Zorblat", "Quxx":
        with pytest.raises(Redirect, match="couldn't look it up just now"):
            await ask(app, Similar(name))
    assert "Artists like Wire" in await ask(app, Similar("Wire"))
    assert set(asked_about(services)) == {"Zorblat"}
    assert caplog.text.count("look-ups pause") == 1
    assert await app.store.lookups.get("zorblat", Credit.LASTFM) is None  # an outage is not a miss


async def test_a_look_up_that_a_question_gave_up_on_is_next_in_the_background(app, services):
    app.growth.want({"Played A Lot": 5000})
    assert await app.growth.look_up("Asked For", seconds=0) is None
    await app.growth.fill(app.engine)
    assert asked_about(services)[-2:] == ["Asked For", "Played A Lot"]


async def test_the_background_takes_the_most_played_first_and_gives_way_to_questions(
    app, services, monkeypatch
):
    may_answer, profile = asyncio.Event(), app.clients.lastfm.profile

    async def slow_for_the_question(name):
        if name == "Asked For":
            await may_answer.wait()
        return await profile(name)

    monkeypatch.setattr(app.clients.lastfm, "profile", slow_for_the_question)
    app.growth.want({"Rarely": 1, "Wire": 99, "Shared": 4, "Often": 6})
    app.growth.want({"Shared": 4})
    question = asyncio.create_task(app.growth.learn(app.engine, "Asked For"))
    filling = asyncio.create_task(app.growth.fill(app.engine))
    await app.clients.lastfm.profile("Meanwhile")  # long enough for the background to have gone ahead
    may_answer.set()
    await asyncio.gather(question, filling)
    assert asked_about(services) == ["Meanwhile", "Asked For", "Shared", "Often", "Rarely"]


async def test_the_queue_is_bounded_and_keeps_the_most_played(app, services, monkeypatch):
    monkeypatch.setattr(growth_module, "MOST_WANTED", 2)
    app.growth.want({f"Zorblat {plays}": plays for plays in range(1, 10)})
    await app.growth.fill(app.engine)
    assert asked_about(services) == ["Zorblat 9", "Zorblat 8"]


async def test_a_damaged_catalogue_is_rebuilt_from_all_that_was_kept_and_configured(
    open_app, services, lastfm_key, data_folder, tmp_path, caplog
):
    services.artists += [newcomer("Zorblat"), newcomer("Quxx")]
    async with open_app() as app:
        await app.linking.add_upload(1, lastfm_csv({"Quxx": 3, "Wire": 1}), None)
        await ask(app, Similar("Zorblat"))
    async with open_app() as app:  # the queue is made again from the stored histories
        filling = asyncio.create_task(upkeep._fill_catalogue(app))
        await until(lambda: len(sql(data_folder.database, "SELECT key FROM lookups")) == 2)
        filling.cancel()
        await asyncio.wait([filling])

    (tmp_path / "own.csv").write_text("artist,tag,weight\nHouse Band,britpop,40\nHouse Band,indie,30\n")
    (tmp_path / "fixes.toml").write_text('ban_tags = ["shoegaze"]\n[merge]\nBlur = ["Seymour Band"]\n')
    (tmp_path / "config.toml").write_text('sources = ["own.csv"]\noverrides = "fixes.toml"\n')
    data_folder.downloads.mkdir()
    (data_folder.downloads / "broken.zip").write_bytes(hetrec_zip("Lost")[:100])
    next(data_folder.catalogue.glob("build-*/vectors.npy")).write_bytes(b"damaged")
    (leftover := data_folder.catalogue / f"build-{'0' * 16}").mkdir()  # of a process killed while it saved
    services.down = True
    async with open_app() as app:
        assert {"Zorblat", "Quxx", "House Band"} <= set(app.engine.artists)
        assert app.engine.artist("Zorblat").credit == Credit.LASTFM
        assert app.engine.songs("Quxx") == ["Quxx Theme", "Second Single"]
        assert app.engine.artist("Seymour Band").name == "Blur"
        assert "shoegaze" not in app.engine.describe("Slowdive")
        assert (await app.audience.listener(app.engine, 1)).taste.known.all()
        assert not await app.store.lookups.has_news(app.recipe.built_at())
    assert "broken.zip" in caplog.text and not leftover.exists()


async def test_a_catalogue_from_another_version_is_rebuilt(
    open_app, data_folder, starter_folder, monkeypatch
):
    async def quick_rebuild(app):
        shutil.copytree(starter_folder.catalogue, data_folder.catalogue, dirs_exist_ok=True)
        await app.load()

    monkeypatch.setattr("bot.app.App.rebuild", quick_rebuild)
    (data_folder.catalogue / "catalogue.json").write_text(json.dumps({"format": 0}))
    async with open_app() as app:
        assert "Wire" in app.engine


async def test_only_news_starts_a_rebuild_and_another_process_s_build_is_loaded(
    app, services, data_folder, monkeypatch
):
    async def note():
        rebuilds.append(True)

    rebuilds, engine = [], app.engine
    monkeypatch.setattr(app, "rebuild", note)
    monkeypatch.setattr(Recipe, "is_current", lambda _: True)
    await app.growth.look_up("Nobody Knows")
    await upkeep.update_catalogue(app)
    assert app.engine is engine
    os.utime(data_folder.catalogue / "recipe.txt", (1e9, 1e9))
    await upkeep.update_catalogue(app)
    assert app.engine is not engine and rebuilds == []
    services.artists.append(newcomer("Zorblat"))
    await app.growth.look_up("Zorblat")
    await upkeep.update_catalogue(app)
    assert rebuilds == [True]


async def test_a_failing_rebuild_keeps_the_catalogue_and_says_why(open_app, configure, tmp_path, caplog):
    (tmp_path / "fixes.toml").write_text("ban_tags = [")
    configure(overrides=tmp_path / "fixes.toml")
    async with open_app() as app:
        await upkeep.Chore("rebuilding", lambda: upkeep.update_catalogue(app)).attempt()
        assert "Artists like Wire" in await ask(app, Similar("Wire"))
    assert "rebuilding failed: fixes.toml is not valid TOML" in caplog.text


async def test_a_chore_logs_a_lasting_failure_once(caplog):
    outcomes = [Refusal("Full."), Refusal("Full."), None, Refusal("Full."), KeyError(1), KeyError(2)]

    async def work():
        if error := outcomes.pop(0):
            raise error

    chore = upkeep.Chore("it", work)
    while outcomes:
        await chore.attempt()
    assert caplog.messages == ["it failed: Full.", "it failed: Full.", "it failed"]


async def test_tidying_drops_abandoned_downloads_and_expires_backups_whatever_fails(
    app, data_folder, monkeypatch
):
    async def full():
        raise StoreError("The disk is full.")

    abandoned, running = data_folder.downloads / ".download-1", data_folder.downloads / ".download-2"
    abandoned.mkdir(parents=True)
    running.mkdir()
    os.utime(abandoned, (0, 0))
    await upkeep.tidy(app)
    assert list(data_folder.downloads.iterdir()) == [running]

    os.utime(expired := back_up(data_folder), (0, 0))
    monkeypatch.setattr(app.store.lookups, "drop_old_misses", full)
    with pytest.raises(StoreError):
        await upkeep.tidy(app)
    assert not expired.exists()


async def test_a_dead_address_is_reported_once_and_not_again_after_a_restart(
    open_app, configure, dead_address, caplog
):
    configure(addresses__hetrec=dead_address)
    for _ in range(2):
        async with open_app() as app:
            await upkeep.fetch_public_set(app, app.clients.public_sets[0])
    [warning] = [r.message for r in caplog.records if (r.name, r.levelname) == ("bot.upkeep", "WARNING")]
    assert "HetRec 2011 can't be reached" in warning and "bandhop fetch" in warning


@pytest.fixture
def fetch(data_folder, monkeypatch, caplog):
    """`bandhop fetch` in this process, where a shorter starter makes its rebuild quick."""
    entries = list(islice(starter_entries(), 300))
    monkeypatch.setattr("similarity.sources.starter.starter_entries", lambda: entries)
    caplog.set_level("WARNING", "stamina")  # which puts the level back afterwards
    return lambda: asyncio.to_thread(hosting.fetch)


async def test_fetch_takes_in_the_public_sets_and_the_charts(
    fetch, services, lastfm_key, data_folder, configure, capsys
):
    configure(**serve(services, "hetrec", hetrec_zip("The Hetrec Heroes")))
    configure(**serve(services, "artist_tags", artist_tags_archive("Class of 2007")))
    services.artists += [newcomer("Chart Topper"), newcomer("Wire")]
    await fetch()
    out = capsys.readouterr().out
    assert out.count("non-commercial") == 3
    engine = Engine.load(data_folder.catalogue)
    credits = [engine.artist(name).credit for name in ("The Hetrec Heroes", "Class of 2007", "Chart Topper")]
    assert credits == [Credit.HETREC, Credit.ARTIST_TAGS, Credit.LASTFM]
    assert f"now has {len(engine.artists):,} artists" in out
    assert asked_about(services) == ["Chart Topper"]


async def test_a_failed_fetch_leaves_the_catalogue_as_it_was(
    services, lastfm_key, data_folder, configure, dead_address
):
    configure(addresses__hetrec=dead_address, lastfm_api_key="revoked")
    services.files["artist_tags"] = artist_tags_archive("Tampered With")
    before = contents(data_folder.root)
    code, _, err = await bandhop("fetch")
    assert code == 1 and contents(data_folder.root) == before
    assert [err.count(fault) for fault in ("can't be reached", "wrong checksum", "API key")] == [1, 1, 1]
    assert len(err.splitlines()) == 4


@linux_only
async def test_a_full_disk_during_fetch_leaves_the_catalogue_as_it_was(
    fetch, services, data_folder, configure, capsys, monkeypatch
):
    configure(**serve(services, "hetrec", hetrec_zip("The Hetrec Heroes")))
    configure(**serve(services, "artist_tags", os.urandom(300_000)))
    before = contents(data_folder.catalogue)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    limit_files(os.getpid(), 20_000)
    try:
        with pytest.raises(Refusal, match="new catalogue can't be saved"):
            await fetch()
    finally:
        limit_files(os.getpid())
    assert contents(data_folder.catalogue) == before
    assert capsys.readouterr().err.count("ArtistTags2007 can't be saved") == 1
    assert not Recipe.of(load_settings()).is_current()  # so it is built once there is room
