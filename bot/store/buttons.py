"""Questions too long for a button to carry."""

import time
from collections.abc import Mapping

from bot.store.backups import DAY
from bot.store.database import Database

KEEP_DAYS = 180


class Buttons:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, owner: int, questions: Mapping[str, str]) -> None:
        async with self._database.transaction() as connection:
            rows = [(id_, owner, time.time(), question) for id_, question in questions.items()]
            await connection.executemany("INSERT OR REPLACE INTO buttons VALUES (?, ?, ?, ?)", rows)

    async def load(self, id_: str) -> str | None:
        question: str | None = await self._database.value("SELECT question FROM buttons WHERE id = ?", id_)
        return question

    async def drop_old(self) -> None:
        await self._database.write("DELETE FROM buttons WHERE saved_at < ?", time.time() - KEEP_DAYS * DAY)
