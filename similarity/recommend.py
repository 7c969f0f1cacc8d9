"""Artists that a listener has not played and would like."""

from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Ints, best, sum_by, unit
from similarity.catalogue import Catalogue
from similarity.taste import Taste

SEEDS = 300
SEED_DAMPING = 0.25
SCORE_POWER = 4
CROWD_POWER = 2.0
CROWD_WEIGHT = 1.0
FAME_WEIGHT = 2.0
SHORTLIST = 150
VARIETY = 0.1  # how much each pick lowers the others that come from the same part of a taste


class Pick(NamedTuple):
    name: str
    score: float  # as a share of the best one's
    because: list[str]  # the listener's own artists that lead to it


def recommend(catalogue: Catalogue, taste: Taste, limit: int, wanted: Floats) -> list[Pick]:
    """`wanted` scales each row's chance; 0 rules it out."""
    count = len(catalogue.names)
    top = best(taste.plays * taste.known, SEEDS)
    seeds, liking = taste.ids[top], taste.weights[top] ** SEED_DAMPING
    owners, neighbours, scores = catalogue.neighbours.gather(seeds)
    pulls = liking[owners] * scores**SCORE_POWER
    nearness = _by_top(sum_by(neighbours, pulls, count)) * np.exp(FAME_WEIGHT * (catalogue.fame - 1))
    merit = _by_top(nearness) + CROWD_WEIGHT * _kindred_listeners(catalogue, seeds, liking, nearness)
    # In a genre far from every seed, the reduced vectors still point a way.
    merit += 1e-3 * np.maximum(catalogue.vectors @ taste.vector.astype(np.float32), 0) * catalogue.fame
    merit *= wanted
    merit[taste.rows] = 0

    shortlist = best(merit, max(SHORTLIST, limit))
    left, vectors = merit[shortlist], catalogue.vectors[shortlist]
    picks = []
    for _ in range(min(limit, len(shortlist))):
        at = int(left.argmax())
        row = shortlist[at]
        leading = neighbours == row
        reasons = sum_by(owners[leading], pulls[leading], len(seeds)) + 1e-6 * (
            catalogue.vectors[seeds] @ vectors[at] + 1
        )
        because = [
            catalogue.names[seed] for seed in seeds[best(reasons, 2 if leading.sum() > 1 else 1)].tolist()
        ]
        picks.append(Pick(catalogue.names[row], float(merit[row] / merit[shortlist[0]]), because))
        left *= 1 - VARIETY * np.maximum(vectors @ vectors[at], 0) ** 2
        left[at] = -1
    return picks


def _kindred_listeners(catalogue: Catalogue, seeds: Ints, liking: Floats, nearness: Floats) -> Floats:
    """What the most kindred of the sources' listeners play. Where they cannot know, nearness stands in."""
    count, people = len(catalogue.names), len(catalogue.by_person.starts) - 1
    kinship = catalogue.audience.total(seeds, liking, people)
    kindred = best(kinship, 100)
    theirs = catalogue.by_person.total(kindred, unit(kinship[kindred]) ** CROWD_POWER, count)
    theirs /= np.sqrt(1.001 - catalogue.heard**2)  # undo the scaling to unit length: popularity matters here
    unseen = np.maximum(1 - catalogue.heard / np.maximum(catalogue.fame, 1e-6), 0)
    merit: Floats = _by_top(theirs) * float(
        catalogue.heard[seeds] @ liking / (liking.sum() or 1)
    ) + unseen * _by_top(nearness)
    return merit


def _by_top(values: Floats) -> Floats:
    shares: Floats = values / (values.max() or 1)
    return shares
