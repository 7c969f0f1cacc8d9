"""The one table that every export becomes."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from similarity.histories import limits
from similarity.names import printable

EPOCH = date(1970, 1, 1)
COUNTS = ["plays", "skips"]


class Rule(StrEnum):
    """How a history combines with a member's others."""

    DATED = "dated"  # a song on a day counts as often as the source that has it most
    ACCOUNT = "account"  # a linked account's totals: an artist counts the larger of it and the uploads
    LIBRARY = "library"  # undated totals: added, and replaced by a newer one of the same format


@dataclass(frozen=True, eq=False)
class History:
    """Plays and skips by artist, song ("" if unknown) and day (since 1970 in UTC; 0 if unknown)."""

    format: str
    rule: Rule
    rows: pd.DataFrame
    left_out: dict[str, int] = field(default_factory=dict)

    def __eq__(self, other: object) -> bool:
        """Whether both count the same, whatever was left out on the way."""
        return (
            isinstance(other, History)
            and (self.format, self.rule) == (other.format, other.rule)
            and self.rows.equals(other.rows)
        )


def tidy_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of a History: one per artist, song and day, in that order."""
    totals = rows.groupby(["artist", "song", "day"], as_index=False, observed=True)[COUNTS].sum()
    return totals.astype({"artist": str, "song": str, "day": "int64", "plays": "int64", "skips": "int64"})


def clean_name(name: str) -> str:
    """A name that is safe to store and show."""
    if name.isascii() and name.isprintable() and "  " not in name and len(name) <= limits.MAX_NAME_LENGTH:
        return name.strip()  # nearly all of them, and much quicker
    name = unicodedata.normalize("NFC", printable(name[: 4 * limits.MAX_NAME_LENGTH]))
    return " ".join(name.split())[: limits.MAX_NAME_LENGTH].rstrip()


def categories(texts: list[str], codes: ArrayLike) -> "pd.Categorical[str]":
    """The column `texts[codes]`, holding each text once and sorting as text does."""
    distinct = sorted(set(texts))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    recoded = np.array([places[text] for text in texts], dtype=np.int64)[np.asarray(codes, dtype=np.int64)]
    return pd.Categorical.from_codes(recoded, pd.Index(distinct, dtype=object))


def each_distinct(column: "pd.Series[str]", function: Callable[[str], str]) -> "pd.Series[str]":
    """`column.map(function)`, but with one call for each distinct value."""
    codes, distinct = pd.factorize(column)
    results = list(map(function, texts := distinct.tolist()))
    if results == texts and column.dtype == "category":
        return column
    return pd.Series(categories(results, codes), column.index)
