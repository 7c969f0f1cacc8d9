"""Members' names, and who is still in a server, without the members intent."""

import asyncio
from collections.abc import Collection

import discord

from similarity.errors import Refusal


class Names:
    def __init__(
        self, interaction: discord.Interaction, guild: discord.Guild | None, *given: discord.abc.User
    ) -> None:
        """`guild` is set where the bot is a member. `given` are the users that came with the interaction."""
        self._client, self._guild = interaction.client, guild
        self._known = {
            user.id: user.display_name
            for user in (*given, interaction.user)
            if guild is None or isinstance(user, discord.Member)
        }

    async def here(self, ids: Collection[int]) -> dict[int, str]:
        """In a server, those who have left are missing. At most 100 at a time."""
        if missing := [id_ for id_ in ids if id_ not in self._known]:
            if self._guild is None:
                self._known |= await self.anywhere(missing)
            else:
                try:
                    found = await self._guild.query_members(user_ids=missing, limit=100, cache=False)
                except TimeoutError:
                    raise Refusal(
                        "Discord did not tell me who is in this server. Try again in a moment."
                    ) from None
                self._known |= {member.id: member.display_name for member in found}
        return {id_: self._known[id_] for id_ in ids if id_ in self._known}

    async def anywhere(self, ids: Collection[int]) -> dict[int, str]:
        async def name(id_: int) -> str:
            try:
                return (await self._client.fetch_user(id_)).display_name
            except discord.HTTPException:
                return "A friend"

        return dict(zip(ids, await asyncio.gather(*map(name, ids)), strict=True))

    def of_guild(self, id_: int) -> str:
        guild = self._client.get_guild(id_)
        return guild.name if guild and guild.name else "a server that is offline"
