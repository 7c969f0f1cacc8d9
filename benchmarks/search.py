"""Finding 100 neighbours for every artist: the best of two runs where there is a peer.

The peers compare all pairs by the cosine of the same weighted tags. Ours needs the SVD first, though the
catalogue would hold that anyway.
"""

import numpy as np

from benchmarks import peers
from benchmarks.measure import timed
from benchmarks.report import duration, faster, row
from similarity.build.neighbours import find_neighbours
from similarity.build.space import Space
from similarity.catalogue import Catalogue


def run(inputs):
    for scale in inputs.scales:
        folder, has_peer = inputs.build(scale)[0], scale == inputs.scale
        catalogue = Catalogue.load(folder)
        space = Space(
            peers.matrix(catalogue.tags, len(catalogue.tag_names)),
            peers.matrix(catalogue.audience, len(catalogue.by_person.sizes)),
            catalogue.fame,
        )
        runs = (search(space, catalogue.pull) for _ in range(1 + has_peer))
        both, alone, found = min(runs, key=lambda result: result[0])
        work = f"{len(found):,} artists"
        if has_peer:
            theirs = peers.all_pairs_seconds(folder)
            best, other = sorted(theirs, key=theirs.get)
            yield faster(f"{work}, with the SVD", both, best, theirs[best], 2)
            yield faster(f"{work}, without the SVD", alone, best, theirs[best], 2)
            yield row(f"{work}, the slower peer", "", f"{other}: {duration(theirs[other])}")
        else:
            yield row(f"{work}, with the SVD", duration(both))
            yield row(f"{work}, without the SVD", duration(alone))
        kept = share_kept(space, catalogue.pull, found, inputs.sizes.calls)
        yield row(f"{work}, share of the exact top ten kept", f"{kept:.1%}", "", "95%", kept >= 0.95)


def search(space, pull):
    reducing, (vectors, _) = timed(space.reduce)
    everyone = np.arange(len(vectors))
    finding, (found, _) = timed(find_neighbours, space, vectors, everyone, peers.NEIGHBOURS, pull)
    return reducing + finding, finding, found


def share_kept(space, pull, found, sample_size):
    """Over a random sample of artists. One that ties with the exact tenth counts as kept."""
    sample, kept = np.random.default_rng(0).choice(len(found), sample_size, replace=False), []
    for rows in np.array_split(sample, sample_size // 50):
        exact = space.closeness(rows, np.arange(len(found))) * pull
        tenth = np.partition(exact, -10, axis=1)[:, [-10]]
        kept.append(np.take_along_axis(exact, found[rows, :10], 1) >= tenth - 1e-7)
    return np.concatenate(kept).mean()
