"""Forgiving search over names, for autocomplete and suggestions. It never decides which name was meant."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from similarity.arrays import Ints

TYPO_POOL = 2000  # a half-typed typo is looked for among so many of the famous, and as many with its initial
LONGEST_QUERY = 60


class NameSearch:
    def __init__(self, positions: dict[str, int], names: Sequence[str], key: Callable[[str], str]) -> None:
        """`positions` maps keys, most famous first, to places in `names`."""
        self._positions, self._names, self._key = positions, names, key

    def complete(self, typed: str, limit: int = 25) -> list[str]:
        """The exact name, those that start so, those that contain it, and last those that nearly do."""
        key = self._key(typed)[:LONGEST_QUERY]
        exact = [key] if key in self._positions else []
        found = self._distinct(chain(exact, self._holding(f"\n{key}"), self._holding(key)), limit)
        if len(found) < 3 and len(key) >= 3:
            found = list(dict.fromkeys(found + self._distinct(self._nearly_starting(key), 10)))
        return found[:limit]

    def nearest(self, name: str, limit: int = 4) -> list[str]:
        """Names that this one may be a misspelling or a part of."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        key = self._key(name)[:LONGEST_QUERY]
        close = process.extract(
            key, self._keys, scorer=OSA.normalized_similarity, score_cutoff=0.65, limit=limit
        )
        typos = [match for match, likeness, _ in close if likeness >= 0.75]
        parts = islice(self._holding(f"\n{key}"), 2) if len(key) >= 3 else []
        return self._distinct(chain(typos, parts, (match for match, *_ in close)), limit)

    @cached_property
    def _keys(self) -> list[str]:
        return list(self._positions)

    @cached_property
    def _lines(self) -> tuple[str, Ints]:
        """All keys in one text, which str.find scans far faster than a loop could, and where each starts."""
        return "\n" + "\n".join(self._keys), np.cumsum([0, *(len(key) + 1 for key in self._keys)])

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for key in self._keys:
            groups.setdefault(key[:1], []).append(key)
        return groups

    def _holding(self, part: str) -> Iterator[str]:
        text, starts = self._lines
        at = text.find(part) if self._keys else -1
        while 0 <= at < len(text):
            yield self._keys[int(starts.searchsorted(at, "right")) - 1]
            at = text.find(part, at + 1)

    def _nearly_starting(self, key: str) -> Iterator[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        pool = self._keys[:TYPO_POOL] + self._by_initial.get(key[0], [])[:TYPO_POOL]
        starts = [known[: len(key)] for known in pool]
        close = process.extract(key, starts, scorer=OSA.distance, score_cutoff=1 + len(key) // 6, limit=20)
        return (pool[index] for _, _, index in close)

    def _distinct(self, keys: Iterator[str], limit: int) -> list[str]:
        found: dict[str, None] = {}
        for key in keys:
            found[self._names[self._positions[key]]] = None
            if len(found) == limit:
                break
        return list(found)
