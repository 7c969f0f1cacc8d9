"""A reply's lines as Discord Markdown, inside its limits."""

import re
from collections.abc import Sequence

from bot.replies.reply import Line, Span
from similarity.names import printable

DESCRIPTION_LIMIT = 4096
BLANK = "\u200b"  # some clients close up a line that is really empty
_MARKUP = re.compile(r"[\\*_~`|\[\]<>]|:(?=//)")
_LINE_MARKUP = re.compile(r"^(\s*\d*)([#.+-])(?=[\s#])")  # headings and lists


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).replace("@", "@\u200b")


def description(lines: Sequence[Line]) -> str:
    """If it is too long, the longest links go first, and the text only as a last resort."""
    for longest_url in 1000, 200, 120, 80, 30:
        text = "\n".join(_line(line, longest_url) for line in lines).strip(f"\n{BLANK}")
        if len(text.encode("utf-16-le")) <= 2 * DESCRIPTION_LIMIT:
            return text
    cut = text.encode("utf-16-le")[: 2 * (DESCRIPTION_LIMIT - 2)].decode("utf-16-le", "ignore")
    return cut.rpartition("\n")[0] + "\n…"


def _line(line: Line, longest_url: int) -> str:
    text = "".join(_span(Span(span) if isinstance(span, str) else span, longest_url) for span in line.spans)
    text = _LINE_MARKUP.sub(r"\1\\\2", text.strip())
    if not text:
        return BLANK
    return f"*{text}*" if line.is_small else text


def _span(span: Span, longest_url: int) -> str:
    if span.style == "code":
        return f"`{span.text}`"
    text = escape(span.text)
    if span.url and len(span.url) <= longest_url:
        # Discord shows backslashes inside a link's label, so an escaped name gets its link beside it.
        text = f"[{text}]({span.url})" if text == span.text else f"{text} [↗]({span.url})"
    return f"**{text}**" if span.style == "bold" else text
