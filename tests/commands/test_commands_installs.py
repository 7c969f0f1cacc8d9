"""What needs the bot's own process: user installs, group DMs, and interactions that overlap."""

import shutil

import pytest
import pytest_asyncio

from bot.folder import DataFolder
from bot.recipe import Recipe
from tests.standins import openapi
from tests.standins.discord import Discord
from tests.standins.launch import start_bot
from tests.standins.listeners import BRITPOP, POST_PUNK, lastfm_csv
from tests.standins.music import MusicServices

pytestmark = pytest.mark.asyncio(loop_scope="module")

GROUP_DM = {"guild": None}
WITHOUT_BOT = {"guild": 55, "installed": False}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(starter_folder, tmp_path_factory):
    """One bot for all these tests, so each has members of its own."""
    home = tmp_path_factory.mktemp("installs")
    (home / "config.toml").touch()
    shutil.copytree(starter_folder.catalogue, home / "catalogue")
    folder = DataFolder(home)
    (folder.catalogue / "recipe.txt").write_text(Recipe(folder, [], None).fingerprint())
    async with MusicServices() as services, Discord(deadline=60) as discord:
        env = {
            "BANDHOP_DATA_DIR": home,
            "BANDHOP_FETCH_PUBLIC_SETS": "false",
            "BANDHOP_LOOK_UP_ARTISTS": "false",
            "BANDHOP_ADDRESSES__LASTFM": services.lastfm_url,
            "BANDHOP_ADDRESSES__LISTENBRAINZ": services.listenbrainz_url,
            "BANDHOP_ADDRESSES__MUSICBRAINZ": services.musicbrainz_url,
            "BANDHOP_ADDRESSES__HETREC": services.file_url("hetrec"),
            "BANDHOP_ADDRESSES__ARTIST_TAGS": services.file_url("artist-tags"),
        }
        async with await start_bot(discord, env, cwd=home) as bot:
            await bot.ready()
            yield discord
    assert "Traceback" not in bot.output
    if openapi.AVAILABLE:
        openapi.check_requests(discord.requests)


async def run(discord, command, **options):
    return await (await discord.command(command, **options)).answer()


async def press(discord, source, label, *values, **origin):
    return await (await discord.press(source, label, values or None, **origin)).answer()


async def test_a_late_picture_does_not_undo_a_press(discord):
    # This comes first, while the painter has yet to start and so is slow.
    await run(discord, "link", file=lastfm_csv(POST_PUNK), user=1)
    await run(discord, "link", file=lastfm_csv(BRITPOP), user=2)
    compat = await run(discord, "compat", friend=2, user=1)
    await press(discord, compat, "All 5 shared artists")
    later = await run(discord, "compat", friend=1, user=2)
    await later.until(lambda _: later.files, timeout=60)  # pictures are drawn in order
    assert "5 shared artists" in compat.text
    assert not compat.files


@pytest.mark.parametrize(("place", "asker"), [(GROUP_DM, 10), (WITHOUT_BOT, 20)], ids=["group DM", "server"])
async def test_without_the_bot_a_friend_approves_the_asker(discord, place, asker):
    friend, other = asker + 1, asker + 2
    await run(discord, "link", file=lastfm_csv(POST_PUNK), user=asker, **place)
    await run(discord, "link", file=lastfm_csv(POST_PUNK), user=other, **place)

    def recommend(user=asker, **options):
        return run(discord, "recommend", friend=friend, user=user, **place, **options)

    request = await recommend()
    assert not request.ephemeral
    assert "/link first" in (await press(discord, request, "Approve", user=friend)).text
    await run(
        discord, "link", file=lastfm_csv(BRITPOP), user=friend
    )  # being visible in a server is not enough
    assert (await recommend()).text == request.text
    assert (await recommend(private=True)).ephemeral
    for user in asker, other:
        assert "Only the friend" in (await press(discord, request, "Approve", user=user)).text
    assert "Approve" in (await recommend()).buttons

    assert "Approved" in (await press(discord, request, "Approve", user=friend)).text
    blend = await run(discord, "blend", friend=friend, user=asker, can_attach=False, **place)
    assert f"Member {asker} → Member {friend}" in blend.text
    for user in friend, other:  # an approval is for one person, in one direction
        refusal = await press(discord, blend, "Other songs", user=user)
        assert (refusal.ephemeral, "has to approve" in refusal.text) == (True, True)
    assert (
        "no listening history in this server"
        in (await run(discord, "compat", friend=asker, user=friend)).text
    )
    assert "only in a server" in (await run(discord, "neighbours", user=asker, **place)).text
    assert "Top listeners" not in (await run(discord, "genre", name="jazz", user=asker, **place)).buttons

    privacy = await run(discord, "privacy", user=friend)
    assert "Approved friends**: none" in (await press(discord, privacy, "Take back an approval…", asker)).text
    assert "Approve" in (await recommend()).buttons
    await press(discord, request, "Approve", user=friend)
    assert "Pulp" in (await recommend()).text
    await press(discord, blend, "Hide me", user=friend)
    assert "Approve" in (await recommend()).buttons


async def test_text_arrives_where_files_are_not_allowed(discord):
    trip = await run(discord, "frog", start="Wire Blur", user=30, can_attach=False)
    export = await press(discord, trip, "Export")
    assert "Wire - " in export.text
    assert "Ask me again in a DM" in export.text
    assert not trip.files | export.files
    assert len((await press(discord, trip, "Export", can_attach=True)).files) == 3
