"""`bandhop doctor`. It changes nothing, beyond making the data folder."""

import shutil
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from bot.config import Settings, load_settings
from bot.pictures.fonts import missing_scripts
from bot.recipe import Recipe
from bot.store.backups import read_only
from bot.store.database import check_version, migrations
from similarity import Engine
from similarity.build.overrides import read_overrides
from similarity.catalogue import MANIFEST
from similarity.errors import BadCatalogue, Refusal

LEAST_FREE_MB = 500
OUT_OF_REACH = sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY  # but not damaged

Verdict = Literal["ok", "note", "FIX"]


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str


def examine(config: Path | None) -> list[Finding]:
    try:
        settings = load_settings(config)
    except Refusal as refusal:
        return [Finding("settings", "FIX", str(refusal))]
    findings = []
    for subject, check in CHECKS.items():
        try:
            findings.append(Finding(subject, *check(settings)))
        except (Refusal, OSError) as error:
            findings.append(Finding(subject, "FIX", str(error)))
    return findings


def _settings(settings: Settings) -> tuple[Verdict, str]:
    for path in filter(None, [*settings.sources, settings.overrides]):
        if not path.is_file():
            return "FIX", f"{path} does not exist. Correct its path in the settings."
    if settings.overrides:
        read_overrides(settings.overrides)
    if not settings.bot_token:
        return "FIX", 'there is no bot token. Set DISCORD_TOKEN, or put token = "..." in config.toml.'
    if settings.lastfm_api_key and not settings.lastfm_secret:
        return "note", "members cannot link Last.fm by name until lastfm_secret is set too."
    if not settings.contact:
        return "note", "set contact: /help shows it, and MusicBrainz and ListenBrainz ask for one."
    return "ok", "the token is set (only `bandhop run` can tell whether Discord accepts it)."


def _folder(settings: Settings) -> tuple[Verdict, str]:
    settings.folder.prepare()
    free = shutil.disk_usage(settings.folder.root).free // 10**6
    if free < LEAST_FREE_MB:
        return "FIX", f"{settings.folder.root} has only {free} MB free. Rebuilds and backups need more."
    return "ok", f"{settings.folder.root} is writable, with {free:,} MB free."


def _catalogue(settings: Settings) -> tuple[Verdict, str]:
    if not (settings.folder.catalogue / MANIFEST).exists():
        return "note", "there is none yet. `bandhop run` or any question builds it."
    try:
        count = len(Engine.load(settings.folder.catalogue).artists)
    except BadCatalogue as error:
        return "FIX", f"{error} `bandhop run` or any question does that."
    if not Recipe.of(settings).downloads():
        return "note", f"{count:,} artists. `bandhop fetch` adds the public sets, which improve the answers."
    return "ok", f"{count:,} artists."


def _fonts(settings: Settings) -> tuple[Verdict, str]:
    if "Japanese" in missing_scripts():
        return (
            "note",
            "pictures spell Japanese, Korean and Chinese names in Latin letters. Install fonts-noto-cjk.",
        )
    return "ok", "Latin, Greek, Cyrillic, Japanese, Korean and Chinese names are drawn as written."


def _database(settings: Settings) -> tuple[Verdict, str]:
    path = settings.folder.database
    if not path.exists():
        return "ok", "there is none yet. `bandhop run` makes it."
    try:
        with read_only(path) as connection:
            version = check_version(connection, path, len(migrations()))
            if (fault := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(fault)
            members = connection.execute("SELECT count(*) FROM members").fetchone()[0] if version else 0
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in OUT_OF_REACH:
            fix = "Check its owner and permissions, and close any other program that has it open."
            return "FIX", f"{path} cannot be read ({error}). {fix}"
        fix = "Stop the bot, move the file and its -wal and -shm aside, and copy in the newest backup"
        return "FIX", f"{path} is damaged ({error}). {fix} from {settings.folder.backups}."
    return "ok", f"version {version}, {members:,} linked members."


CHECKS: dict[str, Callable[[Settings], tuple[Verdict, str]]] = {
    "settings": _settings,
    "data folder": _folder,
    "catalogue": _catalogue,
    "fonts": _fonts,
    "database": _database,
}
