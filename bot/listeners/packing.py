"""Histories as they are stored in `sources.data`. Changing either layout needs a migration.

An upload is zlib over one line of JSON with its distinct artists and songs, then five columns of
little-endian 32-bit numbers: artist, song, day, plays, skips. A linked account is zlib over JSON:
period -> artist -> plays.
"""

import hashlib
import json
import zlib

import numpy as np
import pandas as pd

from bot.periods import Period
from bot.store.members import Source
from similarity.histories import History, Rule, Summary, clean_name, tidy_rows

_NUMBERS = ["day", "plays", "skips"]


def upload_source(history: History, summary: Summary) -> Source:
    (artists, artist_names), (songs, song_names) = (pd.factorize(history.rows[c]) for c in ("artist", "song"))
    names = json.dumps({"artists": artist_names.tolist(), "songs": song_names.tolist()}).encode()
    numbers = np.stack([artists, songs, *(history.rows[column] for column in _NUMBERS)])
    plain = names + b"\n" + numbers.clip(max=2**31 - 1).astype("<i4").tobytes()
    digest = hashlib.sha256(history.rule.encode() + plain).hexdigest()
    dates = f"{summary.first_day} to {summary.last_day}" if summary.first_day else ""
    data = zlib.compress(plain, 1)
    return Source(
        history.format, history.rule.value, digest, summary.plays, len(summary.artists), dates, None, data
    )


def account_data(library: dict[Period, dict[str, int]]) -> bytes:
    return zlib.compress(json.dumps(library).encode())


def account_history(service: str, plays: dict[str, int]) -> History:
    rows = pd.DataFrame({"artist": [clean_name(name) for name in plays], "plays": list(plays.values())})
    return History(service, Rule.ACCOUNT, tidy_rows(rows.assign(song="", day=0, skips=0)))


def history_of(source: Source, period: Period = Period.ALL) -> History:
    """The period matters only to an account, whose totals have no dates to filter by."""
    plain = zlib.decompress(source.data)
    if source.account is not None:
        return account_history(source.format, json.loads(plain)[period])
    heading, _, packed = plain.partition(b"\n")
    names, (artists, songs, *numbers) = json.loads(heading), np.frombuffer(packed, "<i4").reshape(5, -1)
    rows = pd.DataFrame(
        {
            "artist": pd.Series(np.array(names["artists"], object)[artists], dtype=str),
            "song": pd.Series(np.array(names["songs"], object)[songs], dtype=str),
        }
        | {column: values.astype(np.int64) for column, values in zip(_NUMBERS, numbers, strict=True)}
    )
    return History(source.format, Rule(source.rule), rows)
