"""One identity for a tag's spellings, and what kind of thing a tag says. The rules are in data/tags.toml."""

import re
import tomllib
from enum import IntEnum
from functools import cache
from importlib.resources import files

from similarity.names import fold

_NOT_WORD = re.compile(r"[\W_]+")
_YEAR = re.compile(r"(19|20)(\d)(?:\d|0s)")


class Kind(IntEnum):
    GENRE = 0
    MOOD = 1
    TRAIT = 2
    ERA = 3
    PLACE = 4
    OTHER = 5  # outside the vocabulary: it helps to match artists, but may be anything


def _squeezed(tag: str) -> str:
    text = fold(tag).replace("&", "and")
    return _NOT_WORD.sub("", text) or text


class TagRules:
    def __init__(self) -> None:
        rules = tomllib.loads((files("bandhop_data") / "tags.toml").read_text("utf-8"))
        self.vocabulary = {
            _squeezed(tag): (tag, Kind[kind.upper()]) for kind, tags in rules["kinds"].items() for tag in tags
        }
        self._synonyms = {
            _squeezed(other): _squeezed(tag) for tag, others in rules["synonyms"].items() for other in others
        }
        self._genre_endings = tuple(map(_squeezed, rules["rules"]["genre_endings"]))
        self._phrase_words = frozenset(rules["rules"]["phrase_words"])
        self._opinion_words = frozenset(rules["rules"]["opinion_words"])

    def key(self, tag: str) -> str:
        key = _squeezed(tag)
        if year := _YEAR.fullmatch(key):  # 1984 and 1980s both say "80s"
            key = f"{year[2]}0s" if year[1] == "19" else f"20{year[2]}0s"
        return self._synonyms.get(key, key)

    def is_opinion(self, tag: str) -> bool:
        words = _NOT_WORD.split(fold(tag))
        is_note = not any(words) or "<3" in tag or not self._opinion_words.isdisjoint(words)
        return is_note and self.key(tag) not in self.vocabulary

    def describe(self, tag: str) -> tuple[str, Kind]:
        """The name to show for a tag, and its kind."""
        key = self.key(tag)
        is_phrase = not self._phrase_words.isdisjoint(_NOT_WORD.split(fold(tag)))
        kind = Kind.GENRE if key.endswith(self._genre_endings) and not is_phrase else Kind.OTHER
        return self.vocabulary.get(key, (" ".join(tag.lower().split()), kind))


@cache
def tag_rules() -> TagRules:
    return TagRules()
