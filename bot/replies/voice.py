"""What every reply about music needs: the engine, links to listen, and credits."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from bot.replies.reply import PAGE_SIZE, Line, Span, bold, clip, small
from similarity import Engine
from similarity.credits import Credit

SEARCHES = {
    "spotify": "https://open.spotify.com/search/",
    "youtube": "https://music.youtube.com/search?q=",
    "lastfm": "https://www.last.fm/search?q=",
}
LASTFM_HOME = "https://www.last.fm"
CREDITS = {
    Credit.STARTER: Span("Bandhop's model-labelled starter"),
    Credit.HETREC: Span("Last.fm users via HetRec 2011", url=LASTFM_HOME),
    Credit.ARTIST_TAGS: Span("Last.fm users via ArtistTags2007", url=LASTFM_HOME),
    Credit.LASTFM: Span("Last.fm", url=LASTFM_HOME),
    Credit.MUSICBRAINZ: Span("MusicBrainz", url="https://musicbrainz.org"),
    Credit.TABLE: Span("the operator's own table"),
}


@dataclass(frozen=True)
class Voice:
    engine: Engine
    site: str = "spotify"
    page_size: int = PAGE_SIZE

    def search_url(self, artist: str, song: str | None = None) -> str:
        return SEARCHES[self.site] + quote(f"{artist} {song or ''}".strip()[:120], safe="", errors="replace")

    def artist(self, name: str) -> Span:
        return bold(name, self.search_url(name))

    def song(self, artist: str, title: str | None) -> tuple[str | Span, ...]:
        if title is None:
            return (self.artist(artist),)
        return bold(artist), " – ", Span(clip(title), url=self.search_url(artist, title))

    def credits(self, artists: Iterable[str]) -> list[Line]:
        """Only the sources that describe these artists."""
        used = Credit(0)
        for name in artists:
            if artist := self.engine.directory.find(name):
                used |= artist.credit
        spans = [span for credit, source in CREDITS.items() if credit in used for span in (", ", source)]
        return [small("Data: ", *spans[1:])] if spans else []
