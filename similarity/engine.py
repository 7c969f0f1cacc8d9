"""The front of the engine: names in, answers out. Each answer is worked out in its own module."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from similarity import artists, genres, songs
from similarity.arrays import Floats, best
from similarity.artists import Match
from similarity.catalogue import Catalogue
from similarity.compat import Compatibility
from similarity.directory import Artist, Directory
from similarity.genres import Ranked
from similarity.profile import Profile
from similarity.songs import SimilarSongs, SongMatch
from similarity.taste import Taste, Tastes

if TYPE_CHECKING:  # these import scipy, which most terminal questions can do without
    from similarity.frog import Pond, Step
    from similarity.recommend import Pick


class Engine:
    """Answers questions from one catalogue. An unknown name raises `UnknownName`, a `LookupError`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.directory = Directory(catalogue)
        self.tastes = Tastes(self.directory)

    @classmethod
    def load(cls, folder: str | Path) -> "Engine":
        return cls(Catalogue.load(Path(folder)))

    def warmed_up(self) -> "Engine":
        """Do now what the first questions would otherwise wait for."""
        _ = self.pond, self.catalogue.tag_columns
        for search in self.directory.artist_search, self.directory.genre_search:
            search.complete("warm up")
        return self

    def __contains__(self, name: str) -> bool:
        return self.directory.find(name) is not None

    @property
    def artists(self) -> Sequence[str]:
        """Every name in the catalogue, most famous first."""
        return self.catalogue.names

    def artist(self, name: str) -> Artist:
        return self.directory.artist(name)

    def genre_name(self, name: str) -> str:
        return self.catalogue.tag_names[self.directory.genre(name)]

    def songs(self, name: str) -> list[str]:
        return list(self.artist(name).songs)

    def learn(self, profile: Profile) -> bool:
        return self.directory.learn(profile)

    def describe(self, name: str, limit: int = 4) -> list[str]:
        """The artist's most telling tags."""
        artist = self.artist(name)
        return artists.telling_tags(self.catalogue, artist.tags, artist.weights, limit)

    def artist_genres(self, name: str) -> dict[str, float]:
        """How an artist divides among genres, largest first."""
        artist = self.artist(name)
        return genres.genre_shares(
            self.catalogue, np.zeros_like(artist.tags), artist.tags, artist.weights, np.ones(1)
        )

    def shared_tags(self, one: str, other: str, limit: int = 3) -> list[str]:
        return artists.shared_tags(self.catalogue, self.artist(one), self.artist(other), limit)

    def new_tags(self, before: str, after: str, limit: int = 2) -> list[str]:
        return artists.new_tags(self.catalogue, self.artist(before), self.artist(after), limit)

    def similar(
        self,
        name: str,
        limit: int = 10,
        metric: str | None = None,
        *,
        genre: str | None = None,
        deep_cuts: bool = False,
        unheard_by: Taste | None = None,
    ) -> list[Match]:
        artist = self.directory.artist(name)
        allowed = self._allowed(genre, deep_cuts, unheard_by)
        return artists.similar(self.directory, artist, max(limit, 0), metric, allowed)

    def similar_songs(
        self,
        name: str,
        song: str,
        limit: int = 10,
        *,
        genre: str | None = None,
        deep_cuts: bool = False,
        unheard_by: Taste | None = None,
    ) -> SimilarSongs:
        """At most one song for each artist. A song that is not known is described by its artist."""
        allowed = self._allowed(genre, deep_cuts, unheard_by)
        return songs.similar_songs(self.directory, self.artist(name), song, limit, allowed)

    def genre_leaders(self, genre: str, limit: int = 10) -> list[Ranked]:
        return genres.ranked(
            self.catalogue.names, *genres.leaders(self.catalogue, self.directory.genre(genre), limit)
        )

    def related_genres(self, genre: str, limit: int = 10) -> list[Ranked]:
        return genres.related(self.catalogue, self.directory.genre(genre), limit)

    def genre_songs(self, genre: str, limit: int = 10) -> list[SongMatch]:
        return songs.genre_songs(self.catalogue, self.directory.genre(genre), limit)

    def membership(self, genre: str) -> Floats:
        """How far each row belongs to the genre: up to 1, and 0 for a stray tag."""
        return genres.membership(self.catalogue, self.directory.genre(genre))

    def frog(
        self,
        start: str,
        end: str,
        *,
        length: int | None = None,
        via: Sequence[str] = (),
        avoid: Sequence[str] = (),
        variation: int = 0,
    ) -> list["Step"]:
        """`length` counts artists. A trip from an artist to itself tours its neighbours."""
        stops = [self.artist(name) for name in (start, *via, end)]
        return self.pond.playlist(stops, length, [self.artist(name) for name in avoid], variation)

    @cached_property
    def pond(self) -> "Pond":
        from similarity.frog import Pond

        return Pond(self.directory)

    def taste(
        self,
        plays: Mapping[str, float],
        skips: Mapping[str, float] | None = None,
        *,
        genre: str | None = None,
    ) -> Taste:
        return self.tastes.make(plays, skips or {}, None if genre is None else self.membership(genre))

    def compat(self, mine: Taste, theirs: Taste) -> Compatibility:
        return Compatibility(mine, theirs)

    def compat_matrix(self, mine: Sequence[Taste], theirs: Sequence[Taste]) -> Floats:
        from similarity.crowd import Crowd

        crowd = Crowd(theirs)
        return np.array([crowd.percents(taste) for taste in mine]).reshape(len(mine), len(theirs))

    def blend(self, mine: Taste, theirs: Taste, avoid: Sequence[str] = ()) -> list[str]:
        """A path from my favourites to theirs through what we share, among artists that we play."""
        from similarity.blend import blend

        return [
            self.artists[row] for row in blend(self.catalogue, mine, theirs, self.tastes.ids(list(avoid)))
        ]

    def genre_shares(self, taste: Taste) -> dict[str, float]:
        """How the plays of a taste's top known artists divide among genres, largest first."""
        top = best(taste.plays * taste.known, genres.TELLING_ARTISTS)
        return genres.genre_shares(
            self.catalogue, *self.catalogue.tags.gather(taste.ids[top]), taste.plays[top]
        )

    def obscurity(self, taste: Taste) -> float:
        """From 0, only the most famous, to 1, only artists whom the catalogue has not heard of."""
        return 1 - float(
            self.catalogue.fame[taste.rows] @ taste.plays[taste.known] / (taste.plays.sum() or 1)
        )

    def recommend(
        self, taste: Taste, limit: int = 10, *, among: Taste | None = None, genre: str | None = None
    ) -> list["Pick"]:
        """`among` keeps to the artists of a friend's taste, and favours their favourites."""
        from similarity.recommend import recommend

        wanted = np.ones(len(self.artists)) if genre is None else self.membership(genre).astype(float)
        if among is not None:
            wanted *= np.bincount(among.rows, np.sqrt(among.plays[among.known]), len(wanted))
        return recommend(self.catalogue, taste, limit, wanted)

    def _allowed(self, genre: str | None, deep_cuts: bool, unheard_by: Taste | None) -> Floats | None:
        """1 for each row that passes the filters, or None if there are none."""
        if genre is None and not deep_cuts and unheard_by is None:
            return None
        allowed = np.ones(len(self.artists)) if genre is None else np.sign(self.membership(genre))
        if deep_cuts:
            allowed *= self.catalogue.fame < artists.DEEP_CUT_FAME
        if unheard_by is not None:
            allowed[unheard_by.rows] = 0
        return allowed
