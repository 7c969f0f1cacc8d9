"""Comparing members, and who may be compared."""

import re

from similarity.listener_metrics import METRICS
from tests.standins.listeners import BRITPOP, POST_PUNK, RAP, lastfm_csv


def table(plays):
    return "\n".join(["artist,plays", *(f"{name},{count}" for name, count in plays.items())]).encode()


async def test_compat_with_each_option(server, starter):
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    match = starter.compat(starter.taste(POST_PUNK), starter.taste(BRITPOP))
    reply = await one.run("compat", friend=two)
    assert (reply.title, reply.is_private) == (f"One and Two: {round(match.percent)}%", False)
    assert not reply.files  # they are not allowed in this channel, and the text still came
    assert (await one.right_click(two, "Compare taste")).text == reply.text
    assert (await one.run("compat", friend=two, private=True)).is_private
    for metric in METRICS:
        text = (await one.run("compat", friend=two, metric=metric)).text
        assert re.search(rf"{metric}.*{match.metrics['union'][metric]:.4f}", text)

    within = await one.run("compat", friend=two, genre="Post Punk")
    assert within.title.startswith("One and Two in post-punk: ")
    assert "A Garage Band Next Door" not in within.text
    assert "has no plays of reggaeton" in (await one.run("compat", friend=two, genre="reggaeton")).text
    assert "britpop" in (await one.run("compat", friend=two, genre="britpopp")).buttons
    assert "That's you" in (await one.run("compat", friend=one)).text

    newcomer = await server.member("Three")
    for command, options in ("compat", {"friend": one}), ("me", {}), ("neighbours", {}), ("recommend", {}):
        refusal = await newcomer.run(command, **options)
        assert refusal.is_private
        assert "/link" in refusal.text
    assert (await newcomer.press(refusal, "How to link")).title == "Link your listening"


async def test_every_shared_artist_can_be_reached(server):
    shared = [f"Shared {number}" for number in range(76)]
    filler = {f"Filler {number}": 5 for number in range(924)}
    one, two = await server.member("One"), await server.member("Two")
    await server.add_history(one, table(dict.fromkeys(shared, 9) | filler | {"Ranked Last": 1}))
    await server.add_history(two, table(dict.fromkeys([*shared, "Ranked Last"], 3)))
    reply = await one.press(await one.run("compat", friend=two), "All 77 shared artists")
    assert sorted(await one.pages(reply)) == sorted([*shared, "Ranked Last"])
    assert "1 / 4" in (await one.press(reply, "›")).buttons
    assert "4 / 4" in (await one.press(reply, "‹")).buttons
    assert "All 77 shared artists" in (await one.press(reply, "Back")).buttons


async def test_periods_leave_out_old_plays_and_say_when_a_source_has_no_dates(server):
    one, two = await server.member("One", {"Wire": 5}), await server.member("Two", {"Wire": 5, "Nas": 5})
    await server.add_history(one, lastfm_csv({"Nas": 5}, days_ago=60))
    assert "All 1 shared" in str(list((await one.run("compat", friend=two, period="month")).buttons))
    assert "All 2 shared" in str(list((await one.run("compat", friend=two, period="3 months")).buttons))

    await server.add_history(two, table(BRITPOP))
    assert "Two has a source with no dates" in (await one.run("compat", friend=two, period="week")).text
    assert "no dates" not in (await one.run("compat", friend=two)).text
    undated = await server.member("Three")
    await server.add_history(undated, table(BRITPOP))
    refusal = await one.run("compat", friend=undated, period="year")
    assert "no plays in the last year. Three has a source with no dates" in refusal.text


async def test_recommend_blend_and_me(server):
    one, two = await server.member("One", POST_PUNK), await server.member("Two")
    await server.add_history(two, lastfm_csv(BRITPOP, songs=dict.fromkeys(BRITPOP, "Their Own Song")))
    reply = await one.run("recommend")
    assert reply.text.count("because you play") == 10
    assert not POST_PUNK.keys() & set(await one.pages(reply))
    borrowed = await one.run("recommend", friend=two)
    assert set() < set(borrowed.entries) <= BRITPOP.keys() - POST_PUNK.keys()
    assert "Hide me" in borrowed.buttons
    assert (await one.run("recommend", genre="shoegaze")).title == "New to One in shoegaze"

    blend = await one.run("blend", friend=two)
    assert (blend.title, "Hide me" in blend.buttons) == ("One → Two", True)
    assert blend.entries[0] in POST_PUNK
    assert f"{blend.entries[-1]} – Their Own Song" in blend.text
    assert set(blend.entries) <= POST_PUNK.keys() | BRITPOP.keys()
    skipped = blend.entries[1]
    assert skipped not in (await one.choose(blend, skipped)).entries

    me = await one.run("me")
    assert me.is_private
    assert all(words in me.text for words in ("Genres: post-punk", "Obscurity", "lastfm-to-csv, 284 plays"))
    assert await one.pages(me) == list(POST_PUNK)


