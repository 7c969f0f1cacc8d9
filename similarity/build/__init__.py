"""Sources -> a catalogue of precomputed matrices."""

import secrets
from collections.abc import Callable, Sequence

import numpy as np
import scipy.sparse as sp

from similarity import likeness
from similarity.arrays import Floats, Ints, Rows
from similarity.build import weights
from similarity.build.graph import frog_graph
from similarity.build.merge import Merged, merge
from similarity.build.neighbours import NEIGHBOURS, find_neighbours, rank_neighbours
from similarity.build.overrides import Overrides
from similarity.build.related import related_genres
from similarity.build.space import Space
from similarity.catalogue import Catalogue
from similarity.names import artist_key, credit_parts
from similarity.sources.source import Source


def build_catalogue(
    sources: Sequence[Source], overrides: Overrides | None = None, report: Callable[[str], object] = str
) -> Catalogue:
    """`report` is told each stage as it starts."""
    report("Merging names and tags")
    merged = merge(sources, overrides or Overrides())
    rarity = weights.tag_rarity(merged.votes, merged.tag_kinds)
    tags = weights.weigh_tags(merged.votes, rarity, likeness.THIN_TAGS)
    space = Space(tags, weights.weigh_audience(merged.plays, merged.taggings), merged.fame)
    described = weights.lengths(tags)

    report(f"Finding neighbours for {len(merged.names):,} artists")
    vectors, tag_vectors = space.reduce()
    pull = weights.pull(merged.fame, merged.counted_fame)
    found, closeness = find_neighbours(space, vectors, np.arange(len(vectors)), NEIGHBOURS + 5, pull)
    neighbours = _without_own_credits(*rank_neighbours(found, closeness, pull), merged)

    report("Laying out genres, songs and paths")
    song_starts = np.searchsorted(merged.song_artists, np.arange(len(vectors) + 1))
    song_tags = weights.weigh_song_tags(merged.song_votes, rarity)
    stones, hops = frog_graph(space, vectors, described, np.diff(song_starts) > 0)
    return Catalogue(
        build=secrets.token_hex(8),
        names=merged.names,
        spellings=merged.spellings,
        separated=merged.separated,
        fame=merged.fame,
        pull=pull,
        credits=merged.credits,
        described=described,
        heard=space.heard,
        votes=_rows(merged.votes),
        top_votes=merged.votes.max(axis=1).toarray().ravel(),
        vote_lengths=np.sqrt(merged.votes.astype(float).power(2).sum(axis=1)),
        tags=_rows(tags),
        audience=_rows(space.audience),
        by_person=_rows(space.audience.T),
        vectors=vectors,
        neighbours=neighbours,
        tag_names=merged.tag_names,
        tag_keys=merged.tag_keys,
        tag_kinds=merged.tag_kinds,
        tag_rarity=rarity,
        tag_vectors=tag_vectors,
        by_tag=_rows(tags.T),
        votes_by_tag=_rows(merged.votes.T),
        related=related_genres(merged.votes, tags, merged.tag_names, merged.tag_keys, merged.tag_kinds),
        song_titles=merged.song_titles,
        song_starts=song_starts,
        song_tags=_rows(song_tags),
        song_lengths=weights.lengths(song_tags + tags[merged.song_artists]),
        stones=stones,
        hops=_rows(hops),
    )


def _rows(matrix: sp.sparray) -> Rows:
    rows = matrix.tocsr()
    return Rows(rows.indptr.astype(np.int32), rows.indices.astype(np.int32), rows.data)


def _without_own_credits(found: Ints, scores: Floats, merged: Merged) -> Rows:
    """Someone who asks about Nick Cave does not need to be told of "Nick Cave & Warren Ellis"."""
    for row, name in enumerate(merged.names):
        if len(parts := credit_parts(name)) > 1:
            for part in parts:
                if (own := merged.spellings.get(artist_key(part))) is not None and own < row:
                    scores[own, found[own] == row] = 0
    keep = scores > 0
    keep &= np.cumsum(keep, axis=1, dtype=np.int16) <= NEIGHBOURS
    return Rows(np.concatenate([[0], np.cumsum(keep.sum(axis=1))]), found[keep], scores[keep])
