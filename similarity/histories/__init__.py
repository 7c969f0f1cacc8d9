"""Listening histories: every export format read into one table, and a member's sources merged."""

from similarity.histories.download import write_histories
from similarity.histories.history import History, Rule, clean_name, tidy_rows
from similarity.histories.merging import artist_totals, merge, top_songs
from similarity.histories.reading import read_histories
from similarity.histories.summary import Summary, summarise

__all__ = [
    "History",
    "Rule",
    "Summary",
    "artist_totals",
    "clean_name",
    "merge",
    "read_histories",
    "summarise",
    "tidy_rows",
    "top_songs",
    "write_histories",
]
