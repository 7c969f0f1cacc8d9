import csv
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat import suggestions
from bot.questions import Frog, Neighbours, Similar
from bot.replies.markdown import DESCRIPTION_LIMIT, description
from bot.replies.playlist_files import WRITERS
from bot.replies.refusals import refusal
from bot.replies.reply import bold, line, paginate, small
from bot.replies.trips import Unclear, settle_trip, several_names
from bot.replies.voice import Voice
from similarity.errors import UnknownName
from similarity.frog import Step
from tests.standins.catalogues import engine_of


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("Wire Blur", "Wire", "Blur"),
        ("wire TO blur", "Wire", "Blur"),
        ("Wire→Blur", "Wire", "Blur"),
        ("Wire -> Blur", "Wire", "Blur"),
        ("Black Sabbath Charli xcx", "Black Sabbath", "Charli xcx"),
        ("Built to Spill to A Day to Remember", "Built to Spill", "A Day to Remember"),
        ("Built to Spill Blur", "Built to Spill", "Blur"),
        ("Wire to The Cure", "Wire", "The Cure"),
    ],
)
def test_both_ends_fit_in_one_option(starter, typed, start, end):
    assert settle_trip(starter, Frog(typed)) == Frog(start, end)


def test_an_unclear_trip_is_asked_about(starter):
    engine = engine_of({name: {"rock": 1} for name in ("Big", "Big Star", "Star Ship", "Ship")})
    with pytest.raises(Unclear) as unclear:
        settle_trip(engine, Frog("Big Star Ship"))
    assert list(unclear.value.readings) == ["Big → Star Ship", "Big Star → Ship"]
    with pytest.raises(Unclear, match="Where to from Black Sabbath"):
        settle_trip(starter, Frog("black sabbath"))
    with pytest.raises(UnknownName, match="Blurr"):
        settle_trip(starter, Frog("Wire Blurr"))


def test_a_known_name_is_not_cut_into_two_other_artists():
    engine = engine_of({name: {"rock": 1} for name in ("Iron Maiden", "Iron", "Maiden")})
    with pytest.raises(Unclear, match="Where to from Iron Maiden"):
        settle_trip(engine, Frog("Iron Maiden"))


def test_a_suggestion_replaces_only_the_kind_of_name_that_was_unknown():
    reply = refusal(UnknownName("artist", "punk", ["Daft Punk"]), Similar("punk", genre="punk"))
    assert reply.buttons[0].action == Similar("Daft Punk", genre="punk")


def test_commas_inside_known_names_survive_a_list(starter):
    assert several_names(starter, "Tyler, The Creator; Blur, Wire;") == ("Tyler, The Creator", "Blur", "Wire")


def test_autocomplete_forgives_and_puts_my_artists_first(starter):
    assert suggestions.artists(starter, "radoihead", [])[0] == "Radiohead"
    assert suggestions.artists(starter, "bjork", [])[0] == "Björk"
    assert suggestions.artists(starter, "the cu", [])[0] == "The Cure"
    assert suggestions.artists(starter, "inte", ["Interstellar Shed"])[:2] == [
        "Interstellar Shed",
        "Interpol",
    ]
    assert suggestions.artists(starter, "", ["wire"])[:2] == ["Wire", starter.artists[0]]
    assert "Wire → Blur" in suggestions.trips(starter, "wire blu", [])[:3]
    assert suggestions.trips(starter, "Wire to ", ["Wire", "Blur"])[0] == "Wire → Blur"
    assert not any("→" in choice for choice in suggestions.trips(starter, "The Be", []))
    assert suggestions.trips(starter, "Built to Sp", [])[0] == "Built to Spill"
    assert suggestions.lists(starter, "Blur; interp", [])[0] == "Blur; Interpol"
    assert suggestions.genres(starter, "postpu")[0] == "post-punk"
    assert suggestions.songs(starter, "interpol", "obs") == ["Obstacle 1"]


@given(typed=st.text(max_size=120))
def test_autocomplete_stays_inside_discords_limits(starter, typed):
    for choices in suggestions.trips(starter, f"Wire {typed}", []), suggestions.genres(starter, typed):
        assert len(choices) <= 25 and all(1 <= len(choice) <= 100 for choice in choices)


@given(st.lists(st.text("*_`~|[]()<>@#\\:/ \nab😀", max_size=90), min_size=1, max_size=60))
def test_no_name_becomes_markup_or_overflows(names):
    text = description([part for name in names for part in (line(name), small(name))])
    assert len(text.encode("utf-16-le")) <= 2 * DESCRIPTION_LIMIT
    for row in text.split("\n"):
        unescaped = re.sub(r"\\.", "", row)
        assert not re.search(r"[_`~|\[\]<>]|.\*.|@(?!\u200b)|://|^#+ ", unescaped)


def test_links_give_way_before_text_does():
    text = description([line(bold(f"Band {n}", "https://example.org/" + "x" * 300)) for n in range(25)])
    assert text.splitlines() == [f"**Band {n}**" for n in range(25)]


@given(count=st.integers(0, 60))
def test_paging_reaches_every_item_once(count):
    question, seen = Neighbours(), []
    while True:
        shown, buttons = paginate(range(count), question)
        seen += [item for _, item in shown]
        if not buttons or (question := buttons[-1].action).page == 0:
            break
    assert seen == list(range(count))


def test_names_stay_text_in_exported_playlists(starter):
    steps = [Step("=cmd|' /C calc'!A0", '<b>&"x"\x00'), Step("+44", None), Step("Björk", "Jóga\nII")]
    files = {suffix: write("A & B", steps, Voice(starter)) for suffix, write in WRITERS.items()}
    rows = list(csv.reader(io.StringIO(files[".csv"].decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["Artist", "'=cmd|' /C calc'!A0", "'+44", "Björk"]
    assert rows[2][2] == "https://open.spotify.com/search/%2B44"
    titles = ElementTree.fromstring(files[".xspf"]).iter("{http://xspf.org/ns/0/}title")
    assert [title.text for title in titles] == ["A & B", '<b>&"x" ', "Jóga II"]
    assert files[".txt"].decode().splitlines()[1:] == ["+44", "Björk - Jóga II"]
