"""The classic formulas for two artists, each for one artist against the whole catalogue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from similarity.arrays import Floats, sum_by, unit
from similarity.catalogue import Catalogue
from similarity.directory import Artist
from similarity.errors import NoAnswer


@dataclass
class Pairs:
    """What the formulas are made of: A and a are the asked artist's tag set and unit count vector."""

    catalogue: Catalogue
    artist: Artist

    @cached_property
    def common(self) -> Floats:
        _, rows, _ = self.catalogue.votes_by_tag.gather(self.artist.tags)
        return np.bincount(rows, minlength=len(self.catalogue.names)).astype(float)

    @property
    def only_a(self) -> Floats:
        return len(self.artist.tags) - self.common

    @property
    def only_b(self) -> Floats:
        return self.catalogue.votes.sizes - self.common

    @property
    def overlap(self) -> Floats:
        return self.common / (len(self.artist.tags) + self.catalogue.votes.sizes)

    @property
    def cosine(self) -> Floats:
        owners, rows, votes = self.catalogue.votes_by_tag.gather(self.artist.tags)
        dots = sum_by(rows, unit(self.artist.votes.astype(float))[owners] * votes, len(self.catalogue.names))
        return np.minimum(dots / self.catalogue.vote_lengths, 1)


@dataclass(frozen=True)
class Metric:
    value: Callable[[Pairs], Floats]
    score: Callable[[Floats, Artist], Floats] = lambda value, artist: value  # the value, from 0 to 1


def _svd_cosine(pairs: Pairs) -> Floats:
    vectors = pairs.catalogue.vectors
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    cosines: Floats = np.minimum(vectors @ unit(pairs.artist.vector).astype(np.float32) / lengths, 1)
    return cosines


METRICS = {
    "common-tags": Metric(lambda p: p.common, lambda value, artist: value / len(artist.tags)),
    "overlap": Metric(lambda p: p.overlap, lambda value, artist: 2 * value),
    "cosine": Metric(lambda p: p.cosine),
    "modified-cosine": Metric(lambda p: p.cosine * p.overlap, lambda value, artist: 2 * value),
    "euclidean": Metric(lambda p: np.sqrt(2 - 2 * p.cosine), lambda value, artist: 1 - value / np.sqrt(2)),
    "jaccard": Metric(lambda p: p.common / (p.common + p.only_a + p.only_b)),
    "tversky": Metric(lambda p: p.common / (p.common + 0.8 * p.only_a + 0.2 * p.only_b)),
    "svd": Metric(_svd_cosine),
}


def measure(catalogue: Catalogue, artist: Artist, metric: str) -> tuple[Floats, Floats]:
    """The formula's value for every row, and its score. Where it is undefined, the score is 0."""
    if metric not in METRICS:
        raise NoAnswer(f"There is no metric “{metric}”. Choose from {', '.join(METRICS)}.")
    with np.errstate(invalid="ignore", divide="ignore"):
        values = METRICS[metric].value(Pairs(catalogue, artist))
        return values, np.nan_to_num(METRICS[metric].score(values, artist))
