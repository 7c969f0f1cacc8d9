import contextlib
import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from history_samples import TEXTS, read, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.errors import BadFile
from similarity.histories import limits, write_histories

ZIP = zipped({"a.csv": TEXTS["ghan csv"]})
BAD = {
    "nothing": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf \r\n", "empty"),
    "no items": ("[]", "no plays"),
    "header only": ("artist,plays\n", "no rows"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture"),
    "workbook": (zipped({"[Content_Types].xml": "<a/>"}), "Save it as CSV"),
    "web page": ("<!DOCTYPE html><html><body>Log in</body></html>", "web page"),
    "prose": ("Dear diary", "“artist” column"),
    "other zip": (zipped({"Payments.json": "{}"}), "no listening history"),
    "bzip2": (zipped({"a": "artist\nLow"}, zipfile.ZIP_BZIP2), "unusual compression"),
    "loved": ("ISO time\tunixtime\ttrack name\tartist name\nx\t1705312800\tWords\tLow\n", "not plays"),
    "cut zip": (ZIP[:-30], "cut off"),
    "cut gzip": (gzip.compress(TEXTS["ghan csv"].encode())[:-9], "cut off"),
    "cut json": (TEXTS["spotify extended"][:-1], "cut off"),
    "cut lines": (TEXTS["listenbrainz lines"][:-9], "cut off"),
    "cut xml": (TEXTS["itunes"][:-20], "cut off"),
    "cut quote": (TEXTS["ghan csv"][:-7], "Row 4 is cut off"),
    "cut row": (TEXTS["lastfm-to-csv"] + "Low,Thi", "cut off in row 5"),
    "cut part": (zipped({"a": TEXTS["ghan csv"], "b": TEXTS["spotify extended"][:-9]}), "cut off"),
    "negative": ("artist,plays\nLow,-1\n", "row 2 is negative"),
    "newer download": ('{"bandhop": 99, "rows": []}', "newer version"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_refusal_names_the_cause(name):
    content, cause = BAD[name]
    with pytest.raises(BadFile, match=cause):
        read(content)


@pytest.mark.parametrize(
    "text", ["artist,plays\nLow,192.0.2.7", "artist,date\nLow,192.0.2.7", '{"ip": 192.0.2.7}']
)
def test_a_refusal_quotes_no_row(text):
    with pytest.raises(BadFile) as refusal:
        read(text)
    assert "192" not in str(refusal.value)


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_BYTES", TEXTS["totals"], "Zip it"),
        ("MAX_UNPACKED_BYTES", ZIP, "unpacks to more"),
        ("MAX_UNPACKED_BYTES", gzip.compress(b"artist\nLow", mtime=0), "unpacks to more"),
        ("MAX_ROWS", TEXTS["ghan csv"], "longer than"),
        ("MAX_TEXT", TEXTS["spotify account"], "longer than"),
        ("MAX_HISTORIES", zipped({"a": TEXTS["itunes"], "b": TEXTS["totals"]}), "separate histories"),
    ],
    ids=range(6),
)
def test_past_a_limit(monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(BadFile, match=cause):
        read(content)


CAPPED = """
import pathlib, resource, sys
from similarity.errors import BadFile
from similarity.histories import read_histories
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (300 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        read_histories(path.read_bytes())
    except BadFile as refusal:
        print(path.name, refusal, sep=":")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory the Linux way")
def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    def endless(start, filler):
        return gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * 40

    claims = bytearray(ZIP)
    size = claims.index(b"PK\x01\x02") + 24
    claims[size : size + 4] = (3 << 30).to_bytes(4, "little")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    bombs = {
        "unpacks to more": bytes(claims),
        "files": zipped(dict.fromkeys(map(str, range(limits.MAX_MEMBERS + 1)), "")),
        "inside each other": zipped({"a": zipped({"b": zipped({"c": ZIP})})}),
        "entities": f'<!DOCTYPE plist [<!ENTITY e0 "x">{entities}]><plist>&e12;</plist>'.encode(),
        "nested": endless(b"", b"["),
        "nested more": endless(b"", b'{"a":'),
        "nested more deeply": endless(b"<plist>", b"<a>"),
        "JSON": endless(b'[{"artist": [', b"{},"),
        "longer than any track": endless(b"<plist>", b"x"),
        "far longer": endless(b"artist,song\n", b","),
        "far longer than": endless(b"artist,song\n", b'"\n",'),
    }
    for cause, data in bombs.items():
        (tmp_path / cause).write_bytes(data)
    command = [sys.executable, "-c", CAPPED, tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr
    said = dict(line.split(":", 1) for line in run.stdout.splitlines())
    assert [cause for cause in bombs if cause not in said.get(cause, "")] == [], said


def reads_or_refuses(data):
    with contextlib.suppress(BadFile):
        for history in read(data):
            assert (history.rows[["day", "plays", "skips"]] >= 0).all(axis=None)
            assert "".join(history.rows.artist + history.rows.song).encode()


fuzz = settings(derandomize=True, deadline=None, max_examples=50, database=None)
SEEDS = [text.encode() for text in TEXTS.values()]
SEEDS += [ZIP, gzip.compress(SEEDS[0], mtime=0), write_histories(read(ZIP))]
CELLS = st.text(max_size=6) | st.text("0123456789-/.,:eE+ T", max_size=22)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "uts"]), inner),
    max_leaves=3,
)


@fuzz
@given(st.sampled_from(SEEDS), st.integers(0, 2000), st.integers(0, 8), st.binary(max_size=8))
def test_damage_is_read_or_refused(seed, at, removed, added):
    at %= len(seed)
    reads_or_refuses(seed[:at] + added + seed[at + removed :])


@fuzz
@given(st.sampled_from(["date", "plays", "song", "ms_played", "track"]), st.lists(VALUES, max_size=3))
def test_any_value_is_read_or_refused(key, values):
    reads_or_refuses(json.dumps([{"artist": "Low", key: value} for value in values]))
