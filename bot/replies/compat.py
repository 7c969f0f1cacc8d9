"""The /compat reply: how two listeners match."""

from collections.abc import Sequence

from bot.periods import Period
from bot.questions import Compat
from bot.replies.reply import (
    BLANK,
    Button,
    Line,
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
from bot.replies.tastes import HIDE_ME, Person, whole_percent
from bot.replies.voice import Voice
from similarity.compat import Compatibility

VERDICTS = {
    90: "Musical twins",
    75: "Kindred spirits",
    60: "Plenty in common",
    45: "Good common ground",
    30: "A few shared corners",
    15: "Different scenes",
    0: "Different planets",
}
SHARED_PER_PAGE = 20
NOTICEABLE_GAP = 0.04  # between two people's shares of a genre


def compat_reply(
    voice: Voice, question: Compat, me: Person, them: Person, notes: Sequence[str] = ()
) -> Reply:
    from bot.pictures.specs import CompatCard

    engine, match = voice.engine, voice.engine.compat(me.taste, them.taste)
    scope = [
        question.genre and f"in {engine.genre_name(question.genre)}",
        question.period != Period.ALL and f"over the last {question.period}",
    ]
    pair = " ".join([f"{clip(me.name)} and {clip(them.name)}", *(part for part in scope if part)])
    if question.list_shared:
        return _shared_artists(question, pair, match)

    percent = whole_percent(match.percent)
    verdict = next(words for floor, words in VERDICTS.items() if percent >= floor)
    mine, theirs = engine.genre_shares(me.taste), engine.genre_shares(them.taste)
    genres = {genre: (mine.get(genre, 0.0), theirs.get(genre, 0.0)) for genre in mine | theirs}
    lines = [
        line(f"{bar(percent / 100)} ", bold(verdict)),
        small("Real-life friends typically score about 60%."),
    ]
    if match.is_rough:
        lines.append(small("One of these histories is tiny, so this is a rough guess."))
    lines += [
        *map(small, notes),
        *_metric(match, question.metric),
        BLANK,
        *_common_ground(match, genres),
    ]
    for person, other, side in (me, them, 0), (them, me, 1):
        leads = {genre: shares[side] - shares[1 - side] for genre, shares in genres.items()}
        own = [
            genre
            for genre in sorted(leads, key=leads.__getitem__, reverse=True)[:2]
            if leads[genre] > NOTICEABLE_GAP
        ]
        known = match.metrics["union"]["tversky" if side else "tversky-reverse"] or 0
        lines += [BLANK, line(bold(person.name), f" knows {known:.0%} of what {clip(other.name)} plays.")]
        lines += [line(f"Is more into {listed(own, ' and ')}.")] if own else []
        lines += [
            line("Should try ", voice.artist(pick.name), ".")
            for pick in engine.recommend(person.taste, 1, among=other.taste)
        ]

    top_shared = [artist.name for artist in match.shared[:6]]
    on_card = sorted(genres, key=lambda genre: sum(genres[genre]), reverse=True)[:6]
    everything = Button(f"All {len(match.shared):,} shared artists", question.but(list_shared=True))
    return Reply(
        f"{pair}: {percent}%",
        [*lines, BLANK, *voice.credits(name for person in (me, them) for name, _ in person.taste.top(10))],
        [everything, HIDE_ME] if match.shared else [HIDE_ME],
        picture=CompatCard(
            percent, verdict, (me.name, them.name), [(g, *genres[g]) for g in on_card], top_shared
        ),
        data={
            "percent": match.percent,
            "verdict": verdict,
            "rough_guess": bool(match.is_rough),
            "shared_artists": len(match.shared),
            "shared": [artist._asdict() for artist in match.shared],
            "metrics": match.metrics,
        },
    )


def _common_ground(match: Compatibility, genres: dict[str, tuple[float, float]]) -> list[Line]:
    names = [artist.name for artist in match.shared[:5]]
    more = f" and {len(match.shared) - 5:,} more" if len(match.shared) > 5 else ""
    lines = [line(bold("Both play"), f" {listed(names)}{more}.") if names else line("No artist in common.")]
    common = [
        genre
        for genre in sorted(genres, key=lambda genre: -min(genres[genre]))[:3]
        if min(genres[genre]) > 0.01
    ]
    return [*lines, line(bold("Both like"), f" {listed(common)}.")] if common else lines


def _metric(match: Compatibility, metric: str | None) -> list[Line]:
    if metric is None:
        return []
    why = "the play counts do not vary" if match.shared else "there is no common artist"
    common, union = (
        f"undefined, as {why}" if (v := values[metric]) is None else f"{v:.4f}"
        for values in match.metrics.values()
    )
    if metric == "tversky":
        return [
            line(
                bold(metric), f": {union} one way, {match.metrics['union']['tversky-reverse']:.4f} the other"
            )
        ]
    if metric == "cosine-jaccard":
        return [line(bold(metric), f": {union}")]
    return [line(bold(metric), f" over common artists: {common}; over all: {union}")]


def _shared_artists(question: Compat, pair: str, match: Compatibility) -> Reply:
    shown, buttons = paginate(match.shared, question, SHARED_PER_PAGE)
    lines = [
        line(rank(n), " ", bold(artist.name), f" · {artist.my_plays:,} | {artist.their_plays:,}")
        for n, artist in shown
    ]
    return Reply(
        f"{pair}: {counted(len(match.shared), 'shared artist')}",
        [small("Each one's plays, with the artists that bind them most first."), BLANK, *lines],
        [*buttons, Button("Back", question.but(list_shared=False)), HIDE_ME],
    )
