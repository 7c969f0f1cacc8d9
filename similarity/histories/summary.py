"""What was read from an upload, in plain values."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from similarity.histories.history import EPOCH, History
from similarity.histories.merging import artist_totals, current


@dataclass(frozen=True)
class Summary:
    format: str
    plays: int
    skips: int
    artists: list[tuple[str, int]]  # most played first
    first_day: date | None
    last_day: date | None
    left_out: dict[str, int]  # reason -> rows


def summarise(histories: Iterable[History]) -> Summary:
    sources = current(histories)
    played = [source.rows["day"][(source.rows["day"] > 0) & (source.rows["plays"] > 0)] for source in sources]
    days = [EPOCH + timedelta(int(day)) for each in played if len(each) for day in (each.min(), each.max())]
    totals = artist_totals(sources)
    artists = zip(totals["artist"].tolist(), totals["plays"].tolist(), strict=True)
    return Summary(
        format=" + ".join(dict.fromkeys(source.format for source in sources)),
        plays=int(totals["plays"].sum()),
        skips=int(totals["skips"].sum()),
        artists=[(name, plays) for name, plays in artists if plays],
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        left_out=dict(sum((Counter(source.left_out) for source in sources), Counter[str]()).most_common()),
    )
