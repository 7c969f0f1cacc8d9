"""The commands that need no linked history."""

import csv
import io
from xml.etree import ElementTree

import pytest

from similarity.artist_metrics import METRICS
from tests.standins.listeners import POST_PUNK
from tests.standins.music import Artist

TAGS = {"post-punk": 100, "indie rock": 60, "art punk": 40}


async def test_similar_with_each_option_and_control(server, starter):
    one = await server.member("One", POST_PUNK)
    nearest = [match.name for match in starter.similar("Interpol", 50)]
    reply = await one.run("similar", artist="interpol")
    assert (reply.title, reply.is_private) == ("Artists like Interpol", False)
    assert "https://open.spotify.com/search/" in reply.markdown
    assert await one.pages(reply) == nearest

    onward = await one.choose(reply, nearest[-1])
    assert (onward.id, onward.title) == (reply.id, f"Artists like {nearest[-1]}")
    deep = await one.press(reply, "Deep cuts")
    assert deep.entries == [match.name for match in starter.similar(nearest[-1], deep_cuts=True)]

    for metric in METRICS:
        reply = await one.run("similar", artist="Wire", metric=metric)
        assert reply.entries == [match.name for match in starter.similar("Wire", metric=metric)]
    reply = await one.run("similar", artist="Interpol", genre="Shoegaze", private=True)
    assert reply.is_private
    assert reply.entries == [match.name for match in starter.similar("Interpol", genre="shoegaze")]
    assert (await one.press(reply, "Map")).is_private

    unheard = await one.pages(await one.run("similar", artist="Joy Division", only="unheard"))
    assert unheard
    assert not POST_PUNK.keys() & set(unheard)

    song = starter.songs("Wire")[0]
    reply = await one.run("similar", artist="Wire", song=song)
    assert reply.title == f"Songs like “{song}” by Wire"
    assert (await one.press(reply, "Similar artists")).title == "Artists like Wire"
    assert "Leave out either" in (await one.run("similar", artist="Wire", song=song, metric="cosine")).text


async def test_genre_and_help(server, starter):
    one = await server.member("One")
    reply = await one.run("genre", name="Post Punk")
    assert reply.title == "Who defines post-punk"
    assert reply.entries == [leader.name for leader in starter.genre_leaders("post-punk")]
    leader = reply.entries[0]
    like = await one.choose(reply, leader)
    assert (like.title, like.is_private) == (f"Artists like {leader}", False)
    assert (await one.press(reply, "Songs")).title == "The songs that define post-punk"
    related = next(iter((await one.press(reply, "Related genres")).options))
    assert (await one.choose(reply, related)).title == f"Who defines {related}"
    assert "Top listeners" not in (await one.in_dm().run("genre", name="jazz")).buttons

    reply = await one.run("help")
    assert reply.is_private
    examples = [await one.press(reply, label) for label in reply.buttons if label.startswith("/")]
    assert [each.title for each in examples] == [
        "Artists like Interpol",
        "Who defines post-punk",
        "Wire → Blur",
    ]
    for topic, words in ("Linking", "lastfm:"), ("Privacy", "/unlink"), ("Data credits", "model-labelled"):
        assert words in (await one.press(reply, topic)).text


async def test_an_unknown_name_is_never_swapped_but_offered(server):
    one = await server.member("One")
    for command, options, offered, title in [
        ("similar", {"artist": "Interpoll"}, "Interpol", "Artists like Interpol"),
        ("similar", {"artist": "Wire", "genre": "shoegaz"}, "shoegaze", "Artists like Wire"),
        ("genre", {"name": "shoegaz"}, "shoegaze", "Who defines shoegaze"),
        ("frog", {"start": "Wire Radiohed"}, "Radiohead", "Wire → Radiohead"),
        ("frog", {"start": "Radiohed to Wire"}, "Radiohead", "Radiohead → Wire"),
        ("frog", {"start": "Wire Blur", "via": "Radiohed"}, "Radiohead", "Wire → Blur"),
    ]:
        refusal = await one.run(command, **options)
        assert refusal.is_private
        assert "I don't know the" in refusal.text
        reply = await one.press(refusal, offered)
        assert (reply.title, reply.is_private) == (title, False)
    refusal = await one.run("similar", artist="Interpoll", private=True)
    assert (await one.press(refusal, "Interpol")).is_private
    assert "Check the spelling" in (await one.run("similar", artist="zzqqxxjj")).text
    assert (await one.run("map")).is_private


@pytest.mark.parametrize("settings", [{"look_up_artists": True, "song_links": "youtube"}])
async def test_an_artist_outside_the_catalogue_is_looked_up(server):
    one = await server.member("One")
    server.services.artists += [Artist("Basement Act", TAGS, ["First Song"]), Artist("Attic Act", TAGS)]
    server.services.corrections["Zzyx"] = "Attic Act"
    reply = await one.run("frog", start="basement act to Blur")
    assert "Basement Act – First Song" in reply.text
    assert "https://music.youtube.com/search" in reply.markdown
    refusal = await one.run("similar", artist="Zzyx")
    assert (await one.press(refusal, "Attic Act")).title == "Artists like Attic Act"
    server.services.down = True
    assert "try again later" in (await one.run("similar", artist="Cellar Act")).text


