"""A member's sources as one history, in which no play counts twice."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from similarity.histories.history import COUNTS, History, Rule, each_distinct
from similarity.names import artist_key, song_key

_SONG = ["artist_key", "song_key"]
_TYPES: dict[str, Any] = {"artist": str, "song": str, "plays": "int64", "skips": "int64"}


def merge(histories: Iterable[History]) -> pd.DataFrame:
    """Plays and skips by artist and song, most played first. Give the histories oldest first."""
    sources = [
        history.rows.assign(source=number, rule=history.rule.value)
        for number, history in enumerate(current(histories))
    ]
    if not sources:
        return pd.DataFrame(columns=list(_TYPES)).astype(_TYPES)
    rows = pd.concat(sources, ignore_index=True)
    rows = rows.assign(
        artist_key=each_distinct(rows["artist"], artist_key).cat.codes,
        song_key=each_distinct(rows["song"], song_key).cat.codes,
    )

    dated = _largest(rows[rows["rule"] == Rule.DATED], [*_SONG, "day"]).reset_index()
    accounts = _largest(rows[rows["rule"] == Rule.ACCOUNT], ["artist_key"])
    uploaded = dated.groupby("artist_key")[COUNTS].sum().reindex(accounts.index, fill_value=0)
    excess = (accounts - uploaded).clip(lower=0).reset_index()
    no_song = rows.loc[rows["rule"] == Rule.ACCOUNT, _SONG].drop_duplicates("artist_key")
    pieces = [dated, excess.merge(no_song), rows[rows["rule"] == Rule.LIBRARY]]

    totals = pd.concat(piece[_SONG + COUNTS] for piece in pieces).groupby(_SONG, as_index=False).sum()
    totals = totals[totals["plays"] + totals["skips"] > 0]
    totals = totals.merge(_spellings(rows, ["artist_key"], "artist")).merge(_spellings(rows, _SONG, "song"))
    return _most_played_first(totals[list(_TYPES)].astype(_TYPES), ["artist", "song"])


def artist_totals(histories: Iterable[History]) -> pd.DataFrame:
    """The plays and skips of each artist in the merged histories, most played first."""
    sources = current(histories)
    if len(sources) == 1:  # nothing overlaps, so the slow matching of songs is not needed
        by_artist = sources[0].rows.groupby("artist", as_index=False)[COUNTS].sum()
        sources = [replace(sources[0], rows=by_artist.assign(song="", day=0))]
    merged = merge(sources)
    return _most_played_first(merged.groupby("artist", as_index=False)[COUNTS].sum(), ["artist"])


def top_songs(histories: Iterable[History]) -> dict[str, str]:
    """By artist key: the song that any one source has most."""
    counts = [
        h.rows.groupby(["artist", "song"], as_index=False, sort=False)["plays"].sum() for h in histories
    ]
    if not counts:
        return {}
    songs = pd.concat(counts).query("song != '' and plays > 0").sort_values("plays", kind="stable")
    songs = songs.drop_duplicates("artist", keep="last")
    return dict(zip(map(artist_key, songs["artist"]), songs["song"], strict=True))


def current(histories: Iterable[History]) -> list[History]:
    """The histories without the libraries that a later one of the same format replaces."""
    latest = {
        history.format if history.rule == Rule.LIBRARY else number: history
        for number, history in enumerate(histories)
    }
    return list(latest.values())


def _largest(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group, the counts of the source that has most."""
    return rows.groupby([*by, "source"], sort=False)[COUNTS].sum().groupby(by, sort=False).max()


def _spellings(rows: pd.DataFrame, keys: list[str], name: str) -> pd.DataFrame:
    plays = _largest(rows, [*keys, name]).reset_index()
    return _most_played_first(plays, [name]).drop_duplicates(keys)[[*keys, name]]


def _most_played_first(rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return rows.sort_values(["plays", *names], ascending=[False] + [True] * len(names), ignore_index=True)
