"""Catalogue sources, each read into the same tables."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from similarity.errors import BadFile
from similarity.sources.artist_tags import SEPARATOR, read_artist_tags, read_artist_tags_archive
from similarity.sources.hetrec import read_hetrec
from similarity.sources.source import Source
from similarity.sources.starter import read_starter
from similarity.sources.table import read_tag_table

STARTER = "starter"

# The first reader whose test passes on the start of the file gets it.
_READERS: list[tuple[Callable[[bytes], bool], Callable[[Path], Source], str]] = [
    (lambda start: start.startswith(b"PK\x03\x04"), read_hetrec, "the HetRec archive"),
    (lambda start: start.startswith(b"\x1f\x8b"), read_artist_tags_archive, "the ArtistTags2007 archive"),
    (lambda start: SEPARATOR in start, read_artist_tags, "ArtistTags.dat"),
    (lambda start: True, read_tag_table, "a tag table"),
]


def read_source(location: str | Path) -> Source:
    """Read the starter, or a file known by its content."""
    if location == STARTER:
        return read_starter()
    path = Path(location)
    with path.open("rb") as file:
        start = file.read(4096)
    read, kind = next((read, kind) for matches, read, kind in _READERS if matches(start))
    try:
        return read(path)
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error) as error:
        raise BadFile(f"{path.name} cannot be read as {kind}: {error}") from error
