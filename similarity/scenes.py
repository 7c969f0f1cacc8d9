"""The map of an artist's or a genre's neighbourhood: who is on it, in which scene, and where."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from similarity.arrays import Floats, Ints, Mask, unit
from similarity.artists import BLAND, TELLING
from similarity.catalogue import Catalogue
from similarity.directory import Artist
from similarity.engine import Engine
from similarity.errors import NoAnswer

ARTISTS = 32
SCENE_COUNTS = (3, 4, 5)
SMALLEST_SCENE = 3
BLAND_WORTH = 0.2  # "rock" names a scene only when nothing else can
SCENE_BONUS = 0.12  # how much less clear-cut the scenes may be for the sake of one more
SCENE_PULL = 0.45  # draws a scene's members together, so that it is one patch on the map
FEWEST_FOR_TSNE = 5
NO_SCENE = "other"  # better than calling Haydn a modernist because he is nearest to them


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """All that `lay_out` needs, so that a worker process can do without the catalogue."""

    title: str
    centre: str | None  # if there is one, it is the first of `names`
    names: list[str]
    vectors: Floats
    fame: Floats
    tags: list[str]  # those that may name a scene
    tag_worth: Floats  # how good a name each would be
    tag_shares: Floats  # artists x tags: votes as a share of those for the artist's top tag


class Place(NamedTuple):
    name: str
    x: float  # 0 to 1, along the map's longer side
    y: float  # 0 to 1
    scene: str
    fame: float


def neighbourhood(engine: Engine, artist: str | None, genre: str | None) -> Neighbourhood:
    """An artist and its nearest, within the genre if there is one; or else the genre's leaders."""
    centre = None
    if artist is not None:
        centre = engine.artist(artist).name
        names = [centre, *(match.name for match in engine.similar(artist, ARTISTS - 1, genre=genre))]
        title = f"Around {centre}" + ("" if genre is None else f", in {engine.genre_name(genre)}")
    elif genre is not None:
        names = [leader.name for leader in engine.genre_leaders(genre, ARTISTS)]
        title = f"The world of {engine.genre_name(genre)}"
    else:
        raise NoAnswer("Name an artist or a genre to map.")
    artists = [engine.artist(name) for name in names]
    vectors, fame = np.array([one.vector for one in artists]), np.array([one.fame for one in artists])
    return Neighbourhood(title, centre, names, vectors, fame, *_naming_tags(engine.catalogue, artists))


def lay_out(neighbourhood: Neighbourhood) -> list[Place]:
    """A place for each artist, in the neighbourhood's order, and the same ones each time."""
    vectors = unit(neighbourhood.vectors.astype(float))
    scene_names, scenes = _scenes(neighbourhood, vectors)
    pulls = np.diag([0 if name == NO_SCENE else SCENE_PULL for name in scene_names])
    points = _flatten(np.hstack([vectors, pulls[scenes]]))
    return [
        Place(name, x, y, scene_names[scene], fame)
        for name, (x, y), scene, fame in zip(
            neighbourhood.names, points.tolist(), scenes.tolist(), neighbourhood.fame.tolist(), strict=True
        )
    ]


def _naming_tags(catalogue: Catalogue, artists: list[Artist]) -> tuple[list[str], Floats, Floats]:
    columns = np.unique(np.concatenate([artist.tags for artist in artists]))
    shares = np.zeros((len(artists), len(columns)))
    for row, artist in zip(shares, artists, strict=True):
        row[np.searchsorted(columns, artist.tags)] = artist.votes / (artist.votes.max(initial=0) or 1)
    # Squared, because a genre makes a far better name than a mood or a decade.
    worth = TELLING[catalogue.tag_kinds[columns]] ** 2 * np.sqrt(catalogue.tag_rarity[columns])
    usable = worth > 0
    tags = [catalogue.tag_names[column] for column in columns[usable].tolist()]
    return tags, worth[usable] * [BLAND_WORTH if tag in BLAND else 1 for tag in tags], shares[:, usable]


