"""Every feature, and how it is asked for in Python, in the terminal and in Discord."""

from collections.abc import Callable
from statistics import median
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks.asking import Asker
from benchmarks.measure import bandhop
from bot.chat import suggestions
from bot.listeners.counting import listening_of
from bot.pictures.draw import draw
from bot.pictures.specs import SceneMap
from similarity.crowd import Crowd
from similarity.histories import read_histories
from similarity.scenes import neighbourhood

MEMBERS = 100


class Feature(NamedTuple):
    name: str
    python: Callable | None  # of the engine and a case
    terminal: str  # a word in braces is a field of the case
    discord: str  # a command and its options, then the buttons to press, separated by " > "


FEATURES = [
    Feature(
        "Similar artists", lambda e, c: e.similar(c.artist), "similar {artist}", "similar artist={artist}"
    ),
    Feature(
        "Similar, in a genre",
        lambda e, c: e.similar(c.artist, genre=c.genre),
        "similar {artist} --genre {genre}",
        "similar artist={artist} genre={genre}",
    ),
    Feature(
        "Similar, deep cuts",
        lambda e, c: e.similar(c.artist, deep_cuts=True),
        "similar {artist} --deep-cuts",
        "similar artist={artist} > Deep cuts",
    ),
    Feature(
        "Similar, unheard",
        lambda e, c: e.similar(c.artist, unheard_by=c.mine),
        "",
        "similar artist={artist} only=unheard",
    ),
    Feature(
        "Similar, by a classic metric",
        lambda e, c: e.similar(c.artist, metric="jaccard"),
        "similar {artist} --metric jaccard",
        "similar artist={artist} metric=jaccard",
    ),
    Feature(
        "Similar songs",
        lambda e, c: e.similar_songs(c.singer, c.song),
        "similar {singer} --song {song}",
        "similar artist={singer} song={song}",
    ),
    Feature(
        "A genre's leaders", lambda e, c: e.genre_leaders(c.genre), "genre {genre}", "genre name={genre}"
    ),
    Feature(
        "A genre's songs",
        lambda e, c: e.genre_songs(c.genre),
        "genre {genre} --songs",
        "genre name={genre} > Songs",
    ),
    Feature(
        "Related genres",
        lambda e, c: e.related_genres(c.genre),
        "genre {genre} --related",
        "genre name={genre} > Related genres",
    ),
    Feature(
        "A genre's listeners",
        lambda e, c: c.crowd.plays_of(e.membership(c.genre)),
        "",
        "genre name={genre} > Top listeners",
    ),
    Feature(
        "Frog", lambda e, c: e.frog(c.artist, c.end), "frog {artist} {end}", "frog start={artist} end={end}"
    ),
    Feature(
        "Frog, via an artist",
        lambda e, c: e.frog(c.artist, c.end, via=[c.singer]),
        "frog {artist} {end} --via {singer}",
        "frog start={artist} end={end} via={singer}",
    ),
    Feature(
        "Frog, exported",
        None,
        "frog {artist} {end} --out {out}.xspf",
        "frog start={artist} end={end} > Export",
    ),
    Feature(
        "Map, with its picture",
        lambda e, c: draw(SceneMap(neighbourhood(e, c.artist, None))),
        "map {artist} --out {out}.png",
        "map artist={artist}",
    ),
    Feature(
        "Read a history",
        lambda e, c: listening_of(read_histories(c.file)).taste(e),
        "inspect {my_file}",
        "link file={file} user={newcomer}",
    ),
    Feature(
        "Compatibility",
        lambda e, c: ((match := e.compat(c.mine, c.theirs)).percent, match.shared),
        "compat {my_file} {their_file}",
        "compat friend={friend}",
    ),
    Feature("Recommend", lambda e, c: e.recommend(c.mine), "recommend {my_file}", "recommend user={friend}"),
    Feature("Blend", lambda e, c: e.blend(c.mine, c.theirs), "", "blend friend={friend}"),
    Feature("Neighbours", lambda e, c: c.crowd.percents(c.mine), "", "neighbours user={friend}"),
    Feature("My taste", lambda e, c: (e.genre_shares(c.mine), e.obscurity(c.mine)), "", "me user={newcomer}"),
    Feature(
        "Autocomplete", lambda e, c: suggestions.artists(e, c.typed, []), "", "autocomplete artist={typed}"
    ),
    Feature("Help", None, "--help", "help"),
    Feature("Privacy", None, "", "privacy user={newcomer}"),
    Feature("Download my data", None, "", "privacy user={newcomer} > Download my data"),
    Feature("Unlink", None, "", "unlink user={newcomer} > Everything > Delete"),
]


def make_cases(inputs, scale, engine):
    """Different artists, genres and members for each repeat."""
    asker, files = Asker(engine), [inputs.export(scale, seed=seed) for seed in (0, 1)]
    tastes = [engine.taste(plays) for plays in inputs.listeners(scale, MEMBERS)]
    crowd, singers, cases = Crowd(tastes), (name for name in engine.artists if engine.songs(name)), []
    for number in range(inputs.sizes.repeats):
        artist, singer = (
            next(name for name in iter(asker.artist, None) if engine.artist_genres(name)),
            next(singers),
        )
        case = SimpleNamespace(artist=artist, end=asker.artist(), singer=singer, song=engine.songs(singer)[0])
        case.genre, case.typed = next(iter(engine.artist_genres(artist))), asker.typed("prefix", artist)
        case.mine, case.theirs, case.crowd = tastes[number], tastes[number + 1], crowd
        case.my_file, case.their_file, case.file = *files, files[0].read_bytes()
        case.friend, case.newcomer, case.out = number + 2, MEMBERS + 1 + number, inputs.scratch / "out"
        cases.append(case)
    return cases


def in_terminal(feature, cases, home, *options):
    """The median seconds of a fresh process."""
    commands = ([word.format_map(vars(case)) for word in feature.terminal.split()] for case in cases)
    return median(bandhop(*words, *options, cwd=home).seconds for words in commands)
