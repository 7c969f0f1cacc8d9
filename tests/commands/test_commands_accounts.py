"""Linking, downloading and deleting a member's own data."""

import gzip
from urllib.parse import parse_qs, urlsplit

import discord
import pytest

from bot.answers import linking
from bot.listeners.counting import recount
from bot.periods import Period
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP, lastfm_csv

ACCOUNT = "secret-handle"


def token_of(reply):
    return parse_qs(urlsplit(reply.buttons["Open Last.fm"]["url"]).query)["token"][0]


async def test_uploads_add_up_and_a_wrong_one_changes_nothing(server):
    one, two = await server.member("One"), await server.member("Two", BRITPOP)
    assert (await one.run("link")).title == "Link your listening"
    export = lastfm_csv(POST_PUNK | {"[unknown]": 3})
    reply = await one.run("link", file=export)
    assert (reply.title, reply.is_private) == ("Linked", True)
    for words in "284 plays of 12 artists", "lastfm-to-csv", "Interpol · 60", "Not counted", "They see your":
        assert words in reply.text
    assert (await two.run("neighbours")).entries == ["One"]
    before = (await one.press(reply, "My taste")).text

    for wrong in b"", b"\x89PNG\r\n\x1a\n" + bytes(99), gzip.compress(export)[:200], b"Dear diary":
        refusal = await one.run("link", file=wrong)
        assert (refusal.is_private, refusal.embed.title) == (True, None)
    assert "one source at a time" in (await one.run("link", file=export, lastfm=ACCOUNT)).text
    assert "nothing changed" in (await one.run("link", file=gzip.compress(export))).title
    assert (await one.run("me")).text == before

    assert "291 plays" in (await one.run("link", file=lastfm_csv(POST_PUNK | {"Nas": 7}))).text
    library = await one.run("link", file=b"artist,plays\nWire,100\nNA,9")
    assert "no play counted twice: 400 plays" in library.text
    assert "Wire · 140" in (await one.run("me")).text

    elsewhere = await server.member("Three")
    assert "Show me here" in (await elsewhere.in_dm().run("link", file=export)).text
    assert (await two.run("neighbours")).entries == ["One"]
    assert "You are hidden in this server" in (await elsewhere.run("privacy")).text


async def test_a_file_too_big_to_read_or_to_send_is_refused_with_advice(server, monkeypatch):
    one = (await server.member("One", RAP)).with_files()
    before = (await one.run("me")).text
    monkeypatch.setattr(linking, "MAX_BYTES", 1000)
    assert "Zip it, or link by name" in (await one.run("link", file=lastfm_csv(POST_PUNK))).text
    assert (await one.run("me")).text == before

    monkeypatch.setattr(discord.Interaction, "filesize_limit", property(lambda _: 10, lambda *_: None))
    refusal = await one.press(await one.run("privacy"), "Download my data")
    assert "too big for Discord" in refusal.text and not refusal.files


async def test_lastfm_needs_the_owners_approval_and_its_name_stays_private(server):
    one, two = await server.member("One"), await server.member("Two", BRITPOP)
    services = server.services
    services.lastfm_users = {ACCOUNT: {Period.ALL: POST_PUNK, Period.WEEK: {"Blur": 4}}, "shy": {}}
    services.private_users.add("shy")
    assert "has no user with that name" in (await one.run("link", lastfm="nobody")).text
    assert "profile is private" in (await one.run("link", lastfm="shy")).text

    request = await one.run("link", lastfm=ACCOUNT)
    assert "no approval from you yet" in (await one.press(request, "Done")).text
    services.approve(token_of(request), "someone-else")
    assert "Nothing was linked" in (await one.press(request, "Done")).text
    services.expire(token_of(request))
    assert "Start linking again" in (await one.press(request, "Done")).text
    assert "I need your listening history" in (await one.run("me")).text

    request = await one.run("link", lastfm=ACCOUNT.upper())
    services.approve(token_of(request), ACCOUNT)
    linked = await one.press(request, "Done")
    assert linked.is_private
    assert "284 plays of 12 artists" in linked.text
    assert "no play counted twice: 284 plays" in (await one.run("link", file=lastfm_csv(POST_PUNK))).text

    start = len(server.sent)
    public = [
        await one.run("me", private=False),
        await two.run("compat", friend=one, period="week"),
        await two.run("blend", friend=one),
        await two.run("recommend", friend=one),
        await two.run("neighbours"),
        await two.press(await two.run("genre", name="post-punk"), "Top listeners"),
    ]
    assert all("One" in reply.text and not reply.is_private for reply in public)
    assert ACCOUNT not in str(server.sent[start:]).lower()


