"""What members type and ask: seeded, varied, and more often about famous artists."""

from string import ascii_lowercase

import numpy as np

from benchmarks.generate import long_tail
from similarity.tags import Kind

MIX = {"autocomplete": 60, "similar": 25, "genre": 10, "frog": 3, "compat": 2}  # in every hundred
TYPING = {"prefix": 0.8, "typo": 0.15, "miss": 0.05}


class Asker:
    def __init__(self, engine, members=0):
        self.random, self._engine, self._members = np.random.default_rng(0), engine, members
        catalogue = engine.catalogue
        is_genre = (catalogue.tag_kinds == Kind.GENRE) & (catalogue.by_tag.sizes >= 10)
        self._genres = [catalogue.tag_names[column] for column in np.flatnonzero(is_genre)]
        self._rows = iter(long_tail(self.random, len(engine.artists), 200_000, 0.8, 20))

    def artist(self):
        return self._engine.artists[next(self._rows)]

    def genre(self):
        return self._genres[self.random.integers(len(self._genres))]

    def typed(self, kind, name):
        """The start of the name, with or without a wrong letter, or letters that start no name."""
        if kind == "miss":
            return "".join(self.random.choice(list(ascii_lowercase), self.random.integers(4, 20)))
        if kind == "prefix":
            return name[: self.random.integers(1, len(name) + 1)].lower()
        letters = list(name[: self.random.integers(5, 20)].lower())
        letters[self.random.integers(len(letters))] = self.random.choice(list(ascii_lowercase))
        return "".join(letters)

    def interactions(self, count, mix=MIX):
        """Each is a kind from `mix` and its options. Every run of the mix has its exact shares."""
        kinds = [kind for kind, share in mix.items() for _ in range(share)]
        order = [kind for _ in range(count // len(kinds) + 1) for kind in self.random.permutation(kinds)]
        return [(str(kind), self._options(kind)) for kind in order[:count]]

    def _options(self, kind):
        user, friend = (self.random.choice(self._members, 2, replace=False) + 1).tolist()
        match kind:
            case "autocomplete":
                typing = self.random.choice(list(TYPING), p=list(TYPING.values()))
                return {"user": user, "artist": self.typed(typing, self.artist())}
            case "similar":
                return {"user": user, "artist": self.artist()}
            case "genre":
                return {"user": user, "name": self.genre()}
            case "frog":
                return {"user": user, "start": self.artist(), "end": self.artist()}
        return {"user": user, "friend": friend}


def send(discord, kind, options):
    if kind == "autocomplete":
        return discord.autocomplete("similar", "artist", **options)
    return discord.command(kind, **options)
