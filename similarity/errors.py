"""Refusals: failures whose message is written for the person who asked."""

from collections.abc import Sequence


class Refusal(Exception):
    """Shown as it is, in Discord and in the terminal. The message is plain text, never Markdown."""


class BadFile(Refusal, ValueError):
    """A history, catalogue source or overrides file that cannot be read."""


class BadCatalogue(Refusal):
    """A catalogue folder that is missing, damaged or from another version."""


class NoAnswer(Refusal, LookupError):
    """A question that the catalogue cannot answer."""


class UnknownName(NoAnswer):
    """An artist, song or genre that is not known, with the nearest names that are."""

    def __init__(self, kind: str, name: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(kind, name, list(suggestions))
        self.kind, self.name, self.suggestions = kind, name, list(suggestions)

    def __str__(self) -> str:
        hint = f"Did you mean {', '.join(self.suggestions)}?" if self.suggestions else "Check the spelling."
        return f"I don't know the {self.kind} “{self.name}”. {hint}"
