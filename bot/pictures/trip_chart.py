"""A trip from top to bottom: its artists on the left, and beside them a river of their genres."""

import numpy as np

from bot.pictures.boxes import Box, spread
from bot.pictures.canvas import (
    BACKGROUND,
    BODY,
    INK,
    LEFT,
    MUTED,
    PALETTE,
    PANEL,
    RIGHT,
    STRONG,
    TITLE,
    Canvas,
    Style,
    header_bottom,
)
from bot.pictures.specs import TripChart
from similarity.arrays import Floats

GENRE = Style(11, bold=True)
RIVER_LEFT = 166
NAMES_LEFT = LEFT + 14
LABEL_HEIGHT = 16
LEAST_GAIN = 0.35  # in artists described: a genre that adds less is left out
FAINT = 0.08  # an artist with less than this in the shown genres is partly blank
BLUR = 0.45  # in artists


def draw_trip(trip: TripChart) -> Canvas:
    count = len(trip.artists)
    ends = f"{TITLE.fit(trip.artists[0], 300).words} → {trip.artists[-1]}"
    title = TITLE.wrap(ends, RIGHT - LEFT)
    row = min(max(280 / count, 18), 64)
    top = header_bottom(title) + 11
    river = Box(RIVER_LEFT, top, RIGHT, top + row * count)
    canvas = Canvas(river.bottom + 16)
    canvas.header(f"A trip through {count} artists", title)

    genres, mix = main_genres(trip.shares)
    _draw_river(canvas, river, genres, mix)
    canvas.line([(LEFT + 4, top + row / 2), (LEFT + 4, river.bottom - row / 2)], PANEL, 2)
    for step, artist in enumerate(trip.artists):
        y, is_end = top + row * (step + 0.5), step in (0, count - 1)
        colour = PALETTE[mix[step].argmax()] if mix[step].any() else MUTED
        canvas.disc(LEFT + 4, y, 5 if is_end else 3.5, colour)
        canvas.write(
            (STRONG if is_end else BODY).fit(artist, RIVER_LEFT - NAMES_LEFT - 5), NAMES_LEFT, y, INK
        )
    return canvas


def main_genres(shares: list[dict[str, float]]) -> tuple[list[str], Floats]:
    """The few genres that tell the trip, in order of appearance, and each artist's mix of them."""
    genres = sorted({genre for artist in shares for genre in artist})
    table = np.array([[artist.get(genre, 0.0) for genre in genres] for artist in shares])
    # Where the trip starts and ends matters most.
    importance = np.array([2.5, *[1.0] * (len(shares) - 2), 2.5])
    chosen: list[int] = []
    while len(chosen) < min(len(PALETTE), len(genres)):
        shown = table[:, chosen].sum(axis=1, keepdims=True)
        gains = importance @ (np.sqrt(shown + table) - np.sqrt(shown))
        gains[chosen] = 0
        if gains.max() < LEAST_GAIN:
            break
        chosen.append(int(gains.argmax()))
    chosen.sort(key=lambda column: float(np.average(range(len(shares)), weights=table[:, column])))
    mix = table[:, chosen] / np.maximum(table[:, chosen].sum(axis=1, keepdims=True), FAINT)
    return [genres[column] for column in chosen], mix


def _draw_river(canvas: Canvas, river: Box, genres: list[str], mix: Floats) -> None:
    ys = np.linspace(river.top, river.bottom, round(river.height))
    steps = np.linspace(-0.5, len(mix) - 0.5, len(ys))
    nearness = np.exp(-0.5 * ((steps[:, None] - np.arange(len(mix))) / BLUR) ** 2)
    widths = river.width * (nearness / nearness.sum(axis=1, keepdims=True)) @ mix
    rights = river.left + widths.cumsum(axis=1)
    lefts = rights - widths

    canvas.box(river, PANEL, 0)
    for colour, left, right in zip(PALETTE, lefts.T, rights.T, strict=False):
        canvas.polygon([*zip(left, ys, strict=True), *zip(right[::-1], ys[::-1], strict=True)], colour)
    for bank in (*lefts.T, *rights.T[-1:]):  # so that telling bands apart never rests on colour alone
        canvas.line(zip(bank, ys, strict=True), BACKGROUND, 1)

    labels = [GENRE.fit(genre, river.width - 12) for genre in genres]
    wanted = [
        Box.around(*_widest_point(ys, left, right), label.width + 10, LABEL_HEIGHT + 1)
        for label, left, right in zip(labels, lefts.T, rights.T, strict=True)
    ]
    # A label lies on a patch of its band's colour, which shows only where the band is too narrow for it.
    for label, colour, box in zip(labels, PALETTE, spread(wanted, river.grown(-1, -2)), strict=False):
        canvas.box(box.grown(0, -0.5), colour, 7)
        canvas.write(label, box.x, box.y, BACKGROUND, "centre")


def _widest_point(ys: Floats, left: Floats, right: Floats) -> tuple[float, float]:
    """The middle of the stretch where a label has most room inside the band."""
    windows = np.lib.stride_tricks.sliding_window_view
    starts, ends = windows(left, LABEL_HEIGHT).max(axis=1), windows(right, LABEL_HEIGHT).min(axis=1)
    room = ends - starts + 0.5 * windows(right - left, LABEL_HEIGHT).mean(axis=1)
    roomiest = np.flatnonzero(room >= room.max() - 8)
    at = roomiest.item(len(roomiest) // 2)
    return (starts.item(at) + ends.item(at)) / 2, ys.item(at + LABEL_HEIGHT // 2)
