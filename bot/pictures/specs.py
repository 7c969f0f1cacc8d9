"""What each picture shows, as plain data that can be sent to a worker process."""

from dataclasses import dataclass

from similarity.scenes import Neighbourhood

ALT_TEXT_LIMIT = 1024  # Discord's
NAME_LIMIT = 40  # so that one endless name cannot crowd out the rest of a description


@dataclass(frozen=True)
class CompatCard:
    percent: int
    verdict: str
    names: tuple[str, str]
    genres: list[tuple[str, float, float]]  # up to 6, with each person's share from 0 to 1
    shared: list[str]  # up to 6 artists

    @property
    def file_name(self) -> str:
        return "compat.png"

    @property
    def alt_text(self) -> str:
        one, other = (_cut(name) for name in self.names)
        text = f"{one} and {other} are a {self.percent}% match: {self.verdict.rstrip('.')}."
        if self.genres:
            shares = (f"{_cut(genre)} {mine:.0%} and {theirs:.0%}" for genre, mine, theirs in self.genres)
            text += f" Their genres, side by side: {'; '.join(shares)}."
        if self.shared:
            text += f" Both play {_listed(self.shared)}."
        return _cut(text, ALT_TEXT_LIMIT)


@dataclass(frozen=True)
class TripChart:
    artists: list[str]  # 2 to 25
    shares: list[dict[str, float]]  # each artist's genres

    @property
    def file_name(self) -> str:
        return "trip.png"

    @property
    def alt_text(self) -> str:
        stops = (
            f"{_cut(artist)} ({max(shares, key=shares.__getitem__)})" if shares else _cut(artist)
            for artist, shares in zip(self.artists, self.shares, strict=True)
        )
        ends = f"from {_cut(self.artists[0])} to {_cut(self.artists[-1])}"
        return _cut(f"Genres fading into one another {ends}: {', '.join(stops)}.", ALT_TEXT_LIMIT)


@dataclass(frozen=True)
class SceneMap:
    neighbourhood: Neighbourhood

    @property
    def file_name(self) -> str:
        return "map.png"

    @property
    def alt_text(self) -> str:
        title, artists = _cut(self.neighbourhood.title, 2 * NAME_LIMIT), _listed(self.neighbourhood.names)
        text = f"{title}: a map on which similar artists sit together, coloured by scene. It shows {artists}."
        return _cut(text, ALT_TEXT_LIMIT)


Picture = CompatCard | TripChart | SceneMap


def _cut(text: str, limit: int = NAME_LIMIT) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _listed(names: list[str]) -> str:
    return ", ".join(_cut(name) for name in names)
