"""Downloading the public tag sets."""

import asyncio
import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from bot.services.http import Http, Service, ServiceError

MAX_BYTES = 200_000_000
MAX_SECONDS = 3600
SCRATCH = ".download-"

Progress = Callable[[int, int | None], None]  # bytes so far, and the total if the server gives one


@dataclass(frozen=True)
class PublicSet:
    title: str
    file_name: str
    url: str
    sha256: str
    terms: str


HETREC = PublicSet(
    title="HetRec 2011",
    file_name="hetrec2011-lastfm-2k.zip",
    url="https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip",
    sha256="6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
    terms="Tags and plays by Last.fm's users, published by GroupLens. For non-commercial use only.",
)
ARTIST_TAGS = PublicSet(
    title="Lastfm-ArtistTags2007",
    file_name="Lastfm-ArtistTags2007.tar.gz",
    url="https://web.archive.org/web/20110827230919/http://static.echonest.com/Lastfm-ArtistTags2007.tar.gz",
    sha256="b2b78000279c00c49ad6c0e764203dfbe4deb18a8012c1f43b7fb64933741c4f",
    terms="Tags by Last.fm's users. For non-commercial use only.",
)


async def download(
    http: Http, public_set: PublicSet, folder: Path, progress: Progress, *, per_second: float = 1
) -> Path:
    """The set's file in `folder`, fetched unless it is there already. A failure leaves no file behind."""
    target = folder / public_set.file_name
    try:
        if await asyncio.to_thread(_is_intact, target, public_set):
            return target
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        # Beside the target, because a rename is atomic only within one file system.
        with TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
            draft = Path(scratch, public_set.file_name)
            await _save(http, public_set, draft, progress, per_second)
            if not await asyncio.to_thread(_is_intact, draft, public_set):
                raise ServiceError(f"The download of {public_set.title} has the wrong checksum.")
            await asyncio.to_thread(draft.replace, target)
    except OSError as error:
        raise ServiceError(f"{public_set.title} can't be saved: {error.strerror}.") from error
    return target


def drop_abandoned(folder: Path) -> None:
    """Remove what is left of downloads whose process was killed."""
    for scratch in folder.glob(f"{SCRATCH}*"):
        if time.time() - scratch.stat().st_mtime > 2 * MAX_SECONDS:
            shutil.rmtree(scratch)


async def _save(http: Http, public_set: PublicSet, path: Path, progress: Progress, per_second: float) -> None:
    server = Service(http, f"The server of {public_set.title}", per_second)

    async def write(response: aiohttp.ClientResponse) -> None:
        server.expect_ok(response.status)
        with await asyncio.to_thread(path.open, "wb") as file:
            async for chunk in server.chunks(response, MAX_BYTES):
                await asyncio.to_thread(file.write, chunk)
                progress(file.tell(), response.content_length)

    await server.stream(
        public_set.url,
        write,
        timeout=aiohttp.ClientTimeout(total=MAX_SECONDS, connect=http.timeout, sock_read=4 * http.timeout),
        # The checksum is of the bytes as stored, and some servers label a .tar.gz as gzip-encoded.
        headers={"Accept-Encoding": "identity"},
        auto_decompress=False,
    )


def _is_intact(path: Path, public_set: PublicSet) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == public_set.sha256
