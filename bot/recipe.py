"""What the data folder's own catalogue is made from, and making it."""

import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import similarity
from bot.folder import DataFolder
from similarity.errors import Refusal

if TYPE_CHECKING:
    from bot.config import Settings

STAMP = "recipe.txt"


@dataclass(frozen=True)
class Recipe:
    """The starter, the downloaded public sets, the operator's files and the artists looked up so far."""

    folder: DataFolder
    sources: list[Path]
    overrides: Path | None

    @classmethod
    def of(cls, settings: "Settings") -> "Recipe":
        return cls(settings.folder, settings.sources, settings.overrides)

    def downloads(self) -> list[Path]:
        return sorted(path for path in self.folder.downloads.glob("*") if path.is_file())

    def fingerprint(self) -> str:
        """It changes with any input file, and with an upgrade of the starter or the engine."""
        shipped = Path(str(files("bandhop_data") / "tags.toml")).parent
        inputs = [
            shipped / "tags.toml",
            *sorted(shipped.glob("starter/*.txt")),
            *sorted(Path(similarity.__file__).parent.rglob("*.py")),
            *self.downloads(),
            *self.sources,
            *filter(None, [self.overrides]),
        ]
        states = [
            (path.name, path.exists() and (path.stat().st_size, path.stat().st_mtime_ns)) for path in inputs
        ]
        return hashlib.sha256(repr(states).encode()).hexdigest()

    def is_current(self) -> bool:
        stamp = self.folder.catalogue / STAMP
        return stamp.is_file() and stamp.read_bytes() == self.fingerprint().encode()

    def built_at(self) -> float:
        """When the last build read its sources. What was looked up since then is not in it."""
        stamp = self.folder.catalogue / STAMP
        return stamp.stat().st_mtime if stamp.is_file() else 0

    def build(self, report: Callable[[str], object] = str) -> list[str]:
        """Build and save the catalogue. Returns a warning for each download that had to be left out."""
        from bot.store.lookups import read_all_profiles
        from similarity.build import build_catalogue
        from similarity.build.overrides import read_overrides
        from similarity.sources import STARTER, read_source
        from similarity.sources.profiles import read_profiles

        self.folder.prepare()
        fingerprint, started, warnings = self.fingerprint(), time.time(), []
        report("Reading the sources")
        overrides = read_overrides(self.overrides) if self.overrides else None
        sources = [read_source(STARTER), *map(read_source, self.sources)]
        for path in self.downloads():
            try:
                sources.append(read_source(path))
            except (Refusal, OSError) as error:
                warnings.append(f"{error} It was left out; delete it and run `bandhop fetch`.")
        sources += read_profiles(read_all_profiles(self.folder.database))
        catalogue = build_catalogue(sources, overrides, report)
        try:
            catalogue.save(self.folder.catalogue)
            (self.folder.catalogue / STAMP).write_text(fingerprint, "ascii")
            os.utime(self.folder.catalogue / STAMP, (started, started))
        except OSError as error:
            reason = error.strerror or "the disk is full"  # numpy gives only the count of bytes written
            raise Refusal(
                f"The new catalogue can't be saved in {self.folder.catalogue}: {reason}."
            ) from error
        return warnings
