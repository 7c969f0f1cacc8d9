"""How alike two artists are: the default formula, for the build and for questions alike."""

import math

import numpy as np

from similarity.arrays import Floats

VOTE_DAMPING = 0.7  # the hundredth vote for a tag says less than the first
THIN_TAGS = 32  # added to a squared length, so that a few votes cannot make a perfect match
TAG_FLOOR = 0.4  # what audiences alone may earn
AUDIENCE_FLOOR = 0.05  # what tags alone may earn
GUESSED_AUDIENCE = 0.4  # the audience that two artists with the same tags usually share
HOP_POWER = 5

NOTHING_SHARED = TAG_FLOOR**3 * AUDIENCE_FLOOR
_LOG_RANGE = math.log((1 + TAG_FLOOR) ** 3 * (1 + AUDIENCE_FLOOR) / NOTHING_SHARED)


def tag_weights(votes: Floats, rarity: Floats) -> Floats:
    return votes**VOTE_DAMPING * rarity


def missing_audience(fame: Floats, heard: Floats, other_fame: Floats, other_heard: Floats) -> Floats:
    """For each pair, the part of their audiences that their fame implies but no source has seen.

    Guessing that part from tags lets a new band stand beside an old one whose listeners are known.
    """
    ours = np.stack([np.maximum(fame, heard), -heard], axis=1)
    gaps: Floats = ours @ np.stack([np.maximum(other_fame, other_heard), other_heard])
    return gaps


def closeness(tags: Floats, audience: Floats | float, missing: Floats) -> Floats:
    """Combine the cosines of tags and of audiences. It works in place: the build passes large blocks."""
    missing *= tags
    missing *= GUESSED_AUDIENCE
    missing += audience + AUDIENCE_FLOOR
    tags += TAG_FLOOR
    for _ in range(3):
        missing *= tags
    return missing


def as_score(close: Floats) -> Floats:
    """Closeness on a scale from 0 to 1. It is above 0 wherever anything is shared."""
    return np.clip(np.log(np.maximum(close, NOTHING_SHARED) / NOTHING_SHARED) / _LOG_RANGE, 1e-3, 1)


def shares_anything(close: Floats) -> Floats:
    return (close > NOTHING_SHARED * 1.0001).astype(np.float32)


def hop_cost(scores: Floats) -> Floats:
    """A steep power makes one jolt cost more than several small steps."""
    costs: Floats = (1e-3 - np.log(scores, dtype=float)) ** HOP_POWER
    return costs
