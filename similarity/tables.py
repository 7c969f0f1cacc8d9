"""Delimited text as people really save it: any separator and encoding, with titles above and gaps inside."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

import chardet
import numpy as np
import pandas as pd

from similarity.errors import BadFile

BATCH = 200  # rows
MAX_BATCH_LENGTH = 4_000_000  # characters
MAX_COLUMNS = 1_000
HEAD_LINES = 50  # how far down a header is looked for

_SEPARATORS = "\t,;|"
# What editors and spreadsheets write. Allowing more makes wrong guesses likelier.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)
_FENCE = ["```"]
_BLOCK = 1 << 18
_TEXT_BLOCK = 1 << 15
_ENOUGH_EVIDENCE = 20_000
_QUOTED = re.compile(r' *"((?:[^"]|"")*)" *')
# A number with a decimal point and one with a decimal comma, each with its thousands separators.
_SPELLINGS = {
    point: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+|(?=[{point}]\d))(?:[{point}]\d*)?"
        r"(?:[eE][+-]?\d{1,2})?"
    )
    for point, thousands in (".,", ",.")
}


@dataclass(frozen=True)
class Line:
    """One of a file's first lines, split at one separator that it might be using."""

    number: int  # from 1
    separator: str
    cells: list[str]


def open_text(stream: IO[bytes]) -> IO[str]:
    """A seekable stream as text, with every kind of line end turned into a newline."""
    found = chardet.detect(_non_ascii_lines(stream), include_encodings=_ENCODINGS, compat_names=False)
    stream.seek(0)
    return io.TextIOWrapper(stream, found["encoding"], errors="replace")


