"""Array types and helpers. Questions use numpy alone: importing scipy would slow a terminal answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class Rows(NamedTuple):
    """A sparse matrix in CSR layout."""

    starts: Ints
    columns: Ints
    values: Floats

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    def row(self, row: int) -> tuple[Ints, Floats]:
        start, end = self.starts[row : row + 2].tolist()
        return self.columns[start:end], self.values[start:end]

    def gather(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """The cells of these rows: the position of each one's row in `rows`, its column and its value."""
        owners, cells = spans(self.starts, rows)
        return owners, self.columns[cells], self.values[cells]

    def total(self, rows: Ints, weights: Floats, width: int) -> Floats:
        """The weighted sum of these rows, as a dense vector."""
        owners, columns, values = self.gather(rows)
        return sum_by(columns, values * weights[owners], width)

    def dot(self, rows: Ints, vector: Floats) -> Floats:
        """Each of these rows times a dense vector."""
        owners, columns, values = self.gather(rows)
        return sum_by(owners, values * vector[columns], len(rows))


def spans(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Every index from starts[row] up to starts[row + 1], with the position of its row in `rows`."""
    first = starts[rows]
    sizes = starts[rows + 1] - first
    owners = np.repeat(np.arange(len(rows)), sizes)
    return owners, np.arange(len(owners)) + (first - (np.cumsum(sizes) - sizes))[owners]


def sum_by(groups: Ints, values: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), np.float64)


def best(scores: Floats, limit: int) -> Ints:
    """The positions of the highest positive scores, best first. Ties go to the earlier position."""
    found = np.flatnonzero(scores > 0)
    if 0 < limit < len(found) // 4:  # sorting only what can make the list is quicker
        found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
    return found[np.argsort(-scores[found], kind="stable")][:limit]


def unit(vectors: Floats, slack: float = 1e-12) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + slack)
    return scaled
