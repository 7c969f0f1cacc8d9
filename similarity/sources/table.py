"""An operator's table with the columns artist, tag, weight and optionally song."""

from pathlib import Path

import pandas as pd

from similarity.credits import Credit
from similarity.errors import BadFile
from similarity.sources.source import Source
from similarity.tables import numbers, read_table

VOTES_PER_SONG = 5  # what a song's top tag adds to its artist's


def read_tag_table(path: Path) -> Source:
    rows = read_table(path.read_bytes(), required=["artist", "tag", "weight"])
    rows = rows.assign(weight=numbers(rows["weight"]), song=rows.get("song", ""))
    rows = rows[(rows["artist"].str.strip() != "") & (rows["tag"].str.strip() != "")]
    for number, weight in rows.loc[~(rows["weight"] >= 0), "weight"].items():
        raise BadFile(
            f"Row {number} has {'no weight' if pd.isna(weight) else f'the negative weight {weight:g}'}."
        )
    rows = rows[["artist", "song", "tag", "weight"]]
    has_song = rows["song"].str.strip() != ""
    song_tags = rows[has_song]
    top_weight = song_tags.groupby(["artist", "song"])["weight"].transform("max")
    from_songs = song_tags.assign(weight=song_tags["weight"] * VOTES_PER_SONG / top_weight)
    return Source(
        Credit.TABLE,
        tags=pd.concat([rows[~has_song], from_songs]).drop(columns="song"),
        songs=song_tags[["artist", "song"]].drop_duplicates(),
        song_tags=song_tags,
    )
