"""The discord.py client."""

import hashlib
import json
import logging
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.chat.responder import Responder
from bot.cogs.account import Account
from bot.cogs.music import Music
from bot.cogs.people import People, compare_taste
from bot.store.database import StoreError

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(attach_files=True, embed_links=True)


class Bandhop(commands.AutoShardedBot):
    def __init__(self, app: App) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,  # there are no text commands, but the class needs one
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            max_messages=None,
            guild_ready_timeout=0.3,
        )
        self.app = app
        self._responder = Responder(app)
        self.respond = self._responder.command
        self.tree.error(self._responder.fail)

    async def setup_hook(self) -> None:
        for cog in Music(), People(), Account():
            await self.add_cog(cog)
        self.tree.add_command(app_commands.ContextMenu(name="Compare taste", callback=compare_taste))
        await self._sync_if_changed()

    @property
    def invite_url(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def on_ready(self) -> None:
        log.info("ready in %d servers with %d artists", len(self.guilds), len(self.app.engine.artists))
        # A server may have removed the bot while it was off. One in an outage is still listed.
        for guild in await self.app.store.consent.all_guilds():
            if self.get_guild(guild) is None:
                await self.app.store.consent.forget_guild(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.app.store.consent.forget_guild(guild.id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component and (data := dict(interaction.data or {})):
            await self._responder.press(interaction, str(data["custom_id"]), data.get("values", []))  # type: ignore[arg-type]

    async def _sync_if_changed(self) -> None:
        described = [
            self.application_id,
            *(command.to_dict(self.tree) for command in self.tree.get_commands()),
        ]
        digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        if await self.app.store.database.state("commands") == digest:
            return
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            # The application's settings may not allow user installs. It is tried again at the next start.
            log.warning(
                "commands are synced for servers only: switch on User Install in the developer portal"
            )
            self.tree.allowed_installs = app_commands.AppInstallationType(guild=True, user=False)
            self.tree.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=False
            )
            await self.tree.sync()
        else:
            with suppress(StoreError):  # on a full disk the bot still answers, and syncs again next time
                await self.app.store.database.set_state("commands", digest)
            log.info("commands synced")
