import pickle

import numpy as np
import pandas as pd
import pytest

from similarity import Engine
from similarity.build import build_catalogue
from similarity.credits import Credit
from similarity.profile import Profile
from similarity.scenes import ARTISTS, NO_SCENE, Neighbourhood, lay_out, neighbourhood
from similarity.sources.source import Source

SCENES = ("shoegaze", "britpop", "gothic rock")


@pytest.fixture(scope="module")
def engine():
    """Three scenes of post-punk bands, each with a private joke and an opinion as its strongest tags."""
    rows = []
    for scene, joke in zip(SCENES, ("zzyzx", "qwerty", "plugh"), strict=True):
        for number in range(12):
            tags = {"post-punk": 20 + number, scene: 30 - number, joke: 35, f"favourite {joke}": 40}
            rows += [(f"{scene} {number}", tag, weight) for tag, weight in tags.items()]
    rows += [(f"jazz {number}", "jazz", 30) for number in range(20)]
    tags = pd.DataFrame(rows, columns=["artist", "tag", "weight"])
    return Engine(build_catalogue([Source(Credit.TABLE, tags=tags)]))


@pytest.fixture(scope="module")
def places(engine):
    return lay_out(neighbourhood(engine, None, "post punk"))


def test_an_artist_is_the_centre_of_its_nearest(engine):
    around = neighbourhood(engine, "BRITPOP 3", None)
    assert around.centre == around.names[0] == "britpop 3"
    assert around.title == "Around britpop 3"
    assert len(set(around.names)) == ARTISTS


def test_a_genre_narrows_an_artists_neighbourhood(engine):
    around = neighbourhood(engine, "britpop 3", "shoegaze")
    assert {name.split()[0] for name in around.names[1:]} == {"shoegaze"}


def test_an_artist_learnt_since_the_build_can_be_mapped(engine):
    engine = Engine(engine.catalogue)
    engine.learn(Profile("Newcomer", Credit.LASTFM, {"shoegaze": 100, "post-punk": 60}))
    centre = lay_out(neighbourhood(engine, "Newcomer", None))[0]
    assert (centre.name, centre.scene) == ("Newcomer", "shoegaze")


@pytest.mark.parametrize("question", [(None, None), ("nobody", None), (None, "no such thing")])
def test_a_question_with_no_answer_is_refused(engine, question):
    with pytest.raises(LookupError):
        neighbourhood(engine, *question)


def test_scenes_are_named_by_the_real_tag_that_sets_them_apart(places):
    assert {place.scene for place in places} == set(SCENES)
    assert all(place.name.startswith(place.scene) for place in places)


def test_an_artist_is_never_put_in_a_scene_whose_tag_it_lacks(engine):
    engine = Engine(engine.catalogue)
    engine.learn(Profile("Loner", Credit.LASTFM, {"post-punk": 100}))
    around = neighbourhood(engine, "Loner", None)
    for place, shares in zip(lay_out(around), around.tag_shares, strict=True):
        assert place.scene == NO_SCENE or shares[around.tags.index(place.scene)] > 0


def test_each_artist_lies_nearest_to_one_of_its_own_scene(places):
    for place in places:
        others = [other for other in places if other is not place]
        nearest = min(others, key=lambda other: np.hypot(other.x - place.x, other.y - place.y))
        assert nearest.scene == place.scene


def test_the_layout_is_the_same_after_a_trip_to_another_process(engine, places):
    assert lay_out(pickle.loads(pickle.dumps(neighbourhood(engine, None, "post-punk")))) == places


@pytest.mark.parametrize("count", [1, 2, 3, 5, 9])
def test_identical_untagged_artists_still_get_a_place_each(count):
    names = [f"band {number}" for number in range(count)]
    alike = Neighbourhood(
        "", None, names, np.ones((count, 1)), np.ones(count), [], np.ones(0), np.ones((count, 0))
    )
    places = lay_out(alike)
    assert len({(place.x, place.y) for place in places}) == count
    assert all(0 <= place.x <= 1 and 0 <= place.y <= 1 for place in places)
    assert {place.scene for place in places} == {"like band 0"}
