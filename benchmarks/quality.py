"""The quality figures that need only the HetRec archive: python -m benchmarks.quality ARCHIVE.zip

A third of its listeners are kept out of the build, and the questions are asked about them.
"""

import argparse
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, bm25_weight
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from similarity import Engine
from similarity.build import build_catalogue
from similarity.sources import read_source

DISCOUNT = 1 / np.log2(np.arange(2, 12))


class Trial:
    """`plays` is people x catalogue rows. `unseen` are the people whom the catalogue knows nothing of."""

    def __init__(self, archive, fold):
        source = read_source(archive)
        with zipfile.ZipFile(archive) as files:
            self.friendships = pd.read_csv(files.open("user_friends.dat"), sep="\t")
        listens, sizes = source.listeners, source.listeners["person"].value_counts()
        self.people = np.sort(sizes.index)
        self.unseen = np.sort(sizes.index[(sizes.index % 3 == fold) & (sizes >= 20)])
        self.seen = np.setdiff1d(self.people, self.unseen)
        taggers = source.taggers[~source.taggers["person"].isin(self.unseen)]
        kept = replace(
            source,
            listeners=listens[listens["person"].isin(self.seen)],
            taggers=taggers,
            tags=source.tags.loc[taggers.index],
        )
        self.engine = Engine(build_catalogue([kept]))
        # Artists that only the unseen play come after the catalogue's, and count by name.
        ids = self.engine.tastes.ids(listens["artist"].tolist())
        known = len(self.engine.artists)
        _, firsts, others = np.unique(ids[ids >= known], return_index=True, return_inverse=True)
        self.names = [*self.engine.artists, *listens["artist"][ids >= known].iloc[firsts]]
        ids[ids >= known] = known + others
        self.plays = sp.csr_matrix((listens["weight"].to_numpy("f"), (listens["person"], ids)))
        self.random = np.random.default_rng(fold)

    def tastes(self, plays):
        return [
            self.engine.taste({self.names[i]: n for i, n in zip(row.indices, row.data, strict=True)})
            for row in plays
        ]

    def split(self, share):
        """Each unseen listener's artists in two parts; about `share` of them go to the second."""
        plays = self.plays[self.unseen]
        second = self.random.random(plays.nnz) < share
        return with_counts(plays, plays.data * ~second), with_counts(plays, plays.data * second)

    def twenty_plays(self):
        plays = self.plays[self.unseen]
        shares = (row.data.astype(float) for row in plays)
        return with_counts(plays, np.concatenate([self.random.multinomial(20, s / s.sum()) for s in shares]))

    def compat_scores(self, rows, columns):
        has, other_has = (rows > 0).astype("f"), (columns > 0).astype("f")
        scores = {
            "Bandhop": self.engine.compat_matrix(self.tastes(rows), self.tastes(columns)),
            "overlap (fmbot, Gowon)": (has @ other_has.T).toarray() / np.maximum(has.getnnz(1), 1)[:, None],
            "cosine (ListenBrainz)": (normalize(rows) @ normalize(columns).T).toarray(),
        }
        ties = self.random.random((rows.shape[0], columns.shape[0])) * 1e-9
        return {name: values + ties for name, values in scores.items()}


def with_counts(plays, counts):
    changed = sp.csr_matrix((counts.astype("f"), plays.indices.copy(), plays.indptr.copy()), plays.shape)
    changed.eliminate_zeros()
    return changed


def ndcg(rankings, rights):
    pairs = zip(rankings, rights, strict=True)
    return np.mean(
        [
            sum(gain for gain, item in zip(DISCOUNT, ranking, strict=False) if item in right)
            / DISCOUNT[: len(right)].sum()
            for ranking, right in pairs
            if right
        ]
    )


def own_rank(scores):
    return np.mean(1 / (scores >= np.diag(scores)[:, None]).sum(axis=1))


def our_picks(trial, shown):
    picks = (trial.engine.recommend(taste, 10) for taste in trial.tastes(shown))
    return [[trial.engine.directory.row(pick.name) for pick in row] for row in picks]


def recommendations(trial):
    """Each peer gets the best of several settings, judged on the test itself."""
    shown, hidden = trial.split(0.2)
    rights = [set(row.indices) for row in hidden]
    everyone = sp.vstack([trial.plays[trial.seen], shown]).tocsr()
    users = np.arange(len(trial.seen), everyone.shape[0])

    def score(model, counts):
        model.fit(counts, show_progress=False)
        return ndcg(model.recommend(users, counts[users], N=10)[0], rights)

    damped = [with_counts(everyone, np.log1p(everyone.data)), with_counts(everyone, np.ones(everyone.nnz))]
    weighted = bm25_weight(everyone, K1=100, B=0.8).tocsr().astype("f")
    with threadpool_limits(1, "blas"):
        als = max(
            score(AlternatingLeastSquares(factors, regularization=penalty, random_state=0), counts)
            for factors, penalty in [(32, 0.1), (32, 20), (64, 40)]
            for counts in [*damped, weighted]
        )
    bm25 = max(
        score(BM25Recommender(K=100, K1=k1, B=b), counts.astype(float))
        for k1, b in [(1.2, 0.75), (100, 0.5)]
        for counts in [everyone, *damped]
    )
    return {"Bandhop": ndcg(our_picks(trial, shown), rights), "implicit ALS": als, "implicit BM25": bm25}


def friends(trial):
    friends_of = trial.friendships.groupby("userID")["friendID"].agg(set)[trial.unseen]
    figures = {}
    for name, scores in trial.compat_scores(trial.plays[trial.unseen], trial.plays[trial.people]).items():
        scores[trial.unseen[:, None] == trial.people] = -1
        figures[name] = ndcg(trial.people[np.argsort(-scores)[:, :10]], friends_of)
    return figures


def from_twenty_plays(trial):
    scores = trial.compat_scores(trial.twenty_plays(), trial.twenty_plays())
    return {name: own_rank(values) for name, values in scores.items()}


def with_nothing_in_common(trial):
    one, other = trial.split(0.5)
    apart = (one @ other.T).toarray() == 0
    return {name: own_rank(np.where(apart, s, -1)) for name, s in trial.compat_scores(one, other).items()}


MEASURES = {
    "Recommends the hidden fifth of a listener's artists, nDCG@10": recommendations,
    "Compatibility finds real friends, nDCG@10": friends,
    "It knows a listener from 20 plays, MRR": from_twenty_plays,
    "It knows a listener with no artist in common, MRR": with_nothing_in_common,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--fold", type=int, choices=range(3), default=0, help="which third to keep out")
    options = parser.parse_args()
    trial = Trial(options.archive, options.fold)
    for title, measure in MEASURES.items():
        ours, *peers = (figures := measure(trial)).values()
        listed = "; ".join(f"{name} {value:.3f}" for name, value in figures.items())
        print(f"{title}: {listed} ({ours / max(peers):.2f}x the best peer)", flush=True)


if __name__ == "__main__":
    main()
