"""Single questions in Python, from names to names: the median over random artists."""

import numpy as np

from benchmarks import peers
from benchmarks.measure import race
from benchmarks.report import faster
from similarity import Engine


def run(inputs):
    engine, random = Engine.load(inputs.build(inputs.scale)[0]).warmed_up(), np.random.default_rng(0)
    catalogue, calls = engine.catalogue, inputs.sizes.calls

    names = [engine.artists[row] for row in random.integers(len(engine.artists), size=calls)]
    ours, theirs = race(engine.similar, peers.similar_items(catalogue), names)
    yield faster(f"`Engine.similar`, {len(engine.artists):,} artists", ours, "implicit", theirs, 2)

    ends = (random.choice(catalogue.stones, 2, replace=False) for _ in range(calls // 5))
    trips = [(engine.artists[start], engine.artists[end]) for start, end in ends]
    ours, theirs = race(lambda trip: engine.frog(*trip), peers.shortest_path(catalogue), trips)
    yield faster(f"`Engine.frog`, a graph of {len(catalogue.stones):,} artists", ours, "networkx", theirs, 2)
