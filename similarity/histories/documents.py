"""JSON and XML as a stream of items, so that memory does not grow with the size of the file."""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from similarity.errors import BadFile
from similarity.histories import limits
from similarity.histories.formats import NotAHistory

Item = dict[str, Any]

_GAP = re.compile(r"[\s,]*")
_DEFINITION = re.compile("<!(ENTITY|ATTLIST)")  # both can expand without bound
_XML_BLOCK = 1 << 16


def _too_deep() -> BadFile:
    return BadFile("The file is nested more deeply than any listening history.")


def _damaged(kind: str) -> BadFile:
    return BadFile(f"The {kind} is cut off or damaged. Download it again, and upload it unchanged.")


def json_items(text: IO[str], start: int = 0) -> Iterator[Item]:
    """The objects of JSON lines or of nested arrays. A `start` is where an object's array begins."""
    decode = json.JSONDecoder(strict=False).raw_decode
    buffer, at, depth, more = "", start, 0, True
    while True:
        if more and len(buffer) - at < limits.MAX_RECORD_LENGTH:
            block = text.read(limits.MAX_RECORD_LENGTH)
            buffer, at, more = (buffer[at:] + block, 0, bool(block)) if buffer else (block, at, bool(block))
            continue
        sign = buffer[at : at + 1]
        if sign == "{":
            try:
                item, at = decode(buffer, at)
                yield from _tracks(item)
            except RecursionError:
                raise _too_deep() from None
            except ValueError:
                raise _damaged("JSON") from None
        elif sign == "[":
            depth, at = depth + 1, at + 1
            if depth > limits.MAX_NESTING:
                raise _too_deep()
        elif sign == "]" and depth:
            depth, at = depth - 1, at + 1
            if start and not depth:
                return
            yield {}  # so that endless empty arrays meet the limit on rows
        elif not sign and not depth:
            return
        elif gap := cast(re.Match[str], _GAP.match(buffer, at)).end() - at:
            at += gap
        elif buffer.startswith("null", at):  # a page that the exporter failed to fetch
            at += len("null")
            yield {}
        else:
            raise _damaged("JSON")


def _tracks(item: Item) -> list[Item]:
    """The tracks of a page from Last.fm's API. Any other item stands for itself."""
    page = item.get("recenttracks", item)
    tracks = page.get("track") if isinstance(page, dict) else None
    if isinstance(tracks, list):
        return [track if isinstance(track, dict) else {} for track in tracks] or [{}]
    return [tracks] if isinstance(tracks, dict) and "@attr" in page else [item]


def _plist_item(element: Element) -> Item:
    pairs = zip(element[::2], element[1::2], strict=False)
    return {key.text or "": value.tag == "true" or value.text for key, value in pairs}


def _api_item(element: Element) -> Item:
    """A track in the shape that Last.fm's API gives it in JSON."""
    return {
        child.tag: {"#text": child.text, **child.attrib} if child.tag != "name" else child.text
        for child in element
    }


_XML_ITEMS = {("plist", "dict", "dict", "dict"): _plist_item, ("scrobbles", "track"): _api_item}


def xml_items(text: IO[str]) -> Iterator[Item]:
    """The tracks of an iTunes library or of a list of scrobbles."""
    path: list[Element] = []
    item: Element | None = None
    length = 0
    for events in _xml_events(text):
        length += _XML_BLOCK
        if length > limits.MAX_RECORD_LENGTH:
            raise BadFile("An item in this XML is longer than any track's.")
        for event, element in events:
            if event == "start":
                path.append(element)
                if len(path) > limits.MAX_NESTING:
                    raise _too_deep()
                if item is None and (convert := _converter(path)):
                    item, to_item = element, convert
                continue
            path.pop()
            if item is None or element is item:
                if item is not None or element.tag == "dict":  # playlists' entries count towards the limit
                    yield {} if item is None else to_item(item)
                    item, length = None, 0
                if path:
                    del path[-1][:]


def _converter(path: list[Element]) -> Callable[[Element], Item] | None:
    if all(path[0].tag != place[0] for place in _XML_ITEMS):
        raise NotAHistory("This is a web page or other XML, not a listening history. Export it again.")
    return _XML_ITEMS.get(tuple(step.tag for step in path))


def _xml_events(text: IO[str]) -> Iterator[list[tuple[str, Element]]]:
    """The start and the end of each element, a block of text at a time."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    block, before = text.read(_XML_BLOCK).lstrip(), ""
    try:
        while block:
            if _DEFINITION.search(before + block):
                raise BadFile("This XML defines entities, which no listening history does.")
            parser.feed(block)
            yield cast(list[tuple[str, Element]], list(parser.read_events()))
            before, block = block[-len("<!ATTLIST") :], text.read(_XML_BLOCK)
        parser.close()
    except ParseError:
        raise _damaged("XML") from None
