"""A member's control of their own data: /unlink, /privacy, and approving a friend."""

from bot.answers.ask import HOW_TO_LINK, Ask, handle
from bot.listeners import counting
from bot.questions import Allow, Help, Privacy, Unlink
from bot.replies.help import WHAT_THEY_SEE
from bot.replies.refusals import Redirect
from bot.replies.reply import Button, Menu, Reply, bold, clip, line, listed, paginate, small
from bot.replies.sources import source_label
from similarity.errors import Refusal


@handle.register
async def _unlink(question: Unlink, ask: Ask) -> Reply:
    sources = await ask.app.store.members.sources(ask.member)
    chosen = next((source for source in sources if source.id == question.source), None)
    if not (chosen or question.everything):
        if not sources:
            await ask.app.linking.remove(ask.member, None)  # buttons and approvals need no history
            return Reply("Nothing to remove", [line("I hold no listening history of yours.")])
        page, buttons = paginate(sources, question)
        options = {str(source.id): source_label(source) for _, source in page}
        return Reply(
            "What should I remove?",
            [small(label) for label in options.values()],
            [*buttons, Button("Everything", Unlink(everything=True), style="danger")],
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
    page, buttons = paginate(viewers, question)
    friends = await ask.user_names([viewer for _, viewer in page])
    lines = [
        line(
            bold("Visible in"), f": {listed([ask.guild_name(guild) for guild in guilds[:30]]) or 'no server'}"
        ),
        line(bold("Approved friends"), f": {listed(list(friends.values())) or 'none'}"),
        small(f"{WHAT_THEY_SEE} /unlink deletes your data."),
    ]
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
