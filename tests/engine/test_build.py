import io
import json
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity import Engine
from similarity.build import build_catalogue
from similarity.build.overrides import Overrides
from similarity.catalogue import Catalogue
from similarity.credits import Credit
from similarity.errors import BadCatalogue, BadFile, NoAnswer
from similarity.profile import Profile
from similarity.sources import read_source
from similarity.sources.profiles import read_profiles
from tests.standins.catalogues import engine_of, names, source_of

TAGS = {"Wire": {"post-punk": 9, "punk": 4}, "Magazine": {"post-punk": 8}, "NA": {"punk": 3, "oi": 2}}
TABLE = "artist,tag,weight\n" + "".join(f"{a},{t},{w}\n" for a, own in TAGS.items() for t, w in own.items())
LINES = "".join(f"id-{a}<sep>{a}<sep>{t}<sep>{w}\n" for a, own in TAGS.items() for t, w in own.items())


def built(tmp_path, data):
    (path := tmp_path / "source").write_bytes(data)
    return Engine(build_catalogue([read_source(path)]))


def votes(engine, name):
    artist = engine.artist(name)
    return {
        engine.catalogue.tag_names[tag]: vote for tag, vote in zip(artist.tags, artist.votes, strict=True)
    }


def tar_gz(name, data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode(),
        ("My tags\r\n\r\n" + TABLE.replace(",", ";").replace("artist", "Artist")).encode("utf-16"),
        TABLE.replace(",", "\t").encode("utf-8-sig"),
        LINES.encode(),
        LINES.replace("\n", "\r\n").encode(),
        tar_gz("Lastfm-ArtistTags2007/ArtistTags.dat", LINES.encode()),
    ],
    ids=["csv", "excel", "tsv", "dat", "dat-crlf", "tar.gz"],
)
def test_every_form_of_a_source_gives_the_same_votes(tmp_path, data):
    engine = built(tmp_path, data)
    assert {name: votes(engine, name) for name in engine.artists} == TAGS


def test_artist_tags_adds_repeats_and_keeps_the_best_known_namesake(tmp_path):
    extra = 'id-Wire<sep>Wire<sep>Punk<sep>1\nother<sep>Wire<sep>"techno<sep>2\n'
    assert votes(built(tmp_path, (LINES + extra).encode()), "Wire") == {"post-punk": 9, "punk": 5}


