"""Autocomplete for artists, songs, genres and trips."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.replies.trips import ARROW, cuts
from similarity import Engine
from similarity.names import artist_key, fold

MOST_CHOICES = 25
LONGEST_CHOICE = 100
OWN_FIRST = 8

_key = lru_cache(20_000)(artist_key)


def fitting(names: Iterable[str]) -> list[str]:
    """A name that is too long is left out, since a shortened one would be a different name."""
    return [name for name in dict.fromkeys(names) if 0 < len(name) <= LONGEST_CHOICE][:MOST_CHOICES]


def artists(engine: Engine, typed: str, favourites: Sequence[str]) -> list[str]:
    """The exact name, then the member's own artists, then the most famous."""
    key = _key(typed)
    own = [name for name in favourites if key in _key(name)][: OWN_FIRST if key else MOST_CHOICES]
    found = (engine.directory.find(name) for name in [typed, *own])
    exact, *spelt = [artist.name if artist else name for name, artist in zip(["", *own], found, strict=True)]
    return fitting([exact, *spelt, *engine.directory.artist_search.complete(typed)])


def trips(engine: Engine, typed: str, favourites: Sequence[str]) -> list[str]:
    """Whole trips where the text starts with a known artist, as well as single artists."""
    single = artists(engine, typed, favourites)
    still_typing = [name for name in single if _key(name).startswith(_key(typed))][:OWN_FIRST]
    for marked in True, False:
        halves = [(engine.directory.find(head), rest) for head, rest in cuts(typed, marked)]
        pairs = [
            start.name + ARROW + end
            for start, rest in [(start, rest) for start, rest in reversed(halves) if start][:2]
            for end in artists(engine, rest, favourites)[:12]
            if end != start.name
        ]
        if pairs:
            return fitting([*still_typing, *pairs])
    return single


def lists(engine: Engine, typed: str, favourites: Sequence[str]) -> list[str]:
    """Completes the last of several artists."""
    done, separator, last = typed.rpartition(";")
    return fitting(f"{done}{separator} {name}".strip() for name in artists(engine, last, favourites))


def songs(engine: Engine, artist: str, typed: str) -> list[str]:
    found = engine.directory.find(artist)
    return fitting(song for song in (found.songs if found else []) if fold(typed) in fold(song))


def genres(engine: Engine, typed: str) -> list[str]:
    return fitting(engine.directory.genre_search.complete(typed))
