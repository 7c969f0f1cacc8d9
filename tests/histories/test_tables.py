import pandas as pd
import pytest

from similarity.errors import BadFile
from similarity.tables import decode, numbers, read_table


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Björk,Jóga\nMotörhead,Don’t\n", name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("Кино,Группа крови\n", "cp1251"),
        ("Czesław Niemen,Dziwny jest ten świat\n", "cp1250"),
        ("宇多田ヒカル,初恋\n", "cp932"),
    ],
)
def test_decode_finds_the_encoding_far_down_a_file(text, encoding):
    text = "Low,Words\n" * 40_000 + text
    assert decode(text.encode(encoding)).endswith(text[-100:])


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_under_a_title_with_gaps(separator):
    text = 'sep=~\r\nMy tags~~\r\n\r\n Artist ~TAG~\r\nNA~ null~\r\n~~\r\n"A, ""B"""~311\r\n'
    table = read_table(text.replace("~", separator).encode(), ["artist", "tag"])
    assert table.to_dict("index") == {
        5: {"artist": "NA", "tag": "null"},
        7: {"artist": 'A, "B"', "tag": "311"},
    }


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"artist,genre\nLow,slowcore\n", "columns artist, tag"),
        (b"artist,tag\nTyler, The Creator,rap\n", "Row 2 has more cells"),
        (b'artist,tag\nLow,rock\nLow,"slow', "Row 3 is cut off"),
    ],
)
def test_a_bad_table_is_refused(data, cause):
    with pytest.raises(BadFile, match=cause):
        read_table(data, ["artist", "tag"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12", "12.0", "1E+3", "１２", "-1"], [12, 12, 1000, 12, -1]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["0.125", "1.250", ""], [0.125, 1.25, float("nan")]),
        ([], []),
    ],
)
def test_numbers(cells, expected):
    assert numbers(pd.Series(cells, dtype=str)).tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("cell", ["1.234", "1,234", "n/a", "inf", "NaN", "#DIV/0!", "about 3"])
def test_a_wrong_or_ambiguous_number_is_named(cell):
    with pytest.raises(BadFile, match=f"“{cell}” in row 3 of the column “weight”"):
        numbers(pd.Series(["1", cell], index=[2, 3], name="weight"))


def test_whole_numbers_are_not_ambiguous():
    assert numbers(pd.Series(["1.234", "5"]), whole=True).tolist() == [1234, 5]
