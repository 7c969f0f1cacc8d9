"""Commands about a member's own data. Their answers are always private."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.options import Interaction, Text
from bot.questions import Help, Link, Privacy, Unlink


class Account(commands.Cog):
    @app_commands.command(description="Add your listening history, privately")
    @app_commands.describe(
        file="An export from last.fm, Spotify, Apple Music, iTunes or ListenBrainz. Too big? Zip it",
        lastfm="Your Last.fm user name",
        listenbrainz="Your ListenBrainz user name",
    )
    async def link(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        lastfm: Text | None = None,
        listenbrainz: Text | None = None,
    ) -> None:
        await interaction.client.respond(interaction, Link(file, lastfm, listenbrainz))

    @app_commands.command(description="Delete one of your sources, or everything")
    async def unlink(self, interaction: Interaction) -> None:
        await interaction.client.respond(interaction, Unlink())

    @app_commands.command(description="Where you are visible, and a download of your data")
    async def privacy(self, interaction: Interaction) -> None:
        await interaction.client.respond(interaction, Privacy())

    @app_commands.command(description="Examples, how to link, data credits and privacy")
    async def help(self, interaction: Interaction) -> None:
        await interaction.client.respond(interaction, Help())
