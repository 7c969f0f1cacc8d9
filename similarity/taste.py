"""A listener's taste, in the forms that comparisons need."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from similarity.arrays import Floats, Ints, Mask, best, sum_by, unit
from similarity.directory import NO_ROW, Directory
from similarity.names import artist_key, lead_artist

PLAY_DAMPING = 0.7
FAME_DISCOUNT = 0.85  # sharing a rare artist says more than sharing a famous one
BROAD_DAMPING = 0.35  # the reduced vector is about breadth, so it listens further down the list
BROAD_FAME_DISCOUNT = 0.5
MAINSTREAM_DISCOUNT = 0.7  # of the direction that nearly every taste has in common
UNKNOWN_FAME = 0.15
UNKNOWN_IDS = 1 << 32  # ids from here up are hashes of names outside the catalogue
ROUGH_PLAYS, ROUGH_ARTISTS = 100, 10


@dataclass(frozen=True, eq=False)
class Taste:
    ids: Ints  # ascending: catalogue rows, then unknown artists
    names: list[str]
    plays: Floats
    weights: Floats  # unit length
    vector: Floats  # unit length, or zero if no artist is known

    @property
    def known(self) -> Mask:
        return self.ids < UNKNOWN_IDS

    @property
    def rows(self) -> Ints:
        return self.ids[self.known]

    @property
    def is_rough(self) -> bool:
        """Whether the history is too small to say much."""
        return self.plays.sum() < ROUGH_PLAYS or len(self.ids) < ROUGH_ARTISTS

    def top(self, limit: int, among: Mask | None = None) -> list[tuple[str, int]]:
        places = best(self.plays if among is None else self.plays * among, limit)
        return [(self.names[at], round(self.plays.item(at))) for at in places.tolist()]


class Tastes:
    """Makes tastes. It remembers names, since listeners have so many of them in common."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        fame, vectors = directory.catalogue.fame[:2000], directory.catalogue.vectors[:2000]
        self._mainstream = unit(fame**4 @ vectors)
        self._id_of = lru_cache(100_000)(self._identify)

    def forget(self) -> None:
        self._id_of.cache_clear()

    def make(self, plays: Mapping[str, float], skips: Mapping[str, float], within: Floats | None) -> Taste:
        """`within` is each row's membership of a genre, which scales its weight."""
        catalogue, spelt = self._directory.catalogue, list(plays)
        counts = np.fromiter(plays.values(), float, len(spelt))
        if not (np.isfinite(counts) & (counts >= 0)).all():
            raise ValueError("Play counts must be numbers, and not negative.")
        ids, firsts, places = np.unique(self.ids(spelt), return_index=True, return_inverse=True)
        counts = sum_by(places, counts, len(ids))
        known = ids < UNKNOWN_IDS
        rows = np.where(known, ids, 0)

        liking = counts
        if skips and len(ids):
            skipped_ids = self.ids(list(skips))
            at = np.minimum(ids.searchsorted(skipped_ids), len(ids) - 1)
            skipped = sum_by(at, np.fromiter(skips.values(), float) * (ids[at] == skipped_ids), len(ids))
            liking = counts * counts / np.maximum(counts + skipped, 1e-9)
        if within is not None:
            liking = liking * within[rows] * known

        keep = liking > 0
        ids, firsts, known, rows = ids[keep], firsts[keep], known[keep], rows[keep]
        counts, liking = counts[keep], liking[keep]
        fame = np.where(known, catalogue.fame[rows], UNKNOWN_FAME)
        broad = liking**BROAD_DAMPING * (1 - BROAD_FAME_DISCOUNT * fame) * known
        names = [
            catalogue.names[id_] if id_ < UNKNOWN_IDS else lead_artist(spelt[first])
            for id_, first in zip(ids.tolist(), firsts.tolist(), strict=True)
        ]
        weights = unit(liking**PLAY_DAMPING * (1 - FAME_DISCOUNT * fame))
        vector = (broad.astype(np.float32) @ catalogue.vectors[rows]).astype(float)
        vector -= MAINSTREAM_DISCOUNT * (vector @ self._mainstream) * self._mainstream
        return Taste(ids, names, counts, weights, unit(vector))

    def ids(self, names: list[str]) -> Ints:
        return np.fromiter(map(self._id_of, names), np.int64, len(names))

    def _identify(self, name: str) -> int:
        if (row := self._directory.row(name)) != NO_ROW:
            return row
        key = artist_key(lead_artist(name)).encode(errors="replace")
        return UNKNOWN_IDS + int.from_bytes(hashlib.blake2b(key, digest_size=7).digest())
