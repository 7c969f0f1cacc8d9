"""Which rows of a file are plays, which are skips, and which are left out and why."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from similarity.errors import BadFile
from similarity.histories import dates, limits
from similarity.histories.formats import MIN_PLAY_MS, OTHER, Format
from similarity.histories.history import COUNTS, History, Rule, clean_name, each_distinct, tidy_rows
from similarity.names import is_placeholder
from similarity.tables import numbers

_SAME_PLAY = ["artist", "song", "time", "ms"]


@dataclass(frozen=True)
class Part:
    """One file's counted rows, with the details that find a play again in an overlapping file."""

    format: str
    rule: Rule
    rows: pd.DataFrame
    left_out: Counter[str]


def count(format: Format, columns: dict[str, str], cells: pd.DataFrame) -> Part:
    """`cells` has a column of text for each role in `columns`."""
    rows = pd.concat([_names(cells), _counts(format, columns, cells)], axis=1)
    rows["day"] = dates.days(cells["time"].rename(columns["time"])) if "time" in cells else 0
    unreadable = rows["day"] == dates.UNREADABLE
    if unreadable.sum() > (rows["day"] > 0).sum():
        raise BadFile(
            f"The column “{columns['time']}” holds no dates that I can read. Write them as 2024-01-31."
        )
    rows = rows.assign(**{role: cells.get(role, "") for role in ("time", "ms")})

    reasons: dict[str, Any] = {}
    for flag, reason in ("private", "played in a private session"), ("podcast", "a podcast"):
        if flag in cells:
            reasons[reason] = _upper(cells[flag]).isin(["TRUE", "1"])
    if "event" in cells:
        reasons["not a play"] = ~_upper(cells["event"]).isin(list(format.events))
    reasons["no artist (podcasts, radio, untagged files)"] = rows["artist"] == ""
    reasons["unknown artist"] = rows["artist"].isin(list(filter(is_placeholder, rows["artist"].unique())))
    if format is OTHER and "plays" in cells:
        reasons["a totals row"] = _is_total(rows)
    elif format.needs_time and "time" in cells:
        reasons["no date (playing during the export)"] = cells["time"] == ""
    reasons["a damaged or cut-off date"] = unreadable
    reasons["never played"] = rows["plays"] + rows["skips"] == 0

    left_out = Counter[str]()
    keep = np.ones(len(rows), dtype=bool)
    for reason, applies in reasons.items():
        left_out[reason] = int((keep & applies).sum())
        keep &= ~applies.to_numpy()
    rule = format.rule or (Rule.DATED if "time" in cells else Rule.LIBRARY)
    return Part(format.name, rule, rows[keep], +left_out)


def join(parts: Sequence[Part]) -> History:
    """Parts of one export as a history. A row that repeats within a part is kept; across parts it is not."""
    rows, left_out = parts[0].rows, sum((part.left_out for part in parts), Counter[str]())
    if len(parts) > 1:
        every = pd.concat(
            part.rows.assign(repeat=part.rows.groupby(_SAME_PLAY, observed=True, sort=False).cumcount())
            for part in parts
        )
        rows = every.sort_values(COUNTS, ascending=False).drop_duplicates([*_SAME_PLAY, "repeat"])
        left_out["repeated in another part"] = len(every) - len(rows)
    return History(parts[0].format, parts[0].rule, tidy_rows(rows), dict(+left_out))


def _names(cells: pd.DataFrame) -> pd.DataFrame:
    if "credit" in cells:
        artist = each_distinct(cells["credit"], lambda credit: _split_credit(credit)[0])
        song = each_distinct(cells["credit"], lambda credit: _split_credit(credit)[1])
    else:
        artist, song = cells["artist"], cells.get("song", pd.Series("", cells.index))
    return pd.DataFrame(
        {"artist": each_distinct(artist, clean_name), "song": each_distinct(song, clean_name)}
    )


def _split_credit(credit: str) -> list[str]:
    """The halves of "Artist - Title". A radio station has only a name, and so no artist."""
    halves = re.split(r"\s[-–]\s", credit, maxsplit=1)
    return halves if len(halves) == 2 else ["", credit]


def _counts(format: Format, columns: dict[str, str], cells: pd.DataFrame) -> pd.DataFrame:
    counts = pd.DataFrame({"plays": 1, "skips": 0}, index=cells.index)
    for role in COUNTS:
        if role in cells:
            values = numbers(cells[role].rename(columns[role]), whole=True, private=True).fillna(0)
            if (wrong := ~values.between(0, limits.MAX_PLAYS)).any():
                raise BadFile(f"The count in row {wrong.idxmax()} is negative or over {limits.MAX_PLAYS:,}.")
            counts[role] = values.astype("int64")
    skipped = pd.Series(False, cells.index)
    if "event" in cells:
        skipped |= _upper(cells["event"]).isin(
            [name for name, kind in format.events.items() if kind == "skips"]
        )
    if "ms" in cells:
        played = numbers(cells["ms"].rename(columns["ms"]), private=True)
        skipped |= played.between(0, MIN_PLAY_MS, inclusive="left")
        counts.loc[~(played >= 0), "plays"] = 0
    counts.loc[skipped, COUNTS] = [0, 1]
    return counts


def _is_total(rows: pd.DataFrame) -> "pd.Series[bool]":
    """A spreadsheet's sum of the other rows. The band called Total is safe unless it is exactly that."""
    is_sum: pd.Series[bool] = rows["plays"] * 2 == rows["plays"].sum()
    return is_sum & _upper(rows["artist"]).isin(["TOTAL", "TOTALS", "TOTAL:", "GRAND TOTAL", "SUM"])


def _upper(column: "pd.Series[str]") -> "pd.Series[str]":
    return each_distinct(column, str.upper)
