"""Counts -> weighted rows whose dot products are the cosines that likeness needs."""

import numpy as np
import scipy.sparse as sp

from similarity import likeness
from similarity.arrays import Floats, Ints
from similarity.tags import Kind

RARITY_POWER = 0.7
VAGUE_TAG_WEIGHT = 0.8
PLAY_DAMPING = 0.3
LISTENER_WEIGHT = 7.0  # about 1 for each artist of a listener who has fifty
TAGGER_WEIGHT = 0.8
THIN_AUDIENCE = 12
COUNTED_FAME_PENALTY = 1.0
STATED_FAME_BONUS = 0.4
OWN_SONG_TAGS = 1.5  # how far a fully tagged song outweighs its artist
THIN_SONG_TAGS = 6


def lengths(matrix: sp.csr_array) -> Floats:
    return np.asarray(np.sqrt(matrix.power(2).sum(axis=1)), np.float32)


def scaled(matrix: sp.csr_array, factors: Floats) -> sp.csr_array:
    """Each row times its factor."""
    return _with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def unit_rows(matrix: sp.csr_array, thin: float = 1e-12) -> sp.csr_array:
    """Rows of length 1, or well under it where their squared length is not large beside `thin`."""
    return scaled(matrix, 1 / np.sqrt(lengths(matrix) ** 2 + thin))


def tag_rarity(votes: sp.csr_array, kinds: Ints) -> Floats:
    vague = np.isin(kinds, [Kind.MOOD, Kind.ERA, Kind.OTHER])
    return np.asarray(_idf(votes) ** RARITY_POWER * np.where(vague, VAGUE_TAG_WEIGHT, 1), np.float32)


def weigh_tags(votes: sp.csr_array, rarity: Floats, thin: float) -> sp.csr_array:
    return unit_rows(_with_values(votes, likeness.tag_weights(votes.data, rarity[votes.indices])), thin)


def weigh_song_tags(votes: sp.csr_array, rarity: Floats) -> sp.csr_array:
    counts = np.diff(votes.indptr)
    return scaled(
        weigh_tags(votes, rarity, 1e-12), OWN_SONG_TAGS * np.sqrt(counts / (counts + THIN_SONG_TAGS))
    )


def weigh_audience(plays: sp.csr_array, taggings: sp.csr_array) -> sp.csr_array:
    """Every listener has an equal say. A tagger's say falls with the number of artists they tag."""
    listeners = unit_rows(plays.power(PLAY_DAMPING).T.tocsr()).T * LISTENER_WEIGHT
    says = _idf(taggings)[taggings.indices]
    taggers = _with_values(taggings, says * TAGGER_WEIGHT * len(says) / max(says.sum(), 1))
    return unit_rows(sp.hstack([listeners, taggers], format="csr"), THIN_AUDIENCE)


def pull(fame: Floats, counted_fame: Floats) -> Floats:
    """A factor on each artist's closeness as a match.

    Where fame comes from counting people, it brings extra tags and listeners in common with everybody, and
    is marked down. Where it is only stated, it brings none, and the better-known match is the likelier one.
    """
    counted = counted_fame / (fame + 1e-6)
    slope: Floats = STATED_FAME_BONUS * (1 - counted) - COUNTED_FAME_PENALTY * counted
    return np.exp(slope * (fame - 0.5))


def _idf(matrix: sp.csr_array) -> Floats:
    idf: Floats = np.log1p(matrix.shape[0] / (1 + np.bincount(matrix.indices, minlength=matrix.shape[1])))
    return idf


def _with_values(matrix: sp.csr_array, values: Floats) -> sp.csr_array:
    return sp.csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)
