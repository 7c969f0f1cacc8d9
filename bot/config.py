"""Typed settings, from the environment and config.toml. config.example.toml explains each one."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bot.folder import DataFolder
from similarity.errors import Refusal

PREFIX = "BANDHOP_"
PATH_KEYS = "data_dir", "sources", "overrides"


class Addresses(BaseModel):
    """Mirrors or stand-ins for the outside services. Empty means the usual one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    lastfm: str = ""
    listenbrainz: str = ""
    musicbrainz: str = ""
    hetrec: str = ""
    hetrec_sha256: str = ""
    artist_tags: str = ""
    artist_tags_sha256: str = ""
    requests_per_second: float | None = Field(default=None, gt=0)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
    )

    token: SecretStr = SecretStr("")
    discord_token: SecretStr = Field(default=SecretStr(""), validation_alias=AliasChoices("DISCORD_TOKEN"))
    contact: str = Field(default="", max_length=200)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("bandhop", appauthor=False))
    song_links: Literal["spotify", "youtube", "lastfm"] = "spotify"

    fetch_public_sets: bool = True
    look_up_artists: bool = True
    sources: list[Path] = []
    overrides: Path | None = None
    rebuild_minutes: float = Field(default=60, gt=0)

    lastfm_api_key: SecretStr = SecretStr("")
    lastfm_secret: SecretStr = SecretStr("")
    lastfm_cap_mb: float = Field(default=100, gt=0)
    listenbrainz_token: SecretStr = SecretStr("")

    commands_per_minute: int = Field(default=30, gt=0)
    uploads_per_minute: int = Field(default=6, gt=0)
    backup_days: int = Field(default=14, gt=0)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    addresses: Addresses = Addresses()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # the environment beats the file

    @property
    def bot_token(self) -> str:
        return (self.discord_token or self.token).get_secret_value().strip()

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.data_dir.expanduser())

    @property
    def secrets(self) -> list[str]:
        values = (value.get_secret_value().strip() for _, value in self if isinstance(value, SecretStr))
        return [value for value in values if value]


def load_settings(path: Path | None = None) -> Settings:
    """Read the given file, or else config.toml in this folder or in the user's config folder."""
    usual = Path("config.toml"), platformdirs.user_config_path("bandhop", appauthor=False) / "config.toml"
    path = path or next((place for place in usual if place.is_file()), None)
    _check_environment()
    try:
        values = _with_full_paths(tomllib.loads(path.read_text("utf-8-sig")), path.parent) if path else {}
        return Settings(**values)
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, SettingsError) as error:
        raise Refusal(f"The settings in {path or 'the environment'} cannot be read: {error}") from None
    except ValidationError as error:  # its own text would quote the values, and so a secret
        raise Refusal(" ".join(_explain(fault) for fault in error.errors())) from None


def _with_full_paths(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A relative path means one beside the config file, wherever the bot is started from."""

    def full(value: Any) -> Any:
        if isinstance(value, list):
            return [full(item) for item in value]
        return (folder / Path(value).expanduser()).resolve() if isinstance(value, str) else value

    given = {key: value for key, value in values.items() if key not in PATH_KEYS or value != ""}
    return given | {key: full(given[key]) for key in PATH_KEYS if key in given}


def _known_keys() -> list[str]:
    plain = [key for key in Settings.model_fields if key != "discord_token"]
    return [*plain, *(f"addresses.{key}" for key in Addresses.model_fields)]


def _check_environment() -> None:
    """Only near misses are refused: a container platform may set other names with this prefix."""
    known = [key.replace(".", "__").upper() for key in _known_keys()]
    for name in os.environ:
        key = name.upper().removeprefix(PREFIX)
        is_unknown = key != name.upper() and key not in known
        if is_unknown and (near := difflib.get_close_matches(key, known, 1, cutoff=0.8)):
            raise Refusal(f"There is no setting “{name}”. Did you mean “{PREFIX}{near[0]}”?")


def _explain(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] != "extra_forbidden":
        return f"The setting “{key}” is wrong: {fault['msg']}."
    if key.startswith("addresses.") and (plain := key.removeprefix("addresses.")) in _known_keys():
        return f"The setting “{plain}” must stand above [addresses]."
    near = difflib.get_close_matches(key.lower(), _known_keys(), 1)
    return f"There is no setting “{key}”." + (f" Did you mean “{near[0]}”?" if near else "")
