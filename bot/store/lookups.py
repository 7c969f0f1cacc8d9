"""What the music services said about artists, hits and misses, within Last.fm's storage cap."""

import json
import sqlite3
import time
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from bot.store.backups import DAY, read_only
from bot.store.database import Database
from similarity.credits import Credit
from similarity.profile import Profile

HIT_DAYS = 90
MISS_DAYS = 7
LASTFM = "Last.fm"  # the format of a source that is a linked Last.fm account


class Lookup(NamedTuple):
    profile: Profile | None
    is_fresh: bool


class Lookups:
    def __init__(self, database: Database, cap_bytes: int) -> None:
        self._database, self._cap = database, cap_bytes

    async def get(self, key: str, credit: Credit) -> Lookup | None:
        """An answer from another service than the one now in use is not fresh."""
        for asked, fetched_at, text in await self._database.rows(
            "SELECT credit, fetched_at, profile FROM lookups WHERE key = ?", key
        ):
            is_fresh = asked == credit and time.time() - fetched_at < DAY * (HIT_DAYS if text else MISS_DAYS)
            return Lookup(_parse(text) if text else None, is_fresh)
        return None

    async def put(self, key: str, credit: Credit, profile: Profile | None) -> None:
        text = profile and json.dumps(asdict(profile))
        await self._database.write(
            "INSERT OR REPLACE INTO lookups VALUES (?, ?, ?, ?)", key, int(credit), time.time(), text
        )
        if credit is Credit.LASTFM:
            await self.make_room(0)

    async def make_room(self, needed: int) -> bool:
        """Drop the oldest Last.fm look-ups until `needed` more bytes fit. False if they never can."""
        [(accounts, lookups)] = await self._database.rows("SELECT accounts, lookups FROM lastfm_bytes")
        if needed and accounts + needed > self._cap:
            return False
        if (excess := accounts + lookups + needed - self._cap) > 0:
            await self._drop_oldest(excess)
        return True

    async def _drop_oldest(self, size: int) -> None:
        sql = "SELECT key, lastfm_bytes FROM lookups WHERE credit = ? ORDER BY fetched_at"
        async with self._database.transaction() as connection:
            keys = []
            async with connection.execute(sql, [int(Credit.LASTFM)]) as oldest:
                async for key, freed in oldest:
                    keys.append([key])
                    if (size := size - freed) <= 0:
                        break
            await connection.executemany("DELETE FROM lookups WHERE key = ?", keys)

    async def expired_hits(self, limit: int) -> list[str]:
        """The artists' names, longest expired first."""
        rows = await self._database.rows(
            "SELECT profile FROM lookups WHERE fetched_at < ? AND profile NOT NULL"
            " ORDER BY fetched_at LIMIT ?",
            time.time() - HIT_DAYS * DAY,
            limit,
        )
        return [_parse(text).name for (text,) in rows]

    async def has_news(self, since: float) -> bool:
        sql = "SELECT 1 FROM lookups WHERE fetched_at > ? AND profile IS NOT NULL LIMIT 1"
        return bool(await self._database.value(sql, since))

    async def drop_old_misses(self) -> None:
        await self._database.write(
            "DELETE FROM lookups WHERE profile IS NULL AND fetched_at < ?", time.time() - MISS_DAYS * DAY
        )


def read_all_profiles(database: Path) -> list[Profile]:
    """For the build, which has no event loop. With no usable database, it goes ahead without them."""
    try:
        with read_only(database) as connection:
            return [
                _parse(text)
                for (text,) in connection.execute("SELECT profile FROM lookups WHERE profile NOT NULL")
            ]
    except sqlite3.Error:
        return []


def _parse(text: str) -> Profile:
    saved = json.loads(text)
    return Profile(
        saved["name"], Credit(saved["credit"]), saved["tags"], tuple(saved["songs"]), saved["listeners"]
    )
