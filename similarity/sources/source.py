"""The tables that every catalogue source gives."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from similarity.credits import Credit


def _no_rows(*columns: str) -> Any:
    return field(default_factory=lambda: pd.DataFrame(columns=list(columns)))


@dataclass(frozen=True)
class Source:
    """Names and tags are as the source spells them. A tag's weight is about the number of people behind it."""

    credit: Credit
    tags: pd.DataFrame = _no_rows("artist", "tag", "weight")
    songs: pd.DataFrame = _no_rows("artist", "song")  # each artist's best known first
    song_tags: pd.DataFrame = _no_rows("artist", "song", "tag", "weight")
    listeners: pd.DataFrame = _no_rows("artist", "person", "weight")  # weight: plays
    taggers: pd.DataFrame = _no_rows("artist", "person", "weight")  # weight: tags given
    fame: pd.DataFrame = _no_rows("artist", "fame")  # 0 to 1; if empty, judged from the weights
    aliases: pd.DataFrame = _no_rows("artist", "alias")
