"""One identity for a tag's spellings, and what kind of thing a tag says. The rules are in data/tags.toml."""

import re
import tomllib
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from similarity.names import fold

_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(19|20)(\d)(?:\d|0s)")


class Kind(IntEnum):
    GENRE = 0
    MOOD = 1
    TRAIT = 2
    ERA = 3
    PLACE = 4
    OTHER = 5  # outside the vocabulary: it helps to match artists, but may be anything


class Tag(NamedTuple):
    key: str
    name: str
    kind: Kind


def _words(tag: str) -> list[str]:
    return _WORD.findall(fold(tag).replace("&", " and "))


def _squeezed(tag: str) -> str:
    return "".join(_words(tag))


class TagRules:
    def __init__(self) -> None:
        rules = tomllib.loads((files("bandhop_data") / "tags.toml").read_text("utf-8"))
        self.vocabulary = {
            _squeezed(tag): Tag(_squeezed(tag), tag, Kind[kind.upper()])
            for kind, tags in rules["kinds"].items()
            for tag in tags
        }
        self._synonyms = {
            _squeezed(other): _squeezed(tag) for tag, others in rules["synonyms"].items() for other in others
        }
        self._genre_endings = tuple(map(_squeezed, rules["rules"]["genre_endings"]))
        self._phrase_words = frozenset(rules["rules"]["phrase_words"])
        self._opinion_words = frozenset(rules["rules"]["opinion_words"])

    def key(self, tag: str) -> str:
        return self._key(_words(tag), tag)

    def clean(self, spelling: str) -> Tag | None:
        """None for an opinion or a private note."""
        words = _words(spelling)
        key = self._key(words, spelling)
        if listed := self.vocabulary.get(key):
            return listed
        if not words or "<3" in spelling or not self._opinion_words.isdisjoint(words):
            return None
        is_genre = key.endswith(self._genre_endings) and self._phrase_words.isdisjoint(words)
        return Tag(key, " ".join(spelling.lower().split()), Kind.GENRE if is_genre else Kind.OTHER)

    def _key(self, words: list[str], tag: str) -> str:
        key = "".join(words) or tag.strip()
        if year := _YEAR.fullmatch(key):  # 1984 and 1980s both say "80s"
            key = f"{year[2]}0s" if year[1] == "19" else f"20{year[2]}0s"
        return self._synonyms.get(key, key)


@cache
def tag_rules() -> TagRules:
    return TagRules()
