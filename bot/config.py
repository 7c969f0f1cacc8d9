"""Typed settings, from the environment and config.toml. config.example.toml explains each one."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bot.folder import DataFolder
from similarity.errors import Refusal


class Addresses(BaseModel):
    """Mirrors or stand-ins for the outside services. Empty means the usual one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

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
        env_prefix="BANDHOP_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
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

    return values | {key: full(values[key]) for key in ("data_dir", "sources", "overrides") if key in values}


def _explain(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] != "extra_forbidden":
        return f"The setting “{key}” is wrong: {fault['msg']}."
    known = [
        *Settings.model_fields.keys() - {"discord_token"},
        *(f"addresses.{n}" for n in Addresses.model_fields),
    ]
    near = difflib.get_close_matches(key.lower(), known, 1)
    return f"There is no setting “{key}”." + (f" Did you mean “{near[0]}”?" if near else "")
