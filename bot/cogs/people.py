"""Commands about members' tastes."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import options
from bot.cogs.options import PRIVATE, Interaction, Text
from bot.periods import Period
from bot.questions import Blend, Compat, Me, Neighbours, Recommend
from similarity.listener_metrics import METRICS


class People(commands.Cog):
    @app_commands.command(description="How well your taste matches a friend's")
    @app_commands.describe(
        friend="Whom to compare with",
        period="Only recent listening",
        genre="Only within this genre",
        metric="Also show a classic formula",
        private=PRIVATE,
    )
    @app_commands.autocomplete(genre=options.genre)
    @app_commands.choices(
        period=options.choices([period.value for period in Period]), metric=options.choices(METRICS)
    )
    async def compat(
        self,
        interaction: Interaction,
        friend: discord.User,
        period: str = Period.ALL.value,
        genre: Text | None = None,
        metric: str | None = None,
        private: bool = False,
    ) -> None:
        await interaction.client.respond(
            interaction, Compat(friend.id, period, genre, metric, private=private), friend
        )

    @app_commands.command(description="The members here whose taste is closest to yours")
    @app_commands.describe(private=PRIVATE)
    async def neighbours(self, interaction: Interaction, private: bool = False) -> None:
        await interaction.client.respond(interaction, Neighbours(private=private))

    @app_commands.command(description="Bands that you have not played, each with the reason")
    @app_commands.describe(
        friend="Only from this friend's library", genre="Only within this genre", private=PRIVATE
    )
    @app_commands.autocomplete(genre=options.genre)
    async def recommend(
        self,
        interaction: Interaction,
        friend: discord.User | None = None,
        genre: Text | None = None,
        private: bool = False,
    ) -> None:
        question = Recommend(friend.id if friend else None, genre, private=private)
        await interaction.client.respond(interaction, question, *filter(None, [friend]))

    @app_commands.command(description="A playlist from your taste to a friend's")
    @app_commands.describe(friend="Whose taste to end at", private=PRIVATE)
    async def blend(self, interaction: Interaction, friend: discord.User, private: bool = False) -> None:
        await interaction.client.respond(interaction, Blend(friend.id, private=private), friend)

    @app_commands.command(description="Your top artists and genres, how obscure you are, and your sources")
    @app_commands.describe(private="Show the answer only to me (the default)")
    async def me(self, interaction: Interaction, private: bool = True) -> None:
        await interaction.client.respond(interaction, Me(private=private))


async def compare_taste(interaction: Interaction, friend: discord.User) -> None:
    """On a member's right-click menu."""
    await interaction.client.respond(interaction, Compat(friend.id), friend)
