"""/help."""

from bot.questions import Frog, Genre, Help, Similar
from bot.replies.reply import BLANK, Button, Line, Reply, Span, bold, code, line, small
from bot.replies.voice import LASTFM_HOME

WHAT_THEY_SEE = "They see your Discord name, artists, songs, genres and play counts."
TOPICS = {"start": "Commands", "linking": "Linking", "privacy": "Privacy", "credits": "Data credits"}
EXAMPLES = {
    "/similar Interpol": Similar("Interpol"),
    "/genre post-punk": Genre("post-punk"),
    "/frog Wire Blur": Frog("Wire Blur"),
}


def help_page(question: Help, contact: str, backup_days: int, has_lastfm: bool) -> Reply:
    title, lines = {
        "start": ("Bandhop", _commands()),
        "linking": ("Link your listening", _linking(has_lastfm)),
        "privacy": ("What Bandhop keeps", _privacy(backup_days)),
        "credits": ("Where the data comes from", _credits()),
    }[question.topic]
    buttons = [
        Button(label, question.but(topic=topic)) for topic, label in TOPICS.items() if topic != question.topic
    ]
    if question.topic == "start":
        buttons += [
            Button(label, example.but(private=True), False, "primary") for label, example in EXAMPLES.items()
        ]
    operator = (
        f"Questions or problems: {contact}"
        if contact
        else "Questions or problems: ask whoever added this bot."
    )
    return Reply(title, [*lines, BLANK, small(operator)], buttons)


def _commands() -> list[Line]:
    return [
        line(code("/similar Interpol"), " who is like them"),
        line(code("/genre post-punk"), " who defines it"),
        line(code("/frog Wire Blur"), " a playlist between them"),
        line(code("/map"), " a band's neighbourhood, drawn"),
        BLANK,
        line(
            "Add your listening with ",
            code("/link"),
            " (a last.fm, Spotify, Apple Music or iTunes export), then:",
        ),
        line(code("/compat"), " your match with a friend"),
        line(code("/neighbours"), " who here is closest to you"),
        line(code("/recommend"), " bands that are new to you"),
        line(code("/blend"), " a playlist from you to a friend"),
        line(code("/me"), " your taste and sources"),
        line(code("/privacy"), " and ", code("/unlink"), " see, download or delete your data"),
    ]


def _linking(has_lastfm: bool) -> list[Line]:
    by_name = (
        [line(code("/link lastfm:"), " your user name; you approve it on Last.fm")] if has_lastfm else []
    )
    return [
        *by_name,
        line(code("/link listenbrainz:"), " your user name"),
        line(code("/link file:"), " an export, as it came or zipped:"),
        line(
            bold("Last.fm"),
            ": export it at ",
            Span("lastfmstats.com", url="https://lastfmstats.com"),
            " or ",
            Span("lastfm-to-csv", url="https://benjaminbenben.com/lastfm-to-csv/"),
        ),
        line(
            bold("Spotify"),
            ": ask for your data on its ",
            Span("privacy page", url="https://www.spotify.com/account/privacy/"),
        ),
        line(
            bold("Apple Music"),
            ": ask at ",
            Span("privacy.apple.com", url="https://privacy.apple.com"),
            ", and send the Daily Tracks file",
        ),
        line(bold("iTunes or an iPod"), ": the library XML, or .scrobbler.log"),
        line(bold("Anything else"), ": a table with an artist column"),
        BLANK,
        small("Sources add up, and no play counts twice. Too big for Discord? Zip it, or link by name."),
        small("Linking in a server lets its members compare with you. /privacy changes that."),
    ]


def _privacy(backup_days: int) -> list[Line]:
    return [
        line("Once you use /link: your Discord ID, and your plays and skips by artist, song and day."),
        line(
            "For a linked account, also its user name, which nobody is shown. Your file itself is not kept."
        ),
        BLANK,
        line("Only servers where you linked or chose “Show me here”, and friends you approve, can compare."),
        line(WHAT_THEY_SEE),
        BLANK,
        line(
            f"/privacy downloads your data. /unlink deletes it, and from backups within {backup_days} days."
        ),
        line(
            "Names of artists may be looked up at Last.fm or MusicBrainz, with nothing about who played them."
        ),
    ]


def _credits() -> list[Line]:
    return [
        line(
            bold("The starter"),
            " is model-labelled: a language model wrote its tags and songs, so it can be wrong.",
        ),
        BLANK,
        line("Where the operator has switched them on:"),
        line(bold("HetRec 2011"), ": tags and plays by Last.fm's users, published by GroupLens"),
        line(bold("Lastfm-ArtistTags2007"), ": tags by Last.fm's users, collected by Paul Lamere"),
        line(
            bold("Last.fm", LASTFM_HOME),
            " and ",
            bold("MusicBrainz", "https://musicbrainz.org"),
            ": other artists",
        ),
        small("These are for non-commercial use. Each answer names the sources that it rests on."),
    ]
