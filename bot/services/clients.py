"""One client for each service, as the settings describe them."""

from dataclasses import replace
from typing import Any

from bot.config import Settings
from bot.services.downloads import ARTIST_TAGS, HETREC
from bot.services.http import Http
from bot.services.lastfm import LastFm
from bot.services.listenbrainz import ListenBrainz
from bot.services.musicbrainz import MusicBrainz


class Clients:
    def __init__(self, http: Http, settings: Settings) -> None:
        addresses, key = settings.addresses, settings.lastfm_api_key.get_secret_value()
        self.pace = _given(per_second=addresses.requests_per_second)
        self.http = http
        self.has_lastfm = bool(key.strip())
        secret, token = (
            settings.lastfm_secret.get_secret_value(),
            settings.listenbrainz_token.get_secret_value(),
        )
        self.lastfm = LastFm(http, key, secret, **_given(url=addresses.lastfm), **self.pace)
        self.listenbrainz = ListenBrainz(http, token, **_given(url=addresses.listenbrainz), **self.pace)
        self.musicbrainz = MusicBrainz(http, **_given(url=addresses.musicbrainz), **self.pace)
        self.public_sets = [
            replace(HETREC, **_given(url=addresses.hetrec, sha256=addresses.hetrec_sha256)),
            replace(ARTIST_TAGS, **_given(url=addresses.artist_tags, sha256=addresses.artist_tags_sha256)),
        ]


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}
