import tomllib
from collections import Counter
from importlib.resources import files

from similarity.credits import Credit
from similarity.names import artist_key, song_key
from similarity.sources.starter import starter_entries
from similarity.tags import tag_rules
from tests.standins.catalogues import names

ENTRIES = list(starter_entries())
RULES = tomllib.loads((files("bandhop_data") / "tags.toml").read_text("utf-8"))
VOCABULARY = [tag for tags in RULES["kinds"].values() for tag in tags]


def test_every_line_has_the_right_form():
    def is_sound(entry):
        tags, titles = dict(entry.tags), [title for title, _ in entry.songs]
        return (
            1 <= entry.fame <= 5
            and 8 <= len(tags) == len(entry.tags) <= 15
            and all(1 <= mark <= 10 for mark in tags.values())
            and len(set(map(song_key, titles))) == len(titles) <= 3
        )

    assert [entry.name for entry in ENTRIES if not is_sound(entry)] == []
    assert len(ENTRIES) >= 4000
    assert sum(len(entry.songs) == 3 for entry in ENTRIES) >= 0.9 * len(ENTRIES)


def test_only_the_vocabulary_is_used():
    used = {tag for entry in ENTRIES for tag, _ in entry.tags}
    used |= {tag for entry in ENTRIES for _, own in entry.songs for tag in own}
    assert (used | RULES["synonyms"].keys()) - set(VOCABULARY) == set()


def test_nothing_stands_twice():
    keys = Counter(key for entry in ENTRIES for key in set(map(artist_key, [entry.name, *entry.aliases])))
    keys.update(("tag", tag_rules().key(tag)) for tag in VOCABULARY)
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_fan_would_accept_the_answers(starter):
    for artist, expected in {
        "Interpol": "Editors",
        "Franz Ferdinand": "Bloc Party",
        "Fontaines DC": "The Murder Capital",
        "Phoebe Bridgers": "Julien Baker",
        "Kendrick Lamar": "J. Cole",
        "뉴진스": "LE SSERAFIM",
        "Bad Bunny": "Rauw Alejandro",
    }.items():
        assert expected in names(starter.similar(artist))
    assert starter.genre_leaders("Post Punk")[0].name == "Joy Division"
    assert all(step.song for step in starter.frog("Black Sabbath", "Charli xcx"))
    assert starter.artist("Wire").credit == Credit.STARTER
