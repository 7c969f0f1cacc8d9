import csv
import io
from datetime import date

import pytest
from history_samples import PLAYS, TEXTS, lines, read, summary, when

from similarity.errors import BadFile


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["lastfm-to-csv", "ghan csv", "apple daily", "totals"])
def test_a_spreadsheet_changes_nothing(name, separator):
    first, *rows = csv.reader(io.StringIO(TEXTS[name]))
    gap = [""] * len(first)
    saved = io.StringIO()
    saved.write(f"sep={separator}\r\n")
    csv.writer(saved, delimiter=separator).writerows(
        [["My music", *gap[1:]], gap, [f"{cell.upper()} " for cell in first], gap, *rows, gap]
    )
    assert read(saved.getvalue().encode("cp1252")) == read(TEXTS[name])


@pytest.mark.parametrize(
    "spelling",
    [
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%y", "%Y/%m/%d", "%d-%b-%y", '"%B %d, %Y"'),
        *("%Y-%m-%d %H:%M:%S.000+00:00", '"%d %b %Y, %H:%M"'),
    ],
)
def test_dates_in_any_spelling(spelling):
    assert read(lines(lambda a, s, t: f"{a},,{s},{when(t, spelling)}")) == read(TEXTS["lastfm-to-csv"])


@pytest.mark.parametrize(
    "cell", ["45306", "45306,42", "20240115", "1705312800", "1,70531E+12", "1.705.312.800"]
)
def test_dates_as_numbers(cell):
    assert summary(f"artist;date\nLow;{cell}").first_day == date(2024, 1, 15)


def test_days_are_in_utc():
    assert summary("artist,played_at\nLow,2024-01-15T23:30:00-05:00").first_day == date(2024, 1, 16)


def test_dates_that_could_go_either_way_are_refused():
    with pytest.raises(BadFile, match="day/month or month/day"):
        read("artist,date\nLow,01/02/2024\nLow,03/02/2024\n")


def test_one_damaged_date_is_reported_and_a_column_of_them_is_refused():
    assert summary(TEXTS["lastfm-to-csv"] + "Low,,Words,15 Au").left_out["a damaged or cut-off date"] == 1
    with pytest.raises(BadFile, match="no dates that I can read"):
        read("artist,date\nLow,last Tuesday\n")


def test_a_totals_row_is_no_artist():
    assert summary("Artist;Plays\nLow;1.200\nWire;3\nTotal;1.203\n").artists == [("Low", 1200), ("Wire", 3)]


def test_a_players_time_column_is_not_a_date():
    assert read("Name\tArtist\tTime\tPlays\nWords\tLow\t5:45\t3\n")[0].rule == "library"


def test_files_pasted_together():
    assert summary(TEXTS["ghan csv"] * 2).plays == summary(TEXTS["scrobbler log"] * 2).plays == 2 * len(PLAYS)


def test_a_table_copied_from_a_chat():
    assert read(f"```csv\n{TEXTS['totals']}```") == read(TEXTS["totals"])


def test_no_break_spaces():
    assert read(TEXTS["lastfm-to-csv"].replace(" ", "\xa0")) == read(TEXTS["lastfm-to-csv"])


def test_a_log_whose_last_column_comes_and_goes():
    row = "Low\t\tWords\t1\t200\tL\t1705312800"
    assert summary(f"{row}\n{row}\tsome-id\n{row}").plays == 3
