from math import sqrt

import numpy as np
import pytest

from similarity import Engine
from similarity.build import build_catalogue
from similarity.credits import Credit
from similarity.errors import UnknownName
from similarity.profile import Profile
from similarity.sources import read_source
from similarity.tags import Kind, tag_rules
from tests.standins.catalogues import engine_of, names

# A = (3, 4, 0, 0, 0)/5 and B = (2, 0, 1, 2, 4)/5 share one tag; A has one more, B three.
PAIR = {"A": {"punk": 3, "oi": 4}, "B": {"punk": 2, "ska": 1, "dub": 2, "emo": 4}, "C": {"jazz": 7}}
COSINE = 3 * 2 / 25


@pytest.mark.parametrize(
    ("metric", "from_a", "from_b"),
    [
        ("common-tags", 1, 1),
        ("overlap", 1 / 6, 1 / 6),
        ("cosine", COSINE, COSINE),
        ("modified-cosine", COSINE / 6, COSINE / 6),
        ("euclidean", *[sqrt(0.2**2 + 0.8**2 + 0.2**2 + 0.4**2 + 0.8**2)] * 2),
        ("jaccard", 1 / 5, 1 / 5),
        ("tversky", 1 / (1 + 0.8 * 1 + 0.2 * 3), 1 / (1 + 0.8 * 3 + 0.2 * 1)),
    ],
)
def test_classic_metrics_give_the_values_worked_out_on_paper(metric, from_a, from_b):
    engine = engine_of(PAIR)
    for one, other, expected in ("A", "B", from_a), ("B", "A", from_b):
        (match,) = engine.similar(one, metric=metric)
        assert (match.name, match.value) == (other, pytest.approx(expected, abs=1e-9))
        assert 0 < match.score <= 1


def test_euclidean_is_smallest_first_and_svd_is_the_reduced_cosine(starter):
    distances = [match.value for match in starter.similar("Interpol", 20, "euclidean")]
    assert distances == sorted(distances)
    match = starter.similar("Interpol", metric="svd")[0]
    one, other = starter.artist("Interpol").vector, starter.artist(match.name).vector
    assert match.value == pytest.approx(one @ other / np.linalg.norm(one) / np.linalg.norm(other), abs=1e-5)


def test_lists_are_best_first_and_as_long_as_asked(starter):
    matches = starter.similar("Blur", 100)
    scores = [match.score for match in matches]
    assert len(set(names(matches)) - {"Blur"}) == 100
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] <= 1


def test_an_unknown_name_is_never_swapped_but_gets_suggestions(starter):
    assert "interpol" in starter and "Interpl" not in starter
    with pytest.raises(LookupError) as artist:
        starter.similar("Interpl")
    with pytest.raises(UnknownName) as genre:
        starter.genre_leaders("shoegase")
    assert (artist.value.suggestions[0], genre.value.suggestions[0]) == ("Interpol", "shoegaze")


def test_filters_narrow_the_list(starter):
    assert all(
        "jazz" in starter.artist_genres(name) for name in names(starter.similar("Slayer", genre="jazz"))
    )
    assert all(starter.artist(name).fame < 0.55 for name in names(starter.similar("Blur", deep_cuts=True)))
    assert "Editors" not in names(starter.similar("Interpol", unheard_by=starter.taste({"editors": 3})))


def test_reasons_are_distinctive(starter):
    reasons = starter.shared_tags("Interpol", "Editors")
    assert reasons[0] == "post-punk revival" and "rock" not in reasons
    assert "madchester" in starter.new_tags("Joy Division", "Happy Mondays")


def test_an_artists_own_joint_credits_do_not_fill_its_list():
    tags = {"post-punk": 20, "gothic rock": 9}
    engine = engine_of(
        {"Nick Cave": tags, "Nick Cave & Friends": {"post-punk": 9}, "Bauhaus": {"post-punk": 2}}
    )
    assert names(engine.similar("Nick Cave")) == ["Bauhaus"]


def test_a_famous_band_with_a_stray_tag_leads_nothing():
    engine = engine_of(
        {
            "Giant": {"pop": 900, "post-punk": 12},
            "True": {"post-punk": 10},
            "Tiny": {"post-punk": 2, "pop": 1},
        }
    )
    assert names(engine.genre_leaders("POSTPUNK")) == ["True", "Tiny"]


def test_related_genres_are_genres(starter):
    related = names(starter.related_genres("post-punk", 50))
    assert "gothic rock" in related[:5] and "post-punk" not in related
    assert {tag_rules().clean(name).kind for name in related} == {Kind.GENRE}


def test_songs_go_by_their_own_tags_where_there_are_any(tmp_path):
    songs = {("A", "Quiet"): "folk", ("A", "Loud"): "punk", ("B", "Noisy"): "punk", ("B", "Soft"): "folk"}
    rows = [f"{artist},{song},{tag},100" for (artist, song), tag in songs.items()]
    (path := tmp_path / "songs.csv").write_text("\n".join(["artist,song,tag,weight", *rows, "C,,punk,5"]))
    engine = Engine(build_catalogue([read_source(path)]))
    for asked, expected in ("quiet", "Soft"), ("Loud - Remastered", "Noisy"):
        found = engine.similar_songs("A", asked)
        assert found.has_own_tags and [match.song for match in found.matches] == [expected]
    assert not engine.similar_songs("A", "Never Heard Of").has_own_tags
    assert {match.song for match in engine.genre_songs("folk")} == {"Quiet", "Soft"}


def test_a_ballad_by_a_metal_band_leads_to_ballads(starter):
    ballads = {match.song for match in starter.similar_songs("Metallica", "Nothing Else Matters").matches}
    assert "Wind of Change" in ballads and "Raining Blood" not in ballads
    thrash = {match.artist for match in starter.similar_songs("Metallica", "Master of Puppets").matches}
    assert {"Megadeth", "Slayer"} <= thrash


def test_a_newcomer_is_answered_before_any_rebuild(starter_folder):
    engine = Engine.load(starter_folder.catalogue)
    assert engine.learn(Profile("New Gazers", Credit.LASTFM, {"Shoegaze": 100, "dream pop": 60}, ("Haze",)))
    assert "shoegaze" in engine.describe(engine.similar("new gazers")[0].name)
    assert engine.frog("New Gazers", "Blur")[0] == ("New Gazers", "Haze")
    assert not engine.learn(Profile("Mystery", Credit.LASTFM, {"seen live": 100}))


def test_merging_hetrec_does_not_split_the_world(shared):
    engine = Engine(
        build_catalogue([read_source("starter"), read_source(shared / "hetrec2011-lastfm-2k.zip")])
    )
    assert "Editors" in names(engine.similar("Interpol", 5))
    assert any(Credit.HETREC in engine.artist(name).credit for name in names(engine.similar("Yard Act", 20)))
    assert engine.genre_leaders("post-punk")[0].name == "Joy Division"
    assert all(step.song for step in engine.frog("Black Sabbath", "Charli xcx"))
