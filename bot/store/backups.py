"""Copies of the database, made safely while the bot runs."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.folder import DataFolder
from similarity.errors import Refusal

DAY = 86_400


def read_only(database: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True))


def back_up(folder: DataFolder, target: Path | None = None) -> Path:
    """Without a target, the copy goes among the automatic ones and expires with them."""
    if not folder.database.is_file():
        raise Refusal(f"There is no database in {folder.root} yet.")
    if target is None:
        folder.backups.mkdir(mode=0o700, exist_ok=True)
        target = folder.backups / f"bandhop-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3"
    if target.exists():
        raise Refusal(f"{target} already exists. Choose a new file name.")
    draft = target.with_name(f"{target.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with read_only(folder.database) as source:
            source.execute("VACUUM INTO ?", [str(draft)])
        return draft.replace(target)
    except sqlite3.Error as error:
        raise Refusal(f"The backup failed: {error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def keep_daily_backups(folder: DataFolder, days: int) -> None:
    """Old ones expire, so that what a member deletes is in the end gone from every copy."""
    ages = {path: time.time() - path.stat().st_mtime for path in folder.backups.glob("bandhop-*")}
    for path, age in ages.items():
        if age > days * DAY:
            path.unlink()
    if not any(age < DAY for path, age in ages.items() if path.suffix == ".sqlite3"):
        back_up(folder)
