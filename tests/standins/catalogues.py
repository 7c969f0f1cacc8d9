"""Small catalogues whose right answers can be worked out on paper."""

import pandas as pd

from similarity import Engine
from similarity.build import build_catalogue
from similarity.credits import Credit
from similarity.sources.source import Source


def source_of(tags, **tables):
    rows = [(artist, tag, weight) for artist, own in tags.items() for tag, weight in own.items()]
    return Source(Credit.TABLE, pd.DataFrame(rows, columns=["artist", "tag", "weight"]), **tables)


def engine_of(tags, overrides=None):
    """From {artist: {tag: weight}}."""
    return Engine(build_catalogue([source_of(tags)], overrides))


def names(items):
    return [item.name for item in items]
