"""/frog and /blend."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from bot.questions import Blend, Frog
from bot.replies.playlist_files import WRITERS
from bot.replies.reply import (
    BLANK,
    Button,
    Line,
    Menu,
    Reply,
    clip,
    counted,
    line,
    listed,
    paginate,
    rank,
    small,
)
from bot.replies.trips import settle_trip
from bot.replies.voice import Voice

if TYPE_CHECKING:
    from similarity.frog import Step

STEPS_PER_PAGE = 16
PHONE_WIDTH = 44


def frog(voice: Voice, question: Frog) -> Reply:
    question = settle_trip(voice.engine, question)
    start, end = question.start, question.end or question.start
    steps = voice.engine.frog(
        start,
        end,
        length=question.length,
        via=question.via,
        avoid=question.avoid,
        variation=question.variation,
    )
    title = f"Around {clip(start)}" if start == end else f"{clip(start)} → {clip(end)}"
    notes = [
        counted(len(steps), "artist"),
        question.via and f"via {listed(question.via[:3])}",
        question.avoid and f"without {listed(question.avoid[-3:])}",
    ]
    return playlist(
        voice,
        question,
        title,
        ", ".join(note for note in notes if note),
        steps,
        fixed={start, end, *question.via},
    )


def playlist(
    voice: Voice, question: Frog | Blend, title: str, note: str, steps: Sequence["Step"], fixed: set[str]
) -> Reply:
    """`fixed` are the artists that cannot be skipped."""
    from bot.pictures.specs import TripChart

    if question.export:
        files = {f"playlist{suffix}": write(title, steps, voice) for suffix, write in WRITERS.items()}
        lines = [line("XSPF for music players, CSV for spreadsheets, and text for playlist-transfer sites.")]
        return Reply(
            title,
            [*lines, BLANK, *(small(clip(f"{s.artist} - {s.song or ''}", 120)) for s in steps)],
            files=files,
        )

    engine, artists = voice.engine, [step.artist for step in steps]
    changes: list[tuple[list[str], list[str]]] = [([], engine.describe(artists[0], 3))]
    changes += [(engine.shared_tags(*pair, limit=2), engine.new_tags(*pair)) for pair in pairwise(artists)]
    changes = [(kept, [tag for tag in new if tag not in kept]) for kept, new in changes]
    shown, buttons = paginate(
        list(zip(steps, changes, strict=True)), question, max(STEPS_PER_PAGE, voice.page_size)
    )
    lines = [small(note), BLANK]
    for number, (step, (kept, new)) in shown:
        lines += [line(rank(number), " ", *voice.song(*step)), _change(kept, new, is_first=number == 1)]
    buttons += [
        Button("Other songs", question.but(variation=question.variation + 1, page=question.page)),
        Button("Export", question.but(export=True, private=True), replaces=False),
    ]
    return Reply(
        title,
        [*lines, BLANK, *voice.credits(artists)],
        buttons,
        Menu("Skip an artist…", question, "avoid", {name: name for name in artists if name not in fixed}),
        TripChart(artists, [engine.artist_genres(name) for name in artists]),
        data={
            "title": title,
            "steps": [
                step._asdict() | {"keeps": kept, "adds": new}
                for step, (kept, new) in zip(steps, changes, strict=True)
            ],
        },
    )


def _change(kept: list[str], new: list[str], is_first: bool) -> Line:
    """With as many tags as fit on one line of a phone."""
    for kept_count, new_count in (2, 3), (2, 2), (1, 2), (1, 1):
        parts = [
            kept and f"keeps {listed(kept[:kept_count])}",
            new and f"{'starts at' if is_first else 'adds'} {listed(new[:new_count])}",
        ]
        text = " · ".join(part for part in parts if part)
        if len(text) <= PHONE_WIDTH:
            break
    return small(text or "the same people listen to both")
