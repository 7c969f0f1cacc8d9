"""Other libraries' ways to do the same work."""

import os
import warnings
from functools import cache

import networkx as nx
import scipy.sparse as sp
from implicit.nearest_neighbours import BM25Recommender, ItemItemRecommender
from sparse_dot_topn import sp_matmul_topn

from benchmarks.measure import timed
from similarity.catalogue import Catalogue

NEIGHBOURS = 100


def matrix(rows, width):
    return sp.csr_array((rows.values, rows.columns, rows.starts), (len(rows.sizes), width), copy=True)


def similar_items(catalogue):
    """A function from a name to ten names and scores."""
    names, rows = catalogue.names, {name: row for row, name in enumerate(catalogue.names)}
    model = BM25Recommender(K=NEIGHBOURS)
    with warnings.catch_warnings(action="ignore"):  # about the format of a matrix that it makes itself
        model.fit(sp.csr_matrix(matrix(catalogue.votes, len(catalogue.tag_names)).T, dtype=float), False)

    def similar(name):
        found, scores = model.similar_items(rows[name], N=11)  # the first is the artist itself
        return [(names[row], score) for row, score in zip(found.tolist(), scores.tolist(), strict=True)][1:]

    return similar


def shortest_path(catalogue):
    """A function from two names on the frog graph to the names between them."""
    graph = nx.from_scipy_sparse_array(matrix(catalogue.hops, len(catalogue.stones)), create_using=nx.DiGraph)
    names = [catalogue.names[row] for row in catalogue.stones]
    stones = {name: stone for stone, name in enumerate(names)}
    return lambda ends: [names[at] for at in nx.bidirectional_dijkstra(graph, *map(stones.get, ends))[1]]


@cache
def all_pairs_seconds(folder):
    """Each peer's best of two at finding every artist's neighbours in our weighted tags, on all cores."""
    catalogue, cores = Catalogue.load(folder), len(os.sched_getaffinity(0))
    tags = sp.csr_matrix(matrix(catalogue.tags, len(catalogue.tag_names)))
    by_tag = tags.T.tocsr()
    doubles = by_tag.astype(float)  # implicit takes nothing else
    peers = {
        "implicit": lambda: ItemItemRecommender(NEIGHBOURS, cores).fit(doubles, False),
        "sparse_dot_topn": lambda: sp_matmul_topn(tags, by_tag, NEIGHBOURS, sort=True, n_threads=cores),
    }
    return {name: min(timed(search)[0] for _ in range(2)) for name, search in peers.items()}


def set_overlap(mine, others):
    """The Jaccard index with each member's set of artists."""
    return [(common := len(mine & theirs)) / (len(mine) + len(theirs) - common) for theirs in others]
