"""How well two tastes match."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Mask, best
from similarity.listener_metrics import Values, classic_metrics
from similarity.taste import Taste

NEARBY_SHARE = 0.12  # of the raw score: playing neighbouring artists. The rest is playing the same ones
HALFWAY = 0.13  # the raw score that reads as a little over 50%


class SharedArtist(NamedTuple):
    name: str
    my_plays: int
    their_plays: int


def as_percent(same: Floats, nearby: Floats, has_vectors: Mask | np.bool_) -> Floats:
    """The fixed scale. If neither taste has a known artist, their names are all there is to go on."""
    raw = (1 - NEARBY_SHARE) * same + NEARBY_SHARE * np.where(has_vectors, np.maximum(nearby, 0), same)
    raw = np.where(raw > 1 - 1e-6, 1, raw)
    percent: Floats = 100 * (raw * (1 + HALFWAY) / (raw + HALFWAY))
    return percent


@dataclass(frozen=True, eq=False)
class Compatibility:
    mine: Taste
    theirs: Taste

    @cached_property
    def _common(self) -> tuple[Floats, list[int], list[int]]:
        _, ours, theirs = np.intersect1d(
            self.mine.ids, self.theirs.ids, assume_unique=True, return_indices=True
        )
        return self.mine.weights[ours] * self.theirs.weights[theirs], ours.tolist(), theirs.tolist()

    @property
    def percent(self) -> float:
        """0 to 100, the same both ways."""
        ours, theirs = self.mine.vector, self.theirs.vector
        return float(as_percent(self._common[0].sum(), ours @ theirs, ours.any() or theirs.any()))

    @cached_property
    def shared(self) -> list[SharedArtist]:
        """Every artist that both play, those that bind them most first."""
        bonds, ours, theirs = self._common
        my_plays, their_plays = (
            self.mine.plays.round().astype(int).tolist(),
            self.theirs.plays.round().astype(int).tolist(),
        )
        return [
            SharedArtist(self.mine.names[ours[at]], my_plays[ours[at]], their_plays[theirs[at]])
            for at in best(bonds, len(bonds)).tolist()
        ]

    @cached_property
    def metrics(self) -> dict[str, Values]:
        return classic_metrics(self.mine, self.theirs)

    @property
    def is_rough(self) -> bool:
        return self.mine.is_rough or self.theirs.is_rough
