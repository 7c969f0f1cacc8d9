"""Playlists as files. Names stay text in all of them."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from bot.replies.voice import Voice
from similarity.names import printable

if TYPE_CHECKING:
    from similarity.frog import Step


def xspf(title: str, steps: Sequence["Step"], voice: Voice) -> bytes:
    root = ElementTree.Element("playlist", version="1", xmlns="http://xspf.org/ns/0/")
    ElementTree.SubElement(root, "title").text = printable(title)
    tracks = ElementTree.SubElement(root, "trackList")
    for step in steps:
        track = ElementTree.SubElement(tracks, "track")
        for tag, text in ("title", step.song), ("creator", step.artist), ("info", voice.search_url(*step)):
            if text:
                ElementTree.SubElement(track, tag).text = printable(text)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document


def table(title: str, steps: Sequence["Step"], voice: Voice) -> bytes:
    text = io.StringIO()
    rows = [[_cell(step.artist), _cell(step.song or ""), voice.search_url(*step)] for step in steps]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([["Artist", "Title", "Link"], *rows])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for the local code page


def plain(title: str, steps: Sequence["Step"], voice: Voice) -> bytes:
    return "".join(printable(" - ".join(filter(None, step))) + "\n" for step in steps).encode()


def _cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running "+44" or "=Love" as a formula."""
    text = printable(text).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


WRITERS: dict[str, Callable[[str, Sequence["Step"], Voice], bytes]] = {
    ".xspf": xspf,
    ".csv": table,
    ".txt": plain,
}
