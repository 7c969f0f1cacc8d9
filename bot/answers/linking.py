"""/link: an upload, or an account by name."""

import aiohttp
import discord

from bot.answers.ask import Ask, handle
from bot.listeners.counting import Change
from bot.listeners.linking import LISTENBRAINZ
from bot.questions import Approved, Help, Link, Me
from bot.replies.help import WHAT_THEY_SEE
from bot.replies.reply import BLANK, Button, Reply, bold, counted, line, small
from bot.replies.sources import what_was_read
from bot.replies.tastes import HIDE_ME
from bot.store.lookups import LASTFM
from similarity.errors import Refusal
from similarity.histories.limits import MAX_BYTES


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
    return await handle(Help("linking"), ask)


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
        seen = "Linking here shows you to nobody new. In a server, choose “Show me here” in /privacy."
    else:
        seen = f"Members of this server can now compare with you. {WHAT_THEY_SEE}"
    reply.lines += [BLANK, *map(line, notes), line(seen)]
    reply.buttons = [Button("My taste", Me(private=True), replaces=False), *([HIDE_ME] if ask.guild else [])]
    return reply
