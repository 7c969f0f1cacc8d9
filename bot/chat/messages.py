"""A reply as a Discord message, and a pressed button as a question again."""

import hashlib
import io
from dataclasses import dataclass, field
from typing import NamedTuple

import discord

from bot.questions import Question
from bot.replies.markdown import description, escape
from bot.replies.reply import Button, Menu, Reply, clip
from bot.store.buttons import Buttons

COLOUR, REFUSAL_COLOUR = 0x3DDC97, 0xF2A541
ID_LIMIT = 100
VALUE_LIMIT = 100
MENU_LIMIT = 25
SAVED = "#"  # marks an id whose question is in the database


class Press(NamedTuple):
    question: Question
    owner: int  # whose reply it was on
    replaces: bool


@dataclass
class Message:
    """A component's id is `place:owner:replaces:field:question`, which is all that a press needs."""

    reply: Reply
    owner: int
    unsaved: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        reply = self.reply
        colour = REFUSAL_COLOUR if reply.is_refusal else COLOUR
        self.embed = discord.Embed(
            title=escape(reply.title)[:256] or None, description=description(reply.lines), colour=colour
        )
        self.view = discord.ui.View(timeout=None)
        if reply.menu and (select := self._select(reply.menu)).options:
            self.view.add_item(select)
        for button in reply.buttons:
            self.view.add_item(self._button(button))
        self.view.stop()  # discord.py then keeps no copy of it; presses arrive through `read_press`

    def files(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(data), name) for name, data in self.reply.files.items()]

    def _button(self, button: Button) -> discord.ui.Button[discord.ui.View]:
        label, style = clip(button.label, 40), discord.ButtonStyle[button.style]
        if isinstance(button.action, str):
            return discord.ui.Button(label=label, url=button.action)
        if button.action is None:
            return discord.ui.Button(label=label, disabled=True, custom_id=str(len(self.view.children)))
        return discord.ui.Button(label=label, style=style, custom_id=self._id(button.action, button.replaces))

    def _select(self, menu: Menu) -> discord.ui.Select[discord.ui.View]:
        fitting = [(value, label) for value, label in menu.options.items() if len(value) <= VALUE_LIMIT]
        return discord.ui.Select(
            placeholder=menu.placeholder,
            custom_id=self._id(menu.question, menu.replaces, menu.field),
            options=[
                discord.SelectOption(label=clip(label, 90), value=value)
                for value, label in fitting[:MENU_LIMIT]
            ],
        )

    def _id(self, question: Question, replaces: bool, menu_field: str = "") -> str:
        start, text = (
            f"{len(self.view.children)}:{self.owner:x}:{replaces:d}:{menu_field}:",
            question.encode(),
        )
        if len((start + text).encode("utf-16-le", "replace")) > 2 * ID_LIMIT:
            key = hashlib.sha256(f"{self.owner}{text}".encode(errors="replace")).hexdigest()[:24]
            self.unsaved[key], text = text, SAVED + key
        return start + text


async def read_press(custom_id: str, values: list[str], buttons: Buttons) -> Press:
    _, owner, replaces, menu_field, text = custom_id.split(":", 4)
    if text.startswith(SAVED):
        text = await buttons.load(text.removeprefix(SAVED)) or ""
    question = Question.decode(text)
    return Press(
        question.choosing(menu_field, values[0]) if menu_field else question, int(owner, 16), replaces == "1"
    )
