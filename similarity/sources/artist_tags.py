"""Lastfm-ArtistTags2007: lines of `mbid<sep>artist<sep>tag<sep>count`, bare or in its .tar.gz."""

import csv
import io
import tarfile
from pathlib import Path

import pandas as pd

from similarity.credits import Credit
from similarity.errors import BadFile
from similarity.sources.source import Source

SEPARATOR = b"<sep>"


def read_artist_tags_archive(path: Path) -> Source:
    with tarfile.open(path) as archive:
        for member in archive:
            if Path(member.name).name == "ArtistTags.dat" and (file := archive.extractfile(member)):
                return _read_lines(file.read())
    raise BadFile("The archive has no ArtistTags.dat in it.")


def read_artist_tags(path: Path) -> Source:
    return _read_lines(path.read_bytes())


def _read_lines(data: bytes) -> Source:
    rows = pd.read_csv(
        io.BytesIO(data.replace(SEPARATOR, b"\x1f")),  # pandas is only fast with a one-character separator
        sep="\x1f",
        names=["mbid", "artist", "tag", "weight"],
        dtype={"mbid": "category", "artist": "category", "tag": "category", "weight": "int32"},
        quoting=csv.QUOTE_NONE,
        na_filter=False,
        encoding_errors="replace",
        low_memory=False,
    )
    # Where several artists share a name, it means the best known: a blend would describe none of them.
    totals = rows.groupby(["artist", "mbid"], observed=True)["weight"].sum().sort_values(kind="stable")
    namesakes = totals.index[totals.index.get_level_values("artist").duplicated(keep="last")]
    is_namesake = pd.MultiIndex.from_frame(rows[["artist", "mbid"]]).isin(namesakes)
    return Source(Credit.ARTIST_TAGS, tags=rows.loc[~is_namesake, ["artist", "tag", "weight"]])