def _scenes(neighbourhood: Neighbourhood, vectors: Floats) -> tuple[list[str], Ints]:
    """The scenes' names and each artist's scene. Of several clusterings, the easiest to name wins."""
    from scipy.cluster.hierarchy import fcluster, ward

    clusterings = [np.zeros(len(vectors), int)]
    if counts := [count for count in SCENE_COUNTS if count * SMALLEST_SCENE <= len(vectors)]:
        # The vectors know of audiences too, but only a difference in tags can be given a name.
        described = unit(neighbourhood.tag_shares * neighbourhood.tag_worth)
        trees = [ward(np.hstack([weight * vectors, described])) for weight in (0.3, 1, 3)]
        clusterings = [fcluster(tree, count, "maxclust") - 1 for tree in trees for count in counts]

    def merit(scenes: Ints) -> float:
        sizes = np.bincount(scenes)
        _, contrasts = _name_scenes(neighbourhood, scenes)
        clear = float(np.average(contrasts * (sizes >= SMALLEST_SCENE), weights=np.sqrt(sizes)))
        return clear * (1 + SCENE_BONUS * len(sizes))

    scenes = max(clusterings, key=merit)
    names, _ = _name_scenes(neighbourhood, scenes)
    return [*names, NO_SCENE], _rehomed(neighbourhood, names, scenes)


def _rehomed(neighbourhood: Neighbourhood, names: list[str], scenes: Ints) -> Ints:
    """An artist that lacks its scene's tag moves to the scene whose tag it has most of, or to NO_SCENE."""
    if not set(names) <= set(neighbourhood.tags):
        return scenes
    fits = neighbourhood.tag_shares[:, [neighbourhood.tags.index(name) for name in names]]
    homes = np.where(fits.any(axis=1), fits.argmax(axis=1), len(names))
    return np.where(fits[np.arange(len(scenes)), scenes] > 0, scenes, homes)


def _name_scenes(neighbourhood: Neighbourhood, scenes: Ints) -> tuple[list[str], Floats]:
    """A different name for each scene, and how well it sets the scene apart."""
    members = [scenes == scene for scene in range(scenes.max() + 1)]
    contrasts = np.array([_contrasts(neighbourhood, inside) for inside in members])
    # A scene that no tag sets apart goes by its best known member.
    names = [
        f"like {neighbourhood.names[np.where(inside, neighbourhood.fame, -1).argmax()]}" for inside in members
    ]
    chosen = np.zeros(len(members))
    while contrasts.max(initial=0) > 0:
        scene, tag = divmod(int(contrasts.argmax()), len(neighbourhood.tags))
        names[scene], chosen[scene] = neighbourhood.tags[tag], contrasts[scene, tag]
        contrasts[scene] = contrasts[:, tag] = 0
    return names, chosen


def _contrasts(neighbourhood: Neighbourhood, inside: Mask) -> Floats:
    """How much more each tag fits these artists than the rest. It must fit most of them to count for much."""
    ours, theirs = neighbourhood.tag_shares[inside], neighbourhood.tag_shares[~inside]
    lead = ours.mean(axis=0) - theirs.sum(axis=0) / max(len(theirs), 1)
    contrasts: Floats = lead * (ours > 0).mean(axis=0) ** 2 * neighbourhood.tag_worth
    return contrasts


def _flatten(vectors: Floats) -> Floats:
    """Points in the unit square, near each other where the vectors are."""
    from sklearn.manifold import TSNE

    # The jitter parts artists that are described alike, which would otherwise share one point.
    jitter = np.random.default_rng(0).normal(0, 1e-3, (len(vectors), vectors.shape[1] + 1))
    points = np.pad(vectors, ((0, 0), (0, 1))) + jitter
    if len(points) == 1:
        return np.full((1, 2), 0.5)
    if len(points) >= FEWEST_FOR_TSNE:
        perplexity = min(10, len(points) / 3)
        tsne = TSNE(perplexity=perplexity, method="exact", max_iter=500, learning_rate=10, random_state=0)
        points = tsne.fit_transform(points)
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False).Vh[:2].T
    low, high = points.min(axis=0), points.max(axis=0)
    scaled: Floats = 0.5 + (points - (low + high) / 2) / (high - low + 1e-6)
    return scaled.clip(0, 1)
