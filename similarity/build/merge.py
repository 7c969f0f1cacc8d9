"""Sources -> matrices with one row for each artist, however the sources spell them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
import pandas as pd
import scipy.sparse as sp

from similarity.arrays import Floats, Ints
from similarity.build.overrides import Overrides
from similarity.errors import BadFile
from similarity.names import artist_key, is_placeholder, lead_artist, song_key
from similarity.sources.source import Source
from similarity.tags import Tag, tag_rules

FAMOUS_WEIGHT = 1000  # the least total weight that makes a source's top artist world-famous


@dataclass(frozen=True)
class Merged:
    names: list[str]  # most famous first
    spellings: dict[str, int]  # artist key -> row, aliases included
    separated: dict[str, int]  # exact spelling -> row
    tag_names: list[str]
    tag_keys: list[str]
    tag_kinds: Ints
    votes: sp.csr_array  # artists x tags
    plays: sp.csr_array  # artists x people
    taggings: sp.csr_array  # artists x people
    fame: Floats
    counted_fame: Floats  # the fame that counting people gives, without what a source states
    credits: Ints
    song_artists: Ints  # ascending
    song_titles: list[str]
    song_votes: sp.csr_array  # songs x tags


def merge(sources: Sequence[Source], overrides: Overrides) -> Merged:
    # A source that states fame is curated, so its spellings and its order of songs come first.
    sources = sorted(sources, key=lambda source: (source.fame.empty, source.credit))
    artists = _Artists(sources, overrides)
    tags = _Tags(sources, overrides)
    count = len(artists.names)
    votes = sp.csr_array((count, len(tags.names)), dtype=np.float32)
    stated_fame, counted_fame = np.zeros((2, count), np.float32)
    credits = np.zeros(count, np.uint8)
    plays: list[sp.csr_array] = []
    taggings: list[sp.csr_array] = []
    for source in sources:
        rows = artists.rows_of(source.tags)
        own_votes = _matrix(rows, tags.columns_of(source.tags, artists.keys, rows), source.tags, votes.shape)
        people = pd.Index(pd.concat([source.listeners["person"], source.taggers["person"]]).unique())
        for table, matrices in (source.listeners, plays), (source.taggers, taggings):
            columns = people.get_indexer(pd.Index(table["person"]))
            matrices.append(_matrix(artists.rows_of(table), columns, table, (count, len(people))))
        weight = own_votes.sum(axis=1) + np.diff(plays[-1].indptr)
        if source.fame.empty:
            share = np.log1p(weight) / np.log1p(weight.max(initial=FAMOUS_WEIGHT))
            np.maximum(counted_fame, share, out=counted_fame)
        else:
            rows = artists.rows_of(source.fame)
            np.maximum.at(stated_fame, rows[rows >= 0], source.fame["fame"].to_numpy(np.float32)[rows >= 0])
        credits[weight > 0] |= source.credit.value
        votes += own_votes
    if not votes.nnz:
        raise BadFile("These sources give no artist a usable tag, so there is nothing to build.")
    fame = np.maximum(stated_fame, counted_fame)
    order = np.argsort(-fame, kind="stable")
    artists.reorder(order)
    return Merged(
        artists.names,
        artists.spellings,
        artists.separated,
        tags.names,
        tags.keys,
        tags.kinds,
        votes[order],
        sp.hstack(plays, format="csr")[order],
        sp.hstack(taggings, format="csr")[order],
        fame[order],
        counted_fame[order],
        credits[order],
        *_songs(sources, artists, tags),
    )


class _Artists:
    """Gives every spelling in the sources its row."""

    def __init__(self, sources: Sequence[Source], overrides: Overrides) -> None:
        spelt = _heaviest_first([t for s in sources for t in (s.tags, s.listeners, s.songs)], "artist")
        key_of = {name: artist_key(name) for name in spelt if not is_placeholder(name)}
        same_as = {
            artist_key(alias): artist_key(name)
            for source in sources
            for name, alias in zip(source.aliases["artist"], source.aliases["alias"], strict=True)
        }
        shown = {artist_key(name): name for name in overrides.merge}
        merged = {
            artist_key(other): artist_key(name)
            for name, others in overrides.merge.items()
            for other in others
        }
        same_as = {
            alias: merged.get(key, key) for alias, key in same_as.items() if alias not in shown
        } | merged
        known = set(key_of.values())
        for name, key in key_of.items():
            if (lead := lead_artist(name)) != name and (lead_key := artist_key(lead)) in known:
                same_as.setdefault(key, same_as.get(lead_key, lead_key))

        self.names: list[str] = []
        self.keys: list[str] = []
        self.spellings: dict[str, int] = {}
        self.separated: dict[str, int] = {}
        self._row_of: dict[str, int] = {}
        apart = set(overrides.separate)
        # An artist's own name before any alias of it, so that it is the one shown.
        for name in sorted(key_of, key=lambda name: key_of[name] in same_as):
            key = same_as.get(key_of[name], key_of[name])
            index, entry = (self.separated, name) if name in apart else (self.spellings, key)
            if entry not in index:
                index[entry] = len(self.names)
                self.names.append(name if name in apart else shown.get(key, name.strip()))
                self.keys.append(key)
            self._row_of[name] = index[entry]
        self.spellings |= {
            alias: self.spellings[key] for alias, key in same_as.items() if key in self.spellings
        }
        for name, row in self.separated.items():
            self.spellings.setdefault(key_of[name], row)

    def reorder(self, order: Ints) -> None:
        new_row = np.argsort(order).tolist()
        self.names = [self.names[row] for row in order]
        self.keys = [self.keys[row] for row in order]
        self.spellings, self.separated, self._row_of = (
            dict(sorted(((name, new_row[row]) for name, row in index.items()), key=itemgetter(1)))
            for index in (self.spellings, self.separated, self._row_of)
        )

    def rows_of(self, table: pd.DataFrame) -> Ints:
        return _positions(table["artist"], self._row_of)


class _Tags:
    """Gives every spelling of a tag its column. Opinions and banned tags get none."""

    def __init__(self, sources: Sequence[Source], overrides: Overrides) -> None:
        rules = tag_rules()
        banned = set(map(rules.key, overrides.ban_tags))
        column_of_key: dict[str, int] = {}
        self._column_of: dict[str, int] = {}
        tags: list[Tag] = []
        for spelling in _heaviest_first([t for s in sources for t in (s.tags, s.song_tags)], "tag"):
            if (tag := rules.clean(spelling)) and tag.key not in banned:
                if tag.key not in column_of_key:
                    column_of_key[tag.key] = len(tags)
                    tags.append(tag)
                self._column_of[spelling] = column_of_key[tag.key]
        self.keys = list(column_of_key)
        self.names = [tag.name for tag in tags]
        self.kinds = np.array([tag.kind for tag in tags], np.uint8)
        self._unlisted = {key: column for key, column in column_of_key.items() if key not in rules.vocabulary}

    def columns_of(self, table: pd.DataFrame, artist_keys: list[str], rows: Ints) -> Ints:
        """Each line's column, or -1 where the tag is unwanted or only the artist's own name."""
        columns = _positions(table["tag"], self._column_of)
        for article in "", "the":
            own_name = np.array(
                [*(self._unlisted.get(article + key, -1) for key in artist_keys), -1], np.int32
            )
            columns[columns == own_name[rows]] = -1
        return columns


def _heaviest_first(tables: Sequence[pd.DataFrame], column: str) -> list[str]:
    """The distinct values, table by table."""
    values: list[str] = []
    for table in tables:
        codes, distinct = pd.factorize(table[column])
        weights = np.bincount(codes, table["weight"].to_numpy(float) if "weight" in table else None)
        values += distinct[np.argsort(-weights, kind="stable")].tolist()
    return list(dict.fromkeys(values))


def _positions(values: "pd.Series[str]", position_of: Mapping[str, int]) -> Ints:
    codes, distinct = pd.factorize(values)
    return np.array([position_of.get(value, -1) for value in distinct.tolist()], np.int32)[codes]


def _matrix(rows: Ints, columns: Ints, table: pd.DataFrame, shape: tuple[int, int]) -> sp.csr_array:
    weights = table["weight"].to_numpy(np.float32)
    keep = (rows >= 0) & (columns >= 0) & (weights > 0)
    return sp.csr_array((weights[keep], (rows[keep], columns[keep].astype(np.int32))), shape=shape)


def _songs(sources: Sequence[Source], artists: _Artists, tags: _Tags) -> tuple[Ints, list[str], sp.csr_array]:
    def identified(tables: list[pd.DataFrame]) -> pd.DataFrame:
        table = pd.concat(tables, ignore_index=True)
        keys = {title: song_key(title) for title in table["song"].unique()}
        return table.assign(row=artists.rows_of(table), key=table["song"].map(keys))

    songs = identified([source.songs for source in sources]).query("row >= 0")
    songs = songs.drop_duplicates(["row", "key"]).sort_values("row", kind="stable")
    tagged = identified([source.song_tags for source in sources])
    song_of = pd.MultiIndex.from_frame(songs[["row", "key"]])
    song_rows = song_of.get_indexer(pd.MultiIndex.from_frame(tagged[["row", "key"]])).astype(np.int32)
    columns = tags.columns_of(tagged, artists.keys, tagged["row"].to_numpy())
    votes = _matrix(song_rows, columns, tagged, (len(songs), len(tags.names)))
    return songs["row"].to_numpy(np.int32), songs["song"].str.strip().tolist(), votes
