"""Times, however an exporter or a spreadsheet spelled them, as days since 1970 in UTC."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from similarity.errors import BadFile
from similarity.tables import numbers

UNREADABLE = -1

_FIRST_DAY, _LAST_DAY = 365, 47_482  # 1971 to 2100. Last.fm dates its undated plays to 1970.
_SERIAL_1970 = 25_569  # spreadsheets count days from 1900
_DAY = 86_400
# A time of day in UTC, or in no stated zone, does not change the day.
_CLOCK = re.compile(r"[T ]\d\d?:\d\d[\d:.]{0,13} ?(?:[AaPp][Mm])? ?(?:Z|UTC|GMT|\+00:?00)? *$", re.MULTILINE)
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?|\d{1,3}(?:[.,\s]\d{3})+")
_SPELLINGS = (
    *("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"),
    *("%a %d %b %Y", "%A %d %B %Y", "%A %B %d %Y"),
)


def days(times: "pd.Series[str]") -> NDArray[np.int64]:
    """Each time's day: 0 where it is empty or cannot be true, and UNREADABLE where it is no time."""
    cells: list[str] = times.tolist()
    joined = "\n".join(cells)
    if joined.replace("\n", "").isdecimal() and joined.count("\n") == len(cells) - 1:
        return _plausible(_from_numbers(np.array([cell or "0" for cell in cells], dtype=np.float64)))

    # Without the clock, half a million times are only a few thousand dates.
    dates = _CLOCK.sub("", unicodedata.normalize("NFKC", joined)).split("\n")
    codes, distinct = pd.factorize(np.array(dates if len(dates) == len(cells) else cells, dtype=object))
    text = pd.Series([date.strip() for date in distinct], dtype=object, name=times.name)
    numeric = np.array([bool(_NUMBER.fullmatch(date)) for date in text], dtype=bool)
    found = np.zeros(len(text))
    found[numeric] = _from_numbers(np.array(numbers(text[numeric], private=True), dtype=np.float64))
    worded = ~numeric & (text != "").to_numpy()
    found[worded] = _from_words(text[worded])
    return _plausible(found)[codes]


def _plausible(found: NDArray[np.float64]) -> NDArray[np.int64]:
    inside = (found >= _FIRST_DAY) & (found <= _LAST_DAY)
    return np.where(inside, found, np.where(np.isnan(found), UNREADABLE, 0)).astype(np.int64)


def _from_numbers(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Serial numbers, YYYYMMDD, or Unix time in seconds or milliseconds."""
    given = values[values != 0]
    if ((given > _SERIAL_1970 + _FIRST_DAY) & (given < _SERIAL_1970 + _LAST_DAY)).all():
        return values - _SERIAL_1970
    if ((given > 19_700_000) & (given < 21_000_000)).all():
        return np.where(values == 0, 0, _parse(pd.Series(values.astype(int).astype(str)), "%Y%m%d"))
    return np.where(values > _LAST_DAY * _DAY, values / 1000, values) / _DAY


def _from_words(text: "pd.Series[str]") -> NDArray[np.float64]:
    words = text.str.replace(r"[\s,./-]+", " ", regex=True).str.strip()
    found = _parse(text, "ISO8601")
    for spelling in _SPELLINGS:
        if (missing := np.isnan(found)).any():
            found[missing] = _parse(words[missing], spelling)
    if (missing := np.isnan(found)).any():
        found[missing] = _day_and_month(words[missing], dotted=bool(text[missing].str.contains(r"\.").all()))
    return found


def _day_and_month(words: "pd.Series[str]", *, dotted: bool) -> NDArray[np.float64]:
    """Dates such as 01/02/2024, in the one order that fits them all. Nobody writes month.day.year."""
    day_first, month_first = (
        np.fmax(_parse(words, f"{order} %Y"), _parse(words, f"{order} %y")) for order in ("%d %m", "%m %d")
    )
    only_day_first = (np.isnan(month_first) & ~np.isnan(day_first)).any()
    only_month_first = (np.isnan(day_first) & ~np.isnan(month_first)).any()
    if only_day_first != only_month_first:
        return day_first if only_day_first else month_first
    if dotted or np.array_equal(day_first, month_first, equal_nan=True):
        return day_first
    raise BadFile(
        "The dates could be day/month or month/day. Upload the export unchanged, or write them as 2024-01-31."
    )


def _parse(text: "pd.Series[str]", spelling: str) -> NDArray[np.float64]:
    # pandas reads "now" and "today" as the present, whatever the format.
    moments = pd.to_datetime(
        text.mask(text.isin(["now", "today"])), format=spelling, errors="coerce", utc=True
    )
    found = moments.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(found), np.nan, found.astype(np.int64))
