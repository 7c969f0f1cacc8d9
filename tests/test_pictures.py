import io
import pickle
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from bot.pictures import fonts
from bot.pictures.boxes import Box
from bot.pictures.canvas import BODY, PALETTE
from bot.pictures.draw import draw
from bot.pictures.scene_map import place_labels
from bot.pictures.specs import CompatCard, SceneMap, TripChart
from bot.pictures.trip_chart import main_genres
from similarity.scenes import Neighbourhood, Place

NAMES = [
    "宇多田ヒカル",
    "방탄소년단",
    "周杰伦",
    "Кино",
    "Μίκης",
    "บอดี้สแลม",
    "فيروز",
    "Sơn Tùng",
    "🎸🔥",
    "a👍🏽\u200d\n\0b",
]
LONG = "W" * 1100


def scene_map(names):
    count, random = len(names), np.random.default_rng(0)
    tags = ["shoegaze", "britpop", "dub", "idm", LONG]
    vectors, fame, shares = random.random((count, 8)), random.random(count), np.eye(5)[np.arange(count) % 5]
    return SceneMap(
        Neighbourhood(f"Around {names[0]}", names[0], names, vectors, fame, tags, np.ones(5), shares)
    )


CARD = CompatCard(72, "Close", ("Maya", "Tom"), [("post-punk", 0.31, 0.12)], ["Wire", "Blur"])
TRIP = TripChart(["Wire", "Blur"], [{"post-punk": 0.7, "punk": 0.3}, {"britpop": 1.0}])
MAP = scene_map(NAMES)
EXTREMES = {
    "empty card": CompatCard(0, "", ("", "\u200b"), [], []),
    "zero shares": CompatCard(100, "Twins", ("a", "b"), [("pop", 0, 0)], []),
    "full card": CompatCard(1, LONG, (LONG, LONG), [(LONG, 1, 0.001)] * 6, [LONG] * 6),
    "trip without genres": TripChart(["a", "b"], [{}, {}]),
    "longest trip": TripChart([LONG] * 25, [{f"{step}{LONG}": 1.0} for step in range(25)]),
    "lone artist": scene_map(["Wire"]),
    "crowded map": scene_map([f"{number}{LONG}" for number in range(36)]),
}


@pytest.fixture(params=["this machine", "no system fonts"])
def host(request, monkeypatch):
    if request.param == "no system fonts":
        monkeypatch.setattr(fonts, "_font_files", lambda: (fonts.INTER,))
    fonts._file_for.cache_clear()
    yield request.param
    fonts._file_for.cache_clear()


@pytest.mark.parametrize("picture", [CARD, TRIP, MAP], ids=lambda picture: picture.file_name)
def test_a_picture_is_the_same_each_time(picture):
    assert draw(picture) == draw(pickle.loads(pickle.dumps(picture)))


@pytest.mark.parametrize("picture", EXTREMES.values(), ids=EXTREMES)
def test_extreme_inputs_give_an_opaque_picture_that_fits_a_phone(picture):
    image = Image.open(io.BytesIO(draw(picture)))
    assert (image.format, image.mode) == ("PNG", "RGB")
    assert image.height < 2.2 * image.width
    assert 0 < len(picture.alt_text) <= 1024


def test_alt_text_says_what_is_shown():
    assert all(
        part in CARD.alt_text for part in ("Maya and Tom", "72%", "post-punk 31% and 12%", "Wire, Blur")
    )
    assert "Wire (post-punk), Blur (britpop)" in TRIP.alt_text
    assert all(name in MAP.alt_text for name in NAMES)


@pytest.mark.parametrize("seed", range(6))
def test_map_labels_never_overlap_or_leave_the_sides(seed):
    random = np.random.default_rng(seed)
    scatter, longest = random.choice([0, 0.1, 1]), random.choice([8, 40])
    places = [
        Place(f"{number}{'m' * random.integers(longest)}", *random.random(2) * scatter, str(number % 5), 0.5)
        for number in range(36)
    ]
    area = Box(16, 80, 344, 440)
    boxes = [label.box for label in place_labels(places, places[0].name, area)]
    assert len(boxes) == len(places)
    assert all(box.left > area.left - 0.1 and box.right < area.right + 0.1 for box in boxes)
    for one, other in combinations(boxes, 2):
        across = min(one.right, other.right) - max(one.left, other.left)
        down = min(one.bottom, other.bottom) - max(one.top, other.top)
        assert min(across, down) < 1e-6


def test_a_trip_shows_its_ends_genres_in_order_and_drops_traces():
    shares = [{"punk": 0.99, "ska": 0.01}, *({f"genre {step}": 1.0} for step in range(20)), {"dub": 1.0}]
    genres, mix = main_genres(shares)
    assert (genres[0], genres[-1], len(genres)) == ("punk", "dub", len(PALETTE))
    assert "ska" not in genres
    assert mix[0, 0] == mix[-1, -1] == 1


def test_no_name_is_drawn_with_a_missing_glyph_box(host):
    for name in NAMES:
        written = fonts.legible(name)
        assert written != "?"
        for run, font in fonts.runs(written, 20, bold=False):
            box = bytes(font.getmask("\U0010fffd"))
            assert all(bytes(font.getmask(character)) != box for character in run), name


@pytest.mark.parametrize("host", ["no system fonts"], indirect=True)
def test_a_bare_host_transliterates_only_what_it_must(host):
    assert fonts.legible("Кино Μίκης Björk さくら🌸") == "Кино Μίκης Björk sakura"
    assert {"Japanese", "Korean", "Chinese"} <= set(fonts.missing_scripts())
    assert not {"Cyrillic", "Greek"} & set(fonts.missing_scripts())


def test_decorated_discord_names_are_written_plainly():
    assert [fonts.legible(name) for name in ("𝓓𝓲𝓶𝓪 🔥", "x\u0336y\u0336", "🎸")] == ["Dima", "xy", "guitar"]


def test_only_text_that_is_too_long_is_shortened():
    short, long = BODY.fit("Wire", 100), BODY.fit("Godspeed You! Black Emperor", 100)
    assert short.words == "Wire"
    assert long.words.startswith("Godspeed") and long.words.endswith("…") and long.width <= 100


def test_describing_a_picture_loads_no_heavy_library():
    code = "import sys, bot.pictures.specs; print({'PIL', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
