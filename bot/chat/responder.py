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
LONGEST_SECONDS = 14 * 60  # after 15 minutes, Discord takes no answer at all
SAVING_SECONDS = 0.4
TOO_SLOW = "This is taking too long for Discord to wait, but I am carrying on. Check again later."
NOT_ACCEPTED = "Discord did not accept my answer. Try again, with “private” if this server filters messages."
UNDELIVERED = discord.HTTPException, aiohttp.ClientError, OSError


class Responder:
    def __init__(self, app: App) -> None:
        self._app = app
        self._cooldowns: TTLCache[tuple[int, bool], Cooldown] = TTLCache(100_000, ttl=60)
        self._awaiting_picture: dict[int, Message] = {}  # by the id of the message that shows it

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
        await self._apologise(interaction, error, Question(), replaces=False)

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
            if not await _finishes(work, PATIENCE_SECONDS):
                await interaction.response.defer(ephemeral=question.private, thinking=not replaces)
                if not await _finishes(work, LONGEST_SECONDS):
                    raise Refusal(TOO_SLOW)
            message = work.result()
            shown = await self._send(interaction, message, question.private, replaces)
        except Exception as error:
            if isinstance(error, UNDELIVERED):
                why = getattr(error, "status", type(error).__name__)
                log.warning("%s: the reply did not reach Discord (%s)", kind, why)
                error = Refusal(NOT_ACCEPTED)
            await self._apologise(interaction, error, question, replaces)
            await asyncio.wait([work])  # a link that has begun still finishes
            return
        outcome = "refused" if message.reply.is_refusal else "answered"
        log.info("%s %s in %.0f ms", kind, outcome, 1000 * (time.perf_counter() - started))
        if shown and message.reply.picture and _can_attach(interaction):
            await self._add_picture(interaction, message, shown)

    async def _apologise(
        self, interaction: discord.Interaction, error: Exception, question: Question, replaces: bool
    ) -> None:
        """The last try, so that nobody is left watching "thinking…"."""
        message = Message(_explained(error, question), interaction.user.id)
        with suppress(*UNDELIVERED):
            await self._send(interaction, message, question.private, replaces)

    async def _message(
        self, interaction: discord.Interaction, question: Question, users: tuple[discord.abc.User, ...]
    ) -> Message:
        member = interaction.user.id
        try:
            self._pace(member, question, interaction.created_at.timestamp())
            reply = await answer(question, self._ask(interaction, users))
            if reply.files and not _can_attach(interaction):
                reply.files = {}
                reply.lines.append(small("I may not attach files in this channel. Ask me again in a DM."))
            message = Message(reply, member)
        except Exception as error:
            message = Message(_explained(error, question), member)
        if message.unsaved:
            try:
                async with asyncio.timeout(SAVING_SECONDS):
                    await asyncio.shield(self._app.store.buttons.save(member, message.unsaved))
            except Exception as error:  # better a dead button than no answer
                log.warning("a reply went out before its buttons were saved (%s)", type(error).__name__)
        return message

    def _ask(self, interaction: discord.Interaction, users: tuple[discord.abc.User, ...]) -> Ask:
        # Not `interaction.guild`: a server can have the commands without the bot, and then lists no members.
        guild = interaction.client.get_guild(interaction.guild_id or 0)
        names = Names(interaction, guild, *users)
        return Ask(
            app=self._app,
            engine=self._app.engine,
            member=interaction.user.id,
            guild=guild.id if guild else None,
            is_alone=interaction.context.dm_channel,
            names_of=names.here,
            user_names=names.anywhere,
            guild_name=names.of_guild,
            upload_limit=interaction.filesize_limit,
        )

    def _pace(self, member: int, question: Question, now: float) -> None:
        if isinstance(question, Unlink) or (isinstance(question, Privacy) and question.action != "download"):
            return  # nobody has to wait to hide or delete
        settings = self._app.settings
        is_heavy = isinstance(question, Privacy) or (isinstance(question, Link) and question != Link())
        rate = settings.uploads_per_minute if is_heavy else settings.commands_per_minute
        cooldown = self._cooldowns.get((member, is_heavy)) or Cooldown(rate, 60)
        self._cooldowns[member, is_heavy] = cooldown  # each use keeps it for another minute
        if seconds := cooldown.update_rate_limit(now):
            raise Refusal(f"That's a lot in one minute. Try again in {math.ceil(seconds)} s.")

    async def _send(
        self, interaction: discord.Interaction, message: Message, private: bool, replaces: bool
    ) -> int | None:
        """Returns the id of the message that now shows the reply."""
        response, embed, view, files = interaction.response, message.embed, message.view, message.files()
        is_refusal = message.reply.is_refusal
        if is_refusal and (replaces or not private) and response.is_done():
            # A refusal is private, and must not wipe out the reply whose button was pressed.
            if not replaces:  # a follow-up would take the place of the public "thinking…"
                await interaction.edit_original_response(content="…")
            followup = await interaction.followup.send(embed=embed, view=view, ephemeral=True, wait=True)
            if not replaces:
                with suppress(*UNDELIVERED):
                    await interaction.delete_original_response()
            return followup.id
        if replaces and not is_refusal and interaction.message:
            self._awaiting_picture.pop(interaction.message.id, None)
            if not response.is_done():
                await response.edit_message(embed=embed, view=view, attachments=files)
                return interaction.message.id
        if response.is_done():
            return (await interaction.edit_original_response(embed=embed, view=view, attachments=files)).id
        sent = await response.send_message(
            embed=embed, view=view, files=files, ephemeral=private or is_refusal
        )
        return sent.message_id

    async def _add_picture(self, interaction: discord.Interaction, message: Message, shown: int) -> None:
        """The text has arrived already, so a picture that fails or finds the queue full is just left out."""
        picture, started = message.reply.picture, time.perf_counter()
        assert picture is not None
        self._awaiting_picture[shown] = message
        try:
            image = await self._app.painter.run(paint, picture)
            if self._awaiting_picture.get(shown) is not message:
                return  # a press has replaced the text meanwhile, and this edit would bring it back
            file = discord.File(io.BytesIO(image), picture.file_name, description=picture.alt_text)
            embed = message.embed.set_image(url=f"attachment://{picture.file_name}")
            await interaction.edit_original_response(embed=embed, attachments=[file])
        except (Refusal, *UNDELIVERED) as error:
            log.info("%s left out (%s)", picture.file_name, type(error).__name__)
        except Exception:
            log.exception("%s could not be drawn", picture.file_name)
        else:
            log.debug("%s added in %.0f ms", picture.file_name, 1000 * (time.perf_counter() - started))
        finally:
            if self._awaiting_picture.get(shown) is message:
                del self._awaiting_picture[shown]


async def _finishes(work: asyncio.Task[Message], seconds: float) -> bool:
    """Unlike a timeout, this leaves the work running."""
    await asyncio.wait([work], timeout=seconds)
    return work.done()


def _explained(error: Exception, question: Question) -> Reply:
    if not isinstance(error, Refusal):
        log.error("%s failed", type(question).__name__.lower(), exc_info=error)
    return refusal(error, question)


def _can_attach(interaction: discord.Interaction) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.attach_files
