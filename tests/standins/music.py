"""Last.fm, ListenBrainz, MusicBrainz and a file server, on loopback and with their documented quirks.

async with MusicServices() as services:
    services.artists.append(Artist("Wire", {"post-punk": 100}, ["Outdoor Miner"]))
    lastfm = LastFm(http, services.key, services.secret, services.lastfm_url, per_second=1000)
"""

import hashlib
import math
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.periods import Period

LASTFM_PERIODS = dict(zip(["7day", "1month", "3month", "12month", "overall"], Period, strict=True))
LISTENBRAINZ_RANGES = dict(zip(["week", "month", "quarter", "year", "all_time"], Period, strict=True))
LUCENE_QUERY = re.compile(r'artist:"((?:[^"\\]|\\.)*)" OR alias:"\1"')


@dataclass
class Artist:
    name: str
    tags: dict[str, int] = field(default_factory=dict)
    songs: list[str] = field(default_factory=list)
    listeners: int = 1000  # of the top song
    aliases: list[str] = field(default_factory=list)  # only MusicBrainz knows these


class MusicServices:
    key = "stand-in-key"
    secret = "stand-in-secret"
    token = "stand-in-token"  # for ListenBrainz, which also answers without one

    def __init__(self):
        self.artists = []  # known to Last.fm and MusicBrainz; in this order they are also the chart
        self.corrections = {}  # Last.fm's redirects: name -> name
        self.lastfm_users = {}  # user -> {Period: {artist: plays}}
        self.private_users = set()  # on Last.fm
        self.listenbrainz_users = {}  # the same shape; a period that is missing has no statistics
        self.files = {}  # name -> bytes
        self.page_size = 1000  # the most that a page holds, whatever was asked for
        self.decoded_twice = {"artist.getTopTracks"}  # the Last.fm methods that turn a "+" into a space
        self.down = False  # everything answers 503
        self.next_replies = []  # web.Responses that the next requests get instead; None lets one through
        self.requests = []  # every request so far, with its .path, .query and .headers
        self.approvals = {}  # Last.fm token -> the user who approved it, or None
        self._expired = set()

    def approve(self, token, user):
        """Press "Yes, allow access" on Last.fm's approval page."""
        self.approvals[token] = user

    def expire(self, token):
        self._expired.add(token)

    def file_url(self, name):
        return str(self._server.make_url("/files") / name)

    async def __aenter__(self):
        app = web.Application(middlewares=[self._intercept])
        app.router.add_get("/lastfm/", self._lastfm)
        app.router.add_get("/listenbrainz/stats/user/{user}/artists", self._listenbrainz)
        app.router.add_get("/musicbrainz/artist", self._musicbrainz)
        app.router.add_get("/files/{name}", self._file)
        self._server = TestServer(app, host="127.0.0.1", port=0)
        await self._server.start_server(access_log=None)
        self.lastfm_url = str(self._server.make_url("/lastfm/"))
        self.listenbrainz_url = str(self._server.make_url("/listenbrainz/"))
        self.musicbrainz_url = str(self._server.make_url("/musicbrainz/"))
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    @web.middleware
    async def _intercept(self, request, handler):
        self.requests.append(request)
        if self.down:
            return web.Response(status=503, text="<h1>Service Unavailable</h1>")
        if self.next_replies and (reply := self.next_replies.pop(0)) is not None:
            return reply
        return await handler(request)

    # Last.fm

    async def _lastfm(self, request):
        query = dict(request.query)
        if query.pop("format", None) != "json":
            return web.Response(text="<lfm/>", content_type="text/xml")
        if query.get("api_key") != self.key:
            return lastfm_error(10, status=403)
        if query["method"].startswith("auth.") and query.pop("api_sig", None) != self._signature(query):
            return lastfm_error(13, status=403)
        if query["method"] in self.decoded_twice:
            query["artist"] = unquote_plus(query["artist"])
        methods = {
            "artist.getTopTags": self._top_tags,
            "artist.getTopTracks": self._top_tracks,
            "artist.getCorrection": self._correction,
            "chart.getTopArtists": self._chart,
            "user.getTopArtists": self._top_artists,
            "auth.getToken": self._token,
            "auth.getSession": self._session,
        }
        return methods[query["method"]](query)

    def _signature(self, query):
        text = "".join(name + query[name] for name in sorted(query)) + self.secret
        return hashlib.md5(text.encode()).hexdigest()

    def _artist(self, query):
        """A redirect applies when it is asked for, and also when the name has no page of its own."""
        by_name = {artist.name.casefold(): artist for artist in self.artists}
        exact = by_name.get(query["artist"].casefold())
        corrected = by_name.get(self.corrections.get(query["artist"], "").casefold())
        return (corrected or exact) if query.get("autocorrect") == "1" else (exact or corrected)

    def _page(self, root, item, rows, query, **attributes):
        size = min(int(query.get("limit", 50)), self.page_size)
        page = max(int(query.get("page", 1)), 1)
        paging = {
            "page": page,
            "perPage": size,
            "totalPages": math.ceil(len(rows) / size),
            "total": len(rows),
        }
        attributes |= {name: str(number) for name, number in paging.items()}
        return lastfm_list(root, item, rows[(page - 1) * size : page * size], **attributes)

    def _top_tags(self, query):
        if not (artist := self._artist(query)):
            return lastfm_error(6)
        tags = [{"name": tag, "count": str(count)} for tag, count in _ranked(artist.tags)]
        return lastfm_list("toptags", "tag", tags, artist=artist.name)

    def _top_tracks(self, query):
        if not (artist := self._artist(query)):
            return lastfm_error(6)
        tracks = [
            {"name": song, "listeners": str(artist.listeners // rank), "artist": {"name": artist.name}}
            for rank, song in enumerate(artist.songs, 1)
        ]
        return self._page("toptracks", "track", tracks, query, artist=artist.name)

    def _correction(self, query):
        known = self._artist(query)
        name = self.corrections.get(query["artist"], known and known.name)
        return web.json_response(
            {"corrections": {"correction": {"artist": {"name": name}}} if name else "\n  "}
        )

    def _chart(self, query):
        return self._page("artists", "artist", [{"name": artist.name} for artist in self.artists], query)

    def _top_artists(self, query):
        user = _find_user(self.lastfm_users, query["user"])
        if user is None:
            return lastfm_error(6, status=404)
        if user in self.private_users:
            return lastfm_error(17, status=403)
        plays = self.lastfm_users[user].get(LASTFM_PERIODS[query.get("period", "overall")], {})
        rows = [{"name": name, "playcount": str(count)} for name, count in _ranked(plays)]
        return self._page("topartists", "artist", rows, query, user=user)

    def _token(self, query):
        token = secrets.token_hex(16)
        self.approvals[token] = None
        return web.json_response({"token": token})

    def _session(self, query):
        token = query["token"]
        if token in self._expired:
            return lastfm_error(15, status=403)
        if token not in self.approvals:
            return lastfm_error(4, status=403)
        if self.approvals[token] is None:
            return lastfm_error(14, status=403)
        return web.json_response({"session": {"name": self.approvals.pop(token), "key": "session-key"}})

    # The other services

    async def _listenbrainz(self, request):
        if request.headers.get("Authorization") not in {None, f"Token {self.token}"}:
            return web.json_response({"code": 401, "error": "Invalid token"}, status=401)
        user = _find_user(self.listenbrainz_users, request.match_info["user"])
        if user is None:
            return web.json_response({"code": 404, "error": "No such user"}, status=404)
        plays = self.listenbrainz_users[user].get(LISTENBRAINZ_RANGES[request.query.get("range", "all_time")])
        if plays is None:
            return web.Response(status=204)
        kept = [{"artist_name": name, "listen_count": count} for name, count in _ranked(plays)[:1000]]
        size = min(int(request.query.get("count", 25)), self.page_size)
        return listenbrainz_page(user, kept[int(request.query.get("offset", 0)) :][:size], total=len(plays))

    async def _musicbrainz(self, request):
        query = LUCENE_QUERY.fullmatch(request.query["query"])
        if not query or request.query.get("fmt") != "json":
            return web.json_response({"error": "Invalid query"}, status=400)
        phrase = re.sub(r"\\(.)", r"\1", query[1]).casefold()
        found = [
            {
                "name": artist.name,
                "aliases": [{"name": alias} for alias in artist.aliases],
                "tags": [{"name": tag, "count": count} for tag, count in artist.tags.items()],
            }
            for artist in self.artists
            if any(phrase in name.casefold() for name in [artist.name, *artist.aliases])
        ]
        without_empty_lists = [{key: value for key, value in row.items() if value} for row in found]
        return web.json_response({"count": len(found), "artists": without_empty_lists})

    async def _file(self, request):
        body = self.files.get(request.match_info["name"])
        return web.Response(status=404 if body is None else 200, body=body)


# Replies, which tests can also put in `next_replies`


def lastfm_error(code, status=200):
    return web.json_response({"error": code, "message": "Something misleading"}, status=status)


def lastfm_list(root, item, rows, **attributes):
    """A list of one is a bare object. An empty one is left out, and then so is "@attr"."""
    if not rows:
        return web.json_response({root: {"#text": "\n", **attributes}})
    return web.json_response({root: {item: rows[0] if len(rows) == 1 else rows, "@attr": attributes}})


def listenbrainz_page(user, rows, total):
    return web.json_response({"payload": {"artists": rows, "total_artist_count": total, "user_id": user}})


def too_many_requests(seconds):
    return web.Response(
        status=429, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": str(seconds)}
    )


def _ranked(counts):
    return sorted(counts.items(), key=lambda item: -item[1])


def _find_user(users, name):
    return next((user for user in users if user.casefold() == name.casefold()), None)
