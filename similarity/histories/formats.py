"""Every export format, described as data. The first that fits a file is used."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from similarity.errors import BadFile
from similarity.histories.history import Rule

MIN_PLAY_MS = 30_000


class NotAHistory(BadFile):
    """A file that holds no plays. In a zip it is passed over, while a damaged history stops the import."""


@dataclass(frozen=True)
class Format:
    """How to recognise an export, and which column plays which role.

    The roles are artist, song, credit ("Artist - Title"), time, plays, skips, ms (time played),
    private, podcast and event. A column is a header name or a dotted path into a JSON or XML item,
    and "a|b" means the first of the two that the file has. Without a time, the file is a library.
    """

    name: str
    marks: tuple[str, ...]  # columns that it must have
    columns: Mapping[str, str]
    needs_time: bool = False  # a row with no time is the track that was playing during the export
    events: Mapping[str, str] = field(default_factory=dict)  # event -> "plays" or "skips"; others go
    rule: Rule | None = None  # only where the file itself says


@dataclass(frozen=True)
class Headerless:
    """A table with no header: names for its first columns, and how some cells of a row must look."""

    format: Format
    header: tuple[str, ...]
    looks: Mapping[str, str]

    def fits(self, cells: list[str]) -> bool:
        row = dict(zip(self.header, cells, strict=False))
        return all(name in row and re.fullmatch(look, row[name]) for name, look in self.looks.items())

    def names_a_track(self, cells: list[str]) -> bool:
        """Whether a row that does not fit is still no title: it may be undated or damaged."""
        row, columns = dict(zip(self.header, cells, strict=False)), self.format.columns
        return bool(row.get(columns["artist"]) and row.get(columns["song"])) and cells[0][:1] != "#"


_LASTFM_ARCHIVE = {"artist": "artist name", "song": "track name"}

FORMATS = (
    Format(
        "Spotify extended history",
        ("ts", "ms_played"),
        {
            "artist": "master_metadata_album_artist_name",
            "song": "master_metadata_track_name",
            "time": "ts",
            "ms": "ms_played",
            "private": "incognito_mode",
        },
    ),
    Format(
        "Spotify account data",
        ("endTime", "msPlayed"),
        {"artist": "artistName", "song": "trackName", "time": "endTime", "ms": "msPlayed"},
    ),
    Format(
        "ListenBrainz",
        ("listened_at", "track_metadata"),
        {"artist": "track_metadata.artist_name", "song": "track_metadata.track_name", "time": "listened_at"},
    ),
    Format(
        "Last.fm archive",
        ("timestamp.unixtimestamp",),
        {"artist": "track.artist.name", "song": "track.name", "time": "timestamp.unixtimestamp"},
    ),
    Format("Last.fm archive", ("unixtime", "application"), {**_LASTFM_ARCHIVE, "time": "unixtime"}),
    Format(
        "Last.fm archive library", ("count", "uncorrected artist name"), {**_LASTFM_ARCHIVE, "plays": "count"}
    ),
    Format(
        "ghan CSV",
        ("uts", "utc_time", "artist"),
        {"artist": "artist", "song": "track", "time": "uts"},
        needs_time=True,
    ),
    Format(
        "ghan JSON or XML",
        ("artist.#text|artist.name", "name"),
        {"artist": "artist.#text|artist.name", "song": "name", "time": "date.uts"},
        needs_time=True,
    ),
    Format(
        "lastfmstats",
        ("artist", "date#"),
        {"artist": "artist", "song": "track", "time": "date#"},
        needs_time=True,
    ),
    Format(
        "lastfmstats",
        ("scrobbles", "artist", "date"),
        {"artist": "artist", "song": "track", "time": "date"},
    ),
    Format(
        "Apple Music daily tracks",
        ("Track Description", "Date Played", "Play Count"),
        {"credit": "Track Description", "time": "Date Played", "plays": "Play Count", "skips": "Skip Count"},
    ),
    Format(
        "Apple Music play activity",
        ("Artist Name", "Play Duration Milliseconds"),
        {
            "artist": "Artist Name",
            "song": "Content Name|Song Name",
            "time": "Event End Timestamp|Event Start Timestamp",
            "ms": "Play Duration Milliseconds",
            "event": "Event Type",
        },
        events={"PLAY_END": "plays", "": "plays"},
    ),
    Format(
        "iTunes library",
        ("Track ID",),
        {
            "artist": "Artist",
            "song": "Name",
            "plays": "Play Count",
            "skips": "Skip Count",
            "podcast": "Podcast",
        },
    ),
)

# Any other table, or list of JSON objects, with an artist.
OTHER = Format(
    "table",
    (),
    {
        "artist": "artist|artist name|artist names|artists|track artist|band|performer|album artist",
        "song": "track|track name|track title|song|song name|song title|title|name",
        "time": "uts|unixtime|timestamp|ts|played at|listened at|date time|utc time|date|date played|time",
        "plays": "plays|play count|count|scrobbles|listens|listen count|times played|total plays",
        "skips": "skips|skip count",
        "ms": "ms played",
    },
    needs_time=True,
)

_UNIX_TIME = r"\d[\d.,\s]*(E\+\d+)?"
# Day, month and year in any order, or a spreadsheet's serial number.
_DATE = r"(\w{1,9}[\s./-]+\w{1,9}[\s,./-]+\d{2,4}([\s,T]+\d+:\d\d.*)?|\d{5}([.,]\d+)?)"

HEADERLESS = (
    Headerless(
        Format(
            ".scrobbler.log",
            (),
            {"artist": "artist", "song": "title", "time": "time", "event": "rating"},
            events={"L": "plays", "S": "skips"},
        ),
        ("artist", "album", "title", "number", "length", "rating", "time"),
        {"length": r"[\d.]*", "rating": "[LSls]", "time": f"({_UNIX_TIME})?"},
    ),
    Headerless(
        Format("lastfm-to-csv", (), {"artist": "artist", "song": "track", "time": "date"}, needs_time=True),
        ("artist", "album", "track", "date"),
        {"artist": ".+", "track": ".+", "date": _DATE},
    ),
    Headerless(
        Format("lastexport", (), {"artist": "artist", "song": "track", "time": "time"}),
        ("time", "track", "artist", "album", "track id"),
        {"time": _UNIX_TIME, "track": ".+", "artist": ".+", "track id": "([0-9a-f-]{36})?"},
    ),
)

_DAILY_TRACKS = "Upload “Apple Music - Play History Daily Tracks.csv” from the same download instead."

# Files that look like a history but cannot be counted: their marks, and what to say.
LOOKALIKES = {
    ("Play Duration Milliseconds",): f"This Apple Music file names no artists. {_DAILY_TRACKS}",
    ("Track Name", "Last Played Date"): f"This Apple Music file has no play counts. {_DAILY_TRACKS}",
    ("ISO time", "unixtime"): "These are loved or skipped tracks, not plays. Upload scrobbles.tsv instead.",
}

# Members of a zip that are opened whatever folder they are in, and members that are never opened:
# the services' downloads also hold addresses, payments and searches.
HISTORY_MEMBERS = re.compile(
    r"(^|/)(Streaming_?History(?!_Video)|endsong|Apple Music.*(Daily Tracks|Play Activity)"
    r"|Apple.Media.Services[^/]*\.zip$)[^/]*$",
    re.IGNORECASE,
)
OTHER_MEMBERS = re.compile(
    r"(^|/)(MyData/|Spotify (Account Data|Technical|Extended)[^/]*/|Apple.Media.Services[^/]*/"
    r"|Apple Music (Activity/|- |Library|Likes|Click)|Streaming_History_Video|endvideo|Read_?Me|__MACOSX/|\._"
    r"|(loved|skipped|banned)(/|\.tsv|[^/]*\.json)|(feedback|pinned_recording)\.jsonl"
    r"|(user|Userdata|UserAddress|Identity|Identifiers|Inferences|Payments|Purchases|SearchQueries"
    r"|Follow|Marquee|YourLibrary|Playlist\d+)\.json)"
    r"|\.(pdf|html?|jpe?g|png)$",
    re.IGNORECASE,
)


def recognise(names: Collection[str], *, fixed: bool) -> tuple[Format, dict[str, str]] | None:
    """The format that has these column names, and the file's own name for each role.

    A table's columns are `fixed`. JSON and XML items may omit a key that later ones have.
    """
    spelled = {_plain(name): name for name in reversed(list(names))}

    def find(choices: str) -> str | None:
        return next((spelled[key] for key in map(_plain, choices.split("|")) if key in spelled), None)

    def roles(format: Format, *, assume: bool) -> dict[str, str]:
        found = {
            role: find(choices) or (choices.split("|")[0] if assume else "")
            for role, choices in format.columns.items()
        }
        return {role: name for role, name in found.items() if name}

    for format in FORMATS:
        if all(map(find, format.marks)):
            columns = roles(format, assume=not fixed)
            if "artist" in columns or "credit" in columns:
                return format, columns
    for marks, message in LOOKALIKES.items():
        if all(map(find, marks)):
            raise NotAHistory(message)
    columns = roles(OTHER, assume=False)
    if "plays" in columns and _plain(columns.get("time", "")) == "time":
        del columns["time"]  # in a player's list of tracks, that is the length
    return (OTHER, columns) if "artist" in columns else None


def _plain(name: str) -> str:
    """A column name without case, spacing, or the user name that lastfmstats puts after "Date#"."""
    return re.sub(r"[\s_()-]+|(?<=^date#).*", "", name.lower())
