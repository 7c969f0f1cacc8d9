"""Artists that a listener has not played and would like."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from similarity.arrays import Floats, Ints, best, sum_by
from similarity.catalogue import Catalogue
from similarity.taste import Taste

SEEDS = 150
SEED_DAMPING = 0.25
SCORE_POWER = 4
NEARNESS_FAME = 2.0
LEAST_NEARNESS = 0.03  # its weight where the sources' listeners know both the taste and the artist
RIDGE = 3.0
RIDGE_ROUNDS = 8
CROWD_FAME = 1.0
SHORTLIST = 150
VARIETY = 0.15  # how much each pick lowers the others that come from the same part of a taste


class Pick(NamedTuple):
    name: str
    score: float  # as a share of the best one's
    because: list[str]  # the listener's own artists that lead to it


def recommend(catalogue: Catalogue, taste: Taste, limit: int, wanted: Floats) -> list[Pick]:
    """`wanted` scales each row's chance; 0 rules it out."""
    top = best(taste.plays * taste.known, SEEDS)
    if not len(top):
        return []
    seeds, liking = taste.ids[top], taste.plays[top] ** SEED_DAMPING
    owners, neighbours, scores = catalogue.neighbours.gather(seeds)
    pulls = liking[owners] * scores**SCORE_POWER
    nearness = sum_by(neighbours, pulls, len(wanted))
    crowd = _crowd_says(catalogue, seeds, liking)

    rows = np.setdiff1d(np.flatnonzero(wanted), taste.rows, assume_unique=True)
    fame, taste_vector = catalogue.fame[rows], taste.vector.astype(np.float32)
    few = len(rows) < len(wanted) / 4  # then copying their vectors is quicker than multiplying all
    fit = np.maximum(
        catalogue.vectors[rows] @ taste_vector if few else (catalogue.vectors @ taste_vector)[rows], 0
    )
    nearness = _by_top(nearness[rows] * np.exp(NEARNESS_FAME * fame))
    crowd = _by_top(crowd[rows] * (fit + 0.05) * np.exp(CROWD_FAME * fame))
    # Nearness stands in as far as the sources' listeners have not heard of the seeds, or of the artist.
    trust = _seen(catalogue, rows) * (_seen(catalogue, seeds) @ liking / liking.sum())
    merit = np.zeros(len(wanted))
    merit[rows] = trust * crowd + (1 - trust + LEAST_NEARNESS) * nearness
    merit[rows] += 1e-3 * fit * fame  # far from every seed, fit still points a way
    merit *= wanted

    picks, named = [], np.zeros(len(seeds))
    for row in _varied(catalogue, merit, limit):
        leading = neighbours == row
        reasons = sum_by(owners[leading], pulls[leading], len(seeds)) / (1 + named / 3)
        reasons += 1e-6 * (catalogue.vectors[seeds] @ catalogue.vectors[row] + 1)
        chosen = best(reasons, 2 if leading.sum() > 1 else 1)
        named[chosen] += 1  # so that one favourite is not the reason for everything
        names, because = catalogue.names, seeds[chosen].tolist()
        picks.append(Pick(names[row], float(merit[row] / merit.max()), [names[seed] for seed in because]))
    return picks


def _crowd_says(catalogue: Catalogue, seeds: Ints, liking: Floats) -> Floats:
    """Find the mix of the sources' listeners that is most like this one (ridge regression), and ask it."""
    count, people = len(catalogue.names), len(catalogue.by_person.starts) - 1
    if not people:
        return np.zeros(count)
    starts, columns, values = catalogue.by_person
    by_person = csr_array((values, columns, starts), shape=(people, count))
    by_artist = by_person.T
    system = LinearOperator(
        (people, people), lambda mix: by_person @ (by_artist @ mix) + RIDGE * mix, dtype=np.float32
    )
    overlap = catalogue.audience.total(seeds, liking, people).astype(np.float32)
    mix, _ = cg(system, overlap, maxiter=RIDGE_ROUNDS)
    says: Floats = np.maximum(by_artist @ mix, 0)
    return says


def _varied(catalogue: Catalogue, merit: Floats, limit: int) -> list[int]:
    shortlist = best(merit, max(SHORTLIST, limit))
    left, vectors = merit[shortlist], catalogue.vectors[shortlist]
    rows = []
    for _ in range(min(limit, len(shortlist))):
        at = int(left.argmax())
        rows.append(shortlist.item(at))
        left *= 1 - VARIETY * np.maximum(vectors @ vectors[at], 0) ** 2
        left[at] = -1
    return rows


def _seen(catalogue: Catalogue, rows: Ints) -> Floats:
    """How much of each artist's audience the sources have seen."""
    shares: Floats = np.minimum(catalogue.heard[rows] / (catalogue.fame[rows] + 1e-6), 1)
    return shares


def _by_top(values: Floats) -> Floats:
    shares: Floats = values / (values.max(initial=0) or 1)
    return shares
