"""A member's sources merged into totals by artist."""

import json
import zlib
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from similarity import Engine
    from similarity.taste import Taste


class Listening(NamedTuple):
    """Parallel lists, the most played artist first."""

    artists: list[str]
    plays: list[int]
    skips: list[int]
    songs: list[str]  # each artist's most played; "" if no source names one

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(self._asdict()).encode())

    @classmethod
    def unpack(cls, data: bytes) -> "Listening":
        return cls(**json.loads(zlib.decompress(data)))

    @property
    def by_artist(self) -> dict[str, int]:
        return dict(zip(self.artists, self.plays, strict=True))

    def taste(self, engine: "Engine", genre: str | None = None) -> "Taste":
        skips = {artist: count for artist, count in zip(self.artists, self.skips, strict=True) if count}
        return engine.taste(self.by_artist, skips, genre=genre)
