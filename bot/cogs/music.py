"""Commands that need no linked history."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs import options
from bot.cogs.options import PRIVATE, Interaction, Length, Text
from bot.questions import Frog, Genre, Map, Similar
from bot.replies.trips import several_names
from similarity.artist_metrics import METRICS


class Music(commands.Cog):
    @app_commands.command(description="Bands or songs like this one, and why")
    @app_commands.describe(
        artist="A band or an artist",
        song="One of their songs, to get similar songs",
        genre="Only within this genre",
        metric="A classic formula instead of the default",
        only="Only little-known artists, or only those I have not played",
        private=PRIVATE,
    )
    @app_commands.autocomplete(artist=options.artist, song=options.song, genre=options.genre)
    @app_commands.choices(metric=options.choices(list(METRICS)))
    async def similar(
        self,
        interaction: Interaction,
        artist: Text,
        song: Text | None = None,
        genre: Text | None = None,
        metric: str | None = None,
        only: Literal["deep cuts", "unheard"] | None = None,
        private: bool = False,
    ) -> None:
        await interaction.client.respond(
            interaction, Similar(artist, song, genre, metric, only, private=private)
        )

    @app_commands.command(description="Who defines a genre, its songs, and the genres next door")
    @app_commands.describe(name="A genre, in any spelling", private=PRIVATE)
    @app_commands.autocomplete(name=options.genre)
    async def genre(self, interaction: Interaction, name: Text, private: bool = False) -> None:
        await interaction.client.respond(interaction, Genre(name, private=private))

    @app_commands.command(description="A playlist that moves from one band to another without a jolt")
    @app_commands.describe(
        start="Where to start. Both ends fit here too: Wire to Blur",
        end="Where to end",
        length="How many artists",
        via="Artists to pass through, separated by ;",
        avoid="Artists to leave out, separated by ;",
        private=PRIVATE,
    )
    @app_commands.autocomplete(
        start=options.trip, end=options.artist, via=options.artist_list, avoid=options.artist_list
    )
    async def frog(
        self,
        interaction: Interaction,
        start: Text,
        end: Text | None = None,
        length: Length | None = None,
        via: Text | None = None,
        avoid: Text | None = None,
        private: bool = False,
    ) -> None:
        engine = interaction.client.app.engine
        question = Frog(
            start, end, length, several_names(engine, via), several_names(engine, avoid), private=private
        )
        await interaction.client.respond(interaction, question)

    @app_commands.command(description="A picture of a band's or a genre's neighbourhood")
    @app_commands.describe(
        artist="The band in the middle", genre="A genre to map, or to keep to", private=PRIVATE
    )
    @app_commands.autocomplete(artist=options.artist, genre=options.genre)
    async def map(
        self,
        interaction: Interaction,
        artist: Text | None = None,
        genre: Text | None = None,
        private: bool = False,
    ) -> None:
        await interaction.client.respond(interaction, Map(artist, genre, private=private))
