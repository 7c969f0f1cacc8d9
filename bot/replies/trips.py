"""Reading "Wire Blur", "Wire to Blur" or "Wire → Blur" as the two ends of a trip."""

import re
from collections.abc import Iterator

from bot.questions import Frog, Question
from similarity import Engine
from similarity.errors import NoAnswer

ARROW = " → "
_MARKED = re.compile(r"\s*(?:→|➜|➡️?|[-=]*>+)\s*|\s+to\s+", re.IGNORECASE)
_ANY_GAP = re.compile(r"\s+")


class Unclear(NoAnswer):
    """A question with several readings, each offered under a label."""

    def __init__(self, message: str, readings: dict[str, Question]) -> None:
        super().__init__(message)
        self.readings = readings


def cuts(text: str, marked: bool) -> Iterator[tuple[str, str]]:
    """Each way to cut the text in two: at "to" and arrows, or at spaces. The second half may be empty."""
    for gap in (_MARKED if marked else _ANY_GAP).finditer(text):
        if gap.start():
            yield text[: gap.start()], text[gap.end() :]


def readings(engine: Engine, text: str) -> list[tuple[str, str]]:
    """The distinct pairs of known artists that the text can mean."""
    for marked in (True,) if text in engine else (True, False):  # Spice Girls are not Spice and Girls
        halves = (
            (engine.directory.find(one), engine.directory.find(other))
            for one, other in cuts(text.strip(), marked)
        )
        if pairs := list(dict.fromkeys((one.name, other.name) for one, other in halves if one and other)):
            return pairs
    return []


def likely_ends(engine: Engine, question: Frog) -> tuple[str, ...]:
    """The names that were probably meant, known or not: two, or one if the text cannot be cut."""
    if question.end is not None:
        return question.start, question.end
    text = question.start.strip()
    if pairs := readings(engine, text):
        return pairs[0]
    if text in engine:
        return (text,)

    def known_part(cut: tuple[str, str]) -> int:
        return sum(len(half) for half in cut if half in engine)

    if marked := [cut for cut in cuts(text, marked=True) if cut[1]]:
        return max(marked, key=known_part)
    spaced = max(cuts(text, marked=False), key=known_part, default=None)
    return spaced if spaced and known_part(spaced) else (text,)


def settle_trip(engine: Engine, question: Frog) -> Frog:
    """The question with both ends, and every name as the catalogue spells it."""
    if question.end is None:
        pairs = readings(engine, question.start)
        options: dict[str, Question] = {ARROW.join(p): question.but(start=p[0], end=p[1]) for p in pairs}
        if whole := engine.directory.find(question.start):
            options[f"Around {whole.name}"] = question.but(start=whole.name, end=whole.name)
            if not pairs:
                example = f"“{whole.name} to ABBA”"
                raise Unclear(f"Where to from {whole.name}? Name two artists, as in {example}.", options)
        if len(options) > 1:
            raise Unclear(f"I can read that in more than one way: {'; '.join(options)}.", options)
    start, end = [engine.artist(name).name for name in likely_ends(engine, question)]
    via, avoid = (
        tuple(engine.artist(name).name for name in names) for names in (question.via, question.avoid)
    )
    return question.but(start=start, end=end, via=via, avoid=avoid, page=question.page)


def several_names(engine: Engine, text: str | None) -> tuple[str, ...]:
    """Artists separated by semicolons, or by commas where those are not part of a known name."""
    parts = [part.strip() for part in (text or "").split(";")]
    names = [name.strip() for part in parts for name in ([part] if part in engine else part.split(","))]
    return tuple(filter(None, names))
