"""A reply, before it is Markdown or terminal text. Its strings are plain text: the renderers escape them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from bot.questions import Question

if TYPE_CHECKING:
    from bot.pictures.specs import Picture

T = TypeVar("T")

PAGE_SIZE = 10
LONGEST_NAME = 60
BAR_LENGTH = 6


class Span(NamedTuple):
    text: str
    style: Literal["plain", "bold", "code"] = "plain"
    url: str | None = None


class Line(NamedTuple):
    spans: tuple[str | Span, ...]
    is_small: bool = False


class Button(NamedTuple):
    label: str
    action: Question | str | None  # what to ask, an address to open, or None for a disabled button
    replaces: bool = True  # else the answer is a new message
    style: Literal["secondary", "primary", "danger"] = "secondary"


class Menu(NamedTuple):
    """A choice is put into one field of a question."""

    placeholder: str
    question: Question
    field: str
    options: dict[str, str]  # value -> label
    replaces: bool = True


@dataclass
class Reply:
    title: str
    lines: list[Line]
    buttons: list[Button] = field(default_factory=list)
    menu: Menu | None = None
    picture: "Picture | None" = None  # it follows the text
    files: dict[str, bytes] = field(default_factory=dict)
    is_refusal: bool = False  # shown only to the asker
    data: dict[str, Any] = field(default_factory=dict)  # for --json


BLANK = Line(())


def line(*spans: str | Span) -> Line:
    return Line(spans)


def small(*spans: str | Span) -> Line:
    return Line(spans, is_small=True)


def clip(text: str, limit: int = LONGEST_NAME) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def bold(name: str, url: str | None = None) -> Span:
    return Span(clip(name), "bold", url)


def code(text: str) -> Span:
    return Span(text, "code")


def listed(names: Sequence[str], separator: str = ", ") -> str:
    return separator.join(map(clip, names))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bar(share: float) -> str:
    filled = min(math.ceil(share * BAR_LENGTH - 0.4), BAR_LENGTH)
    return "▰" * filled + "▱" * (BAR_LENGTH - filled)


def rank(number: int) -> Span:
    return code(f"{number:>2}")


def paginate(
    items: Sequence[T], question: Question, size: int = PAGE_SIZE
) -> tuple[list[tuple[int, T]], list[Button]]:
    """The question's page of any list, numbered from 1, and the buttons that turn it."""
    pages = max(math.ceil(len(items) / size), 1)
    page = min(max(question.page, 0), pages - 1)
    shown = list(enumerate(items[page * size : (page + 1) * size], page * size + 1))
    if pages == 1:
        return shown, []
    return shown, [
        Button("‹", question.but(page=(page - 1) % pages)),
        Button(f"{page + 1} / {pages}", None),
        Button("›", question.but(page=(page + 1) % pages)),
    ]