def test_hetrec_gives_tags_and_audiences(tmp_path):
    members = {
        "artists.dat": 'id\tname\n1\t"Weird" Björk\n2\tSugarcubes\n3\tUntagged Band\n'.encode(),
        "tags.dat": "tagID\ttagValue\n1\tyé-yé\n".encode("latin-1"),
        "user_taggedartists.dat": b"userID\tartistID\ttagID\n1\t1\t1\n2\t1\t1\n1\t2\t1\n1\t99\t1\n",
        "user_artists.dat": b"userID\tartistID\tweight\n3\t1\t50\n3\t3\t40\n",
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    engine = built(tmp_path, packed.getvalue())
    assert votes(engine, "weird bjork") == {"yé-yé": 2}
    assert names(engine.similar("Untagged Band")) == ['"Weird" Björk']


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"artist,tag\nWire,punk\n", "weight"),
        (b"artist,tag,weight\nWire,punk,lots\n", "lots"),
        (b"artist,tag,weight\nWire,punk,-3\n", "-3"),
        (b"artist,tag,weight\nWire,punk,\n", "no weight"),
        (b"artist,tag,weight\nWire,seen live,3\n", "usable tag"),
        (b"PK\x03\x04cut off", "HetRec"),
        (tar_gz("other.txt", b"x"), "ArtistTags.dat"),
        (tar_gz("ArtistTags.dat", LINES.encode() * 500)[:120], "ArtistTags2007"),
        (b"id<sep>Wire<sep>punk\n", "ArtistTags.dat"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_source_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(BadFile, match=cause):
        built(tmp_path, data)


def test_spellings_guests_opinions_and_own_names_are_cleaned():
    engine = engine_of(
        {
            "The Cure": {"Post Punk": 5, "seen live": 50, "the cure": 9},
            "Cure": {"post-punk": 2},
            "The Cure feat. Siouxsie": {"postpunk": 1},
            "[unknown]": {"post-punk": 3},
        }
    )
    assert list(engine.artists) == ["The Cure"]
    assert votes(engine, "the cure feat. anyone") == {"post-punk": 8}


def test_overrides_merge_and_separate_names_and_ban_tags():
    tags = {"LISA": {"k-pop": 9}, "LiSA": {"j-pop": 5}, "Ye": {"rap": 2, "emo": 9}, "Kanye": {"rap": 3}}
    overrides = Overrides(merge={"Kanye West": ["Ye", "Kanye"]}, separate=["LiSA"], ban_tags=["EMO"])
    engine = engine_of(tags, overrides)
    assert {name: votes(engine, name) for name in engine.artists} == {
        "LISA": {"k-pop": 9},
        "LiSA": {"j-pop": 5},
        "Kanye West": {"rap": 5},
    }
    assert engine.artist("ye").name == "Kanye West"


def test_enough_people_outvote_a_stated_source():
    stated = source_of({"Wire": {"punk": 12}}, fame=pd.DataFrame({"artist": ["Wire"], "fame": [0.6]}))
    looked_up = read_profiles([Profile("WIRE", Credit.LASTFM, {"art punk": 100}, ("Mannequin",))])
    engine = Engine(build_catalogue([*looked_up, stated]))
    assert engine.describe("Wire") == ["art punk", "punk"]
    assert engine.songs("Wire") == ["Mannequin"]


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.sampled_from(["A", "B", "C", "D", "E", "F"]),
        st.dictionaries(st.sampled_from(["punk", "jazz", "sad", "zzz"]), st.integers(1, 500), min_size=1),
        min_size=1,
    )
)
def test_any_small_table_builds_and_answers_lawfully(tags):
    engine = engine_of(tags)
    for one in tags:
        matches = engine.similar(one)
        scores = [match.score for match in matches]
        assert set(names(matches)) == {
            other for other in tags if other != one and tags[other].keys() & tags[one]
        }
        assert scores == sorted(scores, reverse=True) and all(0 < score <= 1 for score in scores)
        for other in names(matches):
            path = [step.artist for step in engine.frog(one, other)]
            assert (path[0], path[-1], len(set(path))) == (one, other, len(path))
        for tag in tags[one]:
            assert set(names(engine.genre_leaders(tag))) <= {name for name in tags if tag in tags[name]}
            assert set(names(engine.related_genres(tag))) <= {"punk", "jazz"} - {tag}
        assert one not in names(engine.recommend(engine.taste({one: 5})))


def test_artists_with_nothing_between_them_have_no_path():
    engine = engine_of({"A": {"punk": 5}, "B": {"punk": 4}, "C": {"jazz": 5}, "D": {"jazz": 4}})
    with pytest.raises(NoAnswer, match="can't find a way"):
        engine.frog("A", "C")


def test_a_saved_catalogue_answers_the_same_and_replaces_only_its_own_files(tmp_path):
    (mine := tmp_path / "out" / "build-notes").mkdir(parents=True)
    engine_of({"Old": {"jazz": 1}}).catalogue.save(tmp_path / "out")
    engine = engine_of(TAGS)
    engine.catalogue.save(tmp_path / "out")
    assert Engine.load(tmp_path / "out").similar("Wire") == engine.similar("Wire")
    assert mine.exists() and len(list((tmp_path / "out").glob("build-*"))) == 2


def test_a_failed_save_leaves_the_old_catalogue(tmp_path, monkeypatch):
    engine_of(TAGS).catalogue.save(tmp_path / "out")

    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="No space"):
        engine_of({"New": {"jazz": 1}}).catalogue.save(tmp_path / "out")
    assert "Wire" in Engine.load(tmp_path / "out")
    assert len(list((tmp_path / "out").glob("build-*"))) == 1


def test_a_missing_damaged_or_foreign_catalogue_is_named(tmp_path):
    with pytest.raises(BadCatalogue, match="no catalogue"):
        Catalogue.load(tmp_path)
    engine_of(TAGS).catalogue.save(tmp_path)
    fame = next(tmp_path.glob("build-*/fame.npy"))
    fame.write_bytes(fame.read_bytes()[:-1] + b"\x00")
    with pytest.raises(BadCatalogue, match="damaged"):
        Catalogue.load(tmp_path)
    (tmp_path / "catalogue.json").write_text(json.dumps({"format": 999}))
    with pytest.raises(BadCatalogue, match="another version"):
        Catalogue.load(tmp_path)
