import gzip
import json
from datetime import date
from pathlib import Path

import pytest
from history_samples import ARTISTS, GHAN_HEADER, PLAYS, SAMPLES, TEXTS, read, stream, summary, zipped

from similarity.errors import BadFile
from similarity.histories import Rule

EXPORTS = Path(__file__).parents[3] / "shared" / "data" / "exports"


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_table(name):
    [history] = read(TEXTS[name])
    assert history.format == SAMPLES[name][0]
    assert list(history.rows) == ["artist", "song", "day", "plays", "skips"]
    days = (19754, 19737) if history.rule == Rule.DATED else (0, 0)
    songs = ("", "") if "totals" in name else ("Jóga", "Words")
    played = history.rows[history.rows.plays > 0].drop(columns="skips")
    assert played.to_numpy().tolist() == [["Björk", songs[0], days[0], 1], ["Low", songs[1], days[1], 2]]
    assert (history.rule == Rule.LIBRARY) == any(word in name for word in ("totals", "itunes", "bootstraps"))


@pytest.mark.parametrize("name", SAMPLES)
def test_packing_and_encoding_change_nothing(name):
    text = TEXTS[name]
    windows = text.replace("\r", "").replace("\n", "\r\n")
    for data in zipped({"x": text.encode("utf-16")}), gzip.compress(windows.encode("utf-8-sig")):
        assert read(data) == read(text)


def test_pitfall_1_a_ghan_file_is_known_by_its_header():
    row = '"1270468794","05 Apr 2010, 11:59","Low","","","","Words",""'
    assert summary(zipped({"export.csv": GHAN_HEADER + row})).artists == [("Low", 1)]


def test_pitfall_2_a_row_without_a_date_is_left_out():
    found = summary("Low,Things We Lost,Sunflower,\nLow,Things We Lost,Whitetail,15 Aug 2017 21:14")
    assert (found.plays, found.left_out) == (1, {"no date (playing during the export)": 1})


def test_pitfall_4_a_quoted_comma_is_no_separator():
    [history] = read('M83,"Hurry Up, We\'re Dreaming",Wait,26 Feb 2019 08:34')
    assert history.rows.to_numpy().tolist() == [["M83", "Wait", 17953, 1, 0]]


def test_pitfall_5_plays_dated_1970_count_but_have_no_date():
    rows = "".join(f"{time},,Low,,,,Words,\n" for time in (1, 45_000, 200_000, 1270468794))
    found = summary(GHAN_HEADER + rows)
    assert (found.plays, found.first_day, found.last_day) == (4, date(2010, 4, 5), date(2010, 4, 5))
    assert summary("Low,,Words,01 Jan 1970 00:00").first_day is None


def test_pitfall_6_a_podcast_row_is_left_out():
    found = summary(json.dumps([stream(None, None, 1704103200, episode_name="Pilot"), stream(*PLAYS[0])]))
    assert (found.plays, sum(found.left_out.values())) == (1, 1)


def test_pitfall_7_a_podcast_file_has_no_music():
    with pytest.raises(BadFile, match=r"no music.*podcasts"):
        read(
            '[{"endTime":"2023-09-15 14:04","podcastName":"A Show","episodeName":"Pilot","msPlayed":900000}]'
        )


def test_pitfall_8_overlapping_parts_count_once():
    p, q, r = (stream(*play) for play in PLAYS)
    found = summary(zipped({"endsong_0.json": json.dumps([p, q]), "endsong_1.json": json.dumps([q, r])}))
    assert (found.artists, found.left_out) == (ARTISTS, {"repeated in another part": 1})


@pytest.mark.parametrize(
    "text",
    [
        "Album Name,Container Artist Name,Event Type,Play Duration Milliseconds,Song Name\n21,,,200000,X",
        "Track Name,Last Played Date,Is User Initiated\nLow - Words,1705312800000,true",
    ],
)
def test_pitfall_9_apple_files_that_cannot_be_counted_name_the_one_that_can(text):
    for content in text, zipped({"Apple Music Play Activity.csv": text}):
        with pytest.raises(BadFile, match="Daily Tracks"):
            read(content)


