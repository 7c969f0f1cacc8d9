"""Small exports written for the tests. Every one in SAMPLES holds the same three plays."""

import io
import json
import plistlib
import zipfile
from datetime import UTC, datetime

import pandas as pd

from similarity.histories import History, Rule, read_histories, summarise, tidy_rows

PLAYS = [("Low", "Words", 1705312800), ("Low", "Words", 1705313100), ("Björk", "Jóga", 1706781600)]
ARTISTS = [("Low", 2), ("Björk", 1)]
GHAN_HEADER = "uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def read(content):
    return read_histories(content.encode() if isinstance(content, str) else content)


def summary(content):
    return summarise(read(content))


def history(rows, rule=Rule.DATED, format="test"):
    table = pd.DataFrame(rows, columns=["artist", "song", "day", "plays", "skips"])
    return History(format, rule, tidy_rows(table), {})


def when(time, spelling="%Y-%m-%dT%H:%M:%SZ"):
    return datetime.fromtimestamp(time, UTC).strftime(spelling)


def stream(artist, song, time, ms=90_000, **more):
    return {
        "ts": when(time),
        "ms_played": ms,
        "ip_addr": "192.0.2.7",
        "master_metadata_track_name": song,
        "master_metadata_album_artist_name": artist,
        **more,
    }


def lines(row, head=""):
    return head + "".join(row(*play) + "\n" for play in PLAYS)


def items(item):
    return [item(*play) for play in PLAYS]


_API = items(lambda a, s, t: {"artist": {"#text": a}, "name": s, "date": {"uts": str(t)}})
_NOW_PLAYING = {"artist": {"#text": "Wire"}, "name": "Mannequin", "@attr": {"nowplaying": "true"}}
_LISTENS = items(
    lambda a, s, t: {
        "listened_at": t,
        "track_metadata": {"artist_name": a, "track_name": s, "mbid_mapping": None},
    }
)
_TRACKS = {
    "1": {"Track ID": 1, "Name": "Unplayed", "Artist": "Wire"},
    "2": {"Track ID": 2, "Name": "Words", "Artist": "Low ", "Play Count": 2, "Skip Count": 1, "Loved": True},
    "3": {"Track ID": 3, "Name": "Jóga", "Artist": "Björk", "Play Count": 1},
    "4": {"Track ID": 4, "Name": "Memo", "Play Count": 9},
    "5": {"Track ID": 5, "Name": "Episode 1", "Artist": "A Network", "Play Count": 4, "Podcast": True},
}

