"""Members' sources and merged totals."""

import json
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.store.backups import DAY
from bot.store.database import Database

REFRESH_SECONDS = DAY
READ_AT_ONCE = 200  # members; other questions get their turn at the database in between


class Source(NamedTuple):
    format: str
    rule: str
    digest: str  # equal for sources that count the same
    plays: int
    artists: int
    dates: str
    account: str | None
    data: bytes  # empty unless it was asked for
    id: int = 0  # 0 until it is saved


class Totals(NamedTuple):
    listening: bytes
    favourites: list[str]


class Members:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def revision(self, member: int) -> int | None:
        """None if they have not linked."""
        revision: int | None = await self._database.value("SELECT revision FROM members WHERE id = ?", member)
        return revision

    async def anyone(self) -> bool:
        return await self._database.value("SELECT id FROM members LIMIT 1") is not None

    async def favourites(self, member: int) -> list[str]:
        names: list[str] = json.loads(
            await self._database.value("SELECT favourites FROM members WHERE id = ?", member) or "[]"
        )
        return names

    async def listening(self, members: Collection[int]) -> dict[int, bytes]:
        sql = "SELECT member_id, listening FROM totals WHERE member_id IN (SELECT value FROM json_each(?))"
        ids, packed = list(members), dict[int, bytes]()
        for start in range(0, len(ids), READ_AT_ONCE):
            packed.update(await self._database.rows(sql, json.dumps(ids[start : start + READ_AT_ONCE])))
        return packed

    async def sources(self, member: int, with_data: bool = False) -> list[Source]:
        """Oldest first."""
        rows = await self._database.rows(
            """SELECT format, rule, digest, plays, artists, dates, account, iif(?, data, x''), id
               FROM sources WHERE member_id = ? ORDER BY id""",
            with_data,
            member,
        )
        return [Source(*row) for row in rows]

    async def save(self, member: int, sources: Sequence[Source], totals: Totals, show_in: int | None) -> None:
        """Make these the member's sources, all at once or not at all."""
        async with self._database.transaction() as connection:
            await connection.execute(
                """INSERT INTO members VALUES (?, ?, ?)
                   ON CONFLICT (id)
                   DO UPDATE SET revision = excluded.revision, favourites = excluded.favourites""",
                (member, time.time_ns(), json.dumps(totals.favourites)),
            )
            await connection.execute(
                "INSERT OR REPLACE INTO totals VALUES (?, ?)", (member, totals.listening)
            )
            await connection.execute(
                "DELETE FROM sources WHERE member_id = ? AND id NOT IN (SELECT value FROM json_each(?))",
                (member, json.dumps([source.id for source in sources])),
            )
            await connection.executemany(
                """INSERT OR REPLACE INTO sources
                   (format, rule, digest, plays, artists, dates, account, data, id, member_id, refresh_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?)""",
                [(*source, member, time.time() + REFRESH_SECONDS) for source in sources if source.data],
            )
            if show_in is not None:
                await connection.execute("INSERT OR IGNORE INTO visibility VALUES (?, ?)", (show_in, member))

    async def delete(self, member: int) -> None:
        async with self._database.transaction() as connection:
            await connection.execute("DELETE FROM members WHERE id = ?", (member,))
            await connection.execute("DELETE FROM approvals WHERE viewer_id = ?", (member,))
            await connection.execute("DELETE FROM buttons WHERE owner_id = ?", (member,))

    async def due_accounts(self) -> list[tuple[int, int, str, str]]:
        """The linked accounts that are due a refresh: source id, member, service and user name."""
        return await self._database.rows(
            """SELECT id, member_id, format, account FROM sources
               WHERE account IS NOT NULL AND refresh_at < ? ORDER BY refresh_at""",
            time.time(),
        )

    async def postpone(self, source: int, seconds: float) -> None:
        await self._database.write(
            "UPDATE sources SET refresh_at = ? WHERE id = ?", time.time() + seconds, source
        )
