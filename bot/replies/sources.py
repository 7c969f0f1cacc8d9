"""What was read from a history, and what a member has linked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.replies.reply import BLANK, Line, Reply, bold, clip, counted, line, rank, small

if TYPE_CHECKING:
    from bot.store.members import Source
    from similarity.histories import Summary

MOST_LISTED = 10


def what_was_read(title: str, summary: "Summary", top: int = 5) -> Reply:
    dates = (
        f"{summary.first_day:%d %b %Y} to {summary.last_day:%d %b %Y}" if summary.first_day else "no dates"
    )
    lines = [
        line(bold(counted(summary.plays, "play")), f" of {counted(len(summary.artists), 'artist')}"),
        small(f"{clip(summary.format, 200)} · {dates}"),
        BLANK,
        *(
            line(rank(n), " ", bold(name), f" · {plays:,}")
            for n, (name, plays) in enumerate(summary.artists[:top], 1)
        ),
    ]
    left_out = ({"skips, kept apart from plays": summary.skips} if summary.skips else {}) | summary.left_out
    if left_out:
        lines += [
            BLANK,
            line(bold("Not counted")),
            *(small(f"{count:,} × {why}") for why, count in left_out.items()),
        ]
    return Reply(
        title,
        lines,
        data={
            "format": summary.format,
            "plays": summary.plays,
            "skips": summary.skips,
            "first_day": summary.first_day and summary.first_day.isoformat(),
            "last_day": summary.last_day and summary.last_day.isoformat(),
            "left_out": summary.left_out,
            "artists": [{"name": name, "plays": plays} for name, plays in summary.artists],
        },
    )


def source_label(source: "Source") -> str:
    """It never holds the user name of an account."""
    kind = {None: "", "Last.fm": " account"}.get(source.account and source.format, " account (unverified)")
    return ", ".join(filter(None, [clip(source.format) + kind, counted(source.plays, "play"), source.dates]))


def source_lines(sources: Sequence["Source"]) -> list[Line]:
    lines = [small(source_label(source)) for source in sources[-MOST_LISTED:]]
    return [*lines, small(f"and {len(sources) - MOST_LISTED} more")] if len(sources) > MOST_LISTED else lines
