"""The slow work on a member's histories. Each public function here is one job for a worker."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.listeners.listening import Listening
from bot.listeners.packing import account_data, account_history, history_of, upload_source
from bot.periods import Period
from bot.store.backups import DAY, read_only
from bot.store.members import Source, Totals
from similarity.errors import Refusal
from similarity.histories import (
    History,
    Rule,
    Summary,
    artist_totals,
    read_histories,
    summarise,
    top_songs,
    write_histories,
)
from similarity.names import artist_key

MOST_SOURCES = 100
FAVOURITES = 100


class Change(NamedTuple):
    """A member's sources after a link. Only the new ones carry their data."""

    sources: list[Source]
    totals: Totals
    summary: Summary  # of what was added
    total_plays: int

    @property
    def is_new(self) -> bool:
        return any(source.data for source in self.sources)


def add_upload(data: bytes, sources: list[Source]) -> Change:
    histories = read_histories(data)
    summary = summarise(histories)
    added = [(upload_source(h, summary if len(histories) == 1 else summarise([h])), h) for h in histories]
    known = {source.digest for source in sources}
    added = [(source, history) for source, history in added if source.digest not in known]
    replaced = {source.format for source, _ in added if source.rule == Rule.LIBRARY}
    kept = [source for source in sources if not (source.rule == Rule.LIBRARY and source.format in replaced)]
    return _change(kept, added, summary)


def set_account(
    service: str, user: str, library: dict[Period, dict[str, int]], sources: list[Source]
) -> Change:
    """A member has one account at each service."""
    history = account_history(service, library[Period.ALL])
    summary = summarise([history])
    old = next((source for source in sources if source.account and source.format == service), None)
    new = upload_source(history, summary)._replace(
        account=user, data=account_data(library), id=old.id if old else 0
    )
    return _change([source for source in sources if source is not old], [(new, history)], summary)


def recount(sources: list[Source]) -> Totals:
    return _totals(listening_of(map(history_of, sources)))


def listening_in(period: Period, sources: list[Source]) -> Listening:
    """Undated uploads cannot say what was played in a period, and are left out."""
    since = int(time.time() // DAY) - (period.days or 0)
    histories = [history_of(source, period) for source in sources if source.account or source.dates]
    return listening_of(
        replace(h, rows=h.rows[h.rows["day"] >= since]) if h.rule == Rule.DATED else h for h in histories
    )


def download(sources: list[Source]) -> bytes:
    return write_histories(map(history_of, sources))


def most_played(database: Path, limit: int) -> dict[str, int]:
    """Artists by their plays over all members."""
    plays = Counter[str]()
    with read_only(database) as connection:
        for (data,) in connection.execute("SELECT listening FROM totals"):
            plays.update(Listening.unpack(data).by_artist)
    return dict(plays.most_common(limit))


def listening_of(histories: Iterable[History]) -> Listening:
    histories = list(histories)
    totals, top = artist_totals(histories).query("plays > 0"), top_songs(histories)
    artists = totals["artist"].tolist()
    songs = [top.get(artist_key(artist), "") for artist in artists]
    return Listening(artists, totals["plays"].tolist(), totals["skips"].tolist(), songs)


def _totals(listening: Listening) -> Totals:
    return Totals(listening.pack(), listening.artists[:FAVOURITES])


def _change(kept: Sequence[Source], added: Sequence[tuple[Source, History]], summary: Summary) -> Change:
    if len(kept) + len(added) > MOST_SOURCES:
        raise Refusal(
            f"I keep at most {MOST_SOURCES} sources for each member. Remove some with /unlink first."
        )
    listening = listening_of([*map(history_of, kept), *(history for _, history in added)])
    sources = [*(source._replace(data=b"") for source in kept), *(source for source, _ in added)]
    return Change(sources, _totals(listening), summary, sum(listening.plays))
