"""Questions in the terminal. They never touch the network."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from bot.cli.common import Common, Flag, progress
from bot.questions import Compat, Frog, Genre, Map, Recommend, Similar
from bot.replies import genre as genre_replies
from bot.replies import playlist, sources, tastes
from bot.replies import similar as similar_replies
from bot.replies.compat import compat_reply
from bot.replies.playlist_files import WRITERS
from bot.replies.tastes import Person
from bot.replies.voice import Voice
from similarity import artist_metrics, listener_metrics
from similarity.errors import BadFile, Refusal

if TYPE_CHECKING:
    from similarity.histories import History

Limit = Annotated[int, Parameter(help="How many to list.", validator=validators.Number(gte=1, lte=100))]
Names = Annotated[tuple[str, ...], Parameter(negative=(), json_list=False)]
DEFAULTS = Common()


def similar(
    artist: str,
    *,
    song: str | None = None,
    genre: str | None = None,
    metric: Annotated[str | None, Parameter(help=f"One of {', '.join(artist_metrics.METRICS)}.")] = None,
    deep_cuts: Flag = False,
    limit: Limit = 10,
    common: Common = DEFAULTS,
) -> None:
    """Bands like this one or, with --song, songs like one of theirs."""
    question = Similar(artist, song, genre, metric, "deep cuts" if deep_cuts else None)
    common.show(similar_replies.similar(common.voice(limit), question))


def genre(
    name: str, *, songs: Flag = False, related: Flag = False, limit: Limit = 10, common: Common = DEFAULTS
) -> None:
    """The bands that define a genre, or its --songs, or its --related genres."""
    question = Genre(name, "songs" if songs else "related" if related else "leaders")
    common.show(genre_replies.genre(common.voice(limit), question))


def frog(
    start: str,
    end: str | None = None,
    *,
    length: int | None = None,
    via: Names = (),
    avoid: Names = (),
    out: Annotated[Path | None, Parameter(help="Also save it as .xspf, .csv or .txt.")] = None,
    common: Common = DEFAULTS,
) -> None:
    """A playlist that moves from one band to another without a jolt."""
    if out and out.suffix.lower() not in WRITERS:
        raise Refusal(f"--out must end in one of {', '.join(WRITERS)}.")
    voice, question = common.voice(limit=25), Frog(start, end, length, via, avoid)
    if out:
        out.write_bytes(
            playlist.frog(voice, question.but(export=True)).files[f"playlist{out.suffix.lower()}"]
        )
    common.show(playlist.frog(voice, question))


def map(artist: str | None = None, *, genre: str | None = None, out: Path, common: Common = DEFAULTS) -> None:
    """A picture of a band's or a genre's neighbourhood, saved as PNG."""
    from bot.pictures.draw import draw

    if out.suffix.lower() != ".png":
        raise Refusal("--out must end in .png.")
    reply = genre_replies.scene_map(common.voice(), Map(artist, genre))
    assert reply.picture is not None
    out.write_bytes(draw(reply.picture))
    common.show(reply)
    print(f"Saved {out}", file=sys.stderr)


def compat(
    mine: Path,
    theirs: Path,
    *,
    genre: str | None = None,
    metric: Annotated[
        str | None, Parameter(help=f"Also show one of {', '.join(listener_metrics.METRICS)}.")
    ] = None,
    common: Common = DEFAULTS,
) -> None:
    """How well two listening histories match."""
    if metric not in (None, *listener_metrics.METRICS):
        raise Refusal(f"There is no metric “{metric}”. Choose from {', '.join(listener_metrics.METRICS)}.")
    voice = common.voice()
    me, them = (_person(voice, path, genre) for path in (mine, theirs))
    common.show(compat_reply(voice, Compat(0, genre=genre, metric=metric), me, them))


def recommend(
    file: Path,
    *,
    friend: Annotated[Path | None, Parameter(help="Only artists from this other history.")] = None,
    genre: str | None = None,
    limit: Limit = 10,
    common: Common = DEFAULTS,
) -> None:
    """Bands that a listening history lacks, each with the reason."""
    voice = common.voice(limit)
    common.show(
        tastes.recommend(
            voice, Recommend(genre=genre), _person(voice, file), _person(voice, friend) if friend else None
        )
    )


def inspect(file: Path, *, common: Common = DEFAULTS) -> None:
    """What is read from a listening history, and what is left out."""
    from similarity.histories import summarise

    common.show(sources.what_was_read(file.name, summarise(_histories(file)), top=10))


def _histories(path: Path) -> list["History"]:
    from similarity.histories import limits, read_histories

    with progress() as report, path.open("rb") as file:
        report("Reading the history")
        try:
            return read_histories(file.read(limits.MAX_BYTES + 1))
        except BadFile as error:
            raise BadFile(f"{path.name}: {error}") from error


def _person(voice: Voice, path: Path, genre: str | None = None) -> Person:
    from bot.listeners.counting import listening_of

    taste = listening_of(_histories(path)).taste(voice.engine, genre)
    if not len(taste.ids):
        raise Refusal(f"{path.name} has no plays{f' of {genre}' if genre else ''}.")
    return Person(path.stem, taste)


COMMANDS: list[Callable[..., None]] = [similar, genre, frog, map, compat, recommend, inspect]
