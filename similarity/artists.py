"""Similar artists, and the tags that explain a match."""

from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Ints, best
from similarity.artist_metrics import measure
from similarity.catalogue import Catalogue
from similarity.directory import NO_ROW, Artist, Directory
from similarity.tags import Kind

DEEP_CUT_FAME = 0.55
# How much a tag of each Kind tells a reader.
TELLING = np.array([1.0, 0.6, 0.6, 0.35, 0.4, 0.0])
BLAND = frozenset({"rock", "pop", "alternative", "indie", "electronic", "american", "male vocalists"})


class Match(NamedTuple):
    name: str
    score: float  # 0 to 1
    value: float | None = None  # a classic metric's own number


def similar(
    directory: Directory, artist: Artist, limit: int, metric: str | None, allowed: Floats | None
) -> list[Match]:
    catalogue = directory.catalogue
    if metric is not None:
        values, scores = measure(catalogue, artist, metric)
        if artist.row != NO_ROW:
            scores[artist.row] = 0
        rows = best(scores if allowed is None else scores * allowed, limit)
        return [Match(catalogue.names[row], scores.item(row), values.item(row)) for row in rows.tolist()]
    rows, scores = artist.neighbours, artist.scores
    if allowed is not None:
        keep = allowed[rows] > 0
        rows, scores = rows[keep], scores[keep]
        if len(rows) < min(limit, 10):
            scores = directory.scores_to_all(artist) * allowed
            rows = best(scores, limit)
            scores = scores[rows]
    names = catalogue.names
    return [
        Match(names[row], score)
        for row, score in zip(rows[:limit].tolist(), scores[:limit].tolist(), strict=True)
    ]


def telling_tags(catalogue: Catalogue, tags: Ints, strengths: Floats, limit: int) -> list[str]:
    """The tags most worth naming: "post-punk revival" long before "rock"."""
    kinds = catalogue.tag_kinds[tags]
    worth = strengths * catalogue.tag_rarity[tags] * TELLING[kinds]
    if not worth.any():  # an operator's own words are better than no reason at all
        shared_widely = (
            catalogue.by_tag.starts[tags + 1] - catalogue.by_tag.starts[tags] > len(catalogue.names) / 200
        )
        worth = strengths * (kinds == Kind.OTHER) * shared_widely
    names = [catalogue.tag_names[tag] for tag in tags[best(worth, limit + 3)].tolist()]
    return ([name for name in names if name not in BLAND] or names)[:limit]


def shared_tags(catalogue: Catalogue, one: Artist, other: Artist, limit: int) -> list[str]:
    tags, ours, theirs = np.intersect1d(one.tags, other.tags, assume_unique=True, return_indices=True)
    return telling_tags(catalogue, tags, np.minimum(one.weights[ours], other.weights[theirs]), limit)


def new_tags(catalogue: Catalogue, before: Artist, after: Artist, limit: int) -> list[str]:
    """What the second artist has that the first has little or none of."""
    _, ours, theirs = np.intersect1d(before.tags, after.tags, assume_unique=True, return_indices=True)
    gains = after.weights.copy()
    gains[theirs] -= 2.5 * before.weights[ours]
    return telling_tags(catalogue, after.tags, np.maximum(gains, 0), limit)
