"""What the commands share: option types and autocomplete."""

from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.chat import suggestions
from similarity import Engine

if TYPE_CHECKING:
    from bot.client import Bandhop

    Interaction = discord.Interaction[Bandhop]
    Text = str
    Length = int
else:
    Interaction = discord.Interaction
    Text = app_commands.Range[str, 1, 300]
    Length = app_commands.Range[int, 3, 25]

PRIVATE = "Show the answer only to me"
Autocomplete = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def choices(names: Sequence[str]) -> list[Choice[str]]:
    return [Choice(name=name, value=name) for name in names]


def _personal(suggest: Callable[[Engine, str, Sequence[str]], list[str]]) -> Autocomplete:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        app = interaction.client.app
        return choices(suggest(app.engine, typed, await app.store.members.favourites(interaction.user.id)))

    return complete


artist = _personal(suggestions.artists)
artist_list = _personal(suggestions.lists)
trip = _personal(suggestions.trips)


async def genre(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(suggestions.genres(interaction.client.app.engine, typed))


async def song(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(
        suggestions.songs(interaction.client.app.engine, interaction.namespace.artist or "", typed)
    )
