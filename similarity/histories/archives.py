"""An upload as the files inside it, however it was packed."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, cast

from similarity.errors import BadFile
from similarity.histories import limits
from similarity.histories.formats import HISTORY_MEMBERS, OTHER_MEMBERS

_ZIP, _ZIP_ENTRY, _GZIP = b"PK\x03\x04", b"PK\x01\x02", b"\x1f\x8b"
_EMPTY_ZIP = b"PK\x05\x06"
_SPLIT = "Upload the history files in several smaller zips."


@dataclass
class _Used:
    members: int = 0
    unpacked: int = 0

    def add(self, *, members: int = 0, unpacked: int = 0) -> None:
        self.members += members
        self.unpacked += unpacked
        if self.members > limits.MAX_MEMBERS:
            raise BadFile(f"The zip holds more than {limits.MAX_MEMBERS:,} files. {_SPLIT}")
        if self.unpacked > limits.MAX_UNPACKED_BYTES:
            raise BadFile(f"The file unpacks to more than {limits.MAX_UNPACKED_BYTES >> 20:,} MB. {_SPLIT}")


def is_archive(data: bytes) -> bool:
    return data.startswith((_ZIP, _EMPTY_ZIP, _GZIP))


@contextmanager
def unpack(data: bytes) -> Iterator[Iterator[IO[bytes]]]:
    """Seekable streams of the files that may be histories. Damage only shows while they are read."""
    try:
        yield _files(io.BytesIO(data), 0, _Used())
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise _damaged() from None


def _damaged() -> BadFile:
    return BadFile("The archive is cut off or damaged. Download it again.")


def _files(stream: IO[bytes], depth: int, used: _Used) -> Iterator[IO[bytes]]:
    start = stream.read(4)
    stream.seek(0)
    if not is_archive(start):
        yield stream
    elif depth == limits.MAX_ARCHIVE_NESTING:
        raise BadFile("The file has too many archives inside each other. Unpack it and upload the history.")
    elif start.startswith(_GZIP):
        inner = gzip.GzipFile(fileobj=stream)
        used.add(unpacked=inner.seek(limits.MAX_UNPACKED_BYTES + 1))  # gzip states no size to trust
        inner.seek(0)
        yield from _files(cast(IO[bytes], inner), depth + 1, used)
    else:
        for member in _members(stream.read(limits.MAX_BYTES + 1), used):
            yield from _files(member, depth + 1, used)


def _members(data: bytes, used: _Used) -> Iterator[IO[bytes]]:
    if len(data) > limits.MAX_BYTES:
        raise BadFile(f"A zip inside the file is over {limits.MAX_BYTES >> 20} MB. {_SPLIT}")
    used.add(members=data.count(_ZIP_ENTRY))  # counted first, since listing millions would fill the memory
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = _worth_opening(archive.infolist())
        used.add(unpacked=sum(member.file_size for member in members))
        for member in members:
            # The other methods unpack a whole block at once, however large it is.
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFile("The zip has a password or an unusual compression. Unpack it and zip it again.")
            yield archive.open(member)
    except BadFile:
        raise
    except (ValueError, NotImplementedError, OverflowError):  # how zipfile meets a damaged directory
        raise _damaged() from None


def _worth_opening(members: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    paths = [member.filename.replace("\\", "/") for member in members]
    if "[Content_Types].xml" in paths or "mimetype" in paths:
        raise BadFile("This is a spreadsheet or an office document. Save it as CSV and upload that.")
    has_json = any("json/scrobbles/" in path for path in paths)  # Last.fm's archive has its plays twice
    return [
        member
        for member, path in zip(members, paths, strict=True)
        if member.file_size
        and (HISTORY_MEMBERS.search(path) or not OTHER_MEMBERS.search(path))
        and not (has_json and path.endswith("data/scrobbles.tsv"))
    ]
