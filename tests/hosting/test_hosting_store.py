import asyncio
import os
import re
import sqlite3
import stat
import time
import zlib

import pytest

from bot.listeners import counting
from bot.listeners.listening import Listening
from bot.listeners.packing import history_of
from bot.periods import Period
from bot.store import database as database_module
from bot.store.backups import DAY, back_up, keep_daily_backups
from bot.store.database import Database, StoreError, migrate, migrations
from bot.store.lookups import LASTFM, Lookups
from bot.store.members import Source, Totals
from bot.store.store import Store
from similarity.credits import Credit
from similarity.errors import Refusal
from similarity.profile import Profile
from tests.hosting.hosting_kit import connect, sql, unprivileged

TOTALS = Totals(b"totals", ["Wire"])
NEWEST = len(migrations())


def source(data=b"plays", account=None, id=0):
    return Source(LASTFM, "account", "digest", 1, 1, "", account, data, id)


def profile(name, credit=Credit.LASTFM):
    return Profile(name, credit, {"post-punk": 100.0}, ("A Song",), 10)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.root.glob("bandhop.sqlite3*"))


async def test_it_is_in_wal_mode_with_its_version_inside(store, folder):
    assert sql(folder.database, "PRAGMA journal_mode") == [("wal",)]
    assert sql(folder.database, "PRAGMA user_version") == [(NEWEST,)]


async def test_foreign_keys_hold(store):
    with pytest.raises(sqlite3.IntegrityError):
        await store.database.write("INSERT INTO visibility VALUES (5, 1)")


async def test_only_the_owner_can_read_any_of_it(folder, tmp_path):
    migrate(folder, migrations())
    folder.database.chmod(0o644)  # as a restored copy may be
    with connect(folder.database) as other:
        other.execute("INSERT INTO state VALUES ('a', 'b')")
        async with Database.open(folder):
            files = [
                *folder.root.glob("bandhop.sqlite3*"),
                back_up(folder),
                back_up(folder, tmp_path / "copy"),
            ]
            assert [mode(path) for path in files] == [0o600] * 5
    assert mode(folder.root) == mode(folder.backups) == 0o700


def test_a_migration_is_preceded_by_a_backup(folder):
    migrate(folder, migrations())
    assert not folder.backups.exists()
    sql(folder.database, "INSERT INTO members VALUES (1, 1, '[]')")
    migrate(folder, [*migrations(), "ALTER TABLE members ADD mood TEXT DEFAULT 'fine'; -- no line end"])
    assert sql(folder.database, "SELECT id, mood FROM members") == [(1, "fine")]
    assert sql(folder.database, "PRAGMA user_version") == [(NEWEST + 1,)]
    [backup] = folder.backups.iterdir()
    assert sql(backup, "SELECT * FROM members") == [(1, 1, "[]")]
    assert sql(backup, "PRAGMA user_version") == [(NEWEST,)]


def test_a_failed_migration_rolls_back_and_retries_keep_one_backup(folder):
    migrate(folder, migrations())
    sql(folder.database, "INSERT INTO members VALUES (1, 1, '[]')")
    for _ in range(3):
        with pytest.raises(sqlite3.OperationalError):
            migrate(folder, [*migrations(), "DELETE FROM members; DROP TABLE nothing;"])
    assert sql(folder.database, "SELECT id FROM members") == [(1,)]
    assert sql(folder.database, "PRAGMA user_version") == [(NEWEST,)]
    assert len(list(folder.backups.iterdir())) == 1


@pytest.mark.parametrize("fault", ["newer Bandhop", "cannot be opened"])
async def test_a_newer_or_damaged_database_is_refused_and_left_alone(folder, fault):
    sql(folder.database, f"PRAGMA user_version = {NEWEST + 1}")
    if fault == "cannot be opened":
        folder.database.write_bytes(b"rubbish" * 1000)
    before = folder.database.read_bytes()
    with pytest.raises(StoreError, match=fault):
        async with Database.open(folder):
            pass
    assert folder.database.read_bytes() == before


def test_a_read_only_data_folder_is_one_clear_message(folder):
    folder.root.chmod(0o555)
    with unprivileged(), pytest.raises(Refusal, match=r"cannot be written \(Permission denied\).*data_dir"):
        folder.prepare()


