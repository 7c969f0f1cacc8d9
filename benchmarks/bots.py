"""A bot in its own process, with linked members, on the loopback stand-in for Discord."""

import asyncio
import json
import shutil
import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from itertools import cycle

from benchmarks.measure import OFFLINE
from bot.chat.messages import REFUSAL_COLOUR
from bot.folder import DataFolder
from bot.listeners.counting import FAVOURITES
from bot.listeners.listening import Listening
from bot.store.backups import keep_daily_backups
from bot.store.database import migrate, migrations
from tests.standins.discord import GUILD, Discord
from tests.standins.launch import start_bot

PATIENCE = 600  # seconds
SETTINGS = OFFLINE | {"BANDHOP_COMMANDS_PER_MINUTE": 10**6, "BANDHOP_UPLOADS_PER_MINUTE": 10**6}


@asynccontextmanager
async def running(home, listeners=(), linked=0, **settings):
    """Gives the stand-in and the bot, and removes `home` afterwards.

    `listeners` become members 1, 2, ... of the server. Copies of them outside it make up `linked`.
    """
    members = fill_database(DataFolder(home / "data"), listeners, linked)
    env = SETTINGS | {f"BANDHOP_{key.upper()}": value for key, value in settings.items()}
    async with Discord() as discord:
        discord.members[GUILD].update(members)
        async with await start_bot(discord, env, home) as bot:
            await bot.ready()
            await logged(bot, "ready in")
            yield discord, bot
            for line in bot.output.splitlines():
                if " ERROR " in line or " WARNING " in line:
                    print(f"The bot logged: {line}", file=sys.stderr)
    shutil.rmtree(home)


def fill_database(folder, listeners, linked):
    histories = [stored(plays) for plays in listeners]
    migrate(folder, migrations())
    with closing(sqlite3.connect(folder.database)) as database, database:
        for member, (packed, favourites) in zip(range(1, max(linked, len(histories)) + 1), cycle(histories)):
            database.execute("INSERT INTO members VALUES (?, 1, ?)", (member, favourites))
            database.execute("INSERT INTO totals VALUES (?, ?)", (member, packed))
            if member <= len(histories):
                database.execute("INSERT INTO visibility VALUES (?, ?)", (GUILD, member))
    keep_daily_backups(folder, 1)  # or the bot would make today's while it is being timed
    return range(1, len(histories) + 1)


def stored(plays):
    names = list(plays)
    songs = [name[::-1].title() for name in names]
    return Listening(names, list(plays.values()), [0] * len(names), songs).pack(), json.dumps(
        names[:FAVOURITES]
    )


async def logged(bot, words):
    for _ in range(PATIENCE * 20):
        if words in bot.output:
            return
        await asyncio.sleep(0.05)
    raise TimeoutError(f"The bot never logged “{words}”")


def is_refused(exchange):
    return any(embed.get("color") == REFUSAL_COLOUR for m in exchange.messages for embed in m.embeds)


async def answered(sending):
    """The exchange, once its text is finished. A refusal is not worth timing."""
    exchange = await (await sending).answer(PATIENCE)
    if is_refused(exchange):
        raise RuntimeError(f"The bot refused: {exchange.text}")
    return exchange


def to_text(exchange):
    return exchange.answered_at - exchange.sent_at


async def to_picture(exchange):
    await exchange.until(lambda _: exchange.files)
    return exchange.requests[-1].at - exchange.sent_at
