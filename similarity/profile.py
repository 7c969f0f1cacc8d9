"""What a music service says about one artist."""

import math
from dataclasses import dataclass

from similarity.credits import Credit


@dataclass(frozen=True)
class Profile:
    name: str
    credit: Credit
    tags: dict[str, float]  # on the service's own scale
    songs: tuple[str, ...] = ()
    listeners: int = 0  # of its top song; 0 if the service does not say

    @property
    def votes(self) -> dict[str, float]:
        """The tags on the catalogue's scale. Last.fm gives shares of 100, MusicBrainz a handful of votes."""
        top = max(self.tags.values(), default=0)
        top_votes = 30 if self.credit is Credit.LASTFM else 8
        return {tag: top_votes * weight / top for tag, weight in self.tags.items() if weight > 0}

    @property
    def fame(self) -> float:
        """A thousand listeners give 0.25, three million 0.95."""
        return min(max(0.2 * math.log10(self.listeners) - 0.35, 0.1), 1.0) if self.listeners else 0.35
