"""Which genres are next to which."""

import numpy as np
import scipy.sparse as sp

from similarity.arrays import Ints, Rows, best, unit
from similarity.build.weights import unit_rows
from similarity.tags import Kind, tag_rules

RELATED = 200
MOST_GENRES = 1200
MOST_TAGS = 2500  # that can be asked about
MIN_ARTISTS = 5  # for a genre from outside the vocabulary
VOTE_DAMPING = 0.4
COMPANY_WEIGHT = 2.0
SIZE_PENALTY = 0.2
UNLISTED_FACTOR = 0.6  # a genre from outside the vocabulary may be one person's coinage
ONE_WORD_FACTOR = 0.6  # "pop" and "metal" are umbrellas: true of many neighbours, and news to no one


def related_genres(
    votes: sp.csr_array, tags: sp.csr_array, names: list[str], keys: list[str], kinds: Ints
) -> Rows:
    """Genres are related if they go on the same artists, and keep the same company."""
    sizes = np.bincount(votes.indices, minlength=len(names))
    in_vocabulary = np.array([key in tag_rules().vocabulary for key in keys])
    enough = MIN_ARTISTS if votes.shape[0] > 1000 else 1
    standing = np.where(in_vocabulary, sizes.max() * (sizes > 0), 0) + sizes.astype(float)
    genres = best(standing * (kinds == Kind.GENRE) * (standing >= enough), MOST_GENRES)
    asked = np.union1d(best(standing * (standing >= enough), MOST_TAGS), genres)

    artists = unit_rows(votes.T.tocsr()[asked].power(VOTE_DAMPING))
    company = unit((artists @ tags[:, genres]).toarray())
    among_asked = np.searchsorted(asked, genres)
    together = (artists @ artists[among_asked].T).toarray()
    together[among_asked, np.arange(len(genres))] = 0
    one_word = np.array([names[genre].isalpha() for genre in genres], bool)
    scores = (
        (together + 0.01) * (together > 0) * np.exp(COMPANY_WEIGHT * (company @ company[among_asked].T - 1))
    )
    scores *= sizes[genres] ** -SIZE_PENALTY * np.where(one_word, ONE_WORD_FACTOR, 1)
    scores *= np.where(in_vocabulary[genres], 1, UNLISTED_FACTOR)

    tops = [best(row, RELATED) for row in scores]
    counts = np.zeros(len(names) + 1, np.int32)
    counts[asked + 1] = [len(top) for top in tops]
    values = np.concatenate([row[top] / row.max(initial=1e-9) for row, top in zip(scores, tops, strict=True)])
    return Rows(np.cumsum(counts), genres[np.concatenate(tops)].astype(np.int32), values.astype(np.float32))
