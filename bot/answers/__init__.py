"""A question from Discord -> its reply: fetch what it needs, check consent, and hand over to `replies`."""

from bot.answers import help, linking, music, people, privacy  # noqa: F401 - they register their handlers
from bot.answers.ask import Ask, NeedsApproval, handle
from bot.questions import Question
from bot.replies.reply import Reply
from similarity.errors import Refusal


async def answer(question: Question, ask: Ask) -> Reply:
    try:
        return await handle(question, ask)
    except NeedsApproval as needed:
        if question.private or ask.is_alone:  # the friend would never see the request
            advice = "To ask, run /compat in a chat with them, and not privately."
            raise Refusal(f"{needed.name} has to approve that first. {advice}") from None
        return needed.request(ask.member, (await ask.names_of([ask.member]))[ask.member])
