"""Any failure -> words that say what to do next."""

from bot.questions import Question
from bot.replies.reply import Button, Reply, clip, line
from bot.replies.trips import Unclear
from similarity.errors import Refusal, UnknownName


class Redirect(Refusal):
    """A refusal with buttons that lead on."""

    def __init__(self, message: str, *buttons: Button) -> None:
        super().__init__(message)
        self.buttons = list(buttons)


def refusal(error: Exception, question: Question) -> Reply:
    message, buttons = str(error), []
    if isinstance(error, UnknownName):
        buttons = [
            Button(name, question.swapping(error.kind, error.name, name), replaces=False)
            for name in error.suggestions
        ]
    elif isinstance(error, Unclear):
        buttons = [Button(label, reading, replaces=False) for label, reading in error.readings.items()]
    elif isinstance(error, Redirect):
        buttons = error.buttons
    elif not isinstance(error, Refusal):
        message = "Something went wrong on my side. Try again, or tell the operator named in /help."
    return Reply("", [line(clip(message, 1500))], buttons[:5], is_refusal=True)
