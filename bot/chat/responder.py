"""The one way that any question is answered: in time, whatever fails, and then its picture."""

import asyncio
import io
import logging
import math
import time
from contextlib import suppress

import aiohttp
import discord
from cachetools import TTLCache
from discord.app_commands import Cooldown

from bot.answers import answer
from bot.answers.ask import Ask
from bot.app import App
from bot.chat.messages import Message, read_press
from bot.chat.names import Names
from bot.pictures.job import paint
from bot.questions import Link, Privacy, Question, Unlink
from bot.replies.refusals import refusal
from bot.replies.reply import Reply, small
from similarity.errors import Refusal

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.8  # then Discord is told to wait. It allows 3, which leaves time for one retry
UNDELIVERED = discord.HTTPException, aiohttp.ClientError, OSError


class Responder:
    def __init__(self, app: App) -> None:
        self._app = app
        self._cooldowns: TTLCache[tuple[int, bool], Cooldown] = TTLCache(100_000, ttl=60)

    async def command(
        self, interaction: discord.Interaction, question: Question, *users: discord.abc.User
    ) -> None:
        await self._respond(interaction, question, users, replaces=False)

    async def press(self, interaction: discord.Interaction, custom_id: str, values: list[str]) -> None:
        try:
            question, owner, replaces = await read_press(custom_id, values, self._app.store.buttons)
        except Exception as error:
            await self.fail(interaction, error)
            return
        if interaction.user.id != owner:
            question, replaces = question.asked_by_other(interaction.user.id, owner), False
        await self._respond(interaction, question, (), replaces)

    async def fail(self, interaction: discord.Interaction, error: Exception) -> None:
        """For a failure before there was a question."""
        with suppress(*UNDELIVERED):
            await self._send(
                interaction, Message(_explained(error, Question()), interaction.user.id), True, False
            )

    async def _respond(
        self,
        interaction: discord.Interaction,
        question: Question,
        users: tuple[discord.abc.User, ...],
        replaces: bool,
    ) -> None:
        started, kind = time.perf_counter(), type(question).__name__.lower()
        work = asyncio.create_task(self._message(interaction, question, users))
        try:
            if not (await asyncio.wait([work], timeout=PATIENCE_SECONDS))[0]:
                await interaction.response.defer(ephemeral=question.private, thinking=not replaces)
            message = await work
            await self._send(interaction, message, question.private, replaces)
        except UNDELIVERED as error:
            await work  # a link that has begun still finishes
            log.warning(
                "%s: the reply did not reach Discord (%s)",
                kind,
                getattr(error, "status", type(error).__name__),
            )
            return
        outcome = "refused" if message.reply.is_refusal else "answered"
        log.info("%s %s in %.0f ms", kind, outcome, 1000 * (time.perf_counter() - started))
        if message.reply.picture and _can_attach(interaction):
            await self._add_picture(interaction, message)

    async def _message(
        self, interaction: discord.Interaction, question: Question, users: tuple[discord.abc.User, ...]
    ) -> Message:
        member = interaction.user.id
        try:
            self._pace(member, question)
            guild = interaction.guild if interaction.is_guild_integration() else None
            names, limit = Names(interaction, guild, *users), interaction.filesize_limit
            ask = Ask(
                self._app,
                self._app.engine,
                member,
                guild.id if guild else None,
                names.here,
                names.anywhere,
                names.of_guild,
                limit,
            )
            reply = await answer(question, ask)
            if reply.files and not _can_attach(interaction):
                reply.files = {}
                reply.lines.append(small("I may not attach files in this channel. Ask me again in a DM."))
            message = Message(reply, member)
        except Exception as error:
            message = Message(_explained(error, question), member)
        if message.unsaved:
            with suppress(Refusal, TimeoutError):  # better a dead button than no answer
                async with asyncio.timeout(PATIENCE_SECONDS / 2):
                    await asyncio.shield(self._app.store.buttons.save(member, message.unsaved))
        return message

    def _pace(self, member: int, question: Question) -> None:
        if isinstance(question, Unlink) or (isinstance(question, Privacy) and question.action != "download"):
            return  # nobody has to wait to hide or delete
        settings = self._app.settings
        is_heavy = isinstance(question, Privacy) or (isinstance(question, Link) and question != Link())
        rate = settings.uploads_per_minute if is_heavy else settings.commands_per_minute
        cooldown = self._cooldowns[member, is_heavy] = self._cooldowns.get((member, is_heavy)) or Cooldown(
            rate, 60
        )
        if seconds := cooldown.update_rate_limit():
            raise Refusal(f"That's a lot in one minute. Try again in {math.ceil(seconds)} s.")

    async def _send(
        self, interaction: discord.Interaction, message: Message, private: bool, replaces: bool
    ) -> None:
        response, embed, view, files = interaction.response, message.embed, message.view, message.files()
        if message.reply.is_refusal and (replaces or not private) and response.is_done():
            # A refusal is private, and must not wipe out the reply whose button was pressed.
            if not replaces:
                await interaction.delete_original_response()
            await interaction.followup.send(embed=embed, view=view, ephemeral=True)
        elif response.is_done():
            await interaction.edit_original_response(embed=embed, view=view, attachments=files)
        elif replaces and not message.reply.is_refusal:
            await response.edit_message(embed=embed, view=view, attachments=files)
        else:
            await response.send_message(
                embed=embed, view=view, files=files, ephemeral=private or message.reply.is_refusal
            )

    async def _add_picture(self, interaction: discord.Interaction, message: Message) -> None:
        """The text has arrived already, so a picture that fails or finds the queue full is just left out."""
        picture, started = message.reply.picture, time.perf_counter()
        assert picture is not None
        try:
            image = await self._app.painter.run(paint, picture)
            file = discord.File(io.BytesIO(image), picture.file_name, description=picture.alt_text)
            embed = message.embed.set_image(url=f"attachment://{picture.file_name}")
            await interaction.edit_original_response(embed=embed, attachments=[file])
        except (Refusal, *UNDELIVERED) as error:
            log.info("%s left out (%s)", picture.file_name, type(error).__name__)
        except Exception:
            log.exception("%s could not be drawn", picture.file_name)
        else:
            log.debug("%s added in %.0f ms", picture.file_name, 1000 * (time.perf_counter() - started))


def _explained(error: Exception, question: Question) -> Reply:
    if not isinstance(error, Refusal):
        log.error("%s failed", type(question).__name__.lower(), exc_info=error)
    return refusal(error, question)


def _can_attach(interaction: discord.Interaction) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.attach_files
