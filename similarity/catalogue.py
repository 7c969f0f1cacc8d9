"""The precomputed matrices, and their folder on disk.

A folder holds `catalogue.json` and one `build-*` folder of files that it names with their checksums.
Replacing that one small file switches to a new build at once, so a crash leaves the old build whole.
"""

import json
import os
import secrets
import shutil
import zlib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from similarity.arrays import Floats, Ints, Rows
from similarity.errors import BadCatalogue

FORMAT = 1
MANIFEST = "catalogue.json"
_BUILD_FOLDERS = "build-" + "[0-9a-f]" * 16


@dataclass(frozen=True, eq=False)
class Catalogue:
    build: str  # tells this catalogue from any other
    # Artists, most famous first
    names: list[str]
    spellings: dict[str, int]  # artist key -> row, aliases included
    separated: dict[str, int]  # exact spelling -> row
    fame: Floats  # 0 to 1
    pull: Floats  # a factor on the artist's closeness as a match
    credits: Ints  # Credit flags
    described: Floats  # 0 to 1: the length of the artist's row in `tags`
    heard: Floats  # 0 to 1: the length of its row in `audience`
    votes: Rows  # artists x tags, as counted
    top_votes: Floats  # the largest in each row of `votes`
    vote_lengths: Floats
    tags: Rows  # artists x tags, weighted
    audience: Rows  # artists x the sources' anonymous people
    by_person: Rows  # `audience` transposed
    vectors: Floats  # reduced by SVD
    neighbours: Rows  # artists x artists, best first
    # Tags
    tag_names: list[str]
    tag_keys: list[str]
    tag_kinds: Ints
    tag_rarity: Floats
    tag_vectors: Floats  # what each of the first, most used tags adds to a reduced vector
    by_tag: Rows  # `tags` transposed
    votes_by_tag: Rows  # `votes` transposed
    related: Rows  # tags x genres, best first
    # Songs, artist by artist, best known first
    song_titles: list[str]
    song_starts: Ints
    song_tags: Rows  # songs x tags: only a song's own tags
    song_lengths: Floats  # of a song's own tags plus its artist's
    # The frog graph
    stones: Ints  # the artists that a path may step on
    hops: Rows  # stones x stones: the cost of a step

    @cached_property
    def tag_columns(self) -> dict[str, int]:
        return {key: column for column, key in enumerate(self.tag_keys)}

    def save(self, folder: Path) -> None:
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        build = folder / f"build-{secrets.token_hex(8)}"
        with FileLock(folder / "build.lock"):
            try:
                build.mkdir()
                self._write(build)
                checksums = {file.name: _checksum(file) for file in sorted(build.iterdir())}
                manifest = {"format": FORMAT, "build": build.name, "files": checksums}
                (build / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
                for file in build.iterdir():
                    with file.open("rb+") as written:
                        os.fsync(written.fileno())
            except BaseException:
                shutil.rmtree(build, ignore_errors=True)
                raise
            (build / MANIFEST).replace(folder / MANIFEST)
            for old in set(folder.glob(_BUILD_FOLDERS)) - {build}:
                shutil.rmtree(old, ignore_errors=True)  # Windows keeps mapped files until the next build

    def _write(self, build: Path) -> None:
        for name in (field.name for field in fields(self)):
            value = getattr(self, name)
            if isinstance(value, Rows):
                for part, array in value._asdict().items():
                    np.save(build / f"{name}.{part}.npy", array, allow_pickle=False)
            elif isinstance(value, np.ndarray):
                np.save(build / f"{name}.npy", value, allow_pickle=False)
            else:
                (build / f"{name}.json").write_text(json.dumps(value), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Catalogue":
        if not (folder / MANIFEST).is_file():
            raise BadCatalogue(f"There is no catalogue in {folder}. Make one with `bandhop build`.")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise BadCatalogue(f"The catalogue in {folder} is from another version. Build it again.")
            build = folder / manifest["build"]
            for name, checksum in manifest["files"].items():
                if _checksum(build / name) != checksum:
                    raise ValueError(f"{name} has changed")
            return cls(**{field.name: _read(build, field.name, field.type) for field in fields(cls)})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadCatalogue(f"The catalogue in {folder} is damaged ({error}). Build it again.") from error


def _read(build: Path, name: str, kind: object) -> Any:
    if kind is Rows:
        return Rows(*(_read(build, f"{name}.{part}", Floats) for part in Rows._fields))
    if kind in (Floats, Ints):
        # A plain view of the mapped file: slicing np.memmap itself is several times slower.
        return np.asarray(np.load(build / f"{name}.npy", mmap_mode="r", allow_pickle=False))
    return json.loads((build / f"{name}.json").read_bytes())


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
