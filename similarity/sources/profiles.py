"""Artists that were looked up at a music service."""

from collections.abc import Collection

import pandas as pd

from similarity.profile import Profile
from similarity.sources.source import Source


def read_profiles(profiles: Collection[Profile]) -> list[Source]:
    """One source for each service."""
    sources = []
    for credit in sorted({profile.credit for profile in profiles}):
        own = [profile for profile in profiles if profile.credit is credit]
        tags = [(p.name, tag, votes) for p in own for tag, votes in p.votes.items()]
        sources.append(
            Source(
                credit,
                tags=pd.DataFrame(tags, columns=["artist", "tag", "weight"]),
                songs=pd.DataFrame(
                    [(p.name, song) for p in own for song in p.songs], columns=["artist", "song"]
                ),
                fame=pd.DataFrame([(p.name, p.fame) for p in own], columns=["artist", "fame"]),
            )
        )
    return sources
