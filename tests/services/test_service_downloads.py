import asyncio
import errno
import gzip
import hashlib
import os
from pathlib import Path

import pytest
from aiohttp import web

from bot.services.downloads import PublicSet, download
from bot.services.http import ServiceError
from tests.standins.music import MusicServices

CONTENT = gzip.compress(os.urandom(300_000))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "downloads"


@pytest.fixture
def fetch(http, services, folder):
    services.files["tags.gz"] = CONTENT

    def fetch(url=None, progress=lambda done, total: None):
        url = url or services.file_url("tags.gz")
        public_set = PublicSet("Tags", "tags.gz", url, hashlib.sha256(CONTENT).hexdigest(), "Free")
        return download(http, public_set, folder, progress, per_second=1000)

    return fetch


async def test_downloads_once_with_progress(fetch, services, folder):
    reports = []
    path = await fetch(progress=lambda *report: reports.append(report))
    assert path.read_bytes() == CONTENT
    assert reports[-1] == (len(CONTENT), len(CONTENT))
    assert list(folder.iterdir()) == [await fetch()]
    assert len(services.requests) == 1


async def test_replaces_a_damaged_file(fetch):
    path = await fetch()
    path.write_bytes(b"damaged")
    assert (await fetch()).read_bytes() == CONTENT


async def test_starts_again_after_a_broken_transfer(fetch, services):
    broken = web.Response(body=CONTENT[:1000], headers={"Content-Length": str(len(CONTENT))})
    broken.force_close()
    services.next_replies = [broken]
    assert (await fetch()).read_bytes() == CONTENT
    assert len(services.requests) == 2


async def test_an_archive_labelled_as_gzip_encoded_is_not_unpacked(fetch, services):
    services.next_replies = [web.Response(body=CONTENT, headers={"Content-Encoding": "gzip"})]
    assert (await fetch()).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("served", "cause"),
    [(None, "HTTP 404"), (b"other", "wrong checksum"), (bytes(500_000), "far more data")],
    ids=["missing", "changed", "too big"],
)
async def test_a_bad_download_leaves_nothing(fetch, services, folder, monkeypatch, served, cause):
    monkeypatch.setattr("bot.services.downloads.MAX_BYTES", 400_000)
    services.files["tags.gz"] = served
    with pytest.raises(ServiceError, match=cause):
        await fetch()
    assert list(folder.iterdir()) == []


async def test_a_dead_address_leaves_nothing(fetch, folder):
    async with MusicServices() as stopped:
        url = stopped.file_url("tags.gz")
    with pytest.raises(ServiceError, match="can't be reached"):
        await fetch(url)
    assert list(folder.iterdir()) == []


async def test_a_full_disk_leaves_nothing(fetch, folder, monkeypatch):
    def no_space(data):
        raise OSError(errno.ENOSPC, "No space left on device")

    def open_on_full_disk(path, mode, real_open=Path.open):
        file = real_open(path, mode)
        file.write = no_space
        return file

    with monkeypatch.context() as patch, pytest.raises(ServiceError, match="No space left"):
        patch.setattr(Path, "open", open_on_full_disk)
        await fetch()
    assert list(folder.iterdir()) == []


async def test_cancelling_leaves_nothing(fetch, folder):
    task = asyncio.create_task(fetch(progress=lambda done, total: task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert list(folder.iterdir()) == []
