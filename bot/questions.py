"""What can be asked. A slash command, a button and a terminal command each become one of these.

A button carries its question as text, so it outlives restarts and rebuilds. Renaming a question or a field
retires the buttons that were sent with it.
"""

import json
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self

from bot.periods import Period
from similarity.errors import Refusal

_NAMING_FIELDS = {"artist": {"artist", "start", "end", "via", "avoid"}, "genre": {"genre", "name"}}


@dataclass(frozen=True, kw_only=True)
class Question:
    kinds: ClassVar[dict[str, type["Question"]]] = {}

    private: bool = False
    page: int = 0

    def __init_subclass__(cls) -> None:
        Question.kinds[cls.__name__] = cls

    def but(self, **changes: Any) -> Self:
        """The same question with these changes, from its first page."""
        return replace(replace(self, page=0), **changes)

    def swapping(self, kind: str, old: str, new: str) -> Self:
        """With one artist's or genre's name put in another's place."""
        changes: dict[str, Any] = {}
        for name in _NAMING_FIELDS[kind] & vars(self).keys():
            if isinstance(value := getattr(self, name), tuple):
                changes[name] = tuple(new if item == old else item for item in value)
            elif value == old:
                changes[name] = new
        return self.but(**changes)

    def asked_by_other(self, presser: int, owner: int) -> Self:
        """Their own private copy. If it was about them, it is now about the one who asked first."""
        changes: dict[str, Any] = {"friend": owner} if getattr(self, "friend", None) == presser else {}
        return replace(self, private=True, **changes)

    def choosing(self, field: str, choice: str) -> Self:
        """With a menu's choice in a field, or added to it."""
        value = getattr(self, field)
        return self.but(**{field: (*value, choice) if isinstance(value, tuple) else type(value)(choice)})

    def encode(self) -> str:
        changed = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        return type(self).__name__ + json.dumps(changed, ensure_ascii=False, separators=(",", ":"))

    @staticmethod
    def decode(text: str) -> "Question":
        kind, brace, rest = text.partition("{")
        try:
            values: dict[str, Any] = json.loads(brace + rest)
            values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
            return Question.kinds[kind](**values)
        except (ValueError, KeyError, TypeError):
            raise Refusal("That button is too old. Run the command again.") from None


@dataclass(frozen=True, kw_only=True)
class Personal(Question):
    """Only the asker ever sees the answer."""

    private: bool = True


@dataclass(frozen=True)
class Similar(Question):
    artist: str
    song: str | None = None
    genre: str | None = None
    metric: str | None = None
    only: Literal["deep cuts", "unheard"] | None = None


@dataclass(frozen=True)
class Genre(Question):
    name: str
    view: Literal["leaders", "songs", "related", "listeners"] = "leaders"


@dataclass(frozen=True)
class Frog(Question):
    start: str
    end: str | None = None  # without it, `start` may hold both
    length: int | None = None
    via: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    variation: int = 0
    export: bool = False


@dataclass(frozen=True)
class Map(Question):
    artist: str | None = None
    genre: str | None = None


@dataclass(frozen=True)
class Compat(Question):
    friend: int
    period: str = Period.ALL
    genre: str | None = None
    metric: str | None = None
    list_shared: bool = False


@dataclass(frozen=True)
class Neighbours(Question):
    pass


@dataclass(frozen=True)
class Recommend(Question):
    friend: int | None = None
    genre: str | None = None


@dataclass(frozen=True)
class Blend(Question):
    friend: int
    avoid: tuple[str, ...] = ()
    variation: int = 0
    export: bool = False


@dataclass(frozen=True)
class Me(Question):
    pass


@dataclass(frozen=True)
class Help(Personal):
    topic: Literal["start", "linking", "privacy", "credits"] = "start"


@dataclass(frozen=True)
class Link(Personal):
    file: Any = None  # a discord.Attachment, so never in a button
    lastfm: str | None = None
    listenbrainz: str | None = None


@dataclass(frozen=True)
class Approved(Personal):
    """The member says that they have approved the bot on Last.fm's page."""

    token: str
    user: str


@dataclass(frozen=True)
class Unlink(Personal):
    source: int = 0  # 0: none chosen
    everything: bool = False
    confirmed: bool = False


@dataclass(frozen=True)
class Privacy(Personal):
    action: Literal["show", "hide", "hide everywhere", "download"] | None = None
    revoke: int = 0


@dataclass(frozen=True)
class Allow(Question):
    """A friend lets the asker compare with them, where no server has their consent."""

    member: int
    viewer: int

    def asked_by_other(self, presser: int, owner: int) -> Self:
        return self  # the asker is waiting to see the answer
