"""The model-labelled starter that ships in the package. Its format is in data/starter/README.md."""

from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

import pandas as pd

from similarity.credits import Credit
from similarity.errors import BadFile
from similarity.sources.source import Source

FAME = {1: 0.35, 2: 0.47, 3: 0.6, 4: 0.75, 5: 0.9}
TOP_TAG_VOTES = 12  # so a few dozen real people outvote the starter
STEEPNESS = 1.6  # people's votes fall off faster than marks out of ten


class Entry(NamedTuple):
    name: str
    fame: int
    tags: list[tuple[str, int]]
    songs: list[tuple[str, list[str]]]
    aliases: list[str]


def parse_entry(line: str) -> Entry:
    name, fame, tags, songs, aliases = [*(part.strip() for part in line.split(" | ")), "", ""][:5]
    marks = (tag.rpartition(" ") for tag in tags.split(", "))
    titles = (song.partition(" {") for song in songs.split("; ") if song)
    return Entry(
        name,
        int(fame),
        [(tag, int(mark)) for tag, _, mark in marks],
        [(title, own.removesuffix("}").split(", ") if own else []) for title, _, own in titles],
        aliases.split("; ") if aliases else [],
    )


def starter_entries() -> Iterator[Entry]:
    for file in sorted((files("bandhop_data") / "starter").iterdir(), key=str):
        lines = file.read_text("utf-8").splitlines() if file.name.endswith(".txt") else []
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("# "):
                try:
                    yield parse_entry(line)
                except ValueError as error:
                    raise BadFile(f"Line {number} of {file.name} is not in the starter's format.") from error


def read_starter() -> Source:
    entries = list(starter_entries())
    tags = [(e.name, tag, TOP_TAG_VOTES * (mark / 10) ** STEEPNESS) for e in entries for tag, mark in e.tags]
    song_tags = [(e.name, title, tag, 1) for e in entries for title, own in e.songs for tag in own]
    return Source(
        Credit.STARTER,
        tags=pd.DataFrame(tags, columns=["artist", "tag", "weight"]),
        songs=pd.DataFrame(
            [(e.name, title) for e in entries for title, _ in e.songs], columns=["artist", "song"]
        ),
        song_tags=pd.DataFrame(song_tags, columns=["artist", "song", "tag", "weight"]),
        fame=pd.DataFrame([(e.name, FAME[e.fame]) for e in entries], columns=["artist", "fame"]),
        aliases=pd.DataFrame([(e.name, a) for e in entries for a in e.aliases], columns=["artist", "alias"]),
    )
