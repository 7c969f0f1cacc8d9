"""What the hosting tests share."""

import asyncio
import hashlib
import io
import os
import resource
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing, contextmanager, suppress
from dataclasses import fields

import pytest

from bot.answers import answer
from bot.answers.ask import Ask
from bot.replies.markdown import description
from tests.standins.launch import ROOT
from tests.standins.music import Artist

TIMEOUT = 90
NOBODY = 65534

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it finds and limits processes as Linux does")


def newcomer(name):
    """An artist whom only the services know."""
    tags = {"post-punk": 100, "indie rock": 70, "art punk": 50, "new wave": 40, "british": 30}
    return Artist(name, tags, [f"{name} Theme", "Second Single"])


async def until(condition):
    """Poll until the condition gives something true, and return that."""
    async with asyncio.timeout(TIMEOUT):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found


async def logged(bot, text):
    await until(lambda: text in bot.output)


async def said(discord, command, /, **options):
    """The text of the running bot's answer."""
    return (await (await discord.command(command, **options)).answer(TIMEOUT)).text


async def ask(app, question):
    """The text of the answer, with no Discord in between."""
    unused = dict.fromkeys(field.name for field in fields(Ask))
    reply = await answer(question, Ask(**unused | {"app": app, "engine": app.engine, "member": 1}))
    return f"{reply.title}\n{description(reply.lines)}"


async def bandhop(*arguments):
    """Run the command in a process of its own. Returns its exit code, stdout and stderr."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", *arguments),
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


def limit_files(pid, size=None):
    """A full disk for one process, even root's. Start it without bytecode files, which would be cut short."""
    hard = resource.prlimit(pid, resource.RLIMIT_FSIZE)[1]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


@contextmanager
def unprivileged():
    """Permission bits do not hold root back."""
    if os.geteuid() != 0:
        yield
        return
    try:
        os.seteuid(NOBODY)
    except OSError:
        pytest.skip("root is the only user here")
    try:
        yield
    finally:
        os.seteuid(0)


class Tarpit:
    """A named pipe: whoever reads it as a file hangs, at a moment that the test knows."""

    def __init__(self, path):
        self.path, self._end = path, None
        os.mkfifo(path)

    async def caught(self):
        await until(self._open)

    def _open(self):
        with suppress(OSError):  # it has no reader yet
            self._end = os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        return self._end

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.path.unlink()
        if self._end:
            os.close(self._end)


def connect(path, **options):
    return closing(sqlite3.connect(path, isolation_level=None, **options))


def sql(path, statement, *values):
    with connect(path) as connection:
        return connection.execute(statement, values).fetchall()


def hetrec_zip(artist):
    tags = ["post-punk", "new wave", "gothic rock"]
    taggings = [
        f"{user}\t{who}\t{tag}\t1\t1\t2009" for user in range(9) for who in (1, 2) for tag in range(3)
    ]
    tables = {
        "artists.dat": ["id\tname\turl\tpictureURL", f"1\t{artist}\tx\tx", "2\tJoy Division\tx\tx"],
        "tags.dat": ["tagID\ttagValue", *(f"{id_}\t{tag}" for id_, tag in enumerate(tags))],
        "user_taggedartists.dat": ["userID\tartistID\ttagID\tday\tmonth\tyear", *taggings],
        "user_artists.dat": ["userID\tartistID\tweight", *(f"{n // 2}\t{n % 2 + 1}\t50" for n in range(18))],
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, lines in tables.items():
            archive.writestr(name, "\r\n".join(lines))
    return data.getvalue()


def artist_tags_archive(artist):
    tags = {"britpop": 90, "indie": 60, "british": 40}
    lines = "".join(f"id<sep>{artist}<sep>{tag}<sep>{count}\n" for tag, count in tags.items()).encode()
    member = tarfile.TarInfo("Lastfm-ArtistTags2007/ArtistTags.dat")
    member.size = len(lines)
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(lines))
    return data.getvalue()


def serve(services, name, data):
    """Offer a public set, and return the setting for its checksum."""
    services.files[name] = data
    return {f"addresses__{name}_sha256": hashlib.sha256(data).hexdigest()}
