from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from similarity.errors import NoAnswer
from tests.standins.catalogues import engine_of
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP

ROWS = st.integers(0, 7999)


def artists(steps):
    return [step.artist for step in steps]


def test_every_stone_can_reach_every_other(starter):
    starts, columns, costs = starter.catalogue.hops
    assert connected_components(csr_array((costs, columns, starts)))[0] == 1


@given(one=ROWS, other=ROWS, length=st.none() | st.integers(3, 25))
def test_any_two_artists_are_joined_with_no_repeat(starter, one, other, length):
    start, end = starter.artists[one], starter.artists[other]
    path = artists(starter.frog(start, end, length=length))
    assert path[0] == start and (path[-1] == end or start == end)
    assert len(set(path)) == len(path) and (len(path) == length if length else 4 <= len(path) <= 25)


def test_small_steps_beat_one_jolt():
    scale = ["folk", "folk rock", "rock", "hard rock", "metal", "doom metal", "drone"]
    tags = {f"Band {n}": {scale[n]: 20, scale[n + 1]: 20} for n in range(6)}
    tags["Shortcut"] = {"folk": 1, "drone": 1, "jazz": 30}
    assert artists(engine_of(tags).frog("Band 0", "Band 5")) == [f"Band {n}" for n in range(6)]


def test_each_step_of_a_far_trip_keeps_something(starter):
    path = artists(starter.frog("Slayer", "ABBA"))
    assert 8 <= len(path) <= 20
    assert all(starter.shared_tags(*pair) for pair in pairwise(path))


def test_via_and_avoid_are_honoured_or_explained(starter):
    usual = artists(starter.frog("Wire", "Blur"))
    path = artists(starter.frog("Wire", "Blur", via=["Nas", "ABBA"], avoid=usual[1:-1], length=20))
    assert len(set(path)) == 20 and path.index("Nas") < path.index("ABBA")
    assert not set(path) & set(usual[1:-1])
    with pytest.raises(NoAnswer, match="can't avoid Blur"):
        starter.frog("Wire", "Blur", avoid=["blur"])
    with pytest.raises(NoAnswer, match="4 to 25"):
        starter.frog("Wire", "Blur", via=["Nas", "ABBA"], length=3)


def test_one_artist_or_two_neighbours_still_make_a_playlist(starter):
    tour = artists(starter.frog("Blur", "blur"))
    assert tour[0] == "Blur" and len(set(tour)) == len(tour) == 6
    assert len(starter.frog("Interpol", "Editors")) == 4


def test_a_song_is_chosen_to_fit_its_neighbours(starter):
    def blur_song(before, after):
        return starter.frog(before, after, via=["Blur"], length=3)[1].song

    assert blur_song("Nirvana", "Mudhoney") != blur_song("New Order", "Happy Mondays")
    assert starter.frog("Wire", "Blur", variation=1)[0].song != starter.frog("Wire", "Blur")[0].song


@pytest.mark.parametrize("theirs", [BRITPOP, RAP, POST_PUNK, {"ABBA": 3}])
def test_a_blend_keeps_to_what_the_two_play(starter, theirs):
    path = starter.blend(starter.taste(POST_PUNK), starter.taste(theirs), avoid=["Wire"])
    assert path[0] in POST_PUNK and path[-1] in theirs
    assert len(set(path)) == len(path) >= 8 and set(path) <= {*POST_PUNK, *theirs} - {"Wire"}
    assert np.isin(path, list(POST_PUNK.keys() & theirs)).any() == bool(POST_PUNK.keys() & theirs)
