"""All artists as the build sees them, and their reduction by SVD."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh, lu, qr

from similarity import likeness
from similarity.arrays import Floats, Ints, unit
from similarity.build.weights import lengths

DIMENSIONS = 128
AUDIENCE_WEIGHT = 1.5
FLATTENING = 0.4  # the largest directions say little more than "rock"
SAMPLE = 8000  # artists that the SVD is fitted on
COMMON_TAGS = 3000  # tags that it sees
THIN_VECTOR = 0.05


@dataclass(frozen=True)
class Space:
    tags: sp.csr_array
    audience: sp.csr_array
    fame: Floats

    @cached_property
    def heard(self) -> Floats:
        return lengths(self.audience)

    def closeness(self, rows: Ints, others: Ints) -> Floats:
        """The exact closeness of every pair, as rows x others. An artist's own is 0."""
        tags = _dots(self.tags[rows], self.tags[others])
        audience = _dots(self.audience[rows], self.audience[others]) if self.audience.nnz else 0.0
        missing = likeness.missing_audience(
            self.fame[others], self.heard[others], self.fame[rows], self.heard[rows]
        )
        close = np.ascontiguousarray(likeness.closeness(tags, audience, missing).T)
        _, own_rows, own_columns = np.intersect1d(rows, others, assume_unique=True, return_indices=True)
        close[own_rows, own_columns] = 0
        return close

    def reduce(self) -> tuple[Floats, Floats]:
        """Each artist's reduced vector, and what each common tag adds to one."""
        common_tags = self.tags[:, :COMMON_TAGS]
        everything = sp.hstack([common_tags, self.audience * AUDIENCE_WEIGHT], format="csr")
        chances = lengths(everything).astype(float) ** 2
        size = min(SAMPLE, int(np.count_nonzero(chances)))
        sample = np.random.default_rng(0).choice(len(chances), size, replace=False, p=chances / chances.sum())
        dimensions = min(DIMENSIONS, size, everything.shape[1])
        strengths, directions = _svd(everything[sample], dimensions)
        real = strengths > strengths[0] * 1e-3
        projection = np.ascontiguousarray(
            directions[real].T * (strengths[real] / strengths[0]) ** -FLATTENING
        )
        projection = projection.astype(np.float32)
        vectors = everything @ projection
        slack = THIN_VECTOR * np.linalg.norm(vectors, axis=1).max()
        return unit(vectors, slack).astype(np.float32), projection[: common_tags.shape[1]]


def _svd(matrix: sp.csr_array, dimensions: int) -> tuple[Floats, Floats]:
    """The largest singular values and their right vectors, by the randomised method of Halko and others.

    scikit-learn has it too, but importing that takes longer than the rest of this file takes to run.
    """
    sketch = np.random.default_rng(0).standard_normal((matrix.shape[0], dimensions + 10), np.float32)
    for _ in range(2):
        sketch = lu(matrix @ (matrix.T @ sketch), permute_l=True)[0]
    basis = qr(matrix.T @ sketch, mode="economic")[0]
    squares, turns = eigh((narrow := (matrix @ basis).astype(float)).T @ narrow)
    return np.sqrt(np.maximum(squares, 0))[::-1][:dimensions], (basis @ turns).T[::-1][:dimensions].astype(
        "f"
    )


def _dots(few: sp.csr_array, many: sp.csr_array) -> Floats:
    """many x few. Sparse times dense, over only the columns that `few` uses, is the fastest way in scipy."""
    used = np.unique(few.indices)
    dots: Floats = many[:, used] @ few[:, used].T.toarray(order="C")
    return dots