async def test_rankings_never_show_who_hid_or_left(server):
    one = await server.member("One", POST_PUNK)
    far, near = await server.member("Far", RAP), await server.member("Near", BRITPOP)
    twin = await server.member("Twin", POST_PUNK | {"Wire": 45})
    await server.member("Unlinked")
    reply = await one.run("neighbours")
    assert reply.entries == ["Twin", "Near", "Far"]
    assert "Interpol" in reply.text
    listeners = await one.press(await one.run("genre", name="post-punk"), "Top listeners")
    assert listeners.entries == ["Twin", "One", "Near"]

    assert "You are hidden in this server" in (await near.press(reply, "Hide me")).text
    server.leave(twin)
    assert (await one.run("neighbours")).entries == ["Far"]
    await one.press(listeners, "Artists")
    assert (await one.press(listeners, "Top listeners")).entries == ["One"]
    server.join(twin.user)
    assert (await one.run("neighbours")).entries == ["Far"]

    blend = await one.run("blend", friend=far)
    server.leave(far)
    assert "That member has no listening history" in (await one.press(blend, "Other songs")).text
    assert "only in a server" in (await one.in_dm().run("neighbours")).text


async def test_someone_hidden_looks_like_someone_who_never_linked(server):
    one, hidden = await server.member("One", POST_PUNK), await server.member("Same", BRITPOP)
    unlinked = await server.member("Same")
    earlier = await one.run("compat", friend=hidden)
    assert (await hidden.press(earlier, "Hide me")).is_private
    for command, options in [
        ("compat", {}),
        ("compat", {"period": "week"}),
        ("compat", {"genre": "no such genre"}),
        ("blend", {}),
        ("recommend", {}),
    ]:
        replies = [await one.run(command, friend=friend, **options) for friend in (hidden, unlinked)]
        assert repr(replies[0]) == repr(replies[1])
        assert "Same has no listening history in this server" in replies[0].text

    refusal = await one.press(earlier, "All 5 shared artists")
    assert (refusal.is_private, refusal.text) == (True, replies[0].text)
    await hidden.press(await hidden.run("privacy"), "Show me here")
    assert len((await one.press(earlier, "All 5 shared artists")).entries) == 5


async def test_someone_elses_press_gives_only_what_they_could_ask_for(server):
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    three, unlinked = await server.member("Three", RAP | {"Pulp": 1}), await server.member("Four")
    similar = await one.run("similar", artist="Wire")
    copy = await unlinked.press(similar, "›")
    assert (copy.is_private, "2 / 5" in copy.buttons, "1 / 5" in similar.buttons) == (True, True, True)
    assert (await unlinked.press(copy, "›")).id == copy.id
    assert (await unlinked.press(similar, "Map")).is_private

    compat, label = await one.run("compat", friend=two), "All 5 shared artists"
    before = compat.text
    assert (await two.press(compat, label)).title == "Two and One: 5 shared artists"
    assert (await three.press(compat, label)).entries == ["Pulp"]
    assert "I need your listening history" in (await unlinked.press(compat, label)).text
    assert (await two.press(await one.run("me", private=False), "›")).title == "Two's taste"

    await three.press(compat, "Hide me")
    assert (await one.run("neighbours")).entries == ["Two"]
    await one.press(compat, "Hide me")
    assert "One has no listening history" in (await two.press(compat, label)).text
    assert compat.text == before


async def test_each_server_has_its_own_consent_which_goes_with_the_bot(server):
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    other = server.add_guild("Other club")
    one_there, two_there = server.join(one.user, other), server.join(two.user, other)
    assert "no listening history in this server" in (await one_there.run("compat", friend=two)).text
    assert (await one_there.run("neighbours")).entries == []
    privacy = await two_there.press(await two_there.run("privacy"), "Show me here")
    assert "Visible in: Music club, Other club" in privacy.text
    assert (await one_there.run("neighbours")).entries == ["Two"]

    await server.outage(other)
    assert "Visible in: Music club, Other club" in (await two.run("privacy")).text
    await server.remove_bot(other)
    assert "Approve" in (await one_there.run("compat", friend=two)).buttons
    await server.app.store.consent.show(one.id, 12345)  # a server that removes the bot while it is off
    assert "Visible in: Music club\n" in (await two.run("privacy")).text
    await server.restart()
    assert await server.app.store.consent.all_guilds() == [server.guild.id]
    assert "Visible in: no server" in (await two.press(await two.run("privacy"), "Hide me everywhere")).text


async def test_any_approval_can_be_taken_back(server):
    one = await server.member("One", POST_PUNK)
    friends = [await server.member(f"Friend {number}") for number in range(26)]
    for friend in friends:
        await server.app.store.consent.approve(one.id, friend.id)
    privacy = await one.run("privacy")
    await one.choose(await one.press(privacy, "‹"), "Friend 25")
    assert await server.app.store.consent.viewers(one.id) == [friend.id for friend in friends[:25]]


async def test_no_approval_is_asked_for_where_the_friend_cannot_see_it(server):
    one, two = await server.member("One", POST_PUNK), await server.member("Two", BRITPOP)
    refusal = await one.in_dm().run("compat", friend=two)
    assert "Two has to approve" in refusal.text
    assert not refusal.buttons
    await server.app.store.consent.approve(two.id, one.id)
    assert "from Two's library" in (await one.in_dm().run("recommend", friend=two)).title
