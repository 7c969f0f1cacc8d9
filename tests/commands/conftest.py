"""The real bot in a simulated server. This is the only file that knows simcord."""

import asyncio
import logging
import re
from contextlib import AsyncExitStack
from contextvars import copy_context
from functools import partial

import aiohttp
import discord
import pytest
import simcord
import stamina
from aiolimiter import AsyncLimiter

from bot.app import App
from bot.chat import responder
from bot.client import Bandhop
from bot.config import Settings
from bot.listeners import counting
from similarity.credits import Credit
from similarity.profile import Profile
from tests.standins import openapi
from tests.standins.listeners import lastfm_csv
from tests.standins.music import MusicServices


def plain(markdown):
    unlinked = re.sub(r"(?<!\\)\[(.*?)\]\(http\S+?\)", r"\1", markdown)
    return re.sub(r"\\(.)|[*`\u200b]", r"\1", unlinked).replace(" ↗", "")


class Seen:
    """One of the bot's messages, as it stands now."""

    def __init__(self, env, message):
        self._env, self.message = env, message
        self.id, self.is_private = message.id, message.ephemeral

    @property
    def embed(self):
        return self.message.embeds[0]

    @property
    def markdown(self):
        return f"{self.embed.title or ''}\n{self.embed.description or ''}".strip()

    @property
    def text(self):
        """As it reads on screen."""
        return plain(self.markdown)

    @property
    def title(self):
        return self.text.partition("\n")[0]

    @property
    def entries(self):
        """The names in a numbered or barred list."""
        names = re.findall(r"^(?:` ?\d+`|[▰▱]+ [\d.%]+) \*\*(.+?)\*\*", self.markdown, re.MULTILINE)
        return [plain(name) for name in names]

    @property
    def controls(self):
        return [control for row in self.message.components for control in row["components"]]

    @property
    def buttons(self):
        return {control["label"]: control for control in self.controls if "label" in control}

    @property
    def options(self):
        """The menu's labels and their values."""
        return {each["label"]: each["value"] for c in self.controls for each in c.get("options", [])}

    @property
    def files(self):
        return {file.filename: self._env.backend.cdn.get(file.url) for file in self.message.attachments}

    def __repr__(self):
        return f"<{'private' if self.is_private else 'public'} {self.text!r} {list(self.buttons)}>"


class Member:
    """Someone in one channel. Whatever they do must get an answer."""

    def __init__(self, server, user, actor, channel):
        self._server, self.user, self.actor, self.id = server, user, actor, user.id
        self._channel = [channel] if channel else []

    async def run(self, command, /, **options):
        for name, value in options.items():
            if isinstance(value, Member):
                options[name] = value.user
            elif isinstance(value, bytes):
                options[name] = "upload", value
        return self._answer(await self.actor.slash(*self._channel, command, **options))

    async def right_click(self, member, command):
        return self._answer(await self.actor.context_menu(*self._channel, command, member.actor))

    async def press(self, seen, label):
        return self._answer(await self.actor.click(seen.message, label=label))

    async def choose(self, seen, label):
        return self._answer(await self.actor.select(seen.message, [seen.options[label]]))

    async def pages(self, seen):
        """The entries of every page, by turning them all."""
        count = next((int(label.split("/")[1]) for label in seen.buttons if " / " in label), 1)
        entries = seen.entries
        for _ in range(count - 1):
            entries += (await self.press(seen, "›")).entries
        return entries

    async def suggestions(self, command, option, typed, /, **others):
        choices = await self.actor.autocomplete(*self._channel, command, option, typed, **others)
        return [choice["value"] for choice in choices]

    def in_dm(self):
        return Member(self._server, self.user, self.user, None)

    def with_files(self):
        """In a channel where the bot may attach files. Elsewhere it draws nothing, which saves seconds."""
        return Member(self._server, self.user, self.actor, self.actor.guild.channels["gallery"])

    def _answer(self, result):
        messages = [message for message in (result.response, *result.followups) if message]
        assert messages, "no answer arrived"
        assert len(result.followups) <= 1
        assert all(message.embeds for message in messages), "the bot is still thinking"
        return Seen(self._server.env, messages[-1])


