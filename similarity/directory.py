"""Finding an artist or a tag by name, in the catalogue or among those learnt since it was built."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from similarity import likeness
from similarity.arrays import Floats, Ints, best, unit
from similarity.catalogue import Catalogue
from similarity.credits import Credit
from similarity.errors import UnknownName
from similarity.names import artist_key, lead_artist
from similarity.profile import Profile
from similarity.search import NameSearch
from similarity.tags import Kind, tag_rules

NO_ROW = -1
WELL_DESCRIBED = 0.6  # about three people's tags


class Artist(NamedTuple):
    name: str
    row: int  # NO_ROW for a newcomer that the catalogue has never heard of
    fame: float
    credit: Credit
    tags: Ints
    weights: Floats
    votes: Floats
    vector: Floats
    neighbours: Ints
    scores: Floats
    songs: list[str]

    @property
    def is_thin(self) -> bool:
        return float(self.weights @ self.weights) < WELL_DESCRIBED**2


class Directory:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.at = lru_cache(4096)(self._at)  # a reply asks about each of its artists several times
        self.newcomers: dict[str, Artist] = {}
        self.artist_search = NameSearch(catalogue.spellings, catalogue.names, artist_key)
        sizes = catalogue.by_tag.sizes
        usable = np.where(
            catalogue.tag_kinds == Kind.OTHER, 0, sizes * (1 + 9 * (catalogue.tag_kinds == Kind.GENRE))
        )
        genres = {catalogue.tag_keys[column]: column for column in best(usable, len(usable)).tolist()}
        self.genre_search = NameSearch(genres, catalogue.tag_names, lambda name: tag_rules().key(name))

    def row(self, name: str) -> int:
        """The artist's row, or NO_ROW. A "feat." credit belongs to its lead artist."""
        row = self.catalogue.separated.get(name)
        if row is None:
            row = self.catalogue.spellings.get(artist_key(name))
        if row is None:
            return NO_ROW if (lead := lead_artist(name)) == name else self.row(lead)
        return row

    def find(self, name: str) -> Artist | None:
        if self.newcomers and (newcomer := self.newcomers.get(artist_key(lead_artist(name)))):
            return newcomer
        row = self.row(name)
        return None if row == NO_ROW else self.at(row)

    def artist(self, name: str) -> Artist:
        if (artist := self.find(name)) is None:
            raise UnknownName("artist", name, self.artist_search.nearest(name))
        return artist

    def _at(self, row: int) -> Artist:
        catalogue = self.catalogue
        first, end = catalogue.tags.starts[row : row + 2].tolist()
        first_song, song_end = catalogue.song_starts[row : row + 2].tolist()
        return Artist(
            catalogue.names[row],
            row,
            catalogue.fame.item(row),
            Credit(catalogue.credits.item(row)),
            catalogue.tags.columns[first:end],
            catalogue.tags.values[first:end],
            catalogue.votes.values[first:end],
            catalogue.vectors[row],
            *catalogue.neighbours.row(row),
            catalogue.song_titles[first_song:song_end],
        )

    def genre(self, name: str) -> int:
        """The column of any tag, however it is spelt."""
        column = self.catalogue.tag_columns.get(tag_rules().key(name))
        if column is None or not len(self.catalogue.by_tag.row(column)[0]):
            raise UnknownName("genre", name, self.genre_search.nearest(name))
        return column

    def scores_to_all(self, artist: Artist) -> Floats:
        """The artist against every row, for questions that its stored neighbours cannot answer."""
        catalogue, count = self.catalogue, len(self.catalogue.names)
        tags = catalogue.by_tag.total(artist.tags, artist.weights, count)
        audience: Floats | float = 0.0
        heard = 0.0
        if artist.row != NO_ROW:
            audience = catalogue.by_person.total(*catalogue.audience.row(artist.row), count)
            heard = catalogue.heard.item(artist.row)
        missing = likeness.missing_audience(
            np.array([artist.fame]), np.array([heard]), catalogue.fame, catalogue.heard
        )
        close = likeness.closeness(tags, audience, missing[0])
        scores = likeness.as_score(close * catalogue.pull) * likeness.shares_anything(close)
        if artist.row != NO_ROW:
            scores[artist.row] = 0
        return scores

    def learn(self, profile: Profile) -> bool:
        """Answer for this artist from now on, ahead of the next build. False if none of its tags is known."""
        catalogue = self.catalogue
        votes_for: dict[int, float] = {}
        for tag, votes in profile.votes.items():
            if (column := catalogue.tag_columns.get(tag_rules().key(tag))) is not None:
                votes_for[column] = votes_for.get(column, 0) + votes
        if not votes_for:
            return False
        tags = np.array(sorted(votes_for))
        counts = np.array([votes_for[tag] for tag in tags.tolist()])
        weights = likeness.tag_weights(counts, catalogue.tag_rarity[tags])
        weights /= np.sqrt(weights @ weights + likeness.THIN_TAGS)
        common = tags < len(catalogue.tag_vectors)
        vector = unit(weights[common] @ catalogue.tag_vectors[tags[common]])
        row, songs = self.row(profile.name), list(profile.songs)
        artist = Artist(
            profile.name,
            row,
            profile.fame,
            profile.credit,
            tags,
            weights,
            counts,
            vector,
            tags,
            counts,
            songs,
        )
        scores = self.scores_to_all(artist)
        nearest = best(scores, 100)
        self.newcomers[artist_key(profile.name)] = artist._replace(neighbours=nearest, scores=scores[nearest])
        return True
