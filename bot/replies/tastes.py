"""Replies about listeners: /neighbours, /recommend and /me."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.questions import Privacy, Question, Recommend, Similar
from bot.replies.reply import (
    BLANK,
    Button,
    Line,
    Menu,
    Reply,
    bold,
    clip,
    counted,
    line,
    listed,
    paginate,
    rank,
    small,
)
from bot.replies.voice import Voice
from similarity.errors import NoAnswer
from similarity.taste import Taste

HIDE_ME = Button("Hide me", Privacy("hide"), replaces=False)
OBSCURITY = {
    0.6: "crate digger",
    0.45: "off the beaten track",
    0.3: "a bit of both",
    0: "household names",
}


class Person(NamedTuple):
    name: str
    taste: Taste


def whole_percent(percent: float) -> int:
    """Rounded, but 100 is kept for the very same taste."""
    return 100 if percent >= 100 else min(round(percent), 99)


def neighbours(voice: Voice, me: Person, shown: Sequence[tuple[int, Person]], buttons: list[Button]) -> Reply:
    lines = []
    for number, person in shown:
        match = voice.engine.compat(me.taste, person.taste)
        bonds = listed([artist.name for artist in match.shared[:3]], " · ") or "no artist in common"
        lines += [
            line(rank(number), " ", bold(person.name), f" · {whole_percent(match.percent)}%"),
            small(bonds),
        ]
    nobody = line("Nobody else here has a taste to compare yet. Ask them to use /link.")
    return Reply(f"Closest in taste to {clip(me.name)}", lines or [nobody], [*buttons, HIDE_ME])


def recommend(voice: Voice, question: Recommend, me: Person, friend: Person | None = None) -> Reply:
    engine = voice.engine
    picks = engine.recommend(
        me.taste, 3 * voice.page_size, among=friend and friend.taste, genre=question.genre
    )
    if not picks:
        narrowed = friend or question.genre
        raise NoAnswer(
            "I found nothing new for you there."
            if narrowed
            else "I know too few of your artists to recommend any."
        )
    shown, buttons = paginate(picks, question, voice.page_size)
    lines = []
    for number, pick in shown:
        lines += [
            line(rank(number), " ", voice.artist(pick.name)),
            small(f"because you play {listed(pick.because, ' and ')}"),
        ]
    scope = [
        question.genre and f"in {engine.genre_name(question.genre)}",
        friend and f"from {clip(friend.name)}'s library",
    ]
    names = [pick.name for _, pick in shown]
    return Reply(
        " ".join([f"New to {clip(me.name)}", *(part for part in scope if part)]),
        [*lines, BLANK, *voice.credits(names)],
        [*buttons, HIDE_ME] if friend else buttons,
        Menu(
            "Artists like…",
            Similar("", private=question.private),
            "artist",
            {n: n for n in names},
            replaces=False,
        ),
        data={"recommendations": [pick._asdict() for _, pick in shown]},
    )


def me(voice: Voice, question: Question, person: Person, sources: Sequence[Line]) -> Reply:
    engine, taste = voice.engine, person.taste
    shown, buttons = paginate(taste.top(100), question)
    obscurity = engine.obscurity(taste)
    words = next(words for floor, words in OBSCURITY.items() if obscurity >= floor)
    genres = ", ".join(
        f"{clip(genre)} {share:.0%}" for genre, share in list(engine.genre_shares(taste).items())[:6]
    )
    return Reply(
        f"{clip(person.name)}'s taste",
        [
            small(f"{counted(round(taste.plays.sum()), 'play')} of {counted(len(taste.ids), 'artist')}"),
            BLANK,
            *(line(rank(number), " ", bold(name), f" · {plays:,}") for number, (name, plays) in shown),
            BLANK,
            line(bold("Genres"), f": {genres or 'none that I know yet'}"),
            line(bold("Obscurity"), f": {obscurity:.0%}, {words}"),
            BLANK,
            line(bold("Sources")),
            *sources,
            *voice.credits(name for _, (name, _) in shown),
        ],
        buttons,
    )
