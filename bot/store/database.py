"""Opening, migrating and using the database."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import aiosqlite

from bot.folder import DataFolder
from bot.store.backups import back_up
from similarity.errors import Refusal

BUSY_SECONDS = 10
SCRUB_SECONDS = 0.5


class StoreError(Refusal):
    """The database is full, locked, damaged or too new."""


def migrations() -> list[str]:
    """The scripts in order. Running the nth brings the database to version n."""
    scripts = sorted((files("bot.store") / "migrations").iterdir(), key=str)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def check_version(connection: sqlite3.Connection, path: Path, newest: int) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise StoreError(f"{path} was written by a newer Bandhop. Upgrade, or restore an older backup.")
    return version


def migrate(folder: DataFolder, scripts: Sequence[str]) -> None:
    folder.database.touch(mode=0o600)
    for suffix in "", "-wal", "-shm":
        with suppress(FileNotFoundError):  # restored files may have arrived with wider rights
            Path(f"{folder.database}{suffix}").chmod(0o600)
    with closing(sqlite3.connect(folder.database, timeout=BUSY_SECONDS)) as connection:
        version = check_version(connection, folder.database, len(scripts))
        connection.execute("PRAGMA journal_mode = WAL")
        if 0 < version < len(scripts):
            # One name, or a failing migration under a restarting service would fill the disk with copies.
            back_up(folder).replace(folder.backups / f"bandhop-version-{version}.sqlite3")
        for number, script in enumerate(scripts[version:], version + 1):
            connection.executescript(f"BEGIN; {script}\n; PRAGMA user_version = {number}; COMMIT;")


class Database:
    """One connection writes and one reads, so that no question waits behind an import."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self._reader, self._writer = reader, writer
        self._writing = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, folder: DataFolder) -> AsyncIterator["Database"]:
        try:
            await asyncio.to_thread(migrate, folder, migrations())
        except sqlite3.Error as error:
            fix = "It was left as it is. `bandhop doctor` says what to do."
            raise StoreError(f"{folder.database} cannot be opened ({error}). {fix}") from error
        options: dict[str, Any] = {"timeout": BUSY_SECONDS, "isolation_level": None}
        async with (
            aiosqlite.connect(folder.database, **options) as reader,
            aiosqlite.connect(folder.database, **options) as writer,
        ):
            await writer.executescript("""
                PRAGMA foreign_keys = ON;
                PRAGMA secure_delete = ON;  -- what is deleted is overwritten, and so gone from the file too
                PRAGMA recursive_triggers = ON;  -- a row that is replaced counts as deleted
            """)
            yield cls(reader, writer)

    async def rows(self, sql: str, *values: object) -> list[Any]:
        return list(await self._reader.execute_fetchall(sql, values))

    async def value(self, sql: str, *values: object) -> Any:
        """The first cell of the result, or None."""
        rows = await self.rows(sql, *values)
        return rows[0][0] if rows else None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        async with self._writing:
            try:
                await self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.commit()
            except sqlite3.OperationalError as error:
                advice = "Nothing was changed. Try again, or tell the bot's operator."
                raise StoreError(f"I couldn't save that: {error}. {advice}") from error
            finally:
                await self._writer.rollback()

    async def write(self, sql: str, *values: object) -> None:
        async with self.transaction() as connection:
            await connection.execute(sql, values)

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds copies of deleted pages.

        A running backup or a full disk prevents that. Rather than hold up writes, it leaves it to the next.
        """
        async with self._writing:
            try:
                await self._wait_when_busy(SCRUB_SECONDS)
                with suppress(sqlite3.OperationalError):
                    await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await self._wait_when_busy(BUSY_SECONDS)

    async def _wait_when_busy(self, seconds: float) -> None:
        await self._writer.execute_fetchall(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")

    async def state(self, key: str) -> str | None:
        value: str | None = await self.value("SELECT value FROM state WHERE key = ?", key)
        return value

    async def set_state(self, key: str, value: str) -> None:
        await self.write("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)
