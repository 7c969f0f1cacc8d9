"""A path from one listener's taste to another's."""

from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra

from similarity.arrays import Floats, Ints, best, unit
from similarity.catalogue import Catalogue
from similarity.errors import NoAnswer
from similarity.taste import Taste

POOL = 80  # of each listener's favourites, and of those they share
LENGTH = 11
JOLT_POWER = 3


def blend(catalogue: Catalogue, mine: Taste, theirs: Taste, avoid: Ints) -> list[int]:
    """Rows, from a favourite that is mine most of all, by the artist that binds us most, to one of theirs."""
    rows = np.setdiff1d(np.union1d(mine.rows, theirs.rows), avoid)
    rows = rows[catalogue.described[rows] > 0]
    ours, others = (_weights_on(rows, taste) for taste in (mine, theirs))
    if len(rows) < 2 or not ours.any() or not others.any():
        raise NoAnswer("I know too few of your artists to blend them. Try again once you have linked more.")
    pool = np.unique(np.concatenate([best(weights, POOL) for weights in (ours, others, ours * others)]))
    rows, ours, others = rows[pool], ours[pool], others[pool]

    start = int((ours * (2 * ours > others) - others / 2 + (ours > 0)).argmax())
    end = int(
        np.where(
            np.arange(len(rows)) == start, -np.inf, others * (2 * others > ours) - ours / 2 + (others > 0)
        ).argmax()
    )
    bonds = ours * others
    bonds[[start, end]] = 0
    stops = [start, *best(bonds, 1).tolist(), end]

    vectors = unit(catalogue.vectors[rows])
    # Stepping onto an artist that neither of us plays much costs up to double.
    liking = np.maximum(ours / ours.max(), others / others.max())
    costs = (1.01 - vectors @ vectors.T) ** JOLT_POWER * (2 - np.sqrt(liking))
    path = [start]
    for one, other in pairwise(stops):
        path += _cheapest(costs, one, other, closed=[*path, *stops])
    while len(path) > 2 * LENGTH:
        places = [at for at in range(1, len(path) - 1) if path[at] not in stops]
        del path[min(places, key=lambda at: costs[path[at - 1], path[at + 1]])]
    while len(path) < min(LENGTH, len(rows)):
        detours = costs[path[:-1]] + costs[:, path[1:]].T - costs[path[:-1], path[1:]][:, None]
        detours[:, path] = np.inf
        gap, artist = np.unravel_index(detours.argmin(), detours.shape)
        path.insert(int(gap) + 1, int(artist))
    found: list[int] = rows[path].tolist()
    return found


def _weights_on(rows: Ints, taste: Taste) -> Floats:
    weights = np.zeros(len(rows))
    weights[np.isin(rows, taste.ids)] = taste.weights[np.isin(taste.ids, rows)]
    return weights


def _cheapest(costs: Floats, start: int, end: int, closed: list[int]) -> list[int]:
    """The way after `start`, up to and including `end`."""
    costs = costs.astype(float)
    costs[:, [artist for artist in closed if artist != end]] = np.inf
    _, before = dijkstra(
        costs * 1e6, indices=start, return_predecessors=True
    )  # scipy reads tiny costs as no edge
    way = [end]
    while before[way[-1]] != start:
        way.append(int(before[way[-1]]))
    return way[::-1]
