"""An answer always arrives, inside Discord's limits, and its buttons last."""

import asyncio
import re
import sqlite3

import discord
import pytest

from bot.chat import responder
from bot.replies import similar
from similarity.build import build_catalogue
from similarity.sources import read_source
from tests.standins.listeners import BRITPOP, POST_PUNK, lastfm_csv

CALLBACK, ORIGINAL = "/interactions/*/callback", "/webhooks/*/messages/@original"
AWKWARD = ["@everyone", "**bold** _it_ `x` ||y||", "[a](https://example.org) <@1>", "# Loud", "東京" * 140]


def broken(*_, **__):
    raise sqlite3.DatabaseError("an internal detail")


def slow_down(monkeypatch):
    """Every answer now comes after the bot's patience has run out, by the simulation's own clock."""
    answer = responder.answer

    async def slowly(*arguments):
        await asyncio.sleep(0.002)
        return await answer(*arguments)

    monkeypatch.setattr(responder, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(responder, "answer", slowly)


async def test_commands_are_synced_once_with_no_privileged_intent(server):
    def syncs():
        return [request.json for request in server.sent if request.method == "PUT"]

    assert server.env.bot.intents == discord.Intents(guilds=True)
    (commands,) = syncs()
    assert {command["name"] for command in commands} == {
        *("similar", "genre", "frog", "map", "compat", "neighbours", "recommend", "blend", "me"),
        *("link", "unlink", "privacy", "help", "Compare taste"),
    }
    assert all((c["integration_types"], c["contexts"]) == ([0, 1], [0, 1, 2]) for c in commands)
    await server.restart()
    assert len(syncs()) == 1

    await server.app.store.database.set_state("commands", "from an older version")
    server.refuse_next("PUT", "/applications/*/commands", 400)  # user installs are off in the portal
    await server.restart()
    assert all(command["integration_types"] == [0] for command in syncs()[-1])


async def test_buttons_outlive_a_restart_and_a_rebuild(server, data_folder, tmp_path):
    one = await server.member("One")
    avoided = ["Gang of Four", "Public Image Ltd", "Siouxsie and the Banshees", "The Psychedelic Furs"]
    short, dropped = await one.run("similar", artist="Wire"), await one.run("similar", artist="Slayer")
    long = await one.run("frog", start="Wire Blur", length=12, avoid="; ".join(avoided))
    forgotten = await one.run("frog", start="Blur Wire", avoid="; ".join(avoided))
    trip = long.entries
    assert "#" in long.buttons["Other songs"]["custom_id"]

    await server.restart()
    assert "2 / 5" in (await one.press(short, "›")).buttons
    assert (await one.press(long, "Other songs")).entries == trip
    await server.app.store.database.write('DELETE FROM buttons WHERE question LIKE \'%"start":"Blur%\'')
    assert "too old" in (await one.press(forgotten, "Other songs")).text

    # A small catalogue, in which every artist has another row and some are gone.
    table = tmp_path / "tags.csv"
    rows = (f"{name},{tag},9\n" for name in [*trip, *avoided] for tag in ("post-punk", "rock", "british"))
    table.write_text("".join(["artist,tag,weight\n", *rows]), "utf-8")
    build_catalogue([read_source(table)]).save(data_folder.catalogue)
    await server.app.load()
    assert "I don't know the artist “Slayer”" in (await one.press(dropped, "›")).text
    assert (await one.press(short, "‹")).title == "Artists like Wire"
    assert (await one.press(long, "Other songs")).title == "Wire → Blur"


async def test_awkward_names_stay_text_and_ping_nobody(server):
    plays = POST_PUNK | dict.fromkeys(AWKWARD, 99)
    one, two = (
        await server.member("@everyone **_x_**", plays),
        await server.member("`<@&1>` " + "𝕎" * 24, plays),
    )
    compat = await one.run("compat", friend=two)
    assert compat.title.startswith("@everyone **_x_** and `<@&1>` 𝕎")
    replies = [
        await one.run("me", private=False),
        await one.run("neighbours"),
        await two.run("neighbours"),
        await one.run("blend", friend=two),
        await one.run("recommend"),
        await one.press(await one.run("compat", friend=two), "All 17 shared artists"),
    ]
    assert all(name[:50] in replies[-1].text for name in AWKWARD)
    for name in AWKWARD:
        server.teach(name)
        replies += [
            await one.run("similar", artist=name, song=name),
            await one.run("frog", start=name, end="Blur", avoid="Pulp"),
            await one.run("genre", name=name),
            await one.run("similar", artist=f"x{name}"),
        ]
    for reply in compat, *replies:
        assert not re.search(r"@everyone|<@[&\d]|(?<!\\)\]\(https://example|\|\|y|\n# ", reply.markdown)
    assert all(len(choice) <= 100 for choice in await one.suggestions("similar", "artist", ""))
    bodies = [
        request.json.get("data", request.json)
        for request in server.sent
        if request.method != "PUT" and request.json
    ]
    assert all(body["allowed_mentions"] == {"parse": []} for body in bodies if body.get("embeds"))


async def test_slow_answers_keep_their_privacy(server, monkeypatch):
    slow_down(monkeypatch)
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    reply = await one.run("compat", friend=two)
    assert not reply.is_private
    assert (await one.run("me")).is_private
    assert (await one.run("similar", artist="Interpoll")).is_private
    assert (await two.press(reply, "All 5 shared artists")).is_private
    assert (await one.press(reply, "All 5 shared artists")).id == reply.id
    await two.press(reply, "Hide me")
    assert (await one.press(reply, "Back")).is_private
    assert reply.title == "One and Two: 5 shared artists"
    assert {request.json["type"] for request in server.sent if request.path.endswith("callback")} >= {5, 6}


@pytest.mark.parametrize("is_deferred", [False, True])
async def test_a_reply_that_discord_refuses_is_still_answered(server, monkeypatch, is_deferred):
    if is_deferred:
        slow_down(monkeypatch)
    route = ("PATCH", ORIGINAL) if is_deferred else ("POST", CALLBACK)
    one = await server.member("One")
    earlier = await one.run("similar", artist="Wire")
    for act in (
        lambda: one.run("similar", artist="Wire"),
        lambda: one.run("similar", artist="Wire", private=True),
        lambda: one.press(earlier, "›"),
    ):
        server.refuse_next(*route, 400)  # as a server's AutoMod does
        reply = await act()
        assert reply.is_private
        assert "Discord did not accept my answer" in reply.text
    assert earlier.title == "Artists like Wire"


async def test_an_unexpected_error_is_answered_and_logged(server, monkeypatch, caplog):
    one = await server.member("One")
    monkeypatch.setattr(server.app.store.buttons, "save", broken)
    long = await one.run("frog", start="Wire Blur", avoid="Siouxsie and the Banshees; The Psychedelic Furs")
    assert long.title == "Wire → Blur"

    monkeypatch.setattr(server.app.store.buttons, "load", broken)
    monkeypatch.setattr(similar, "similar", broken)
    for reply in await one.run("similar", artist="Wire"), await one.press(long, "Other songs"):
        assert reply.is_private
        assert reply.text.startswith("Something went wrong on my side")
        assert "internal detail" not in reply.text

    monkeypatch.setattr(server.app.painter, "run", broken)
    reply = await one.with_files().run("frog", start="Wire Blur")
    assert (reply.title, reply.files) == ("Wire → Blur", {})
    assert caplog.text.count("DatabaseError: an internal detail") == 3
    caplog.clear()


async def test_work_that_outlasts_the_interaction_is_announced_and_finishes(server, monkeypatch):
    slow_down(monkeypatch)
    monkeypatch.setattr(responder, "LONGEST_SECONDS", 0)
    one = await server.member("One")
    reply = await one.run("link", file=lastfm_csv(POST_PUNK))
    assert reply.is_private
    assert "taking too long" in reply.text
    assert await server.app.store.members.favourites(one.id) == list(POST_PUNK)


@pytest.mark.parametrize("settings", [{"commands_per_minute": 2, "uploads_per_minute": 1}])
async def test_cooldowns_say_when_to_retry_and_never_stop_hiding(server):
    one, two = await server.member("One", POST_PUNK), await server.member("Two")
    assert "has no user" in (await one.run("link", listenbrainz="nobody")).text
    assert re.search(r"Try again in \d+ s", (await one.run("link", file=lastfm_csv(BRITPOP))).text)
    assert [(await one.run("genre", name="jazz")).is_private for _ in range(3)] == [False, False, True]
    assert (await two.run("genre", name="jazz")).title == "Who defines jazz"
    assert "You are hidden" in (await one.press(await one.run("privacy"), "Hide me here")).text
    assert (
        await one.press(await one.press(await one.run("unlink"), "Everything"), "Delete")
    ).title == "Deleted"
    await server.pass_time(61)
    assert (await one.run("genre", name="jazz")).title == "Who defines jazz"
