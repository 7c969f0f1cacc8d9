"""Songs. One is described by its own tags, where they are known, added to its artist's."""

from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Ints, best, spans, unit
from similarity.artists import telling_tags
from similarity.catalogue import Catalogue
from similarity.directory import NO_ROW, Artist, Directory
from similarity.genres import leaders
from similarity.names import song_key

ARTIST_POWER = 0.5  # how much the likeness of the artists counts beside that of the tags
# Whoever names a song that has tags of its own wants what sets it apart from the artist's others.
OWN_TAGS_WEIGHT, ARTIST_POWER_BESIDE_OWN_TAGS = 2, 0.3
FAME_WEIGHT = 0.2
CANDIDATES = 2000  # artists
LESS_KNOWN = 0.985  # for each place down an artist's list


class SongMatch(NamedTuple):
    artist: str
    song: str
    score: float
    reasons: list[str]


class SimilarSongs(NamedTuple):
    song: str  # as the catalogue spells it, if it has it
    has_own_tags: bool  # if not, only the artist's were known
    matches: list[SongMatch]


def similar_songs(
    directory: Directory, artist: Artist, title: str, limit: int, allowed: Floats | None
) -> SimilarSongs:
    catalogue = directory.catalogue
    query, has_own_tags = tag_vector(catalogue, artist), False
    if artist.row != NO_ROW:
        for song in range(*catalogue.song_starts[artist.row : artist.row + 2].tolist()):
            if song_key(catalogue.song_titles[song]) == song_key(title):
                tags, weights = catalogue.song_tags.row(song)
                query[tags] += OWN_TAGS_WEIGHT * weights
                title, has_own_tags = catalogue.song_titles[song], bool(len(tags))
    query = unit(query)
    likeness = directory.scores_to_all(artist) * (np.diff(catalogue.song_starts) > 0)
    rows = best(likeness if allowed is None else likeness * allowed, CANDIDATES)
    songs, fits = _best_songs(catalogue, rows, query)
    power = ARTIST_POWER_BESIDE_OWN_TAGS if has_own_tags else ARTIST_POWER
    scores = np.minimum(fits, 1) ** (1 - power) * likeness[rows] ** power
    scores *= np.exp(FAME_WEIGHT * (catalogue.fame[rows] - 1))
    matches = []
    for at in best(scores, limit).tolist():
        theirs = tag_vector(catalogue, directory.at(rows.item(at)))
        tags, weights = catalogue.song_tags.row(songs[at])
        theirs[tags] += weights
        shared = np.flatnonzero(query * theirs)
        reasons = telling_tags(catalogue, shared, np.minimum(query, theirs)[shared], 3)
        matches.append(
            SongMatch(catalogue.names[rows[at]], catalogue.song_titles[songs[at]], scores.item(at), reasons)
        )
    return SimilarSongs(title, has_own_tags, matches)


def genre_songs(catalogue: Catalogue, genre: int, limit: int) -> list[SongMatch]:
    """From each leader, the song that is most of this genre."""
    rows, standing = leaders(catalogue, genre, 200)
    has_songs = catalogue.song_starts[rows + 1] > catalogue.song_starts[rows]
    rows, standing = rows[has_songs], standing[has_songs]
    query = np.zeros(len(catalogue.tag_names))
    query[genre] = 1
    songs, fits = _best_songs(catalogue, rows, query)
    scores = standing * fits / catalogue.tags.dot(rows, query) * catalogue.described[rows]
    return [
        SongMatch(
            catalogue.names[rows[at]], catalogue.song_titles[songs[at]], scores.item(at) / scores.max(), []
        )
        for at in best(scores, limit).tolist()
    ]


def songs_between(catalogue: Catalogue, artist: Artist, beside: list[Artist]) -> list[str]:
    """The artist's songs, the one that best fits the artists on either side first."""
    if artist.row == NO_ROW or len(artist.songs) < 2:
        return artist.songs
    first, end = catalogue.song_starts[artist.row : artist.row + 2].tolist()
    if catalogue.song_tags.starts[first] == catalogue.song_tags.starts[end]:
        return artist.songs  # nothing tells them apart, so the best known leads
    query = np.zeros(len(catalogue.tag_names), np.float32)
    for other in beside:
        query[other.tags] += other.weights
    _, songs, fits = _fits(catalogue, np.array([artist.row]), query)
    return [catalogue.song_titles[song] for song in songs[np.argsort(-fits, kind="stable")].tolist()]


def tag_vector(catalogue: Catalogue, artist: Artist) -> Floats:
    vector = np.zeros(len(catalogue.tag_names))
    vector[artist.tags] = artist.weights
    return vector


def _fits(catalogue: Catalogue, rows: Ints, query: Floats) -> tuple[Ints, Ints, Floats]:
    """Every song of these artists: its artist's position in `rows`, its number, and its fit to the query."""
    owners, songs = spans(catalogue.song_starts, rows)
    dots = catalogue.song_tags.dot(songs, query) + catalogue.tags.dot(rows, query)[owners]
    places = songs - catalogue.song_starts[rows][owners]
    return owners, songs, dots / (catalogue.song_lengths[songs] + 1e-9) * LESS_KNOWN**places


def _best_songs(catalogue: Catalogue, rows: Ints, query: Floats) -> tuple[Ints, Floats]:
    """Each of these artists' best-fitting song. All of them must have one."""
    owners, songs, fits = _fits(catalogue, rows, query)
    order = np.lexsort((-fits, owners))
    firsts = order[np.searchsorted(owners, np.arange(len(rows)))]
    return songs[firsts], fits[firsts]
