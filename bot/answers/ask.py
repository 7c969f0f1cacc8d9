"""Who is asking and where, and whose taste they may see."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import singledispatch

from bot.app import App
from bot.listeners.audience import Listener
from bot.periods import Period
from bot.questions import Allow, Help, Question
from bot.replies.refusals import Redirect
from bot.replies.reply import Button, Reply, clip, line, small
from bot.replies.tastes import Person
from bot.replies.voice import Voice
from similarity import Engine
from similarity.arrays import Floats
from similarity.crowd import Crowd
from similarity.errors import Refusal

HOW_TO_LINK = Button("How to link", Help("linking"), replaces=False)
MOST_RANKED = 100  # as many as Discord confirms in one request


@dataclass(frozen=True)
class Ask:
    app: App
    engine: Engine
    member: int
    guild: int | None  # None in a DM, and in a server that does not have the bot
    is_alone: bool  # in their DM with the bot
    names_of: Callable[[Collection[int]], Awaitable[dict[int, str]]]  # in a server, only those still in it
    user_names: Callable[[Collection[int]], Awaitable[dict[int, str]]]
    guild_name: Callable[[int], str]
    upload_limit: int

    @property
    def voice(self) -> Voice:
        return Voice(self.engine, self.app.settings.song_links)

    async def me(self, period: Period = Period.ALL) -> tuple[str, Listener]:
        if (listener := await self.app.audience.listener(self.engine, self.member, period)) is None:
            raise Redirect("I need your listening history for that. Add it with /link.", HOW_TO_LINK)
        return (await self.names_of([self.member]))[self.member], listener

    async def friend(self, friend: int, period: Period = Period.ALL) -> tuple[str, Listener]:
        """Someone who is hidden looks the same as someone who never linked."""
        if friend == self.member:
            raise Refusal("That's you. Pick someone else, or see your own taste with /me.")
        consent, name = self.app.store.consent, (await self.names_of([friend])).get(friend)
        if self.guild is None:
            if self.member not in await consent.viewers(friend):
                raise NeedsApproval(friend, name or "your friend")
        elif name is None or not await consent.is_shown(friend, self.guild):
            raise _not_here(name)
        if (listener := await self.app.audience.listener(self.engine, friend, period)) is None:
            raise _not_here(name)
        return name or "A friend", listener

    async def person(self, found: tuple[str, Listener], genre: str | None = None) -> Person:
        name, listener = found
        if genre is None:
            return Person(name, listener.taste)
        return Person(name, await asyncio.to_thread(listener.listening.taste, self.engine, genre))

    async def ranking(self, score: Callable[[Crowd], Floats]) -> list[tuple[int, str, float]]:
        """The server's visible members by score. Those who have left are found out here, and hidden."""
        if self.guild is None:
            raise Refusal(
                "That ranks a server's members, so it works only in a server that has added this bot."
            )
        scores = await self.app.audience.rank(self.engine, self.guild, score, MOST_RANKED)
        names = await self.names_of(scores)
        if gone := scores.keys() - names.keys():
            await self.app.store.consent.hide(gone, self.guild)
        return [(member, names[member], value) for member, value in scores.items() if member in names]


class NeedsApproval(Exception):
    def __init__(self, friend: int, name: str) -> None:
        self.friend, self.name = friend, name

    def request(self, asker: int, asker_name: str) -> Reply:
        return Reply(
            f"{clip(asker_name)} would like to compare tastes",
            [
                line(
                    f"{clip(self.name)}: if you approve, they can see your artists, genres and play counts."
                ),
                small("You need a history from /link. You can take it back in /privacy."),
            ],
            [Button("Approve", Allow(self.friend, asker), replaces=False, style="primary")],
        )


def _not_here(name: str | None) -> Redirect:
    advice = "They can add one with /link, or choose “Show me here” in /privacy."
    return Redirect(f"{name or 'That member'} has no listening history in this server. {advice}", HOW_TO_LINK)


@singledispatch
async def handle(question: Question, ask: Ask) -> Reply:
    """Each kind of question registers its own handler."""
    raise NotImplementedError(type(question).__name__)