async def test_a_full_disk_keeps_the_last_good_history(store):
    await store.members.save(1, [source()], TOTALS, 5)
    before = await store.members.sources(1, with_data=True), await store.members.revision(1)
    await store.database.write("PRAGMA max_page_count = 1")  # no more than it has now
    with pytest.raises(StoreError, match=r"full.*Nothing was changed"):
        await store.members.save(1, [source(os.urandom(200_000))], Totals(b"new", []), None)
    assert (await store.members.sources(1, with_data=True), await store.members.revision(1)) == before
    assert await store.members.listening([1]) == {1: b"totals"}


async def test_a_cancelled_write_changes_nothing(store):
    with pytest.raises(asyncio.CancelledError):
        async with store.database.transaction() as connection:
            await connection.execute("INSERT INTO members VALUES (1, 1, '[]')")
            raise asyncio.CancelledError
    await store.database.set_state("next", "write")
    assert not await store.members.anyone()


async def test_a_locked_database_still_reads_and_says_why_it_cannot_write(folder, monkeypatch):
    monkeypatch.setattr(database_module, "BUSY_SECONDS", 0.05)
    async with Database.open(folder) as database:
        await database.set_state("key", "old")
        with connect(folder.database) as other:
            other.execute("BEGIN EXCLUSIVE")
            with pytest.raises(StoreError, match=r"locked.*Nothing was changed"):
                await database.set_state("key", "new")
            assert await database.state("key") == "old"
        await database.set_state("key", "new")
        assert await database.state("key") == "new"


async def test_a_running_backup_holds_up_no_write_and_only_delays_the_scrub(folder, monkeypatch):
    monkeypatch.setattr(database_module, "BUSY_SECONDS", 1000)
    monkeypatch.setattr(database_module, "SCRUB_SECONDS", 0.01)
    async with Database.open(folder) as database:
        members = Store(database, 100).members
        await members.save(1, [source(b"my secret plays")], TOTALS, None)
        with connect(folder.database) as backup:
            backup.executescript("BEGIN; SELECT * FROM sources;")
            async with asyncio.timeout(100):
                await members.delete(1)
                await database.scrub()
                await members.save(2, [source()], TOTALS, None)
        await database.scrub()
        assert b"my secret plays" not in stored_bytes(folder)
        async with database.transaction() as writer:
            assert await writer.execute_fetchall("PRAGMA busy_timeout") == [(1_000_000,)]


async def test_a_backup_during_a_write_has_all_that_was_committed(store, folder):
    await store.members.save(1, [source()], TOTALS, 5)
    async with store.database.transaction() as connection:
        await connection.execute("DELETE FROM members")
        copy = back_up(folder)
    assert sql(copy, "SELECT member_id, data FROM sources") == [(1, b"plays")]
    assert sql(copy, "PRAGMA integrity_check") == [("ok",)]


def test_a_backup_overwrites_nothing_and_needs_a_database(folder):
    with pytest.raises(Refusal, match="no database"):
        back_up(folder)
    migrate(folder, migrations())
    with pytest.raises(Refusal, match="already exists"):
        back_up(folder, folder.database)


def test_there_is_one_backup_a_day_and_old_ones_expire(folder):
    migrate(folder, migrations())
    expired, recent, own = back_up(folder), back_up(folder), back_up(folder, folder.backups / "mine.sqlite3")
    (abandoned := folder.backups / "bandhop-killed.sqlite3.partial").touch()
    for path, days in (expired, 15), (recent, 13), (own, 99), (abandoned, 15):
        os.utime(path, (time.time() - days * DAY,) * 2)
    for _ in range(2):
        keep_daily_backups(folder, 14)
    left = set(folder.backups.iterdir())
    assert {recent, own} < left and len(left) == 3 and not {expired, abandoned} & left


async def test_deleting_a_member_leaves_no_trace_in_any_table_or_file(store, folder):
    me, friend = 0x1122334455667788, 2
    await store.members.save(friend, [source()], TOTALS, 5)
    await store.members.save(me, [source(b"first secret" * 999, "secret-name")], TOTALS, 5)
    await store.members.save(me, [source(b"later secret" * 999)], Totals(b"secret", ["Secret Band"]), 6)
    await store.consent.approve(me, friend)
    await store.consent.approve(friend, me)
    await store.buttons.save(me, {"id": "a secret question"})
    assert b"secret" in stored_bytes(folder) and me.to_bytes(8) in stored_bytes(folder)
    await store.members.delete(me)
    await store.database.scrub()
    assert b"secret" not in stored_bytes(folder).lower() and me.to_bytes(8) not in stored_bytes(folder)
    assert list(await store.consent.shown_in(5)) == [friend]