def test_spotify_counts_by_time_played_and_forgets_private_sessions():
    streams = [
        stream("Low", "Words", 1705312800, 29_999, skipped=False),
        stream("Low", "Words", 1705312900, 30_000, skipped=True),
        stream("Secret", "Song", 1705313000, incognito_mode=True),
        stream("Unknown Artist", "Song", 1705313100),
    ]
    [history] = read(json.dumps(streams))
    assert history.rows.to_numpy().tolist() == [["Low", "Words", 19737, 1, 1]]
    assert history.left_out == {"played in a private session": 1, "unknown artist": 1}


def test_identical_rows_in_one_file_are_all_plays():
    text = "Low,,Words,15 Aug 2017 21:14\n" * 3
    assert summary(text).plays == summary(zipped({"a": text, "b": text})).plays == 3


def test_names_that_look_like_other_things_stay_names():
    names = ["1975", "311", "NA", "None", "Total", "nan", "null"]
    assert summary("artist\n" + "\n".join(names)).artists == [(name, 1) for name in names]
    assert summary('[{"artist": 311}]').artists == [("311", 1)]


def test_names_are_made_safe_to_store():
    [history] = read(json.dumps([{"artist": " Lo\u0301w\0\ud83d", "song": "x" * 5000}]))
    assert history.rows.to_numpy().tolist() == [["Lów", "x" * 300, 0, 1, 0]]


def test_only_the_history_members_of_a_download_are_opened():
    trap = '[{"artist": "Trap"}, cut off'
    others = ["MyData/New.json", "Payments.json", "Streaming_History_Video_2024.json", "feedback.jsonl"]
    others += ["data/loved.tsv", "json/loved/loved-2010-01.json", "__MACOSX/MyData/._StreamingHistory0.json"]
    members = dict.fromkeys(others, trap) | {"MyData/StreamingHistory0.json": TEXTS["spotify account"]}
    assert summary(zipped(members | {"notes.txt": "Hello"})).artists == ARTISTS


def test_apple_nests_its_zip():
    folder = "Apple_Media_Services/Apple Music Activity/"
    inner = {
        f"{folder}Apple Music - Play History Daily Tracks.csv": TEXTS["apple daily"],
        f"{folder}Apple Music Play Activity.csv": "Song Name,Play Duration Milliseconds\nWords,90000\n",
        f"{folder}Apple Music - Favorites.csv": "Artist\nTrap\n",
    }
    assert summary(zipped({"Part 1/Apple_Media_Services.zip": zipped(inner)})).artists == ARTISTS


def test_the_lastfm_archive_holds_its_plays_twice_and_a_library():
    members = {
        "data/scrobbles.tsv": TEXTS["archive tsv"],
        "data/bootstraps.tsv": TEXTS["archive bootstraps"],
        "json/scrobbles/scrobbles-2024-01.json": TEXTS["archive json"],
    }
    assert [history.rule for history in read(zipped(members))] == [Rule.LIBRARY, Rule.DATED]
    assert summary(zipped(members)).plays == 6


def test_two_copies_of_a_library_count_the_larger():
    assert summary(zipped({"old": "artist,plays\nLow,2", "new": "artist,plays\nLow,5"})).plays == 5


@pytest.mark.skipif(not EXPORTS.exists(), reason="real exports are not part of the repository")
def test_real_exports():
    for entry in json.loads((EXPORTS / "manifest.json").read_text()):
        data = (EXPORTS / entry["file"]).read_bytes()
        if not entry["plays"]:
            with pytest.raises(BadFile):
                read(data)
        elif entry["plays"] < 20_000:  # the largest add time and no new layout
            found = summary(data)
            assert found.plays == pytest.approx(entry["plays"], rel=entry["tolerance"]), entry["file"]
            assert entry["top3"][0][0] in dict(found.artists[:3]), entry["file"]
