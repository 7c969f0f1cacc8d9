"""The HetRec 2011 last.fm archive: tags, and who listens to and tags whom."""

import csv
import zipfile
from pathlib import Path

import pandas as pd

from similarity.credits import Credit
from similarity.sources.source import Source


def read_hetrec(path: Path) -> Source:
    with zipfile.ZipFile(path) as archive:

        def table(member: str, encoding: str = "utf-8") -> pd.DataFrame:
            with archive.open(member) as file:
                return pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, encoding=encoding, na_filter=False)

        names = table("artists.dat").set_index("id")["name"].astype(str)
        tag_names = table("tags.dat", "latin-1").set_index("tagID")["tagValue"].astype(str)
        taggings, listens = table("user_taggedartists.dat"), table("user_artists.dat")

    def with_names(rows: pd.DataFrame) -> pd.DataFrame:
        named = rows.assign(artist=rows["artistID"].map(names), person=rows["userID"])
        return named.dropna(subset="artist")  # some tagged ids have no name

    taggings = with_names(taggings).assign(tag=taggings["tagID"].map(tag_names), weight=1)
    return Source(
        Credit.HETREC,
        tags=taggings[["artist", "tag", "weight"]],
        taggers=taggings[["artist", "person", "weight"]],
        listeners=with_names(listens)[["artist", "person", "weight"]],
    )
