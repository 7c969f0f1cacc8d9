"""`bandhop run`: start, serve, and stop cleanly."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress

import aiohttp
import discord

from bot.app import App
from bot.client import Bandhop
from bot.config import Settings
from bot.logs import start_logging
from bot.upkeep import keep_up
from similarity.errors import Refusal

log = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    if not settings.bot_token:
        raise Refusal('There is no bot token. Set DISCORD_TOKEN, or put token = "..." in config.toml.')
    start_logging(settings.log_level, settings.secrets)
    sys.setswitchinterval(0.001)  # the event loop gets its turn sooner while a thread works out an answer
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        asyncio.run(_serve(settings))
    log.info("stopped")


async def _serve(settings: Settings) -> None:
    main, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert main is not None
    signal.signal(
        signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(main.cancel)
    )  # asyncio does so for SIGINT
    async with App.open(settings) as app, Bandhop(app) as bot:
        try:
            await bot.login(settings.bot_token)
        except discord.LoginFailure:
            raise Refusal(
                "Discord refused the token. Reset it under Bot in the developer portal, and set the new one."
            ) from None
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            reason = (
                f"HTTP {error.status}" if isinstance(error, discord.HTTPException) else type(error).__name__
            )
            raise Refusal(
                f"Discord cannot be reached ({reason}). Check the network, then start again."
            ) from None
        print(f"Add the bot to a server: {bot.invite_url}", flush=True)
        gc.freeze()  # what is loaded by now stays, and scanning it would pause the loop
        chores = asyncio.create_task(_after_ready(bot))
        try:
            await bot.connect()
        finally:
            chores.cancel()
            await asyncio.wait([chores])


async def _after_ready(bot: Bandhop) -> None:
    await bot.wait_until_ready()
    await keep_up(bot.app)
