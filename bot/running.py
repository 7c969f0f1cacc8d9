"""`bandhop run`: start, serve, and stop cleanly."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress

import aiohttp
import discord
from threadpoolctl import threadpool_limits

from bot.app import App
from bot.client import Bandhop
from bot.config import Settings
from bot.logs import start_logging
from bot.upkeep import keep_up
from similarity.errors import Refusal

log = logging.getLogger(__name__)

TOKEN_REFUSED = 4004  # the gateway's close code, as when the token is reset while the bot runs


def run(settings: Settings) -> None:
    if not settings.bot_token:
        raise Refusal('There is no bot token. Set DISCORD_TOKEN, or put token = "..." in config.toml.')
    start_logging(settings.log_level, settings.secrets)
    threadpool_limits(1)  # the products in an answer are small, and idle BLAS threads spin on the other cores
    sys.setswitchinterval(0.001)  # the event loop gets its turn sooner while a thread works out an answer
    gc.set_threshold(50_000)  # more often than a terminal command, since the bot has to keep its memory flat
    gc.freeze()  # the modules stay, and scanning them would pause the loop. A catalogue must be free to go
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        asyncio.run(_serve(settings))
    log.info("stopped")


async def _serve(settings: Settings) -> None:
    _stop_on_signals()
    async with App.open(settings) as app, Bandhop(app) as bot:
        try:
            await _stay_connected(bot, settings.bot_token)
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            raise Refusal(_explain(error)) from None


async def _stay_connected(bot: Bandhop, token: str) -> None:
    await bot.login(token)
    print(f"Add the bot to a server: {bot.invite_url}", flush=True)
    chores = asyncio.create_task(_after_ready(bot))
    try:
        await bot.connect()
    finally:
        chores.cancel()
        await asyncio.wait([chores])


def _explain(error: Exception) -> str:
    if isinstance(error, discord.LoginFailure) or getattr(error, "code", None) == TOKEN_REFUSED:
        return "Discord refused the token. Reset it under Bot in the developer portal, and set the new one."
    reason = f"HTTP {error.status}" if isinstance(error, discord.HTTPException) else type(error).__name__
    return f"Discord cannot be reached ({reason}). Check the network, then start again."


def _stop_on_signals() -> None:
    main, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert main is not None

    def stop(*_: object) -> None:
        # A repeated SIGTERM must not cut the clean-up short. A second Ctrl+C is meant to.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not loop.is_closed():
            loop.call_soon_threadsafe(main.cancel)

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)


async def _after_ready(bot: Bandhop) -> None:
    await bot.wait_until_ready()
    await keep_up(bot.app)
