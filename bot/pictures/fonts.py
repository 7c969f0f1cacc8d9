"""Which font draws each character, and what to write instead when none can."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby

from anyascii import anyascii
from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

INTER = str(files("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf")  # Latin, Cyrillic and Greek
# Pillow looks for these in the system's font folders. The first one found is used.
CJK_FILES = ("NotoSansCJK-Medium.ttc", "NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc")
SCRIPT_SAMPLES = {
    "Japanese": "あア",
    "Korean": "한",
    "Chinese": "汉漢",
    "Cyrillic": "Ж",
    "Greek": "Ω",
    "Thai": "ก",
    "Arabic": "ع",
    "Hebrew": "א",
    "Devanagari": "क",
}
NO_SUCH_CHARACTER = "\U0010ffff"


def missing_scripts() -> list[str]:
    """The scripts that are written in Latin letters on this machine, for want of a font."""
    return [script for script, sample in SCRIPT_SAMPLES.items() if not all(map(_file_for, sample))]


def legible(text: str) -> str:
    """The text on one line, in characters that the fonts have."""
    # NFKC turns the fancy letters of Discord names into plain ones.
    text = unicodedata.normalize("NFKC", " ".join(text.split()))
    written = " ".join("".join(map(_stand_in, text)).split())
    return written or _emoji_names(text) or "?"


def runs(text: str, size: float, bold: bool) -> list[tuple[str, FreeTypeFont]]:
    """Legible text in stretches, each with the font that draws it."""
    return [("".join(run), _font(file or INTER, size, bold)) for file, run in groupby(text, _file_for)]


def _stand_in(character: str) -> str:
    category = unicodedata.category(character)
    is_stacked_accent = unicodedata.name(character, "").startswith("COMBINING")
    if category.startswith("C") or is_stacked_accent:
        return ""
    if _file_for(character):
        return character
    return "" if category in ("So", "Sk") else anyascii(character)  # emoji and their skin tones


def _emoji_names(text: str) -> str:
    return " ".join(anyascii(text).replace(":", " ").replace("_", " ").split())


@cache
def _font_files() -> tuple[str, ...]:
    for name in CJK_FILES:
        try:
            return INTER, str(ImageFont.truetype(name).path)
        except OSError:
            continue
    return (INTER,)


@cache
def _font(file: str, size: float, bold: bool) -> FreeTypeFont:
    font = ImageFont.truetype(file, size)
    if file == INTER:
        font.set_variation_by_name("Bold" if bold else "Medium")
    return font


@lru_cache(maxsize=20_000)
def _file_for(character: str) -> str | None:
    """Pillow cannot list a font's characters, but it draws all the missing ones as the same box."""
    for file in _font_files():
        if _glyph(file, character) != _glyph(file, NO_SUCH_CHARACTER):
            return file
    return None


def _glyph(file: str, character: str) -> bytes:
    return bytes(_probe(file).getmask(character))


@cache
def _probe(file: str) -> FreeTypeFont:
    # The basic layout draws a character as it is, where the full one would dress up a lone vowel sign.
    return ImageFont.truetype(file, 16, layout_engine=ImageFont.Layout.BASIC)
