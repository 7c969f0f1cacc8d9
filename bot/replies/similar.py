"""/similar, for artists and for songs."""

from collections import Counter
from typing import Any

from bot.questions import Map, Similar
from bot.replies.reply import BLANK, Button, Line, Menu, Reply, bar, clip, line, listed, paginate, small
from bot.replies.voice import Voice
from similarity.errors import NoAnswer
from similarity.taste import Taste

PAGES = 5


def similar(voice: Voice, question: Similar, taste: Taste | None = None) -> Reply:
    """`taste` is the asker's, for "unheard"."""
    engine = voice.engine
    question = question.but(
        artist=engine.artist(question.artist).name,
        genre=question.genre and engine.genre_name(question.genre),
        page=question.page,
    )
    filters: dict[str, Any] = {
        "genre": question.genre,
        "deep_cuts": question.only == "deep cuts",
        "unheard_by": taste,
    }
    if question.song is None:
        return _artists(voice, question, filters)
    if question.metric:
        raise NoAnswer("The classic metrics compare artists. Leave out either the song or the metric.")
    return _songs(voice, question, question.song, filters)


def _artists(voice: Voice, question: Similar, filters: dict[str, Any]) -> Reply:
    engine, artist = voice.engine, voice.engine.artist(question.artist)
    matches = engine.similar(artist.name, PAGES * voice.page_size, question.metric, **filters)
    if not matches:
        raise _nothing_like(artist.name, question)
    shown, buttons = paginate(matches, question, voice.page_size)
    lines, found = _heading(engine.describe(artist.name, 3), question), []
    if artist.is_thin:
        lines.insert(-1, small("Few people have described this artist, so take these as guesses."))
    said = Counter[str]()
    for _, match in shown:
        reasons = _fresh(engine.shared_tags(artist.name, match.name, limit=6), said)
        figure = f"{match.score:.0%}" if match.value is None else f"{match.value:.3g}"
        lines += [
            line(f"{bar(match.score)} {figure} ", voice.artist(match.name)),
            small(listed(reasons, " · ") or "the same people listen to both"),
        ]
        found.append(match._asdict() | {"reasons": reasons, "url": voice.search_url(match.name)})
    names = [match.name for _, match in shown]
    deep = question.only == "deep cuts"
    buttons += [
        Button("All artists" if deep else "Deep cuts", question.but(only=None if deep else "deep cuts")),
        Button("Map", Map(artist.name, question.genre, private=question.private), replaces=False),
    ]
    return Reply(
        f"Artists like {clip(artist.name)}",
        [*lines, BLANK, *voice.credits([artist.name, *names])],
        buttons,
        Menu("Go on to…", question, "artist", {name: name for name in names}),
        data={"artist": artist.name, "similar": found},
    )


def _songs(voice: Voice, question: Similar, title: str, filters: dict[str, Any]) -> Reply:
    found = voice.engine.similar_songs(question.artist, title, 3 * voice.page_size, **filters)
    if not found.matches:
        raise _nothing_like(f"“{title}”", question)
    shown, buttons = paginate(found.matches, question, voice.page_size)
    lines = _heading([], question)
    if not found.has_own_tags:
        lines.insert(
            0, small(f"I have no tags for this song itself, so this goes by {clip(question.artist)}'s.")
        )
    for _, match in shown:
        lines += [
            line(f"{bar(match.score)} ", *voice.song(match.artist, match.song)),
            small(listed(match.reasons, " · ") or "the same people listen to both"),
        ]
    return Reply(
        f"Songs like “{clip(found.song)}” by {clip(question.artist)}",
        [*lines, BLANK, *voice.credits([question.artist, *(match.artist for _, match in shown)])],
        [*buttons, Button("Similar artists", question.but(song=None))],
        data={
            "artist": question.artist,
            "song": found.song,
            "has_own_tags": found.has_own_tags,
            "similar": [match._asdict() for _, match in shown],
        },
    )


def _fresh(tags: list[str], said: Counter[str]) -> list[str]:
    """The best reason, and two that the lines above have not worn out."""
    others = sorted(tags[1:], key=lambda tag: tags.index(tag) + 2 * said[tag])[:2]
    said.update(others)
    return [*tags[:1], *others]


def _heading(tags: list[str], question: Similar) -> list[Line]:
    notes = [
        question.genre and f"only {clip(question.genre)}",
        question.only and f"only {question.only}",
        question.metric and f"by {question.metric}",
    ]
    lines = [
        small(text) for text in (listed(tags, " · "), ", ".join(filter(None, notes)).capitalize()) if text
    ]
    return [*lines, BLANK]


def _nothing_like(name: str, question: Similar) -> NoAnswer:
    narrowed = question.genre or question.only
    return NoAnswer(
        f"I found nothing like {name}. "
        + ("Try it without the filter." if narrowed else "Try another artist.")
    )
