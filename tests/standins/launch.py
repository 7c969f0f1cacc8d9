"""Run the unmodified bot against the stand-in for Discord: `python -m tests.standins.launch URL ARGS...`

Worker processes import this module again, so discord.py and the bot are imported only in `main`.
"""

# ruff: noqa: ASYNC109

import asyncio
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL, SIGTERM

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 60


class BotProcess:
    """A running bot. As a context manager it kills the bot and its workers on the way out."""

    def __init__(self, discord, process, log):
        self.pid = process.pid
        self._discord, self._process, self._log = discord, process, log
        self._output = ""

    @property
    def output(self):
        """All that it has written to stdout and stderr so far."""
        if not self._log.closed:
            log = self._log.fileno()
            self._output = os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace")
        return self._output

    def processes(self):
        """The command line of each process that still runs in its group, by id. It needs Linux."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getpgid(int(folder.name)) == self.pid and (command := (folder / "cmdline").read_text()):
                    found[int(folder.name)] = command
        return found

    def workers(self):
        return [pid for pid, command in self.processes().items() if "spawn_main" in command]

    async def ready(self, timeout=TIMEOUT):
        """Like `Discord.ready`, but fails as soon as the bot exits, and shows its output."""
        ready = asyncio.create_task(self._discord.ready(timeout=None))
        exited = asyncio.create_task(self._process.wait())
        try:
            done, _ = await asyncio.wait(
                [ready, exited], timeout=timeout, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            ready.cancel()
            exited.cancel()
        if ready not in done:
            raise RuntimeError(
                f"The bot did not connect (exit code {self._process.returncode}):\n{self.output}"
            )

    async def wait(self, timeout=TIMEOUT):
        """Wait for it to exit, and return its exit code."""
        try:
            return await asyncio.wait_for(self._process.wait(), timeout)
        except TimeoutError:
            raise TimeoutError(f"The bot is still running after {timeout} s:\n{self.output}") from None

    async def stop(self, signal=SIGTERM, timeout=TIMEOUT):
        """Signal the bot, but not its workers, and return its exit code."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal)
        return await self.wait(timeout)

    async def __aenter__(self):
        return self

    async def __aexit__(self, kind, error, traceback):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, SIGKILL)
        await self._process.wait()
        output = self.output
        self._log.close()
        if error is not None:
            error.add_note(f"The bot's output ended with:\n{output[-4000:]}")


async def start_bot(discord, env=None, cwd=ROOT):
    """Start `bandhop run` against `discord`, without waiting for it to connect.

    `env` is laid over this process's environment, less any settings meant for a real bot.
    """
    inherited = {
        key: value for key, value in os.environ.items() if not key.startswith(("BANDHOP_", "DISCORD_"))
    }
    ours = {"DISCORD_TOKEN": discord.token, "PYTHONPATH": ROOT, "PYTHONUNBUFFERED": "1"}
    # A file, since a pipe can fill up, and a worker that outlives the bot would hold it open.
    log = tempfile.TemporaryFile()  # noqa: SIM115
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.standins.launch", discord.url, "run"),
        env={key: str(value) for key, value in (inherited | ours | (env or {})).items()},
        cwd=cwd,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        start_new_session=True,
    )
    return BotProcess(discord, process, log)


def main():
    import discord
    import yarl

    url, *arguments = sys.argv[1:]
    discord.http.Route.BASE = f"{url}/api/v10"  # interaction webhooks use it too
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url).with_scheme("ws")
    discord.asset.Asset.BASE = url
    sys.argv[1:] = arguments

    from bot import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