@pytest.mark.parametrize("settings", [{"lastfm_api_key": ""}])
async def test_listenbrainz_needs_no_key_and_the_download_reads_back(server):
    one, two = await server.member("One", RAP), await server.member("Two")
    assert "no Last.fm API key" in (await one.run("link", lastfm=ACCOUNT)).text
    assert "lastfm:" not in (await one.run("link")).text
    assert "has no user with that name" in (await one.run("link", listenbrainz=ACCOUNT)).text
    server.services.listenbrainz_users[ACCOUNT] = {Period.ALL: POST_PUNK | {"Nas": 10}}
    assert "unverified" in (await one.run("link", listenbrainz=ACCOUNT)).text
    me = await one.run("me")
    before = me.text
    assert "547 plays of 23 artists" in before
    assert "ListenBrainz account (unverified)" in before
    server.services.down = True
    assert "ListenBrainz" in (await one.run("link", listenbrainz=ACCOUNT)).text
    assert (await one.run("me")).text == before

    download = await one.with_files().press(await one.with_files().run("privacy"), "Download my data")
    assert download.is_private
    (data,) = download.files.values()
    await two.run("link", file=data)
    assert (await two.run("compat", friend=one)).title == "Two and One: 100%"
    await one.run("link", file=data)
    assert "547 plays of 23 artists" in (await one.run("me")).text


async def test_unlink_one_source_then_everything(server, data_folder):
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    await server.add_history(one, lastfm_csv({"A Guilty Pleasure": 500}))
    compat = await two.run("compat", friend=one)
    assert (await two.run("neighbours")).entries == ["One"]

    reply = await one.run("unlink")
    assert reply.is_private
    guilty = next(label for label in reply.options if "500 plays" in label)
    await one.press(await one.choose(reply, guilty), "Keep it")
    assert (await one.run("me")).entries[0] == "A Guilty Pleasure"
    assert (await one.press(await one.choose(reply, guilty), "Delete")).title == "Deleted"
    assert (await one.run("me")).entries[0] == "Interpol"
    assert "A Guilty Pleasure" not in await one.suggestions("similar", "artist", "")

    await one.press(await one.press(await one.run("unlink"), "Everything"), "Delete")
    assert (await two.run("neighbours")).entries == []
    assert "One has no listening history" in (await two.press(compat, "All 5 shared artists")).text
    assert (await one.run("unlink")).title == "Nothing to remove"
    assert "I hold no listening history" in (await one.run("privacy")).text
    stored = b"".join(path.read_bytes() for path in data_folder.database.parent.glob("*.*") if path.is_file())
    assert b"Elastica" in stored
    for trace in b"Guilty", b"Joy Division", one.id.to_bytes(8):
        assert trace not in stored


async def test_any_of_many_sources_can_be_chosen(server):
    one = await server.member("One")
    members = server.app.store.members
    await server.add_history(one, lastfm_csv(RAP))
    (source,) = await members.sources(one.id, with_data=True)
    await members.save(
        one.id, [source._replace(id=0, plays=plays) for plays in range(26)], recount([source]), None
    )
    reply = await one.run("unlink")
    labels = set(reply.options)
    for _ in range(2):
        labels |= (await one.press(reply, "›")).options.keys()
    assert len(labels) == 26