@pytest.mark.parametrize(
    ("found", "days", "is_fresh"), [(True, 89, True), (True, 91, False), (False, 6, True), (False, 8, False)]
)
async def test_hits_and_misses_expire(store, found, days, is_fresh):
    answer = profile("Wire") if found else None
    await store.lookups.put("wire", Credit.LASTFM, answer)
    await store.database.write("UPDATE lookups SET fetched_at = fetched_at - ?", days * DAY)
    assert await store.lookups.get("wire", Credit.LASTFM) == (answer, is_fresh)
    assert await store.lookups.get("wire", Credit.MUSICBRAINZ) == (answer, False)
    await store.lookups.drop_old_misses()
    assert (await store.lookups.get("wire", Credit.LASTFM) is not None) == (found or is_fresh)


async def test_at_the_cap_the_oldest_lastfm_look_ups_go_first(store):
    async def keys():
        return "".join(key for (key,) in await store.database.rows("SELECT key FROM lookups ORDER BY key"))

    await store.lookups.put("m", Credit.MUSICBRAINZ, profile("M", Credit.MUSICBRAINZ))
    await store.lookups.put("a", Credit.LASTFM, profile("A"))
    size = await store.database.value("SELECT lookups FROM lastfm_bytes")
    lookups = Lookups(store.database, 3 * size)
    for key in "bcad":
        await lookups.put(key, Credit.LASTFM, profile(key))
    assert await keys() == "acdm"
    assert not await lookups.make_room(3 * size + 1)
    assert await keys() == "acdm"
    assert await lookups.make_room(size + 1)
    assert await keys() == "dm"


async def test_the_running_totals_follow_every_change(store):
    async def totals():
        return await store.database.rows("SELECT accounts, lookups FROM lastfm_bytes")

    await store.members.save(1, [source(b"x" * 100, "me"), source(b"an upload")], TOTALS, None)
    await store.members.save(2, [source(b"x" * 7, "you")], TOTALS, None)
    await store.members.save(1, [source(b"x" * 30, "me", id=1)], TOTALS, None)
    for answer in profile("Wire"), None:
        await store.lookups.put("wire", Credit.LASTFM, answer)
    assert await totals() == [(37, len("wire"))]
    await store.members.delete(1)
    await store.lookups.put("wire", Credit.MUSICBRAINZ, None)
    assert await totals() == [(7, 0)]


