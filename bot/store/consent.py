"""Who may be compared where, and by whom."""

import json
from collections.abc import Collection

from bot.store.database import Database


class Consent:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_shown(self, member: int, guild: int) -> bool:
        sql = "SELECT 1 FROM visibility WHERE guild_id = ? AND member_id = ?"
        return bool(await self._database.value(sql, guild, member))

    async def shown_in(self, guild: int) -> dict[int, int]:
        """The server's opted-in members, each with the revision of their history."""
        sql = "SELECT id, revision FROM visibility JOIN members ON id = member_id WHERE guild_id = ?"
        return dict(await self._database.rows(sql, guild))

    async def guilds(self, member: int) -> list[int]:
        rows = await self._database.rows("SELECT guild_id FROM visibility WHERE member_id = ?", member)
        return [guild for (guild,) in rows]

    async def show(self, member: int, guild: int) -> None:
        await self._database.write(
            "INSERT OR IGNORE INTO visibility SELECT ?, id FROM members WHERE id = ?", guild, member
        )

    async def hide(self, members: Collection[int], guild: int) -> None:
        sql = "DELETE FROM visibility WHERE guild_id = ? AND member_id IN (SELECT value FROM json_each(?))"
        await self._database.write(sql, guild, json.dumps(list(members)))

    async def hide_everywhere(self, member: int) -> None:
        async with self._database.transaction() as connection:
            await connection.execute("DELETE FROM visibility WHERE member_id = ?", (member,))
            await connection.execute("DELETE FROM approvals WHERE member_id = ?", (member,))

    async def forget_guild(self, guild: int) -> None:
        await self._database.write("DELETE FROM visibility WHERE guild_id = ?", guild)

    async def all_guilds(self) -> list[int]:
        return [guild for (guild,) in await self._database.rows("SELECT DISTINCT guild_id FROM visibility")]

    async def viewers(self, member: int) -> list[int]:
        rows = await self._database.rows("SELECT viewer_id FROM approvals WHERE member_id = ?", member)
        return [viewer for (viewer,) in rows]

    async def approve(self, member: int, viewer: int) -> None:
        await self._database.write(
            "INSERT OR IGNORE INTO approvals SELECT id, ? FROM members WHERE id = ?", viewer, member
        )

    async def revoke(self, member: int, viewers: Collection[int]) -> None:
        sql = "DELETE FROM approvals WHERE member_id = ? AND viewer_id IN (SELECT value FROM json_each(?))"
        await self._database.write(sql, member, json.dumps(list(viewers)))
