"""A neighbourhood as a map: each scene a territory, each artist a marker with its name."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from bot.pictures.boxes import Box, flow, spread
from bot.pictures.canvas import (
    BACKGROUND,
    INK,
    LEFT,
    MUTED,
    PALETTE,
    RIGHT,
    SMALL,
    STRONG,
    TITLE,
    WIDTH,
    Canvas,
    Colour,
    Style,
    Text,
    blend,
    header_bottom,
)
from bot.pictures.specs import SceneMap
from similarity.scenes import NO_SCENE, Place, lay_out

FAMOUS = Style(11, bold=True)
FAMOUS_COUNT = 8
# The widest name and the added height: a crowded map first grows, and then cuts its names shorter.
ATTEMPTS = ((164, 0), (164, 50), (164, 100), (130, 100), (100, 150))
FURTHEST_PUSH = 80  # from a label's true place, before the map has grown
MARKER_ROOM = 12
PADDING = 3
LABEL_HEIGHT = 18
REACH = 17  # of a territory beyond its labels
GRAIN = 3  # the spacing of the points at which territories are worked out


class Look(NamedTuple):
    """A scene's colour and, for those who cannot tell colours apart, the shape of its marker."""

    colour: Colour
    corners: int
    radii: tuple[float, ...]  # of the corners, repeating
    turn: float = 0  # in degrees


LOOKS = (
    Look(PALETTE[0], 24, (3.5,)),  # circle
    Look(PALETTE[1], 3, (4.6,)),  # triangle
    Look(PALETTE[2], 4, (4.4,), 45),  # square
    Look(PALETTE[3], 4, (4.4,)),  # diamond
    Look(PALETTE[4], 10, (5, 2.3)),  # star
)
OUTSIDER = Look(MUTED, 8, (4.4, 1.3), 45)  # cross


class Label(NamedTuple):
    place: Place
    text: Text
    box: Box  # of the marker and the text
    push: float  # how far it had to move to find room


def draw_map(picture: SceneMap) -> Canvas:
    neighbourhood = picture.neighbourhood
    places = lay_out(neighbourhood)
    scenes = [scene for scene, _ in Counter(place.scene for place in places).most_common()]
    scenes.sort(key=lambda scene: scene == NO_SCENE)
    looks = {scene: OUTSIDER if scene == NO_SCENE else LOOKS[at] for at, scene in enumerate(scenes)}
    title = TITLE.wrap(neighbourhood.title, RIGHT - LEFT)
    names = [STRONG.fit(scene, 200) for scene in scenes]
    legend = flow(
        [name.width + MARKER_ROOM + 9 for name in names], LEFT, RIGHT + 9, header_bottom(title) + 4, 15, 3
    )
    top = legend[-1].bottom + 20
    area = Box(LEFT, top, RIGHT, top + 40 + 10 * len(places))
    labels = place_labels(places, neighbourhood.centre, area)

    canvas = Canvas(max(area.bottom, *(label.box.bottom for label in labels)) + 18)
    canvas.header("The closer, the more alike", title)
    for look, name, box in zip(looks.values(), names, legend, strict=True):
        _draw_marker(canvas, box.left + 4, box.y, look)
        canvas.write(name, box.left + MARKER_ROOM, box.y, look.colour)
    _draw_territories(canvas, labels, looks)
    for place, text, box, _ in labels:
        look = looks[place.scene]
        ink = blend(look.colour, INK, 0.75)
        if place.name == neighbourhood.centre:
            canvas.box(box.grown(0, -1.5), look.colour, 9)
            look, ink = look._replace(colour=BACKGROUND), BACKGROUND
            box = box.grown(-4, 0)
        _draw_marker(canvas, box.left + PADDING + 4, box.y, look)
        canvas.write(text, box.left + PADDING + MARKER_ROOM, box.y, ink)
    return canvas


def place_labels(places: list[Place], centre: str | None, area: Box) -> list[Label]:
    """Labels that never overlap."""
    for name_width, added in ATTEMPTS:
        labels = _labels(places, centre, area._replace(bottom=area.bottom + added), name_width)
        if max(label.push for label in labels) <= FURTHEST_PUSH + added:
            break
    return labels


def _labels(places: list[Place], centre: str | None, area: Box, name_width: float) -> list[Label]:
    # The centre and the famous choose their spots first.
    places = sorted(places, key=lambda place: (place.name != centre, -place.fame))
    # The longer side runs down the picture, since names need the width.
    downs, acrosses = _evened([place.x for place in places]), _evened([place.y for place in places])
    texts, wanted = [], []
    for rank, (place, down, across) in enumerate(zip(places, downs, acrosses, strict=True)):
        is_centre = place.name == centre
        style = STRONG if is_centre else FAMOUS if rank < FAMOUS_COUNT else SMALL
        texts.append(style.fit(place.name, 190 if is_centre else name_width))
        width = texts[-1].width + MARKER_ROOM + 2 * PADDING + 9 * is_centre
        height = LABEL_HEIGHT + 5 * is_centre
        left, top = area.left + across * (area.width - width), area.top + down * (area.height - height)
        wanted.append(Box(left, top, left + width, top + height))
    boxes = spread(wanted, area, [place.scene for place in places])
    pushes = [math.dist((box.x, box.y), (wish.x, wish.y)) for box, wish in zip(boxes, wanted, strict=True)]
    return [Label(*parts) for parts in zip(places, texts, boxes, pushes, strict=True)]


def _evened(values: list[float]) -> list[float]:
    """Halfway to even spacing, in the same order: t-SNE's clumps are too tight for their names."""
    ranks = np.argsort(np.argsort(values, kind="stable"))
    return [
        (value + (rank + 0.5) / len(values)) / 2 for value, rank in zip(values, ranks.tolist(), strict=True)
    ]


def _draw_marker(canvas: Canvas, x: float, y: float, look: Look) -> None:
    angles = np.radians(look.turn + np.arange(look.corners) * 360 / look.corners)
    radii = np.resize(look.radii, look.corners)
    canvas.polygon(zip(x + radii * np.sin(angles), y - radii * np.cos(angles), strict=True), look.colour)


def _draw_territories(canvas: Canvas, labels: list[Label], looks: dict[str, Look]) -> None:
    """Tints the ground around each scene's labels, up to where another scene's are nearer."""
    bottom = max(label.box.bottom for label in labels)
    xs, ys = (
        np.arange(0, WIDTH, GRAIN) + GRAIN / 2,
        np.arange(0, bottom + 3 * REACH, GRAIN)[:, None] + GRAIN / 2,
    )
    claims = np.zeros((len(looks), len(ys), len(xs)))
    for claim, scene in zip(claims, looks, strict=True):
        for box in (label.box for label in labels if label.place.scene == scene):
            beyond_ends = np.maximum(abs(xs - box.x) - box.width / 2 + 12, 0)
            claim += np.exp(-((beyond_ends / REACH) ** 2)) * np.exp(-(((ys - box.y) / REACH) ** 2))
    for at, (claim, look) in enumerate(zip(claims, looks.values(), strict=True)):
        rival = np.delete(claims, at, axis=0).max(axis=0, initial=0)
        if look is not OUTSIDER:
            canvas.shade(claim - 1.2 * rival - 0.25, GRAIN, blend(BACKGROUND, look.colour, 0.2))
