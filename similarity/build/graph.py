"""The frog graph: the best-known, best-described artists, each joined to its nearest."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from similarity import likeness
from similarity.arrays import Floats, Ints, Mask
from similarity.build.neighbours import find_neighbours, shared_circles
from similarity.build.space import Space

STONES = 5000
HOPS = 10  # from each stone
SONG_BONUS = 0.5
NO_SONG_COST = 2.0
PLACE_POWER = 0.9
CIRCLE_COST = 3.0
BRIDGES = 3  # from each island


def frog_graph(
    space: Space, vectors: Floats, described: Floats, has_songs: Mask
) -> tuple[Ints, sp.csr_array]:
    merit = (space.fame + described + SONG_BONUS * has_songs) * (described > 0)
    stones = np.sort(np.argsort(-merit, kind="stable")[: min(STONES, np.count_nonzero(merit))]).astype(
        np.int32
    )
    found, closeness = find_neighbours(space, vectors, stones, HOPS, np.ones(len(stones), np.float32))
    # A step is surest where one artist is among the other's very nearest. It costs more inside a tight
    # circle, where every step is small and a trip would otherwise dawdle.
    places = np.arange(1, found.shape[1] + 1)
    circles = shared_circles(found, likeness.shares_anything(closeness))
    factors = places**PLACE_POWER * np.exp(CIRCLE_COST * circles)
    ones = np.repeat(np.arange(len(stones)), found.shape[1])
    graph = _bridged(_joined(ones, found.ravel(), _ease(closeness, factors).ravel(), stones), space, stones)
    graph.data = np.where(has_songs[stones][graph.indices] | ~has_songs.any(), 1, NO_SONG_COST) / graph.data
    return stones, graph


def _ease(closeness: Floats, factors: Floats | float = 1) -> Floats:
    """1 / cost, so that a sparse matrix's zeros are the steps that cannot be taken."""
    return likeness.shares_anything(closeness) / (likeness.hop_cost(likeness.as_score(closeness)) * factors)


def _joined(ones: Ints, others: Ints, ease: Floats, stones: Ints) -> sp.csr_array:
    real = ease > 0
    cells = ones[real].astype(np.int32), others[real].astype(np.int32)
    one_way = sp.csr_array((ease[real], cells), shape=(len(stones), len(stones)))
    return one_way.maximum(one_way.T)


def _bridged(graph: sp.csr_array, space: Space, stones: Ints) -> sp.csr_array:
    """Join tight scenes, whose nearest are all each other, to the rest by their closest pairs."""
    islands_before = None
    while True:
        islands, labels = connected_components(graph, directed=False)
        if islands in (1, islands_before):
            return graph
        islands_before = islands
        for island in np.argsort(np.bincount(labels))[:-1]:
            inside, outside = np.flatnonzero(labels == island), np.flatnonzero(labels != island)
            close = space.closeness(stones[inside], stones[outside])
            exits = np.argsort(-close.max(axis=1))[:BRIDGES]
            entries = close[exits].argmax(axis=1)
            ease = _ease(close[exits, entries])
            graph = graph.maximum(_joined(inside[exits], outside[entries], ease, stones))
