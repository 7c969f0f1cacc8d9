"""/help."""

from bot.answers.ask import Ask, handle
from bot.questions import Help
from bot.replies.help import help_page
from bot.replies.reply import Reply


@handle.register
async def _help(question: Help, ask: Ask) -> Reply:
    settings = ask.app.settings
    return help_page(question, settings.contact, settings.backup_days, ask.app.clients.has_lastfm)
