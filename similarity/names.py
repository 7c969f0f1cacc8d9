"""One identity for all the spellings of an artist's name or a song's title."""

import re
import unicodedata

# Only the accents of Latin, Greek and Cyrillic go: in Japanese or Hindi a mark makes another word.
_ACCENTS = re.compile("[\u0300-\u036f]")
_LOOKALIKES = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)
_LETTER_SIGNS = re.compile(r"(?<=[a-z])[$!](?=[a-z])|(?<=[a-z])\$|\$(?=[a-z])")  # Ke$ha, P!nk
_ARTICLE = re.compile(r"^the\s+(?!the$)|(?<!^the),\s*the$")  # The The stay whole
_NOT_ASCII_WORD = re.compile(r"[^a-z0-9\x80-\U0010ffff]+")
_GUEST = re.compile(r"\s[(\[]?(?:feat\.?|ft\.|featuring)\s.*", re.IGNORECASE)
_JOIN = re.compile(r"\s*[,/;]\s*|\s+(?:&|\+|and|x|vs\.?|with|feat\.?|ft\.?|featuring)\s+", re.IGNORECASE)
_EDITION = re.compile(
    r"\s(?:-\s|[(\[])[^()\[\]]{0,40}\b(?:remaster(?:ed)?|single version|album version|radio edit)\b.*",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_PLACEHOLDERS = frozenset({"", "[unknown]", "unknown artist", "<untagged>", "<unknown>"})


def fold(text: str) -> str:
    """The text without case or accents."""
    if text.isascii():
        return text.strip().lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).strip().casefold().translate(_LOOKALIKES)


def artist_key(name: str) -> str:
    """What is left of a name without case, accents, punctuation and a leading "The"."""
    text = fold(name).replace("&", " and ").replace(" + ", " and ")
    if "$" in text or "!" in text:
        text = _LETTER_SIGNS.sub(lambda sign: "s" if sign[0] == "$" else "i", text)
    if "the" in text:
        text = _ARTICLE.sub("", text)
    key = _NOT_ASCII_WORD.sub("", text)
    if not key.isascii():
        key = "".join(char for char in key if unicodedata.category(char)[0] in "LNM")
    if key.isdigit() and text.lstrip("(").startswith("+"):
        return f"+{key}"
    return key or "".join(text.split())  # "!!!" is all punctuation


def song_key(title: str) -> str:
    """A title's identity, without "feat." credits and notes such as "- 2011 Remaster"."""
    title = lead_artist(title)
    return artist_key(_EDITION.sub("", title) if "(" in title or "-" in title or "[" in title else title)


def lead_artist(credit: str) -> str:
    """The credit without its "feat." guests. "&" and commas belong to too many real names to split at."""
    guests = _GUEST.search(credit)
    return credit[: guests.start()].rstrip() if guests else credit


def credit_parts(credit: str) -> list[str]:
    """The names that a joint credit might be made of. Only a guess: never an identity."""
    return _JOIN.split(credit)


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey, and XML and UTF-8 cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def is_placeholder(name: str) -> bool:
    """Whether a player wrote this name because it knew none."""
    return name.strip().casefold() in _PLACEHOLDERS
