"""The tables that every catalogue source gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from similarity.credits import Credit


def _no_rows(*columns: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.DataFrame(columns=list(columns))


@dataclass(frozen=True)
class Source:
    """Names and tags are as the source spells them.

    A weight is about the number of people behind a tag, a listener's plays, or the tags that a tagger gave.
    Fame runs from 0 to 1; where a source states none, it is judged from the weights.
    """

    credit: Credit
    tags: pd.DataFrame = field(default_factory=_no_rows("artist", "tag", "weight"))
    songs: pd.DataFrame = field(default_factory=_no_rows("artist", "song"))  # best known first
    song_tags: pd.DataFrame = field(default_factory=_no_rows("artist", "song", "tag", "weight"))
    listeners: pd.DataFrame = field(default_factory=_no_rows("artist", "person", "weight"))
    taggers: pd.DataFrame = field(default_factory=_no_rows("artist", "person", "weight"))
    fame: pd.DataFrame = field(default_factory=_no_rows("artist", "fame"))
    aliases: pd.DataFrame = field(default_factory=_no_rows("artist", "alias"))
