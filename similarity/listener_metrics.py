"""The classic formulas for two listeners' play counts. Each gives None where it is undefined."""

from collections.abc import Callable

import numpy as np

from similarity.arrays import Floats
from similarity.taste import Taste

Values = dict[str, float | None]


def cosine(x: Floats, y: Floats) -> float | None:
    lengths = np.linalg.norm(x) * np.linalg.norm(y)
    return float(x @ y / lengths) if lengths else None


def pearson(x: Floats, y: Floats) -> float | None:
    return cosine(x - x.mean(), y - y.mean()) if np.ptp(x) and np.ptp(y) else None


def sx(x: Floats, y: Floats) -> float:
    return float(np.mean(np.minimum(x, y) / np.maximum(x, y)))


def cosine_jaccard(x: Floats, y: Floats) -> float | None:
    both = (x > 0) & (y > 0)
    common = cosine(x[both], y[both])
    return None if common is None else common * float(both.mean())


def minkowski(x: Floats, y: Floats, order: float = 2) -> float | None:
    if not (x.any() and y.any()):
        return None
    return float(1 / (1 + np.linalg.norm(x / x.sum() - y / y.sum(), order)))


def tversky(x: Floats, y: Floats) -> float | None:
    """One-way: the share of the plays in x that went to artists in y."""
    return float(x[y > 0].sum() / x.sum()) if x.any() else None


OVER_EITHER: dict[str, Callable[[Floats, Floats], float | None]] = {
    "cosine": cosine,
    "pearson": pearson,
    "sx": sx,
    "minkowski": minkowski,
}


METRICS = [*OVER_EITHER, "cosine-jaccard", "tversky"]


def classic_metrics(mine: Taste, theirs: Taste) -> dict[str, Values]:
    """Every formula over the common artists and over the union."""
    ids = np.union1d(mine.ids, theirs.ids)
    x, y = np.zeros((2, len(ids)))
    x[ids.searchsorted(mine.ids)], y[ids.searchsorted(theirs.ids)] = mine.plays, theirs.plays
    both = (x > 0) & (y > 0)
    # These are about the whole libraries by definition, so they read the same under both headings.
    whole = {
        "cosine-jaccard": cosine_jaccard(x, y),
        "tversky": tversky(x, y),
        "tversky-reverse": tversky(y, x),
    }
    return {
        scope: {name: formula(*pair) if len(pair[0]) else None for name, formula in OVER_EITHER.items()}
        | whole
        for scope, pair in (("common", (x[both], y[both])), ("union", (x, y)))
    }
