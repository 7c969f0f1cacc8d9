"""Options and steps that the terminal commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bot.replies.reply import PAGE_SIZE, Reply
from bot.replies.voice import Voice
from similarity import Engine
from similarity.errors import BadCatalogue

if TYPE_CHECKING:
    from bot.recipe import Recipe

Config = Annotated[Path | None, Parameter(help="The settings file, if not config.toml.")]
Flag = Annotated[bool, Parameter(negative=())]


@Parameter(name="*")
@dataclass(frozen=True)
class Common:
    catalogue: Annotated[Path | None, Parameter(help="A folder that `bandhop build` wrote.")] = None
    json: Annotated[Flag, Parameter(help="Print JSON.")] = False
    config: Config = None

    def voice(self, limit: int = PAGE_SIZE) -> Voice:
        if self.catalogue is not None and self.config is None:
            return Voice(Engine.load(self.catalogue), page_size=limit)
        from bot.config import load_settings
        from bot.recipe import Recipe

        settings = load_settings(self.config)
        engine = Engine.load(self.catalogue) if self.catalogue else own_engine(Recipe.of(settings))
        return Voice(engine, settings.song_links, limit)

    def show(self, reply: Reply) -> None:
        if self.json:
            print(json.dumps(reply.data, indent=1))
        else:
            from bot.replies.terminal import show

            show(reply)


def own_engine(recipe: "Recipe") -> Engine:
    """The data folder's catalogue, built first if it is missing, damaged or out of date."""
    try:
        if recipe.is_current():
            return Engine.load(recipe.folder.catalogue)
    except BadCatalogue:
        pass
    return rebuild(recipe)


def rebuild(recipe: "Recipe") -> Engine:
    with progress() as report:
        warnings = recipe.build(report)
    for warning in warnings:
        print(warning, file=sys.stderr)
    return Engine.load(recipe.folder.catalogue)


@contextmanager
def progress() -> Iterator[Callable[[str], object]]:
    """Shows each stage beside a spinner on stderr, if that is a terminal."""
    from rich.console import Console

    with Console(stderr=True).status("Starting") as status:
        yield status.update
