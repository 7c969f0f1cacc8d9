"""A genre's members, leaders and neighbours."""

from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Ints, best, sum_by, unit
from similarity.catalogue import Catalogue
from similarity.tags import Kind

MEMBER = 0.25  # the least membership that counts as being in a genre
STRAY = 0.07  # a tag with less than this share of an artist's top tag does not make it a leader
TELLING_ARTISTS = 300  # a listener's top artists, by which their genres are judged
CONTENDERS = 300
SHARE_POWER = 0.3
FAME_WEIGHT = 2.0
CROWD_POWER = 4


class Ranked(NamedTuple):
    name: str
    score: float  # as a share of the first one's


def membership(catalogue: Catalogue, genre: int) -> Floats:
    """For every artist, its votes for this tag as a share of those for its top tag."""
    rows, votes = catalogue.votes_by_tag.row(genre)
    shares = np.zeros(len(catalogue.names), np.float32)
    shares[rows] = votes / catalogue.top_votes[rows]
    shares[shares < MEMBER] = 0
    return shares


def leaders(catalogue: Catalogue, genre: int, limit: int) -> tuple[Ints, Floats]:
    """Rows and scores of those widely and strongly tagged so, whom the genre's own crowd listens to."""
    rows, votes = catalogue.votes_by_tag.row(genre)
    scores = votes * (votes / catalogue.vote_lengths[rows]) ** SHARE_POWER
    scores *= np.exp(FAME_WEIGHT * catalogue.fame[rows]) * (votes >= STRAY * catalogue.top_votes[rows])
    top = best(scores, max(CONTENDERS, limit))
    rows, scores = rows[top], scores[top]
    crowd = catalogue.audience.total(rows, scores, len(catalogue.by_person.starts) - 1)
    fit = catalogue.audience.dot(rows, unit(crowd))
    # Where the sources have not seen an artist's audience, it is taken to be as typical as the others'.
    heard = catalogue.heard[rows]
    typical = float(fit @ scores / (heard @ scores)) if heard.any() else 1.0
    fit = fit + typical * np.maximum(catalogue.fame[rows] - heard, 0) + 0.01
    scores = scores * fit**CROWD_POWER
    top = best(scores, limit)
    return rows[top], scores[top] / scores.max(initial=1e-30)


def related(catalogue: Catalogue, genre: int, limit: int) -> list[Ranked]:
    genres, scores = catalogue.related.row(genre)
    return ranked(catalogue.tag_names, genres[:limit], scores[:limit])


def genre_shares(
    catalogue: Catalogue, owners: Ints, tags: Ints, strengths: Floats, plays: Floats
) -> dict[str, float]:
    """How some artists' plays divide among genres, largest first. `owners` says whose each tag is."""
    is_genre = catalogue.tag_kinds[tags] == Kind.GENRE.value
    owners, tags = owners[is_genre], tags[is_genre]
    # Cubed and weighted by rarity, an artist is mostly its one or two defining genres.
    strengths = strengths[is_genre] ** 3 * catalogue.tag_rarity[tags] ** 2
    per_artist = plays / (sum_by(owners, strengths, len(plays)) + 1e-9)
    genres, places = np.unique(tags, return_inverse=True)
    totals = sum_by(places, strengths * per_artist[owners], len(genres))
    top = best(totals, 200)
    return dict(ranked(catalogue.tag_names, genres[top], totals[top] / (totals.sum() or 1)))


def ranked(names: list[str], positions: Ints, scores: Floats) -> list[Ranked]:
    return [Ranked(names[at], score) for at, score in zip(positions.tolist(), scores.tolist(), strict=True)]
