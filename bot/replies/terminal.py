"""A reply as terminal text."""

from rich.console import Console
from rich.style import Style
from rich.text import Text

from bot.replies.reply import Reply, Span
from similarity.names import printable


def show(reply: Reply) -> None:
    console = Console(highlight=False, soft_wrap=True)
    console.print(Text(printable(reply.title), "bold underline"))
    for spans, is_small in reply.lines:
        text = Text("   " if is_small else "", "dim" if is_small else "")
        for span in (Span(span) if isinstance(span, str) else span for span in spans):
            text.append(printable(span.text), Style(bold=span.style == "bold", link=span.url))
        console.print(text)