# What version 1 wrote. If this test fails, the change needs a migration: do not edit these values.
VERSION_1 = """
CREATE TABLE members (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, favourites TEXT NOT NULL);
CREATE TABLE totals (member_id INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE, listening BLOB NOT
    NULL);
CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, member_id INTEGER NOT NULL REFERENCES members ON
    DELETE CASCADE, format TEXT NOT NULL, rule TEXT NOT NULL, digest TEXT NOT NULL, plays INTEGER NOT NULL,
    artists INTEGER NOT NULL, dates TEXT NOT NULL, account TEXT, refresh_at REAL, data BLOB NOT NULL,
    lastfm_bytes INTEGER AS (iif(account IS NOT NULL AND format = 'Last.fm', length(data), 0)));
CREATE INDEX sources_by_member ON sources (member_id);
CREATE INDEX sources_by_refresh ON sources (refresh_at) WHERE account IS NOT NULL;
CREATE TABLE visibility (guild_id INTEGER NOT NULL, member_id INTEGER NOT NULL REFERENCES members ON DELETE
    CASCADE, PRIMARY KEY (guild_id, member_id)) WITHOUT ROWID;
CREATE INDEX visibility_by_member ON visibility (member_id);
CREATE TABLE approvals (member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE, viewer_id INTEGER
    NOT NULL, PRIMARY KEY (member_id, viewer_id)) WITHOUT ROWID;
CREATE INDEX approvals_by_viewer ON approvals (viewer_id);
CREATE TABLE lookups (key TEXT PRIMARY KEY, credit INTEGER NOT NULL, fetched_at REAL NOT NULL, profile TEXT,
    lastfm_bytes INTEGER AS (iif(credit = 8, length(key) + ifnull(length(profile), 0), 0)));
CREATE INDEX lookups_by_age ON lookups (fetched_at);
CREATE INDEX lookups_by_service ON lookups (credit, fetched_at);
CREATE TABLE lastfm_bytes (accounts INTEGER NOT NULL, lookups INTEGER NOT NULL);
INSERT INTO lastfm_bytes VALUES (0, 0);
CREATE TRIGGER source_added AFTER INSERT ON sources BEGIN UPDATE lastfm_bytes SET accounts = accounts +
    new.lastfm_bytes; END;
CREATE TRIGGER source_removed AFTER DELETE ON sources BEGIN UPDATE lastfm_bytes SET accounts = accounts -
    old.lastfm_bytes; END;
CREATE TRIGGER lookup_added AFTER INSERT ON lookups BEGIN UPDATE lastfm_bytes SET lookups = lookups +
    new.lastfm_bytes; END;
CREATE TRIGGER lookup_removed AFTER DELETE ON lookups BEGIN UPDATE lastfm_bytes SET lookups = lookups -
    old.lastfm_bytes; END;
CREATE TABLE buttons (id TEXT PRIMARY KEY, owner_id INTEGER NOT NULL, saved_at REAL NOT NULL, question TEXT
    NOT NULL);
CREATE INDEX buttons_by_owner ON buttons (owner_id);
CREATE INDEX buttons_by_age ON buttons (saved_at);
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = 1;
INSERT INTO members VALUES (7, 123, '["Wire", "Bj\\u00f6rk"]');
INSERT INTO totals VALUES (7, x'{totals}');
INSERT INTO sources VALUES
    (1, 7, 'lastfm-to-csv', 'dated', 'one', 5, 2, '2024-10-04 to 2024-10-05', NULL, 0, x'{upload}'),
    (2, 7, 'Last.fm', 'account', 'two', 9, 1, '', 'seven', 0, x'{account}');
INSERT INTO visibility VALUES (5, 7);
INSERT INTO approvals VALUES (7, 8);
INSERT INTO lookups VALUES ('wire', 8, 0,
    '{{"name": "Wire", "credit": 8, "tags": {{"post-punk": 100.0}}, "songs": ["A Song"], "listeners": 10}}');
INSERT INTO buttons VALUES ('abc', 7, 0, 'Me{{}}');
INSERT INTO state VALUES ('commands', 'digest');
"""
VERSION_1_BLOBS = {
    "totals": b'{"artists": ["Wire", "Bj\\u00f6rk"], "plays": [9, 2], "skips": [1, 0], "songs": ["Mannequin", "Joga"]}',  # noqa: E501
    "upload": b'{"artists": ["Bj\\u00f6rk", "Wire"], "songs": ["Joga", "Mannequin"]}\n'
    + bytes.fromhex("00000000 01000000  00000000 01000000  204e0000 214e0000")  # artists, songs, days
    + bytes.fromhex("02000000 03000000  00000000 01000000"),  # plays, skips
    "account": b'{"all time": {"Wire": 9}, "year": {"Wire": 4}, "3 months": {}, "month": {}, "week": {}}',
}  # fmt: skip


async def test_a_version_1_database_opens_whole(folder):
    with connect(folder.database) as connection:
        blobs = {name: zlib.compress(plain).hex() for name, plain in VERSION_1_BLOBS.items()}
        connection.executescript(VERSION_1.format(**blobs))
    async with Database.open(folder) as database:
        store = Store(database, 100)
        listening = Listening(["Wire", "Björk"], [9, 2], [1, 0], ["Mannequin", "Joga"])
        assert Listening.unpack((await store.members.listening([7]))[7]) == listening
        assert await store.members.favourites(7) == listening.artists
        upload, account = sources = await store.members.sources(7, with_data=True)
        rows = [["Björk", "Joga", 20000, 2, 0], ["Wire", "Mannequin", 20001, 3, 1]]
        assert history_of(upload).rows.to_numpy().tolist() == rows
        assert [history_of(account, period).rows["plays"].sum() for period in Period] == [0, 0, 0, 4, 9]
        assert Listening.unpack(counting.recount(sources).listening) == listening
        assert await store.members.due_accounts() == [(2, 7, LASTFM, "seven")]
        assert (await store.consent.shown_in(5), await store.consent.viewers(7)) == ({7: 123}, [8])
        assert await store.lookups.get("wire", Credit.LASTFM) == (profile("Wire"), False)
        assert (await store.buttons.load("abc"), await database.state("commands")) == ("Me{}", "digest")
        await store.members.save(8, [source(account="eight")], TOTALS, 5)
        assert await store.lookups.make_room(1)


def test_a_version_1_database_ends_up_with_the_same_schema_as_a_new_one(folder):
    def schema():
        rows = sql(folder.database, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name")
        return ["".join(re.sub("--.*", "", text).split()) for (text,) in rows]

    migrate(folder, migrations())
    new = schema()
    folder.database.unlink()
    with connect(folder.database) as connection:
        connection.executescript(VERSION_1.partition("INSERT INTO members")[0])
    migrate(folder, migrations())
    assert schema() == new
