"""One file as its format and the cells that the format needs. Nothing else in it is kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from similarity import tables
from similarity.histories import download
from similarity.histories.documents import Item, json_items, xml_items
from similarity.histories.formats import HEADERLESS, Format, NotAHistory, recognise

_HEAD = 1 << 16
_EMPTY_ITEMS = 200  # that may come before the first play
_MAX_CELL = 10_000
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{]|\]\s*$|null\b|$))')
_XML = re.compile(r"\s*<([?!]|plist|scrobbles|html)", re.IGNORECASE)
_WRAPPED = re.compile(r'\s*\{(?:"(?:[^"\\]|\\.)*"|[^"\[{])*?"(scrobbles|rows)"\s*:\s*(?=\[)')
_EXPORT = "Upload an export of your listening history, bare or zipped."
_SIGNATURES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(hei|avif)": f"This is a picture. {_EXPORT}",
    rb"ID3[\x02-\x04]|fLaC[\0\x80]|OggS\0|RIFF....WAVE|\0...ftyp": f"This is audio or video. {_EXPORT}",
    rb"%PDF-": f"This is a PDF. {_EXPORT}",
    rb"\xd0\xcf\x11\xe0": "This is a spreadsheet or an office document. Save it as CSV and upload that.",
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ]": "I only open zip and gzip. Zip the file.",
    rb"hdfm\0|bplist0": "This is the player's own database. Use File > Library > Export Library instead.",
}


@dataclass(frozen=True)
class File:
    format: Format
    columns: dict[str, str]  # role -> the file's name for it
    batches: Iterator[Sequence[Sequence[str]]]  # some rows at a time, as a column for each role
    first_row: int = 1


def read_file(stream: IO[bytes]) -> File:
    start = stream.read(512)
    for signature, message in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise NotAHistory(message)
    stream.seek(0)
    text = tables.open_text(stream)
    head = text.read(_HEAD)
    text.seek(0)
    if not head.strip():
        raise NotAHistory("The file is empty. Export your history again, and wait for it to finish.")
    if wrapped := _WRAPPED.match(head):
        items = json_items(text, wrapped.end())
        if own := download.recognise(wrapped[0]):
            return _from_items(own, dict(own.columns), items)
        found = _document(items, wrapped[1])
    elif _JSON.match(head):
        found = _document(json_items(text))
    elif _XML.match(head):
        found = _document(xml_items(text))
    else:
        found = _table(text, head)
    if not found:
        raise NotAHistory(f"This is no export that I know, and it has no “artist” column. {_EXPORT}")
    return found


def _table(text: IO[str], head: str) -> File | None:
    lines = list(tables.first_lines(head))
    for line in lines:
        if found := recognise(line.cells, fixed=True):
            return _from_lines(
                *found, line.cells, tables.read_rows(text, line, is_header=True), line.number + 1
            )
        for layout in HEADERLESS:
            if layout.fits(line.cells):
                above = [o for o in lines if o.separator == line.separator and layout.names_a_track(o.cells)]
                number = min(other.number for other in [line, *above])
                first = tables.Line(number, line.separator, list(layout.header))
                rows = tables.read_rows(text, first, is_header=False)
                return _from_lines(layout.format, dict(layout.format.columns), first.cells, rows, number)
    if head.lstrip().startswith(("```", "//")):
        raise NotAHistory("The file starts with a comment or a code fence. Upload the export unchanged.")
    return None


def _from_lines(
    format: Format,
    columns: dict[str, str],
    header: list[str],
    batches: Iterator[list[list[str]]],
    first_row: int,
) -> File:
    places = [header.index(name) for name in columns.values()]
    picked = ([[row[place] for row in batch] for place in places] for batch in batches)
    return File(format, columns, picked, first_row)


def _document(items: Iterator[Item], *names: str) -> File | None:
    first = next(filter(None, islice(items, _EMPTY_ITEMS)), None)
    if first is None:
        raise NotAHistory("The file lists no plays. Export your history again, and wait for it to finish.")
    found = recognise([*names, *_paths(first)], fixed=False)
    return _from_items(*found, chain([first], items)) if found else None


def _paths(item: Item) -> Iterator[str]:
    for key, value in item.items():
        yield key
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in value)


def _from_items(format: Format, columns: dict[str, str], items: Iterable[Item]) -> File:
    paths = [name.split(".") for name in columns.values()]
    rows = ([_cell(item, path) for path in paths] for item in items)
    batches = iter(lambda: list(zip(*islice(rows, tables.BATCH), strict=True)), [])
    return File(format, columns, batches)


def _cell(value: Any, path: list[str]) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value)[:_MAX_CELL] if isinstance(value, (str, int, float)) else ""
