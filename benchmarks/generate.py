"""Seeded inputs of realistic size and shape. The music in them is made up."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd

from similarity.names import artist_key

ARTISTS = 21_000  # at scale 1, as in Lastfm-ArtistTags2007
RARE_TAGS = 142_000  # at scale 1, of which about 100,000 get used
MOST_TAGS = 100  # for one artist
CLUSTER_SIZE = 70  # on average
CLUSTER_TAGS = 60
FAMILIES = 24
KINDS = tomllib.loads((files("bandhop_data") / "tags.toml").read_text("utf-8"))["kinds"]

_ONSETS = [*"bcdfghjklmnprstvwz", "", "bl", "br", "ch", "cr", "dr", "fl", "gr", "sh", "sl", "st", "th", "tr"]
_VOWELS = [*"aeiou" * 3, "ai", "ea", "oo", "ou", "y"]
_CODAS = [*[""] * 8, *"lmnrst", "ck", "nd", "ng"]


class Artists(NamedTuple):
    """Most famous first."""

    names: np.ndarray
    fame: np.ndarray  # about the votes for the artist's top tag
    clusters: np.ndarray  # two for each artist: its own, and one that it leans towards


def long_tail(random, count, size, power=1.0, head=1):
    """Numbers below `count`, each with a chance in proportion to (number + head) ** -power."""
    chances = np.cumsum((np.arange(count) + float(head)) ** -power)
    return np.searchsorted(chances, random.random(size) * chances[-1])


def phrases(random, count):
    """Distinct pronounceable names of one to three words, some of which are common."""
    size, vocabulary = 2 * count + 100, max(count, 1000)
    syllables = sum(
        (random.choice(np.array(part, object), (3, vocabulary)) for part in (_VOWELS, _CODAS)),
        random.choice(np.array(_ONSETS, object), (3, vocabulary)),
    )
    words = syllables[0] + np.where(random.random(vocabulary) < 0.6, syllables[1], "")
    words += np.where(random.random(vocabulary) < 0.08, syllables[2], "")
    first, second, third = words[long_tail(random, vocabulary, (3, size), 0.7, 20)]
    length = random.random(size)
    found = first + np.where(length > 0.2, " " + second, "") + np.where(length > 0.88, " " + third, "")
    return np.array(list({artist_key(name): name for name in found}.values())[:count], object)


@cache
def artists(scale):
    random, count = np.random.default_rng(1), round(ARTISTS * scale)
    names = np.array([name.title() for name in phrases(random, count)], object)
    names = np.where(random.random(count) < 0.08, "The " + names, names)
    fame = 6000 * (np.arange(count) / scale + 8) ** -0.68
    clusters = max(count // CLUSTER_SIZE, FAMILIES)
    own = long_tail(random, clusters, count, 0.8, clusters / 20)
    sibling = (own + FAMILIES * random.integers(1, 6, count)) % (clusters - clusters % FAMILIES)
    other = np.where(random.random(count) < 0.7, sibling, random.permutation(own))
    return Artists(names, fame, np.column_stack([own, other]))


def artist_tags(scale):
    """A table of artist (a place in `artists(scale)`), tag and count."""
    random, (_, fame, clusters) = np.random.default_rng(2), artists(scale)
    genres, others = KINDS["genre"], [tag for kind, tags in KINDS.items() if kind != "genre" for tag in tags]
    ubiquitous = ["seen live", "rock", "alternative", "indie", "favorites", "pop", "electronic", "american"]
    known = list(dict.fromkeys([*genres, *others, *ubiquitous]))
    rare = pd.Index(phrases(random, round(RARE_TAGS * scale**0.8))).difference(known, sort=False)
    tags = np.array([*known, *rare], object)
    everywhere = np.array([known.index(tag) for tag in [*ubiquitous, *random.permutation(others)]])

    # The vocabulary lists related genres together, so a family is a run of it. A cluster mixes some of its
    # family's genres with moods, places and tags of its own, and further down its list has more of the last.
    families = np.arange(len(genres) - len(genres) % FAMILIES).reshape(FAMILIES, -1)
    shape = clusters.max() + 1, CLUSTER_TAGS
    mix = random.random(shape) * np.linspace(0.45, 1.6, CLUSTER_TAGS)
    of_family = families[
        np.arange(shape[0])[:, None] % FAMILIES, random.integers(0, families.shape[1], shape)
    ]
    of_its_own = len(known) + long_tail(random, len(rare) // 10, shape, 0.5)
    signatures = np.select([mix < 0.4, mix < 0.6], [of_family, random.choice(everywhere, shape)], of_its_own)

    draws = np.clip(fame * random.lognormal(0, 0.85, len(fame)) * 3.68, 2, 175).astype(int)
    artist = np.repeat(np.arange(len(fame)), draws)
    size, (own, other) = len(artist), clusters[artist].T
    place = long_tail(random, CLUSTER_TAGS, size, 0.9)
    origins = [  # the share of draws, the tag, and how many votes it tends to get
        (0.30, signatures[own, place], (place + 1) ** -0.5),
        (0.12, signatures[other, place], 0.5 * (place + 1) ** -0.5),
        (0.14, families[own % FAMILIES, long_tail(random, families.shape[1], size)], 0.4),
        (0.17, everywhere[long_tail(random, len(everywhere), size)], 0.3),
        (0.03, random.integers(0, len(genres), size), 0.05),
        (0.24, len(known) + long_tail(random, len(rare), size, 0.72, 5), 0.03),
    ]
    shares, choices, strengths = zip(*origins, strict=True)
    origin = random.choice(len(origins), size, p=shares)
    votes = fame[artist] * np.choose(origin, strengths) * random.lognormal(-2, 1, size)
    rows = pd.DataFrame({"artist": artist, "tag": np.choose(origin, choices), "count": votes})
    rows = rows.groupby(["artist", "tag"], as_index=False).sum()
    rows = rows.sort_values(["artist", "count"], ascending=[True, False]).groupby("artist").head(MOST_TAGS)
    return rows.assign(tag=pd.Categorical.from_codes(rows["tag"], tags), count=rows["count"].astype(int) + 1)


def write_artist_tags(path, scale):
    """A file shaped like ArtistTags.dat. Scale 1 has 21,000 artists and about 940,000 lines."""
    random, rows = np.random.default_rng(3), artist_tags(scale)
    ids = (random.bytes(16).hex() for _ in artists(scale).names)
    starts = [
        f"{i[:8]}-{i[8:12]}-{i[12:16]}-{i[16:20]}-{i[20:]}<sep>{name}<sep>"
        for i, name in zip(ids, artists(scale).names, strict=True)
    ]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            f"{starts[artist]}{tag}<sep>{count}\n" for artist, tag, count in rows.itertuples(index=False)
        )


def listeners(scale, count, size, seed=0, names=None):
    """Each listener's plays of `size` artists, most played first. A tenth are in no catalogue.

    Another catalogue's `names` take the place of the made-up ones, and set the scale.
    """
    made_up, fame, clusters = artists(scale if names is None else len(names) / ARTISTS)
    random, names = np.random.default_rng(seed), made_up if names is None else np.array(names, object)
    unknown = np.array([f"{name.title()} Trio" for name in phrases(random, 100 * size)], object)
    strangers = max(size // 10, size - len(names))
    for _ in range(count):
        favourites = clusters[long_tail(random, len(names), 4), 0]
        liking = np.ones(clusters.max() + 1)
        liking[np.isin(np.arange(len(liking)) % FAMILIES, favourites % FAMILIES)] = 6
        liking[favourites] = 100
        wait = random.exponential(size=len(names)) / (fame * liking[clusters].sum(axis=1))
        rows = np.argpartition(wait, size - strangers - 1)[: size - strangers]
        played = [*names[rows[np.argsort(wait[rows])]], *random.choice(unknown, strangers, replace=False)]
        plays = (random.lognormal(8, 0.7) * (np.arange(size) + 3.0) ** -1.1).astype(int) + 1
        yield dict(zip(played, plays.tolist(), strict=True))


def write_export(path, scale, plays, seed=0, names=None):
    """A lastfm-to-csv export over 15 years. 500,000 plays have about 7,000 artists and 90,000 songs."""
    random = np.random.default_rng(seed)
    played = next(listeners(scale, 1, round(1.4 * plays**0.65), seed, names))
    artist = long_tail(random, len(played), plays, 1.05, 8)
    song = long_tail(random, 120, plays, 1.8, 2)
    titles = np.array([title.title() for title in phrases(random, max(plays // 3, 1000))], object)
    first = random.integers(0, len(titles), len(played))[artist]
    minutes = np.sort(random.integers(0, 15 * 365 * 24 * 60, plays))
    dates = pd.Timestamp("2025-01-01") - pd.to_timedelta(minutes, "min")
    columns = {
        "artist": np.array(list(played), object)[artist],
        "album": titles[(first - 1 - song // 12) % len(titles)],
        "track": titles[(first + song) % len(titles)],
        "date": dates.strftime("%d %b %Y %H:%M"),
    }
    pd.DataFrame(columns).to_csv(path, header=False, index=False)
