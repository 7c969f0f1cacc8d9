import pytest
from hypothesis import given
from hypothesis import strategies as st

from similarity.names import artist_key, lead_artist, song_key
from similarity.tags import Kind, tag_rules


@pytest.mark.parametrize(
    "spellings",
    [
        ["Motörhead", "Motorhead", "MOTÖRHEAD"],
        ["Charli XCX", "Charli xcx", " charli  xcx "],
        ["The Cure", "Cure", "Cure, The"],
        ["The The", "the the", "The, The"],
        ["Tyler, The Creator", "Tyler the Creator"],
        ["Earth, Wind & Fire", "Earth Wind and Fire"],
        ["Florence + the Machine", "Florence & The Machine"],
        ["Ke$ha", "Kesha"],
        ["Panic! At The Disco", "Panic at the Disco"],
        ["MØ", "MO"],
        ["+44", "(+44)"],
        ["Кино", "КИНО"],
        ["ＹＯＡＳＯＢＩ", "YOASOBI"],
    ],
)
def test_spellings_of_one_artist_share_a_key(spellings):
    assert len(set(map(artist_key, spellings))) == 1


def test_different_artists_keep_different_keys():
    names = [
        "The The",
        "The",
        "!!!",
        "???",
        "+44",
        "44",
        "Above & Beyond",
        "Beyond",
        "Black Country, New Road",
    ]
    names += ["Black Country", "バンド", "ハント", "소녀시대", "किशोर", "कशर", "Them", "M", "†††"]
    keys = set(map(artist_key, names))
    assert len(keys) == len(names)
    assert "" not in keys


@given(st.text(st.characters(categories=["Lu", "Ll"], max_codepoint=0x17F), min_size=1))
def test_case_and_outer_spaces_never_matter(name):
    assert artist_key(f"  {name.upper()} ") == artist_key(name)


def test_guests_are_split_off_but_joint_names_are_not():
    assert lead_artist("Eminem feat. Rihanna") == lead_artist("Eminem (ft. Dido)") == "Eminem"
    assert lead_artist("Little Feat") == "Little Feat"
    assert lead_artist("Simon & Garfunkel") == "Simon & Garfunkel"


def test_a_remaster_is_the_same_song():
    assert song_key("Disorder - 2007 Remaster") == song_key("Disorder (Remastered)") == song_key("disorder")
    assert song_key("Disorder - Live") != song_key("Disorder")


@pytest.mark.parametrize(
    ("shown", "spellings"),
    [
        ("post-punk", ["post punk", "Post-Punk", "postpunk"]),
        ("70s", ["70 s", "70's", "1970s", "seventies", "1977"]),
        ("00s", ["2000s", "2004"]),
        ("rnb", ["R&B", "r and b", "r'n'b"]),
        ("drum and bass", ["Drum & Bass", "drum'n'bass", "DnB"]),
    ],
)
def test_spellings_of_one_tag_are_shown_one_way(shown, spellings):
    assert {tag_rules().clean(tag).name for tag in spellings} == {shown}


def test_opinions_and_phrases_are_not_genres():
    rules = tag_rules()
    assert not any(map(rules.clean, ["seen live", "Favourites", "albums I own", "<3", "awesome rock"]))
    assert all(map(rules.clean, ["cool jazz", "singer-songwriter", "lovers rock"]))
    assert rules.clean("swedish death metal").kind is Kind.GENRE
    assert rules.clean("queer as folk").kind is Kind.OTHER
