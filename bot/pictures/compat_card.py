"""The card for two listeners: their match, their genres back to back, and the artists they share."""

import numpy as np

from bot.pictures.boxes import Box, flow
from bot.pictures.canvas import (
    BODY,
    INK,
    LEFT,
    MUTED,
    PALETTE,
    PANEL,
    RIGHT,
    SMALL,
    WIDTH,
    Canvas,
    Style,
)
from bot.pictures.specs import CompatCard

MINE, THEIRS = PALETTE[:2]
PERCENT = Style(50, bold=True)
HEADING = Style(14, bold=True)
MIDDLE = WIDTH / 2
RADIUS = 37
NAMES_Y = 146
GENRES_TOP = 160
ROW = 23
GENRE_WIDTH = 116
SHARE_WIDTH = 34  # kept free for the number at the end of a bar
CHIP_PADDING = 9


def draw_card(card: CompatCard) -> Canvas:
    genres_bottom = GENRES_TOP + ROW * len(card.genres)
    artists = [BODY.fit(artist, 200) for artist in card.shared]
    chips = flow(
        [artist.width + 2 * CHIP_PADDING for artist in artists], LEFT, RIGHT, genres_bottom + 30, 23, 5
    )
    canvas = Canvas((chips[-1].bottom if chips else genres_bottom) + 16)
    canvas.header("Taste match")

    _draw_circles(canvas, card.percent, x=LEFT + 2 * RADIUS, y=81)
    verdict = HEADING.wrap(card.verdict, RIGHT - MIDDLE) if card.verdict else []
    y = 81 - 8.5 * len(verdict)
    canvas.write(PERCENT.fit(f"{card.percent}%"), MIDDLE - 2, y)
    for number, line in enumerate(verdict):
        canvas.write(line, MIDDLE, y + 34 + 17 * number)

    canvas.write(HEADING.fit(card.names[0], MIDDLE - LEFT - 6), LEFT, NAMES_Y, MINE)
    canvas.write(HEADING.fit(card.names[1], MIDDLE - LEFT - 6), RIGHT, NAMES_Y, THEIRS, "right")
    _draw_genres(canvas, card.genres)

    if chips:
        canvas.write(SMALL.fit("Both play"), LEFT, genres_bottom + 17, MUTED)
    for artist, chip in zip(artists, chips, strict=True):
        canvas.box(chip, PANEL, 11)
        canvas.write(artist, chip.x, chip.y, align="centre")
    return canvas


def _draw_circles(canvas: Canvas, percent: int, x: float, y: float) -> None:
    """Two circles that only touch at 0% and are all but one at 100%."""
    offset = 1 - min(max(percent / 100, 0), 1) * 0.93  # of each centre, in radii
    canvas.disc(x - offset * RADIUS, y, RADIUS, MINE)
    canvas.disc(x + offset * RADIUS, y, RADIUS, THEIRS)
    if offset < 1:
        angles = np.linspace(-1, 1, 60) * np.arccos(offset)
        across, down = RADIUS * (np.cos(angles) - offset), RADIUS * np.sin(angles)
        canvas.polygon(
            [*zip(x + across, y + down, strict=True), *zip(x - across, y - down, strict=True)], INK
        )


def _draw_genres(canvas: Canvas, genres: list[tuple[str, float, float]]) -> None:
    largest = max((share for _, *shares in genres for share in shares), default=0) or 1
    inner = GENRE_WIDTH / 2 + 3
    longest_bar = MIDDLE - LEFT - inner - SHARE_WIDTH
    for row, (genre, mine, theirs) in enumerate(genres):
        y = GENRES_TOP + ROW * (row + 0.5)
        canvas.write(SMALL.fit(genre, GENRE_WIDTH), MIDDLE, y, align="centre")
        for share, side, colour in ((mine, -1, MINE), (theirs, 1, THEIRS)):
            length = max(longest_bar * share / largest, 2)
            bar = Box.around(MIDDLE + side * (inner + length / 2), y, length, 14)
            canvas.box(bar, colour if share >= 0.005 else PANEL, min(3, length / 3))
            number_x = MIDDLE + side * (inner + length + 4)
            canvas.write(SMALL.fit(f"{share:.0%}"), number_x, y, MUTED, "left" if side > 0 else "right")
