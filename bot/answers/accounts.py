"""A member's own data: /link, /unlink, /privacy, and /help."""

import aiohttp
import discord

from bot.answers.ask import HOW_TO_LINK, Ask, handle
from bot.listeners import counting
from bot.listeners.counting import Change
from bot.listeners.linking import LISTENBRAINZ
from bot.questions import Allow, Approved, Help, Link, Me, Privacy, Unlink
from bot.replies.help import WHAT_THEY_SEE, help_page
from bot.replies.refusals import Redirect
from bot.replies.reply import BLANK, Button, Menu, Reply, bold, clip, counted, line, listed, small
from bot.replies.sources import source_label, source_lines, what_was_read
from bot.replies.tastes import HIDE_ME
from bot.store.lookups import LASTFM
from similarity.errors import Refusal
from similarity.histories.limits import MAX_BYTES

MENU_SIZE = 25


@handle.register
async def _help(question: Help, ask: Ask) -> Reply:
    settings = ask.app.settings
    return help_page(question, settings.contact, settings.backup_days, ask.app.clients.has_lastfm)


@handle.register
async def _link(question: Link, ask: Ask) -> Reply:
    if sum(option is not None for option in (question.file, question.lastfm, question.listenbrainz)) > 1:
        raise Refusal("Link one source at a time. They all add up to one history.")
    if question.file is not None:
        return _linked(
            await ask.app.linking.add_upload(ask.member, await _read(question.file), ask.guild), ask
        )
    if question.listenbrainz is not None:
        change = await ask.app.linking.link_account(
            ask.member, LISTENBRAINZ, question.listenbrainz.strip(), ask.guild
        )
        return _linked(
            change,
            ask,
            "It is marked unverified, as ListenBrainz cannot show that it is yours. It refreshes daily.",
        )
    if question.lastfm is not None:
        await ask.app.clients.lastfm.check_user(question.lastfm)
        approval = await ask.app.clients.lastfm.begin_approval()
        return Reply(
            "Show that the account is yours",
            [
                line(
                    "Open Last.fm, signed in as ",
                    bold(question.lastfm),
                    ", and allow access. Then press “Done”.",
                ),
                small("I only learn the account's name from this, and keep no key to it."),
            ],
            [
                Button("Open Last.fm", approval.url),
                Button("Done", Approved(approval.token, question.lastfm), style="primary"),
            ],
        )
    return await _help(Help("linking"), ask)


@handle.register
async def _approved(question: Approved, ask: Ask) -> Reply:
    user = await ask.app.clients.lastfm.approved_user(question.token)
    if user is None:
        raise Refusal(
            "Last.fm has no approval from you yet. Press “Open Last.fm”, allow access, then press “Done”."
        )
    if user.casefold() != question.user.strip().casefold():
        raise Refusal(
            f"Last.fm was signed in as {user}, not {question.user}. Nothing was linked. Run /link again."
        )
    return _linked(
        await ask.app.linking.link_account(ask.member, LASTFM, user, ask.guild), ask, "It refreshes daily."
    )


async def _read(file: discord.Attachment) -> bytes:
    if file.size > MAX_BYTES:
        raise Refusal(f"That file is over {MAX_BYTES // 2**20} MB, the most I read. Zip it, or link by name.")
    try:
        return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise Refusal("Discord did not hand me the file. Send it again.") from None


def _linked(change: Change, ask: Ask, *notes: str) -> Reply:
    reply = what_was_read(
        "Linked" if change.is_new else "I already had this, so nothing changed", change.summary
    )
    if len(change.sources) > 1:
        total = f"With your other sources, and no play counted twice: {counted(change.total_plays, 'play')}."
        notes = (*notes, total)
    if ask.guild is None:
        seen = "You are hidden everywhere that you have not chosen “Show me here” in /privacy."
    else:
        seen = f"Members of this server can now compare with you. {WHAT_THEY_SEE}"
    reply.lines += [BLANK, *map(line, notes), line(seen)]
    reply.buttons = [Button("My taste", Me(private=True), replaces=False), *([HIDE_ME] if ask.guild else [])]
    return reply


