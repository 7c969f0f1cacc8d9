"""A playlist that moves from one artist to another in small steps."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from similarity.arrays import Floats, Ints, Mask, best
from similarity.directory import NO_ROW, Artist, Directory
from similarity.errors import NoAnswer
from similarity.likeness import hop_cost
from similarity.songs import songs_between

SHORTEST, LONGEST = 3, 25
USUAL = 18  # past this, a straighter way is taken unless a length was asked for
TOLL = 0.1  # as a share of an average step's cost
NEIGHBOURS_TOUR = 4  # the least that is offered for a trip between close neighbours
ROUND_TRIP = 6  # and for a trip from an artist to itself


class Step(NamedTuple):
    artist: str
    song: str | None


class Pond:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._stones, self._hops = directory.catalogue.stones, directory.catalogue.hops
        self._stone_of = np.full(len(directory.catalogue.names), -1, np.int32)
        self._stone_of[self._stones] = np.arange(len(self._stones))

    def playlist(
        self, stops: Sequence[Artist], length: int | None, avoid: Sequence[Artist], variation: int
    ) -> list[Step]:
        """`variation` moves every artist on to its next-best song."""
        path = self.path(stops, length, avoid)
        steps = []
        for at, artist in enumerate(path):
            beside = [other for other in path[max(at - 1, 0) : at + 2] if other is not artist]
            songs = songs_between(self._directory.catalogue, artist, beside)
            steps.append(Step(artist.name, songs[variation % len(songs)] if songs else None))
        return steps

    def path(self, stops: Sequence[Artist], length: int | None, avoid: Sequence[Artist]) -> list[Artist]:
        """Through every stop in order, with no artist twice."""
        is_round_trip = stops[0].name == stops[-1].name
        last = {} if is_round_trip else {stops[-1].name: stops[-1]}
        stops = [*{stop.name: stop for stop in stops if stop.name not in last}.values(), *last.values()]
        needed = {stop.name for stop in stops}
        if clash := needed.intersection(artist.name for artist in avoid):
            raise NoAnswer(f"I can't avoid {clash.pop()}: the trip has to stop there.")
        if length is not None and not max(SHORTEST, len(stops)) <= length <= LONGEST:
            raise NoAnswer(
                f"This playlist can have {max(SHORTEST, len(stops))} to {LONGEST} artists, not {length}."
            )

        free = np.ones(len(self._stone_of), bool)
        free[[artist.row for artist in (*stops, *avoid) if artist.row != NO_ROW]] = False
        path = [stops[0]]
        for start, end in pairwise(stops):
            rows, cost = self._cheapest(start, end, free, toll=0)
            if (excess := len(rows) / max((length or USUAL) - 2, 1) * (len(stops) - 1)) > 1:
                # A toll on every step finds a straighter way, where dropping artists would leave holes.
                rows, _ = self._cheapest(start, end, free, toll=TOLL * excess**4 * cost / len(rows))
            free[rows] = False
            path += [*map(self._directory.at, rows), end]

        wanted = length or min(max(len(path), ROUND_TRIP if is_round_trip else NEIGHBOURS_TOUR), LONGEST)
        while len(path) > wanted:
            del path[_least_missed(path, needed)]
        while len(path) < wanted and self._add_one(path, free, open_ended=len(stops) == 1):
            pass
        if len(path) < (length or 2):
            raise NoAnswer(f"I know only {len(path)} artists that fit this trip. Try a shorter playlist.")
        return path

    def _cheapest(self, start: Artist, end: Artist, free: Mask, toll: float) -> tuple[list[int], float]:
        """The rows in between, and the cost. The start joins the graph as one more stone."""
        hops, count, is_free = self._hops, len(self._stones), free[self._stones]
        (entries, entry_costs), (exits, exit_costs) = self._links(start, is_free), self._links(end, is_free)
        costs = np.concatenate([hops.values, entry_costs]) + toll
        for closed in np.flatnonzero(~is_free).tolist():
            costs[hops.starts[closed] : hops.starts[closed + 1]] = np.inf
        starts = np.append(hops.starts, np.int32(len(costs)))
        graph = csr_array(
            (costs, np.concatenate([hops.columns, entries]), starts), shape=(count + 1, count + 1)
        )
        distances, before = dijkstra(graph, indices=count, return_predecessors=True)
        totals = distances[exits] + exit_costs
        if not np.isfinite(totals).any():
            if end.row in start.neighbours or start.row in end.neighbours:
                return [], 0
            raise NoAnswer(
                f"I can't find a way from {start.name} to {end.name}. Try a better-known artist nearby."
            )
        rows, stone = [], exits[totals.argmin()]
        while stone != count:
            rows.append(self._stones.item(stone))
            stone = before[stone]
        return rows[::-1], totals.min()

    def _links(self, artist: Artist, is_free: Mask) -> tuple[Ints, Floats]:
        """The free stones next to any artist, and what the step costs."""
        if artist.row != NO_ROW and (own := self._stone_of[artist.row]) >= 0:
            stones, costs = self._hops.row(own)
            if (keep := is_free[stones]).any():
                return stones[keep], costs[keep]
        stones, scores = self._stone_of[artist.neighbours], artist.scores
        if not (keep := (stones >= 0) & is_free[stones]).any():
            scores = self._directory.scores_to_all(artist)[self._stones]
            stones, keep = np.arange(len(scores), dtype=np.int32), is_free & (scores > 0)
        top = best(scores * keep, 10)
        return stones[top], hop_cost(scores[top])

    def _add_one(self, path: list[Artist], free: Mask, open_ended: bool) -> bool:
        """Put an artist into the widest gap that has room for one."""
        gaps = sorted(range(1, len(path)), key=lambda at: _nearness(path[at - 1], path[at]))
        vectors = self._directory.catalogue.vectors
        for at in [len(path)] if open_ended else gaps:
            sides = path[at - 1], path[at % len(path)]
            rows = np.union1d(sides[0].neighbours, sides[1].neighbours)
            if len(rows := rows[free[rows]]):
                fit = np.minimum(vectors[rows] @ sides[0].vector, vectors[rows] @ sides[1].vector)
                row = rows.item(
                    (fit + (self._stone_of[rows] >= 0) + 0.3 * self._directory.catalogue.fame[rows]).argmax()
                )
                path.insert(at, self._directory.at(row))
                free[row] = False
                return True
        return False


def _nearness(one: Artist, other: Artist) -> float:
    return float(one.vector @ other.vector)


def _least_missed(path: list[Artist], needed: set[str]) -> int:
    """The place whose removal leaves the smallest jump."""
    places = (at for at in range(1, len(path) - 1) if path[at].name not in needed)
    return max(places, key=lambda at: _nearness(path[at - 1], path[at + 1]))
