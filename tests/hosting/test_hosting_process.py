"""The unmodified bot in its own process. Starting one is slow, so each test is a whole scenario."""

import asyncio
import json
import os
import re
import sqlite3
from signal import SIGINT, SIGKILL, SIGTERM

import pytest

from similarity import Engine
from tests.hosting.hosting_kit import (
    TIMEOUT,
    Tarpit,
    artist_tags_archive,
    bandhop,
    connect,
    hetrec_zip,
    limit_files,
    linux_only,
    logged,
    newcomer,
    said,
    serve,
    sql,
    until,
)
from tests.standins.discord import APPLICATION
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP, lastfm_csv
from tests.standins.openapi import AVAILABLE, check_requests

pytestmark = linux_only

LOG_LINE = re.compile(r"\d{4}-\d\d-\d\d [\d:,]+ (DEBUG|INFO|WARNING|ERROR) [\w.]+: \S.*")
INVITE = "Add the bot to a server: "


async def ends_cleanly(bot):
    assert await bot.wait() == 0
    await until(lambda: not bot.processes())
    lines = [line for line in bot.output.splitlines() if not line.startswith(INVITE)]
    assert [line for line in lines if not LOG_LINE.fullmatch(line) or " ERROR " in line] == []
    assert lines[-1].endswith("stopped")


async def refusal(bot):
    """The one line that it ends with."""
    assert await bot.wait() == 1
    [line] = bot.output.splitlines()
    return line


async def test_two_members_link_and_get_the_same_answers_after_a_restart(
    launch, discord, services, lastfm_key, configure, data_folder
):
    async def answers():
        return [
            await said(discord, "similar", artist="Interpol"),
            await said(discord, "compat", friend=2),
            await said(discord, "frog", start="Wire Blur"),
            await said(discord, "similar", artist="Zorblat Quartet"),
        ]

    services.artists.append(newcomer("Zorblat Quartet"))
    configure(log_level="debug", look_up_artists=True)
    async with await launch() as bot:
        await bot.ready()
        for user, plays in (1, POST_PUNK), (2, BRITPOP):
            link = await discord.command("link", file=("export.csv", lastfm_csv(plays)), user=user)
            assert f"{sum(plays.values())} plays" in (await link.answer(TIMEOUT)).text
            assert link.ephemeral
        assert "Linked" not in await said(discord, "link", file=b"\x89PNG\r\n\x1a\n Joy Division")
        assert "no user" in await said(discord, "link", lastfm="secret-listener")
        similar, compat, frog, looked_up = before = await answers()
        assert "Artists like Interpol" in similar and "Editors" in similar
        assert re.search(r"\d+%", compat) and "Member 2" in compat and "Radiohead" in compat
        assert "Wire → Blur" in frog
        assert "Artists like Zorblat Quartet" in looked_up and "[Last.fm](" in looked_up
        card = await discord.command("compat", friend=2)
        await card.until(lambda card: card.files, TIMEOUT)
        assert next(iter(card.files.values())).startswith(b"\x89PNG")
        assert bot.workers()
        os.killpg(bot.pid, SIGINT)  # as Ctrl+C does
        await ends_cleanly(bot)

    assert re.search(f"{INVITE}https://discord.com/oauth2/authorize.client_id={APPLICATION}&", bot.output)
    assert re.search(r"similar answered in \d+ ms", bot.output)
    private = [discord.token, services.key, services.secret, "interaction-", "secret-listener", "export.csv"]
    assert [word for word in [*private, "Zorblat", *POST_PUNK, *BRITPOP] if word in bot.output] == []
    assert discord.intents == 1  # servers, and nothing privileged

    services.down = True
    (data_folder.catalogue / "recipe.txt").touch()  # or a rebuild with the look-up would shift the scores
    async with await launch() as bot:
        await bot.ready()
        assert await answers() == before
        await bot.stop(SIGTERM)
        await ends_cleanly(bot)
    assert discord.syncs == 1
    if AVAILABLE:
        assert check_requests(discord.requests) > 10


async def test_it_rides_out_faults_at_discord_and_on_its_own_machine(launch, discord, data_folder, tmp_path):
    async def answers_as_usual():
        assert "Artists like Wire" in await said(discord, "similar", artist="Wire")

    async def my_plays(*linked):
        text = await said(discord, "me")
        assert f"{sum(sum(plays.values()) for plays in linked)} plays" in text

    async with await launch(PYTHONDONTWRITEBYTECODE=1) as bot:
        await bot.ready()
        assert "Linked" in await said(discord, "link", file=lastfm_csv(POST_PUNK))

        await discord.drop_gateway()
        await answers_as_usual()

        for status in 429, 500:
            discord.fail_next(status)
            reply = await (await discord.command("similar", artist="Wire")).answer(TIMEOUT)
            assert reply.requests[0].status == status and "Artists like Wire" in reply.text

        discord.expire_next()
        await discord.command("link", file=lastfm_csv(RAP))
        await logged(bot, "link: the reply did not reach Discord (404)")
        await my_plays(POST_PUNK, RAP)

        async with await launch() as second:
            assert f"Another bot is running on {data_folder.root}" in await refusal(second)
        await answers_as_usual()

        code, out, _ = await bandhop("backup", str(tmp_path / "copy.sqlite3"))
        assert code == 0 and sql(out.strip(), "SELECT count(*) FROM sources") == [(2,)]

        limit_files(bot.pid, 16_000)  # the log still fits
        assert "Nothing was changed" in await said(discord, "link", file=lastfm_csv(BRITPOP, days_ago=5))
        await my_plays(POST_PUNK, RAP)
        await answers_as_usual()
        limit_files(bot.pid)
        assert "Linked" in await said(discord, "link", file=lastfm_csv(BRITPOP, days_ago=5))
        await my_plays(POST_PUNK, RAP, BRITPOP)

        await discord.reset_token()
        assert await bot.wait() == 1
        assert bot.output.splitlines()[-1].startswith("Discord refused the token.")
        assert "Traceback" not in bot.output and "interaction-" not in bot.output
        await until(lambda: not bot.processes())