async def test_frog_reads_both_ends_from_one_option(server):
    one = await server.member("One")
    for text in "Wire Blur", "wire to blur", "Wire → Blur", "Wire->Blur", "Wire > Blur":
        assert (await one.run("frog", start=text)).title == "Wire → Blur"
    assert (await one.run("frog", start="Joy Division The Cure")).title == "Joy Division → The Cure"
    assert (await one.run("frog", start="Built to Spill to Blur")).title == "Built to Spill → Blur"
    alone = await one.run("frog", start="Wire")
    assert (await one.press(alone, "Around Wire")).title == "Around Wire"

    server.teach("Wire Cellar", "Cellar Blur")
    unclear = await one.run("frog", start="Wire Cellar Blur")
    assert unclear.is_private
    assert list(unclear.buttons) == ["Wire → Cellar Blur", "Wire Cellar → Blur"]
    assert (await one.press(unclear, "Wire Cellar → Blur")).title == "Wire Cellar → Blur"


async def test_frog_options_controls_and_export(server):
    one = await server.member("One")
    reply = await one.run("frog", start="Wire", end="Blur", length=12)
    usual, songs = reply.entries, reply.text
    other_songs = await one.press(reply, "Other songs")
    assert other_songs.entries == usual
    assert other_songs.text != songs
    assert list(reply.options) == usual[1:-1]
    assert usual[1] not in (await one.choose(reply, usual[1])).entries
    assert "may not attach files" in (await one.press(reply, "Export")).text

    avoid = f"{usual[1]}; {usual[2]}"
    trip = (await one.run("frog", start="Wire Blur", length=9, via="Slowdive", avoid=avoid)).entries
    assert (len(trip), trip[0], trip[-1]) == (9, "Wire", "Blur")
    assert "Slowdive" in trip
    assert not set(usual[1:3]) & set(trip)
    assert "at most 30" in (await one.run("frog", start="Wire Blur", avoid="Pulp;" * 31)).text

    reply = await one.run("frog", start="Slayer to ABBA", length=25)
    assert reply.markdown.count("](https://open.spotify.com/") == len(reply.entries)
    assert len(set(await one.pages(reply))) == 25


async def test_autocomplete(server, starter):
    one, two = await server.member("One", POST_PUNK), await server.member("Two")
    assert (await one.suggestions("similar", "artist", ""))[:3] == list(POST_PUNK)[:3]
    assert await two.suggestions("similar", "artist", "") == list(starter.artists[:25])
    assert (await one.suggestions("similar", "artist", "t"))[0] in POST_PUNK
    for command, option, typed, first in [
        ("similar", "artist", "bjork", "Björk"),
        ("map", "artist", "radiohaed", "Radiohead"),
        ("genre", "name", "post punk", "post-punk"),
        ("compat", "genre", "shoeg", "shoegaze"),
        ("frog", "start", "Wire Blur", "Wire → Blur"),
        ("frog", "start", "wire to radioh", "Wire → Radiohead"),
        ("frog", "end", "radioh", "Radiohead"),
        ("frog", "via", "Wire; radioh", "Wire; Radiohead"),
    ]:
        assert (await two.suggestions(command, option, typed))[0] == first
    assert await two.suggestions("similar", "song", "", artist="wire") == starter.songs("Wire")
    assert await two.suggestions("similar", "song", "a") == []
    for typed in "x" * 300, "Wire; " * 40, " ", ";", "→", "@everyone":
        for option in "start", "end", "avoid":
            choices = await one.suggestions("frog", option, typed)
            assert len(choices) <= 25
            assert all(0 < len(choice) <= 100 for choice in choices)


async def test_pictures_and_exports_arrive_as_files(server):
    one = (await server.member("One", POST_PUNK)).with_files()
    two = await server.member("Two", POST_PUNK | {"Blur": 200})
    compat, trip = await one.run("compat", friend=two), await one.run("frog", start="Wire Blur", length=12)
    for reply in compat, trip, await one.run("map", artist="Wire", genre="post-punk"):
        (picture,) = reply.message.attachments
        assert reply.files[picture.filename].startswith(b"\x89PNG")
        assert picture.filename in reply.embed.image.url
        assert len(picture.description) > 20
    assert not (await one.press(compat, "All 12 shared artists")).files

    export = await one.press(trip, "Export")
    files = export.files
    assert export.is_private
    rows = list(csv.DictReader(io.StringIO(files["playlist.csv"].decode("utf-8-sig"))))
    assert [row["Artist"] for row in rows] == trip.entries
    assert files["playlist.txt"].decode().splitlines() == [
        f"{row['Artist']} - {row['Title']}" for row in rows
    ]
    assert [
        each.text for each in ElementTree.fromstring(files["playlist.xspf"]).iterfind(".//{*}creator")
    ] == (trip.entries)
