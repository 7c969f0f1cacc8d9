"""/genre and /map."""

from collections.abc import Sequence

from bot.questions import Genre, Map, Similar
from bot.replies.reply import (
    BLANK,
    Button,
    Line,
    Menu,
    Reply,
    bar,
    bold,
    clip,
    counted,
    line,
    listed,
    paginate,
    rank,
    small,
)
from bot.replies.tastes import HIDE_ME
from bot.replies.voice import Voice

PAGES = 3
VIEWS = {"leaders": "Artists", "songs": "Songs", "related": "Related genres", "listeners": "Top listeners"}


def genre(voice: Voice, question: Genre, listeners: Sequence[tuple[str, float]] | None = None) -> Reply:
    """`listeners` are a server's names and plays. It is None where there is no server to rank."""
    question = question.but(name=voice.engine.genre_name(question.name), page=question.page)
    if question.view == "listeners":
        reply = _listeners(question, listeners or [])
    else:
        reply = {"leaders": _leaders, "songs": _songs, "related": _related}[question.view](voice, question)
    reply.buttons += [
        Button(label, question.but(view=view))
        for view, label in VIEWS.items()
        if view != question.view and (view != "listeners" or listeners is not None)
    ]
    reply.data["genre"] = question.name
    return reply


def scene_map(voice: Voice, question: Map) -> Reply:
    from bot.pictures.specs import SceneMap
    from similarity.scenes import neighbourhood

    around = neighbourhood(voice.engine, question.artist, question.genre)
    others = [name for name in around.names if name != around.centre]
    lines = [line(listed(others[:8]) + (f" and {len(others) - 8} more." if len(others) > 8 else ""))]
    return Reply(
        clip(around.title, 120),
        [*lines, small("The closer two artists sit, the more alike they are."), *voice.credits(around.names)],
        menu=Menu("Move to…", question.but(artist=""), "artist", {name: name for name in others}),
        picture=SceneMap(around),
        data={"title": around.title, "artists": around.names},
    )


def _leaders(voice: Voice, question: Genre) -> Reply:
    engine = voice.engine
    shown, buttons = paginate(
        engine.genre_leaders(question.name, PAGES * voice.page_size), question, voice.page_size
    )
    related = engine.related_genres(question.name, 10)
    lines: list[Line] = []
    for number, leader in shown:
        others = [tag for tag in engine.describe(leader.name, 4) if tag != question.name][:3]
        lines += [
            line(rank(number), " ", voice.artist(leader.name)),
            *([small(listed(others, " · "))] if others else []),
        ]
    if related:
        lines += [BLANK, line(bold("Next door"), f": {listed([each.name for each in related[:5]])}")]
    names = [leader.name for _, leader in shown]
    return Reply(
        f"Who defines {clip(question.name)}",
        [*(lines or [line("Nobody is strongly tagged so. Try a broader genre.")]), *voice.credits(names)],
        buttons,
        Menu(
            "Artists like…",
            Similar("", private=question.private),
            "artist",
            {n: n for n in names},
            replaces=False,
        ),
        data={
            "leaders": [leader._asdict() for _, leader in shown],
            "related": [each._asdict() for each in related],
        },
    )


def _songs(voice: Voice, question: Genre) -> Reply:
    shown, buttons = paginate(
        voice.engine.genre_songs(question.name, PAGES * voice.page_size), question, voice.page_size
    )
    lines = [line(rank(number), " ", *voice.song(match.artist, match.song)) for number, match in shown]
    return Reply(
        f"The songs that define {clip(question.name)}",
        [
            *(lines or [line("I know no songs by its artists yet.")]),
            BLANK,
            *voice.credits(m.artist for _, m in shown),
        ],
        buttons,
        data={"songs": [{"artist": match.artist, "song": match.song} for _, match in shown]},
    )


def _related(voice: Voice, question: Genre) -> Reply:
    shown, buttons = paginate(
        voice.engine.related_genres(question.name, 2 * voice.page_size), question, voice.page_size
    )
    lines, artists = [], []
    for _, related in shown:
        leaders = [leader.name for leader in voice.engine.genre_leaders(related.name, 3)]
        lines += [line(f"{bar(related.score)} ", bold(related.name)), small(listed(leaders, " · "))]
        artists += leaders
    return Reply(
        f"Next door to {clip(question.name)}",
        [*(lines or [line("Too few artists have this tag to tell.")]), BLANK, *voice.credits(artists)],
        buttons,
        Menu("Go on to…", question.but(view="leaders"), "name", {each.name: each.name for _, each in shown}),
        data={"related": [each._asdict() for _, each in shown]},
    )


def _listeners(question: Genre, listeners: Sequence[tuple[str, float]]) -> Reply:
    shown, buttons = paginate(listeners, question)
    lines = [
        line(rank(n), " ", bold(name), f" · {counted(max(round(plays), 1), 'play')}")
        for n, (name, plays) in shown
    ]
    nobody = line("Nobody who is visible here plays it. Use /link to be the first.")
    return Reply(
        f"Who plays {clip(question.name)} here",
        [
            *(lines or [nobody]),
            BLANK,
            small("Each artist's plays count as far as the artist belongs to the genre."),
        ],
        [*buttons, HIDE_ME],
    )