async def test_killed_during_an_import_and_a_rebuild_it_loses_nothing(
    launch, discord, data_folder, configure, tmp_path
):
    def is_writing():
        with connect(data_folder.database, timeout=0) as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True
        return False

    with Tarpit(tmp_path / "tags.csv") as source:
        async with await launch(BANDHOP_SOURCES=json.dumps([str(source.path)])) as bot:
            await bot.ready()
            await source.caught()
            assert "Linked" in await said(discord, "link", file=lastfm_csv(POST_PUNK))
            before = await said(discord, "me")
            with connect(data_folder.database) as connection:
                # The next import stalls after it has replaced the totals, and before it commits.
                connection.executescript("""
                    CREATE VIEW endless AS WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n FROM n)
                        SELECT count(*) FROM n;
                    CREATE TRIGGER stall AFTER INSERT ON sources BEGIN SELECT * FROM endless; END;
                """)
            await discord.command("link", file=lastfm_csv(RAP))
            await until(is_writing)
            assert "Artists like Wire" in await said(discord, "similar", artist="Wire")
            assert len(bot.workers()) >= 2
            assert await bot.stop(SIGKILL) == -SIGKILL
            await until(lambda: not bot.processes())

    sql(data_folder.database, "DROP TRIGGER stall")
    sql(data_folder.database, "UPDATE state SET value = 'of an older version' WHERE key = 'commands'")
    async with await launch() as bot:
        await bot.ready()
        assert await said(discord, "me") == before
    assert sql(data_folder.database, "PRAGMA integrity_check") == [("ok",)]
    assert discord.syncs == 2


@pytest.mark.parametrize("moment", ["as the worker starts", "while it builds"])
async def test_a_stop_during_the_first_build_is_clean(launch, data_folder, configure, tmp_path, moment):
    (data_folder.catalogue / "catalogue.json").unlink()
    with Tarpit(tmp_path / "tags.csv") as source:
        configure(sources=json.dumps([str(source.path)]))
        async with await launch() as bot:
            if moment == "while it builds":
                await source.caught()
                os.kill(bot.pid, SIGTERM)
            else:
                await until(bot.workers)
                os.killpg(bot.pid, SIGINT)
            await ends_cleanly(bot)


async def test_a_missing_token_is_one_line(launch):
    async with await launch(DISCORD_TOKEN="") as bot:
        assert "Set DISCORD_TOKEN" in await refusal(bot)


async def test_a_refused_token_is_one_line(launch):
    async with await launch(DISCORD_TOKEN="some.other.token") as bot:
        line = await refusal(bot)
    assert "Discord refused the token" in line and "some.other" not in line


async def test_discord_out_of_reach_is_one_line(discord, launch, dead_address):
    discord.url = dead_address
    async with await launch() as bot:
        assert "Discord cannot be reached" in await refusal(bot)


async def test_the_first_run_downloads_and_rebuilds_while_every_command_is_answered(
    launch, discord, services, data_folder, configure
):
    configure(fetch_public_sets=True, commands_per_minute=100_000)
    configure(**serve(services, "hetrec", hetrec_zip("The Hetrec Heroes")))
    services.files["artist_tags"] = artist_tags_archive("Tampered With")
    async with await launch() as bot:
        await bot.ready()
        while "wrong checksum" not in bot.output:
            assert "Artists like Wire" in await said(discord, "similar", artist="Wire")
            assert "failed" not in bot.output
            await asyncio.sleep(0.1)  # the builder gives way to questions, and would hardly get a turn
        text = await said(discord, "similar", artist="The Hetrec Heroes")
        assert "Joy Division" in text and "HetRec 2011" in text
        await until(
            lambda: len(sql(data_folder.database, "SELECT * FROM state WHERE key LIKE 'fetched%'")) == 2
        )
        await bot.stop()
        await ends_cleanly(bot)
    assert "non-commercial" in bot.output and bot.output.count("WARNING") == 1
    assert [path.name for path in data_folder.downloads.iterdir()] == ["hetrec2011-lastfm-2k.zip"]
    assert "Tampered With" not in Engine.load(data_folder.catalogue)