# name -> (format, text)
SAMPLES = {
    "lastfm-to-csv": (
        "lastfm-to-csv",
        lines(lambda a, s, t: f"{a},,{s},{when(t, '%d %b %Y %H:%M')}", "Wire,Pink Flag,Mannequin,\n"),
    ),
    "ghan csv": (
        "ghan CSV",
        lines(lambda a, s, t: f'"{t}","{when(t, "%d %b %Y, %H:%M")}","{a}","","","","{s}",""', GHAN_HEADER),
    ),
    "ghan pages": (
        "ghan JSON or XML",
        json.dumps([{"track": [_NOW_PLAYING, *_API[:2]]}, {"track": _API[2:]}]),
    ),
    "ghan lists": ("ghan JSON or XML", json.dumps([_API[:1], [], _API[1:]])),
    "ghan xml": (
        "ghan JSON or XML",
        lines(
            lambda a, s, t: f'<track><artist mbid="">{a}</artist><name>{s}</name><date uts="{t}"/></track>',
            '<?xml version="1.0"?>\n<scrobbles>',
        )
        + "</scrobbles>",
    ),
    "lastfmstats 2021": (
        "lastfmstats",
        lines(lambda a, s, t: f'"{a}";"{s}";"{t}000"', "Artist;Track;Date#someone\n").rstrip(),
    ),
    "lastfmstats 2026": (
        "lastfmstats",
        lines(lambda a, s, t: f"{a};;;{s};{t}000\r", "Artist;Album;AlbumId;Track;Date#some_one\r\n"),
    ),
    "lastfmstats json": (
        "lastfmstats",
        json.dumps(
            {"username": "x", "scrobbles": items(lambda a, s, t: {"track": s, "artist": a, "date": t * 1000})}
        ),
    ),
    "lastexport": ("lastexport", lines(lambda a, s, t: f'{t}\t{s}\t{a}\t"Heroes\t\t\t')),
    "archive tsv": (
        "Last.fm archive",
        lines(
            lambda a, s, t: f'"{when(t)}"\t"{t}"\t"{s}"\t"{a}"\t"Other"\t""',
            '"ISO time"\t"unixtime"\t"track name"\t"artist name"\t"uncorrected artist name"\t"application"\n',
        ),
    ),
    "archive json": (
        "Last.fm archive",
        json.dumps(
            items(
                lambda a, s, t: {
                    "timestamp": {"unixtimestamp": t},
                    "track": {"name": s, "artist": {"name": a}},
                }
            )
        ),
    ),
    "archive bootstraps": (
        "Last.fm archive library",
        lines(lambda a, s, t: f"1\t{s}\t{a}\tx", "count\ttrack name\tartist name\tuncorrected artist name\n"),
    ),
    "spotify account": (
        "Spotify account data",
        json.dumps(
            items(
                lambda a, s, t: {
                    "endTime": when(t, "%Y-%m-%d %H:%M"),
                    "artistName": a,
                    "trackName": s,
                    "msPlayed": 30_000,
                }
            )
        ),
    ),
    "spotify extended": ("Spotify extended history", json.dumps(items(stream), indent=2, ensure_ascii=False)),
    "listenbrainz lines": ("ListenBrainz", "\n".join(map(json.dumps, _LISTENS))),
    "listenbrainz array": ("ListenBrainz", json.dumps(_LISTENS)),
    "apple daily": (
        "Apple Music daily tracks",
        lines(
            lambda a, s, t: f"{when(t, '%Y%m%d')},9,1,0,{a} - {s}",
            "Date Played,Play Duration Milliseconds,Play Count,Skip Count,Track Description\n"
            "20240101,9,7,0,A Radio Station\n",
        ),
    ),
    "apple activity": (
        "Apple Music play activity",
        lines(
            lambda a, s, t: f"{a},{s},{when(t)},,90000",
            "Artist Name,Content Name,Event End Timestamp,Event Type,Play Duration Milliseconds\n"
            "Wire,Mannequin,,LYRIC_DISPLAY,90000\nWire,Mannequin,,PLAY_END,-90000\n",
        ),
    ),
    "itunes": (
        "iTunes library",
        plistlib.dumps({"Tracks": _TRACKS, "Playlists": [{"Playlist Items": [{"Track ID": 2}]}]}).decode(),
    ),
    "scrobbler log": (
        ".scrobbler.log",
        lines(
            lambda a, s, t: f"{a}\t\t{s}\t\t200\tL\t{t}\t",
            "#AUDIOSCROBBLER/1.1\n#TZ/UTC\n#ARTIST\t#ALBUM\t#TITLE\t#TRACKNUM\t#LENGTH\t#RATING\t#TIMESTAMP\n"
            "Wire\t\tMannequin\t1\t200\tS\t1705312000\t\n<UNTAGGED>\t\t/a.mp3\t\t200\tL\t1705312000\t\n",
        ),
    ),
    "home-made": (
        "table",
        lines(lambda a, s, t: f'"1","{when(t)}","{a}","{s}"', '"","date","artist","track"\n'),
    ),
    "libre.fm": (
        "table",
        lines(lambda a, s, t: f"{a},{s},,{t}", "# An export\n#\nArtist,Track,Album,Time\n"),
    ),
    "totals": ("table", "Artist,Play Count\nLow,2\nBjörk,1\n"),
    "json totals": ("table", '[{"Artist": "Low", "plays": 2}, {"Artist": "Björk", "plays": 1}]'),
}
TEXTS = {name: text for name, (_, text) in SAMPLES.items()}
