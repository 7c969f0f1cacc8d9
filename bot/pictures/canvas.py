"""The colours, text and shapes that all pictures share.

Every length is in the pixels of a phone, where a picture is 360 wide: text of size 11 looks like 11 px there.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from PIL import Image, ImageDraw

from bot.pictures import fonts
from bot.pictures.boxes import Box
from similarity.arrays import Floats

Colour = tuple[int, int, int]

WIDTH = 360
MARGIN = 16
LEFT, RIGHT = MARGIN, WIDTH - MARGIN
OVERSAMPLING = 2  # Pillow's shapes have hard edges, so they are drawn large and scaled down
SCALE = 2 * OVERSAMPLING
TITLE_LINE = 22
LONGEST_TEXT = 120  # characters: more than any line can hold

BACKGROUND: Colour = (19, 20, 34)
PANEL: Colour = (39, 41, 62)
INK: Colour = (246, 246, 252)
MUTED: Colour = (165, 169, 194)
# Okabe and Ito's colour-blind-safe palette, its darker colours lightened to carry dark text.
PALETTE: tuple[Colour, ...] = (
    (86, 180, 233),
    (240, 165, 20),
    (222, 135, 184),
    (24, 184, 140),
    (240, 228, 66),
    (100, 135, 240),
    (235, 112, 48),
)


@dataclass(frozen=True)
class Text:
    """One line that the fonts can draw. Make it with `Style.fit`."""

    words: str
    style: "Style"

    @cached_property
    def width(self) -> float:
        runs = fonts.runs(self.words, self.style.size * SCALE, self.style.bold)
        return sum(font.getlength(run) for run, font in runs) / SCALE


@dataclass(frozen=True)
class Style:
    size: float
    bold: bool = False

    def fit(self, words: str, width: float = RIGHT - LEFT) -> Text:
        """The words, shortened if they are wider than this."""
        words = fonts.legible(words)[:LONGEST_TEXT]
        text = Text(words, self)
        while words and (needed := text.width) > width:
            words = words[: min(len(words) - 1, int(len(words) * width / needed) + 1)].rstrip()
            text = Text(words + "…", self)
        return text

    def wrap(self, words: str, width: float) -> list[Text]:
        """The words on one line, or on two if they need it."""
        parts = fonts.legible(words)[: 2 * LONGEST_TEXT].split()
        count = 1
        while count < len(parts) and Text(" ".join(parts[: count + 1]), self).width <= width:
            count += 1
        return [self.fit(" ".join(line), width) for line in (parts[:count], parts[count:]) if line]


TITLE = Style(18, bold=True)
BODY = Style(12)
STRONG = Style(12, bold=True)
SMALL = Style(11)


def blend(under: Colour, over: Colour, amount: float) -> Colour:
    red, green, blue = (round(low + (high - low) * amount) for low, high in zip(under, over, strict=True))
    return red, green, blue


def header_bottom(title: Sequence[Text]) -> float:
    return 31 + TITLE_LINE * len(title)


def _pixels(points: Iterable[tuple[float, float]]) -> list[tuple[int, int]]:
    return [(round(x * SCALE), round(y * SCALE)) for x, y in points]


class Canvas:
    def __init__(self, height: float) -> None:
        self._image = Image.new("RGB", (WIDTH * SCALE, round(height) * SCALE), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)

    def write(
        self,
        text: Text,
        x: float,
        y: float,
        colour: Colour = INK,
        align: Literal["left", "centre", "right"] = "left",
    ) -> None:
        """`y` is the middle of the line."""
        x = (x - text.width * {"left": 0, "centre": 0.5, "right": 1}[align]) * SCALE
        baseline = (y + 0.35 * text.style.size) * SCALE
        for run, font in fonts.runs(text.words, text.style.size * SCALE, text.style.bold):
            self._draw.text((x, baseline), run, colour, font, anchor="ls")
            x += font.getlength(run)

    def header(self, caption: str, title: Sequence[Text] = ()) -> None:
        """What kind of picture this is, whose it is, and its title. It ends at `header_bottom`."""
        self.write(SMALL.fit(caption, 260), LEFT, 20, MUTED)
        self.write(STRONG.fit("bandhop"), RIGHT, 20, PALETTE[3], "right")
        for number, line in enumerate(title):
            self.write(line, LEFT, header_bottom(title[:number]) + TITLE_LINE / 2)

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        self._draw.rounded_rectangle([round(edge * SCALE) for edge in box], round(radius * SCALE), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._draw.circle((x * SCALE, y * SCALE), radius * SCALE, colour)

    def polygon(self, points: Iterable[tuple[float, float]], colour: Colour) -> None:
        self._draw.polygon(_pixels(points), colour)

    def line(self, points: Iterable[tuple[float, float]], colour: Colour, width: float) -> None:
        self._draw.line(_pixels(points), colour, round(width * SCALE))

    def shade(self, field: Floats, grain: int, colour: Colour) -> None:
        """Fills where the field is positive. Its values are `grain` apart, from the top left corner."""
        coarse = Image.fromarray((128 + 200 * field).clip(0, 255).astype("uint8"))
        if (used := coarse.point(lambda level: level >= 100).getbbox()) is None:
            return
        left, top, right, bottom = (edge * grain * SCALE for edge in used)
        fine = coarse.resize((right - left, bottom - top), Image.Resampling.BICUBIC, used)
        self._image.paste(colour, (left, top), fine.point(lambda level: 255 * (level >= 128), "1"))

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(OVERSAMPLING).save(file, "PNG", compress_level=2)
        return file.getvalue()
