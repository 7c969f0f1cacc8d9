"""Every artist's nearest neighbours, without comparing all pairs."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import scipy.sparse as sp
from threadpoolctl import threadpool_limits

from similarity import likeness
from similarity.arrays import Floats, Ints, unit
from similarity.build.space import Space

NEIGHBOURS = 100
GROUP_SIZE = 128
FEWEST_CANDIDATES = 2400
CANDIDATES_PER_ROOT = 17  # a larger catalogue has larger scenes, so more must be compared
CIRCLE = 15  # the neighbours that count as an artist's circle
CIRCLE_FLOOR = 0.6
CIRCLE_POWER = 0.6
HUB_POWER = 0.1
CHUNK = 2000


def find_neighbours(
    space: Space, vectors: Floats, rows: Ints, count: int, pull: Floats
) -> tuple[Ints, Floats]:
    """Among `rows`, each one's `count` best by closeness times the other's `pull`: positions and closeness.

    Artists are grouped by their reduced vectors, and each group is compared exactly with the few thousand
    artists nearest to its centre.
    """
    count = min(count, len(rows))
    found, closeness = np.zeros((len(rows), count), np.int32), np.zeros((len(rows), count), np.float32)
    vectors = vectors[rows]
    wanted = max(FEWEST_CANDIDATES, int(CANDIDATES_PER_ROOT * len(rows) ** 0.5))

    def search(group: Ints) -> None:
        candidates = np.arange(len(rows))
        if len(rows) > wanted:
            nearness = vectors @ unit(vectors[group]).sum(axis=0)
            candidates = np.sort(np.argpartition(nearness, -wanted)[-wanted:])
        close = space.closeness(rows[group], rows[candidates])
        top = np.argpartition(close * pull[candidates], -count, axis=1)[:, -count:]
        found[group], closeness[group] = candidates[top], np.take_along_axis(close, top, 1)

    groups = _groups(vectors)
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(search, groups))
    return _best_first(found, closeness, closeness * pull[found])


def rank_neighbours(found: Ints, closeness: Floats, pull: Floats) -> tuple[Ints, Floats]:
    """Final scores: up for artists who move in the same circles, down for those close to everybody."""
    real = likeness.shares_anything(closeness)
    close = closeness * pull[found]
    crowding = close[:, :20].mean(axis=1) + likeness.NOTHING_SHARED
    close *= (shared_circles(found, real) + CIRCLE_FLOOR) ** CIRCLE_POWER
    scores = likeness.as_score(close * (crowding[:, None] / crowding[found]) ** HUB_POWER) * real
    return _best_first(found, scores.astype(np.float32), scores)


def shared_circles(found: Ints, real: Floats) -> Floats:
    """The cosine of each artist's circle (itself and its nearest, weighted by rank) with each neighbour's."""
    count = len(found)
    members = np.column_stack([np.arange(count), found[:, :CIRCLE]])
    weights = (
        np.column_stack([np.ones(count), real[:, :CIRCLE]]) * (np.arange(members.shape[1]) + 4.0) ** -0.7
    )
    weights = unit(weights).astype(np.float32)
    shared, circle = np.zeros(found.shape, np.float32), np.zeros(count, np.float32)
    # Row by row: a sparse product takes quadratic time where a few artists are in every circle.
    for row, neighbours in enumerate(found):
        own = members[row, weights[row] > 0]
        circle[own] = weights[row, weights[row] > 0]
        shared[row] = np.vecdot(
            circle.take(members.take(neighbours, axis=0)), weights.take(neighbours, axis=0)
        )
        circle[own] = 0
    return shared


def _best_first(found: Ints, values: Floats, merit: Floats) -> tuple[Ints, Floats]:
    order = np.argsort(-merit, axis=1)
    return np.take_along_axis(found, order, 1), np.take_along_axis(values, order, 1)


def _groups(vectors: Floats) -> Sequence[Ints]:
    """A few rounds of k-means on directions. Groups need only be rough, but none may be huge."""
    directions = unit(vectors)
    centres = directions[np.random.default_rng(0).permutation(len(vectors))[::GROUP_SIZE]]
    for _ in range(3):
        blocks = np.split(directions, range(CHUNK, len(vectors), CHUNK))
        labels = np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
        members = sp.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
        centres = unit(members @ directions)
    groups = np.split(members.indices, members.indptr[1:-1])
    return [part for g in groups if len(g) for part in np.array_split(g, 1 + len(g) // (3 * GROUP_SIZE))]