@handle.register
async def _unlink(question: Unlink, ask: Ask) -> Reply:
    sources = await ask.app.store.members.sources(ask.member)
    chosen = next((source for source in sources if source.id == question.source), None)
    if not (chosen or question.everything):
        if not sources:
            await ask.app.linking.remove(
                ask.member, None
            )  # buttons and approvals can exist without a history
            return Reply("Nothing to remove", [line("I hold no listening history of yours.")])
        options = {str(source.id): source_label(source) for source in sources[-MENU_SIZE:]}
        return Reply(
            "What should I remove?",
            source_lines(sources),
            [Button("Everything", Unlink(everything=True), style="danger")],
            Menu("One source…", Unlink(), "source", options),
        )
    what = source_label(chosen) if chosen else "All your sources, and where you are visible"
    if not question.confirmed:
        buttons = [
            Button("Delete", question.but(confirmed=True), style="danger"),
            Button("Keep it", Unlink()),
        ]
        return Reply("Delete this for good?", [line(what)], buttons)
    await ask.app.linking.remove(ask.member, chosen.id if chosen else None)
    return Reply(
        "Deleted",
        [
            line(what),
            small(f"The last backup that holds it expires within {ask.app.settings.backup_days} days."),
        ],
    )


@handle.register
async def _privacy(question: Privacy, ask: Ask) -> Reply:
    consent = ask.app.store.consent
    if await ask.app.store.members.revision(ask.member) is None:
        buttons = [HOW_TO_LINK, Button("Privacy statement", Help("privacy"))]
        return Reply(
            "Your privacy", [line("I hold no listening history of yours, so nobody can see any.")], buttons
        )
    if question.action == "download":
        return await _download(ask)
    if question.action == "show" and ask.guild:
        await consent.show(ask.member, ask.guild)
    elif question.action == "hide" and ask.guild:
        await consent.hide([ask.member], ask.guild)
    elif question.action == "hide":  # with no server to hide from, it is the approved friends who can see
        await consent.revoke(ask.member, await consent.viewers(ask.member))
    elif question.action == "hide everywhere":
        await consent.hide_everywhere(ask.member)
    elif question.revoke:
        await consent.revoke(ask.member, [question.revoke])

    guilds, viewers = await consent.guilds(ask.member), await consent.viewers(ask.member)
    friends = await ask.user_names(viewers[:MENU_SIZE])
    lines = [
        line(
            bold("Visible in"), f": {listed([ask.guild_name(guild) for guild in guilds[:30]]) or 'no server'}"
        ),
        line(bold("Approved friends"), f": {listed(list(friends.values())) or 'none'}"),
        small(f"{WHAT_THEY_SEE} /unlink deletes your data."),
    ]
    buttons = []
    if ask.guild:
        is_shown = ask.guild in guilds
        lines.insert(0, line("You are ", bold("visible" if is_shown else "hidden"), " in this server."))
        buttons.append(
            Button("Hide me here", Privacy("hide")) if is_shown else Button("Show me here", Privacy("show"))
        )
    if guilds or viewers:
        buttons.append(Button("Hide me everywhere", Privacy("hide everywhere")))
    buttons += [
        Button("Download my data", Privacy("download"), replaces=False),
        Button("Privacy statement", Help("privacy"), replaces=False),
    ]
    menu = Menu(
        "Take back an approval…", Privacy(), "revoke", {str(id_): name for id_, name in friends.items()}
    )
    return Reply("Your privacy", lines, buttons, menu)


async def _download(ask: Ask) -> Reply:
    sources = await ask.app.store.members.sources(ask.member, with_data=True)
    data = await ask.app.counters.run(counting.download, sources)
    if len(data) > ask.upload_limit:
        raise Refusal(
            "Your data is too big for Discord to carry here. Ask the bot's operator for it (see /help)."
        )
    accounts = [
        small(f"Linked {source.format} account: {clip(source.account)}")
        for source in sources
        if source.account
    ]
    return Reply(
        "Your data",
        [line("All the plays that I hold. /link reads this file back."), *accounts],
        files={"bandhop-history.zip": data},
    )


@handle.register
async def _allow(question: Allow, ask: Ask) -> Reply:
    friend, asker = question.member, question.viewer
    if ask.member != friend:
        raise Refusal("Only the friend who was asked can approve this.")
    if await ask.app.store.members.revision(friend) is None:
        raise Redirect(
            "Add your listening history with /link first, then press “Approve” again.", HOW_TO_LINK
        )
    await ask.app.store.consent.approve(friend, asker)
    name = (await ask.user_names([asker]))[asker]
    return Reply(
        "Approved",
        [line(f"{clip(name)} can now use /compat, /blend and /recommend with you. /privacy takes it back.")],
    )
