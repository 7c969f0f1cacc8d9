"""Many tastes in one matrix, so that one listener meets them all in a single product."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from similarity.arrays import Floats, Ints
from similarity.compat import as_percent
from similarity.taste import Taste


class Crowd:
    def __init__(self, tastes: Iterable[Taste]) -> None:
        """The tastes are read one by one and their names are not kept."""
        parts = [(t.ids, t.weights.astype(np.float32), t.plays.astype(np.float32), t.vector) for t in tastes]
        self.size = len(parts)
        if not parts:
            return
        ids, weights, plays, vectors = zip(*parts, strict=True)
        self._ids, artists = np.unique(np.concatenate(ids), return_inverse=True)
        cells = artists.astype(np.int32), np.repeat(np.arange(self.size, dtype=np.int32), list(map(len, ids)))
        self._weights, self._plays = (
            csr_array((np.concatenate(values), cells), shape=(len(self._ids), self.size))
            for values in (weights, plays)
        )
        self._vectors = np.stack(vectors).astype(np.float32)
        self._has_vector = self._vectors.any(axis=1)

    def percents(self, mine: Taste) -> Floats:
        if not self.size:
            return np.zeros(0)
        same = self._total(self._weights, mine.ids, mine.weights)
        return as_percent(
            same, self._vectors @ mine.vector.astype(np.float32), self._has_vector | mine.vector.any()
        )

    def plays_of(self, membership: Floats) -> Floats:
        """Each listener's plays of a genre, every artist counting as far as it belongs to it."""
        rows = np.flatnonzero(membership)
        return self._total(self._plays, rows, membership[rows]) if self.size else np.zeros(0)

    def _total(self, by_artist: csr_array, ids: Ints, weights: Floats) -> Floats:
        places = self._ids.searchsorted(ids)
        played = places < len(self._ids)
        played[played] = self._ids[places[played]] == ids[played]
        return np.asarray(weights[played].astype(np.float32) @ by_artist[places[played]], float)