class Server:
    def __init__(self, services):
        self.services = services
        self._running = AsyncExitStack()
        self._context = copy_context()  # simcord has to stop in the one that it started in

    async def __aenter__(self):
        self.app = await self._running.enter_async_context(App.open(Settings()))
        self._simulation = simcord.run(Bandhop(self.app), shard_count=1, settle_timeout=30)
        self.env = await asyncio.Task(self._simulation.__aenter__(), context=self._context)
        self.guild = self.add_guild("Music club")
        return self

    async def __aexit__(self, *failure):
        async with self._running:
            await asyncio.Task(self._simulation.__aexit__(*failure), context=self._context)

    @property
    def sent(self):
        return list(self.env.http_requests)

    def add_guild(self, name):
        guild = self.env.create_guild(name)
        no_files = {guild.default_role: discord.PermissionOverwrite(attach_files=False)}
        guild.create_text_channel("music", overwrites=no_files)
        guild.create_text_channel("gallery")
        return guild

    async def member(self, name, plays=None):
        """With `plays`, one who has linked here. That is saved directly, to spare a worker's start."""
        member = self.join(self.env.create_user(f"user{len(self.guild.member_ids())}", global_name=name))
        await self.env.settle()
        if plays:
            await self.add_history(member, lastfm_csv(plays))
        return member

    async def add_history(self, member, data):
        members = self.app.store.members
        change = counting.add_upload(data, await members.sources(member.id, with_data=True))
        await members.save(member.id, change.sources, change.totals, self.guild.id)

    def teach(self, *artists):
        """Make these post-punk bands known, as a look-up would."""
        for name in artists:
            self.app.engine.learn(
                Profile(name, Credit.LASTFM, {"post-punk": 100, "art punk": 60}, (name,), 9)
            )

    def join(self, user, guild=None):
        guild = guild or self.guild
        return Member(self, user, guild.add_member(user), guild.channels["music"])

    def leave(self, member):
        self.guild.remove_member(member.actor)

    async def remove_bot(self, guild):
        """Its commands stay, as in a server that installed only those."""
        self.env.backend.emit("GUILD_DELETE", {"id": str(guild.id)})
        await self.env.settle()

    async def outage(self, guild):
        self.env.backend.emit("GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
        await self.env.settle()

    def refuse_next(self, method, path, status):
        self.env.inject_error(method, path, status=status)

    async def pass_time(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self):
        await self._running.aclose()
        self.app = await self._running.enter_async_context(App.open(Settings()))
        await self.env.restart_bot(Bandhop(self.app))


@pytest.fixture
def settings():
    """What a test changes in the settings, by parametrizing this."""
    return {}


@pytest.fixture
async def server(data_folder, settings, monkeypatch, caplog):
    # simcord would wait for the timer of a connection that is kept alive.
    monkeypatch.setattr(aiohttp.client, "TCPConnector", partial(aiohttp.TCPConnector, force_close=True))
    # Its clock stands still during a command, so a rate limit would never lift.
    monkeypatch.setattr(AsyncLimiter, "has_capacity", lambda *_: True)
    # Whether an answer is deferred must not depend on how busy the machine is.
    monkeypatch.setattr(responder, "PATIENCE_SECONDS", 100)
    monkeypatch.setattr(responder, "SAVING_SECONDS", 100)
    async with MusicServices() as services:
        usual = {
            "addresses__lastfm": services.lastfm_url,
            "addresses__listenbrainz": services.listenbrainz_url,
            "addresses__musicbrainz": services.musicbrainz_url,
            "addresses__hetrec": services.file_url("hetrec"),
            "addresses__artist_tags": services.file_url("artist-tags"),
            "lastfm_api_key": services.key,
            "lastfm_secret": services.secret,
            "commands_per_minute": 1000,
            "uploads_per_minute": 1000,
        }
        for name, value in (usual | settings).items():
            monkeypatch.setenv(f"BANDHOP_{name.upper()}", str(value))
        with stamina.set_testing(True):  # no retries
            async with Server(services) as server:
                yield server
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    if openapi.AVAILABLE:
        openapi.check_requests(server.sent)