def _non_ascii_lines(stream: IO[bytes]) -> bytes:
    """Only these lines tell encodings apart, and the first of them may be far down."""
    lines = b""
    while len(lines) < _ENOUGH_EVIDENCE and (block := stream.read(_BLOCK) + stream.readline(_BLOCK)):
        if not block.isascii():
            lines += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return lines


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or a Windows code page."""
    return open_text(io.BytesIO(data)).read()


def read_table(data: bytes, required: Collection[str]) -> pd.DataFrame:
    """The rows under the header that has the required lower-case names, as stripped strings.

    The index holds row numbers, for messages.
    """
    text = decode(data)
    if not text.strip():
        raise BadFile("The file is empty.")
    for header in first_lines(text):
        names = [cell.lower() for cell in header.cells]
        if set(required) <= set(names):
            rows = chain.from_iterable(read_rows(io.StringIO(text), header, is_header=True))
            cells = [[cell.strip() for cell in row] for row in rows]
            table = pd.DataFrame(cells, columns=names, dtype=str)
            table.index += header.number + 1
            table = table.loc[:, ~table.columns.duplicated() & (table.columns != "")]
            return table[(table != "").any(axis=1)]
    raise BadFile(f"The table needs a header row with the columns {', '.join(required)}.")


def first_lines(text: str) -> Iterator[Line]:
    """Every way to split each of the first lines. The right one is the one that the caller recognises."""
    for number, line in enumerate(text.split("\n", HEAD_LINES)[:HEAD_LINES], start=1):
        for separator in _SEPARATORS:
            try:
                cells = next(_split([line], separator))
            except csv.Error:
                continue
            if len(cells) <= MAX_COLUMNS:
                yield Line(number, separator, [cell.strip() for cell in cells])


def read_rows(text: IO[str], first: Line, *, is_header: bool) -> Iterator[list[list[str]]]:
    """Batches of the rows from `first` on. Empty rows stay, to keep the numbering.

    Short rows are filled to the width of `first`. Under a header, longer ones are refused.
    """
    length, ended = 0, True

    def blocks() -> Iterator[IO[str]]:
        nonlocal length, ended
        while block := text.read(_TEXT_BLOCK) + text.readline(MAX_BATCH_LENGTH):
            length, ended = length + len(block), block.endswith("\n")
            if length > MAX_BATCH_LENGTH:
                raise BadFile("The rows are far longer than any table's. Check that this is the right file.")
            yield io.StringIO(block)

    rows = _split(islice(chain.from_iterable(blocks()), first.number - 1, None), first.separator)
    width, number = len(first.cells), first.number + is_header
    batch: list[list[str]] = []
    last: list[str] = []
    try:
        header = next(rows, None) if is_header else None
        while True:
            batch, length = [], 0
            batch += islice(rows, BATCH)  # in place, so that an error leaves the rows before it
            if not batch:
                break
            last = batch[-1]
            widths = set(map(len, batch))
            if min(widths) < width or (header and (max(widths) > width or header in batch)):
                batch = [_fit(row, width, header, n) for n, row in enumerate(batch, number)]
            yield batch
            number += len(batch)
    except csv.Error:
        row = number + len(batch)
        raise BadFile(f"Row {row} is cut off or has a stray double quote. Save the file again.") from None
    if not ended and len(last) < width and "".join(last).strip("` "):
        raise BadFile(f"The file is cut off in row {number - 1}. Download or save it again.")


def _fit(row: list[str], width: int, header: list[str] | None, number: int) -> list[str]:
    if row in (header, _FENCE):  # left by pasting files together, or by copying from a chat
        row = []
    if header and "".join(row[width:]).strip():
        raise BadFile(
            f"Row {number} has more cells than the rows above it. "
            "Put double quotes around a name that holds the separator."
        )
    return row[:width] + [""] * (width - len(row))


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator != "\t":
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    # Many writers of tabs quote nothing, so an opening quote may be part of a name.
    return (
        [_unquote(cell) for cell in line.rstrip("\n").split("\t")]
        if '"' in line
        else line.rstrip("\n").split("\t")
        for line in lines
    )


def _unquote(cell: str) -> str:
    inside = cell[1:-1]
    if cell[:1] == cell[-1:] == '"' and '"' not in inside:
        return inside
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def numbers(column: "pd.Series[str]", *, whole: bool = False, private: bool = False) -> "pd.Series[float]":
    """Numbers as spreadsheets spell them, such as 1,234.5 or 1.234,5 or 1E+3. An empty cell is NaN.

    `whole` refuses fractions, which settles what 1.234 means. `private` keeps cells out of messages.
    """
    codes, distinct = pd.factorize(column)
    cells: list[str] = distinct.tolist()

    def refusal(wrong: "np.typing.NDArray[np.bool_]", problem: str) -> BadFile:
        first = int(wrong.argmax())
        value = "A value" if private else f"“{cells[first][:40]}”"
        row = column.index[int((codes == first).argmax())]
        return BadFile(f"{value} in row {row} of the column “{column.name}” {problem}.")

    readings = [np.array([_number(cell, point) for cell in cells], dtype=float) for point in _SPELLINGS]
    wrongs = [np.isinf(values) | (whole & (values > np.floor(values))) for values in readings]
    possible = [values for values, wrong in zip(readings, wrongs, strict=True) if not wrong.any()]
    if not possible:
        raise refusal(min(wrongs, key=np.count_nonzero), f"is not a {'whole ' * whole}number")
    if (differs := abs(possible[0] - possible[-1]) > 0).any():
        raise refusal(differs, "could be thousands or a decimal. Save it without thousands separators")
    return pd.Series(possible[0][codes], index=column.index, name=column.name)


def _number(cell: str, point: str) -> float:
    """The value with this decimal sign; NaN if the cell is empty, infinity if it is no number."""
    if cell.isdecimal():
        return float(cell)
    text = unicodedata.normalize("NFKC", cell).strip()
    if not _SPELLINGS[point].fullmatch(text):
        return np.inf if text else np.nan
    return float(re.sub(rf"[^\deE+{point}-]", "", text).replace(",", "."))
