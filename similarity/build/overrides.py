"""An operator's corrections to names and tags."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from similarity.errors import BadFile
from similarity.tables import decode


class Overrides(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    merge: dict[str, list[str]] = {}  # the name to show, and other names of the same artist
    separate: list[str] = []  # exact spellings that are an artist of their own
    ban_tags: list[str] = []


def read_overrides(path: Path) -> Overrides:
    try:
        return Overrides.model_validate(tomllib.loads(decode(path.read_bytes())))
    except tomllib.TOMLDecodeError as error:
        raise BadFile(f"{path.name} is not valid TOML: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadFile(f"{path.name}: “{fault['loc'][0]}”: {fault['msg']}.") from error
