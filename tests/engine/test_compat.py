from math import sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from similarity.crowd import Crowd
from tests.standins.catalogues import names
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP

PLAYS = st.dictionaries(
    st.sampled_from([*POST_PUNK, *RAP, "Nobody 1", "Nobody 2"]), st.integers(1, 9999), min_size=1
)


@pytest.fixture(scope="module")
def match(starter):
    return lambda mine, theirs: starter.compat(starter.taste(mine), starter.taste(theirs))


def test_two_real_friends_give_the_published_figures(match):
    plays = pd.read_csv(Path(__file__).parents[1] / "fixtures/two-friends.csv", index_col="artist")
    common = match(plays["friend_plays"].to_dict(), plays["author_plays"].to_dict()).metrics["common"]
    assert [round(common[name], 4) for name in ("cosine", "pearson", "sx")] == [0.4165, 0.3146, 0.2962]


def test_classic_metrics_give_the_values_worked_out_on_paper(match):
    # Over the union x = (3, 4, 3, 0) and y = (4, 3, 0, 13); the first two artists are common.
    metrics = match({"Wire": 3, "Blur": 4, "Nas": 3}, {"Wire": 4, "Blur": 3, "ABBA": 13}).metrics
    whole = {"cosine-jaccard": 24 / 25 * 2 / 4, "tversky": 0.7, "tversky-reverse": 0.35}
    common = {"cosine": 24 / 25, "pearson": -1, "sx": 0.75, "minkowski": 1 / (1 + sqrt(2) / 7)}
    union = {
        "cosine": 24 / sqrt(34 * 194),
        "pearson": (24 - 4 * 2.5 * 5) / sqrt((34 - 25) * (194 - 100)),
        "sx": 1.5 / 4,
        "minkowski": 1 / (1 + sqrt(0.1**2 + 0.25**2 + 0.3**2 + 0.65**2)),
    }
    assert metrics == {"common": pytest.approx(common | whole), "union": pytest.approx(union | whole)}


def test_undefined_values_are_none(match):
    apart = match({"Wire": 3}, {"Blur": 4}).metrics["common"]
    assert [apart[name] for name in ("cosine", "pearson", "sx", "cosine-jaccard")] == [None] * 4
    assert match({"Wire": 3, "Blur": 3}, {"Wire": 1, "Blur": 9}).metrics["common"]["pearson"] is None


@given(mine=PLAYS, theirs=PLAYS, times=st.integers(2, 50))
def test_the_percentage_is_lawful(starter, match, mine, theirs, times):
    percent = match(mine, theirs).percent
    assert 0 <= percent <= 100
    assert match(theirs, mine).percent == pytest.approx(percent)
    assert match({name: times * plays for name, plays in mine.items()}, theirs).percent == pytest.approx(
        percent, abs=1e-3
    )
    assert match(mine, mine).percent == 100
    assert percent < 100 or mine.keys() == theirs.keys()
    matrix = starter.compat_matrix([starter.taste(mine)], [starter.taste(theirs), starter.taste(mine)])
    assert matrix == pytest.approx(np.array([[percent, 100]]), abs=1e-3)


def test_a_rare_shared_artist_counts_more_than_a_famous_one(match):
    def sharing(artist):
        return match({artist: 50, "Nas": 50}, {artist: 50, "ABBA": 50}).percent

    assert sharing("The Chameleons") > sharing("The Cure")


def test_neighbouring_artists_count(match):
    mine = {"Interpol": 10, "Joy Division": 10}
    assert match(mine, {"Editors": 10, "Bauhaus": 10}).percent > match(mine, RAP).percent + 25


def test_a_mostly_skipped_artist_counts_less(starter):
    plays, theirs = {"Blur": 50, "Nas": 50}, starter.taste({"Blur": 50})
    skipping = starter.taste(plays, skips={"blur": 400, "Never Played": 3})
    assert (
        starter.compat(skipping, theirs).percent < starter.compat(starter.taste(plays), theirs).percent - 20
    )


def test_unknown_artists_count_by_name_and_spellings_merge(match):
    found = match(
        {"Our Garage Band": 9, "Motörhead": 1, "Motorhead": 1}, {"our garage band": 4, "MOTORHEAD": 5}
    )
    assert found.shared == [("Our Garage Band", 9, 4), ("Motörhead", 2, 5)]
    assert found.is_rough and not match(POST_PUNK, BRITPOP).is_rough


def test_an_empty_taste_matches_nobody(starter, match):
    assert match({}, RAP).percent == match({}, {}).percent == 0
    assert starter.compat_matrix([starter.taste(RAP)], [starter.taste({})]).tolist() == [[0]]
    assert starter.compat_matrix([starter.taste(RAP)], []).shape == (1, 0)


def test_a_genre_narrows_a_taste_and_ranks_listeners(starter):
    assert "Joy Division" not in starter.taste(POST_PUNK, genre="britpop").names
    crowd = Crowd(starter.taste(plays) for plays in (POST_PUNK, BRITPOP, RAP))
    some, most, none = crowd.plays_of(starter.membership("britpop"))
    assert most > some > none == 0


def test_recommendations_are_new_varied_and_explained(starter):
    taste = starter.taste(POST_PUNK | RAP)
    picks = starter.recommend(taste, 10)
    assert not set(names(picks)) & set(taste.names)
    reasons = {name for pick in picks for name in pick.because}
    assert reasons & POST_PUNK.keys() and reasons & RAP.keys() and reasons <= set(taste.names)
    assert (
        set(names(starter.recommend(taste, among=starter.taste(BRITPOP))))
        <= BRITPOP.keys() - POST_PUNK.keys()
    )
    assert all(
        "jazz" in starter.artist_genres(name) for name in names(starter.recommend(taste, genre="jazz"))
    )
