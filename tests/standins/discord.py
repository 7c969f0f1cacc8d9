"""A loopback stand-in for Discord's gateway and REST API, for the unmodified bot in its own process.

    async with Discord() as discord, await start_bot(discord, env) as bot:
        await bot.ready()
        reply = await discord.command("similar", artist="Interpol")
        await reply.answer()
        assert "Editors" in reply.text

It serves one shard, and keeps Discord's rules on acknowledgement: once only, and within three seconds.
The shape of what the bot sends is left to `openapi.check_requests`.
"""

# ruff: noqa: ASYNC109

import asyncio
import itertools
import json
import time
import weakref
from collections import deque, namedtuple
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from aiohttp import WSMsgType, web

APPLICATION = 900_000_000_000_000_001  # also the bot's user id
GUILD = 800_000_000_000_000_001
GROUP_DM = 700_000_000_000_000_001
TOKEN = "stand-in.bot.token"
TIMEOUT = 20
UPLOAD_LIMIT = 10 * 1024 * 1024
REMEMBERED = 5000  # interactions and gateway events; older ones are forgotten
API = "/api/v10"
DATE = "2024-01-01T00:00:00+00:00"

# Discord's numbers for flags, permissions and types.
EPHEMERAL, LOADING = 1 << 6, 1 << 7
VIEW_SEND_EMBED, ATTACH_FILES = 1 << 10 | 1 << 11 | 1 << 14, 1 << 15
COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
REPLY, DEFER, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9
SLASH_COMMAND, USER_COMMAND = 1, 2
USER_OPTION, ATTACHMENT_OPTION = 6, 11
BUTTON, STRING_SELECT, USER_SELECT, TEXT_DISPLAY = 2, 3, 5, 10

Request = namedtuple("Request", "method path body")
Call = namedtuple("Call", "method path body status at")
Origin = namedtuple("Origin", "user guild installed can_attach", defaults=(1, GUILD, True, True))

_serial = itertools.count()


def snowflake():
    """A new id that holds the present time, from which discord.py works out an interaction's expiry."""
    return str((int(time.time() * 1000) - 1_420_070_400_000) << 22 | next(_serial) % (1 << 22))


def user_json(user):
    return {
        "id": str(user),
        "username": f"member{user}",
        "global_name": f"Member {user}",
        "discriminator": "0",
        "avatar": None,
        "bot": user == APPLICATION,
    }


def member_json(user):
    return {"user": user_json(user), "roles": [], "joined_at": DATE, "flags": 0, "deaf": False, "mute": False}


def channel_json(guild):
    if guild is None:
        return {"id": str(GROUP_DM), "type": 3, "name": "friends", "owner_id": "1", "recipients": []}
    return {"id": str(guild), "type": 0, "name": "music", "position": 0, "permission_overwrites": []}


def respond(data, status=200, headers=None):
    # Not web.json_response: discord.py reads JSON only if the content type names no charset.
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")


def refuse(status, code, message):
    return respond({"message": message, "code": code}, status)


def failure(status):
    if status != 429:
        return web.Response(status=status, text=f"{status}: Server Error")
    headers = {
        "Via": "1.1 google",  # without it discord.py assumes a Cloudflare ban and does not retry
        "Retry-After": "1",
        "X-RateLimit-Limit": "5",
        "X-RateLimit-Remaining": "0",
        "X-RateLimit-Reset-After": "0.1",
        "X-RateLimit-Scope": "user",
    }
    body = {"message": "You are being rate limited.", "retry_after": 0.1, "global": False}
    return respond(body, 429, headers)


async def read_body(request):
    """The JSON of a request, and its files as (filename, bytes)."""
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), []
    body, files = None, []
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = await part.json()
        else:
            files.append((part.filename, bytes(await part.read())))
    return body, files


async def wait_until(predicate, changed, timeout, complaint):
    try:
        async with asyncio.timeout(timeout):
            while not predicate():
                changed.clear()
                await changed.wait()
    except TimeoutError:
        raise TimeoutError(f"After {timeout} s: {complaint()}") from None


def flatten(components):
    for component in components:
        yield component
        yield from flatten(component.get("components", []))
        if "accessory" in component:
            yield component["accessory"]


def embed_text(embed):
    yield from (embed.get("author", {}).get("name"), embed.get("title"), embed.get("description"))
    for field in embed.get("fields", []):
        yield from (field["name"], field["value"])
    yield embed.get("footer", {}).get("text")


@dataclass
class Attachment:
    id: str
    filename: str
    url: str
    data: bytes

    def json(self):
        links = {"url": self.url, "proxy_url": self.url}
        return {"id": self.id, "filename": self.filename, "size": len(self.data), **links}


class Message:
    """A message from the bot, as it stands after every edit."""

    def __init__(self, exchange, flags):
        self.id = snowflake()
        self.interaction = exchange.id, exchange.type
        self.origin = exchange.origin
        self.watchers = [exchange.changed]
        self.flags = flags
        self.content, self.embeds, self.components, self.attachments = "", [], [], []
        self.deleted = False

    @property
    def text(self):
        parts = [self.content, *(text for embed in self.embeds for text in embed_text(embed))]
        parts += [c["content"] for c in flatten(self.components) if c["type"] == TEXT_DISPLAY]
        return "\n".join(filter(None, parts))

    @property
    def buttons(self):
        """By label, or by emoji for a button that has none."""
        found = (c for c in flatten(self.components) if c["type"] == BUTTON)
        return {c.get("label") or c["emoji"]["name"]: c for c in found}

    @property
    def selects(self):
        """By placeholder, or by custom id for a select that has none."""
        found = (c for c in flatten(self.components) if c["type"] in (STRING_SELECT, USER_SELECT))
        return {c.get("placeholder") or c["custom_id"]: c for c in found}

    @property
    def files(self):
        return {attachment.filename: attachment.data for attachment in self.attachments}

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    def edit(self, body, uploads):
        self.content = body.get("content", self.content) or ""
        self.embeds = body.get("embeds", self.embeds) or []
        self.components = body.get("components", self.components) or []
        flags = body.get("flags", self.flags) or 0
        self.flags = flags & ~(EPHEMERAL | LOADING) | self.flags & EPHEMERAL  # privacy is settled for good
        if "attachments" in body:
            kept = {str(attachment["id"]) for attachment in body["attachments"] or []}
            self.attachments = [attachment for attachment in self.attachments if attachment.id in kept]
        self.attachments += uploads
        self.notify()

    def notify(self):
        for watcher in self.watchers:
            watcher.set()

    def json(self):
        interaction, kind = self.interaction
        return {
            "id": self.id,
            "type": 20,
            "channel_id": channel_json(self.origin.guild)["id"],
            "author": user_json(APPLICATION),
            "webhook_id": str(APPLICATION),
            "interaction_metadata": {"id": interaction, "type": kind, "user": user_json(self.origin.user)},
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [attachment.json() for attachment in self.attachments],
            "flags": self.flags,
            "timestamp": DATE,
            "edited_timestamp": None,
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
        }


class Exchange:
    """One interaction and all that the bot did about it. Times are from `time.perf_counter`."""

    def __init__(self, kind, origin, pressed=None):
        self.id = snowflake()
        self.type = kind
        self.origin = origin
        self.pressed = pressed  # the message whose button this is
        self.uploads = []  # the member's attachments
        self.requests = []  # a Call for each request, refused ones too
        self.sent_at = self.acknowledged_at = self.answered_at = None
        self.expired = False
        self.message = None  # the original response; `pressed` if the bot chose to update that
        self.followups = []
        self.choices = None  # [{"name", "value"}, ...]
        self.modal = None
        self.changed = asyncio.Event()

    @property
    def messages(self):
        return [message for message in (self.message, *self.followups) if message and not message.deleted]

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages)

    @property
    def buttons(self):
        return {label: c for message in self.messages for label, c in message.buttons.items()}

    @property
    def selects(self):
        return {label: c for message in self.messages for label, c in message.selects.items()}

    @property
    def files(self):
        return {name: data for message in self.messages for name, data in message.files.items()}

    @property
    def ephemeral(self):
        """Whether the latest message is private."""
        return bool(self.messages) and self.messages[-1].ephemeral

    async def answer(self, timeout=TIMEOUT):
        """Wait for the first message, choices or modal. A deferral is not an answer."""
        return await self.until(lambda _: self.answered_at is not None, timeout)

    async def until(self, predicate, timeout=TIMEOUT):
        """Wait until `predicate(exchange)` holds."""
        await wait_until(lambda: predicate(self), self.changed, timeout, lambda: f"still waiting on {self}")
        return self

    def __repr__(self):
        calls = [f"{call.method} {call.status} at {call.at - self.sent_at:.3f} s" for call in self.requests]
        return f"<Exchange text={self.text!r} choices={self.choices} requests={calls}>"


class Discord:
    """The server. Options named `user`, `guild`, `installed` and `can_attach` say who asks and where.

    `guild=None` is a group DM and `installed=False` a server, both reached through a user install.
    """

    def __init__(self, deadline=3):
        self.deadline = deadline  # seconds allowed for an acknowledgement
        self.token = TOKEN
        self.url = None
        self.members = {GUILD: set(range(1, 11))}  # the servers that have the bot; whoever asks there joins
        self.commands = []
        self.syncs = self.resumes = 0
        self.intents = None
        self.requests = []
        self._socket = self._session = self._awaited_session = None
        self._sequence = 0
        self._events = deque(maxlen=REMEMBERED)
        self._announced = set()  # the servers that this gateway session knows to be available
        self._exchanges = {}
        self._attachments = weakref.WeakValueDictionary()
        self._faults = deque()
        self._sockets = set()
        self._changed = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._receive], client_max_size=100 * 1024 * 1024)
        webhook = API + "/webhooks/{application}/{token}"
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get("/attachments/{id}/{filename}", self._download),
                web.get(API + "/users/@me", self._login),
                web.get(API + "/oauth2/applications/@me", self._application),
                web.get(API + "/gateway/bot", self._gateway_address),
                web.get(API + "/guilds/{guild}/members/{user}", self._member),
                web.get(API + "/applications/{application}/commands", self._commands),
                web.put(API + "/applications/{application}/commands", self._commands),
                web.post(API + "/interactions/{id}/{token}/callback", self._callback),
                web.post(webhook, self._follow_up),
                web.route("*", webhook + "/messages/{message}", self._message),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._gateway_url = self.url.replace("http", "ws")
        return self

    async def __aexit__(self, *_):
        for socket in list(self._sockets):
            await socket.close()
        await self._runner.cleanup()

    async def ready(self, timeout=TIMEOUT):
        """Wait for a gateway session that no earlier call has waited for."""
        await self._until(
            lambda: self._socket is not None and self._session != self._awaited_session,
            "no bot has connected",
            timeout,
        )
        self._awaited_session = self._session

    async def _until(self, predicate, complaint, timeout=TIMEOUT):
        await wait_until(predicate, self._changed, timeout, lambda: complaint)

    # What members do

    async def command(self, name, /, **options):
        """Run a slash command. A user option takes an id; an attachment, bytes or (filename, bytes)."""
        return await self._slash(COMMAND, name, options)

    async def autocomplete(self, name, focused, /, **options):
        """Ask for suggestions for the option named `focused`; what is typed so far goes in `options`."""
        return await self._slash(AUTOCOMPLETE, name, {focused: "", **options}, focused)

    async def user_command(self, name, target, **origin):
        """Pick a command from the right-click menu of the member `target`."""
        command = await self._find_command(name, USER_COMMAND)
        exchange = Exchange(COMMAND, Origin(**origin))
        data = {"id": command["id"], "name": name, "type": USER_COMMAND, "target_id": str(target)}
        return await self._interact(exchange, data, users=[target])

    async def press(self, source, label, values=None, **origin):
        """Press a button, or choose `values` in a select. By default the message's own asker does it."""
        messages = source.messages if isinstance(source, Exchange) else [source]
        controls = {name: (m, c) for m in messages for name, c in (m.buttons | m.selects).items()}
        if label not in controls:
            raise LookupError(f"No {label!r} among {list(controls)}")
        message, component = controls[label]
        if component.get("disabled") or "custom_id" not in component:
            raise ValueError(f"{label!r} is disabled or a link")
        data = {"custom_id": component["custom_id"], "component_type": component["type"]}
        if values is not None:
            data["values"] = [str(value) for value in values]
        exchange = Exchange(COMPONENT, message.origin._replace(**origin), message)
        return await self._interact(exchange, data, users=values if component["type"] == USER_SELECT else [])

    async def _find_command(self, name, kind):
        await self._until(lambda: self.commands, "the bot has synced no commands")
        for command in self.commands:
            if (command["name"], command["type"]) == (name, kind):
                return command
        raise LookupError(f"No {name!r} among {[command['name'] for command in self.commands]}")

    async def _slash(self, kind, name, options, focused=None):
        command = await self._find_command(name, SLASH_COMMAND)
        exchange = Exchange(
            kind, Origin(**{key: options.pop(key) for key in Origin._fields if key in options})
        )
        types = {option["name"]: option["type"] for option in command.get("options", [])}
        required = {option["name"] for option in command.get("options", []) if option.get("required")}
        if options.keys() - types.keys() or (kind == COMMAND and required - options.keys()):
            raise TypeError(f"/{name} takes {list(types)} and needs {sorted(required)}; got {list(options)}")
        users, sent = [], []
        for key, value in options.items():
            if types[key] == USER_OPTION:
                users.append(value)
                value = str(value)
            elif types[key] == ATTACHMENT_OPTION:
                filename, content = value if isinstance(value, tuple) else ("upload", value)
                exchange.uploads.append(self._store(filename, content))
                value = exchange.uploads[-1].id
            sent.append({"name": key, "type": types[key], "value": value})
            if key == focused:
                sent[-1] |= {"focused": True, "value": str(value)}
        data = {"id": command["id"], "name": name, "type": SLASH_COMMAND, "options": sent}
        return await self._interact(exchange, data, users)

    async def _interact(self, exchange, data, users):
        user, guild, installed, can_attach = exchange.origin
        installed = installed and guild is not None
        if installed:
            if guild not in self._announced:
                await self.add_bot(guild)
            self.members[guild].add(user)
        members = [u for u in users if guild is not None and (not installed or u in self.members[guild])]
        resolved = {
            "users": {str(u): user_json(u) for u in users},
            "members": {str(u): member_json(u) for u in members},
            "attachments": {upload.id: upload.json() for upload in exchange.uploads},
        }
        if users or exchange.uploads:
            data["resolved"] = resolved
        event = {
            "id": exchange.id,
            "application_id": str(APPLICATION),
            "type": exchange.type,
            "token": f"interaction-{exchange.id}",
            "version": 1,
            "data": data,
            "channel": channel_json(guild),
            "context": 2 if guild is None else 0,
            "authorizing_integration_owners": {"0": str(guild)} if installed else {"1": str(user)},
            "app_permissions": str(VIEW_SEND_EMBED | (ATTACH_FILES if can_attach else 0)),
            "attachment_size_limit": UPLOAD_LIMIT,
            "locale": "en-US",
        }
        if guild is None:
            event["user"] = user_json(user)
        else:
            event["guild_id"] = str(guild)
            event["guild"] = {"id": str(guild), "locale": "en-US", "features": []}
            event["member"] = member_json(user) | {"permissions": str(VIEW_SEND_EMBED | ATTACH_FILES)}
        if exchange.pressed:
            event["message"] = exchange.pressed.json()
        self._exchanges[event["token"]] = exchange
        if len(self._exchanges) > REMEMBERED:
            del self._exchanges[next(iter(self._exchanges))]
        exchange.sent_at = time.perf_counter()
        await self._dispatch("INTERACTION_CREATE", event)
        return exchange

    # Faults and server events

    def fail_next(self, status, times=1):
        """Answer the next requests to interaction endpoints with 429 or a 5xx status."""
        self._faults.extend([status] * times)

    def expire_next(self):
        """Answer the next request to an interaction endpoint with 404, and end that interaction."""
        self._faults.append(404)

    async def drop_gateway(self):
        """Close the gateway and wait for the bot to resume. Events sent meanwhile are replayed."""
        socket, self._socket, resumes = self._socket, None, self.resumes
        await socket.close(code=4000)
        await self._until(lambda: self.resumes > resumes, "the bot has not resumed")

    async def reset_token(self):
        """As the developer portal does: the bot is thrown off the gateway, and its token stops working."""
        self.token = f"{TOKEN}.{snowflake()}"
        await self._socket.close(code=4004)

    async def remove_bot(self, guild=GUILD, outage=False):
        """Remove the bot from a server, or with `outage` only make the server unavailable."""
        self._announced.discard(guild)
        if not outage:
            del self.members[guild]
        await self._dispatch("GUILD_DELETE", {"id": str(guild)} | ({"unavailable": True} if outage else {}))

    async def add_bot(self, guild=GUILD):
        """Add the bot to a server, or end an outage. A command from a new server does this by itself."""
        known = guild in self.members
        members = self.members.setdefault(guild, set())
        self._announced.add(guild)
        event = {
            "id": str(guild),
            "name": f"Server {guild}",
            "owner_id": "1",
            "member_count": len(members) + 1,
            "members": [member_json(APPLICATION)],
            "channels": [channel_json(guild)],
            "roles": [{"id": str(guild), "name": "@everyone", "permissions": str(VIEW_SEND_EMBED)}],
        }
        await self._dispatch("GUILD_CREATE", event | ({"unavailable": False} if known else {}))

    # The gateway

    async def _gateway(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._on_frame(socket, frame.json())
                    self._changed.set()
        except ConnectionError:
            pass  # the bot was killed
        finally:
            self._sockets.discard(socket)
            if self._socket is socket:
                self._socket = None
        return socket

    async def _on_frame(self, socket, frame):
        match frame["op"]:
            case 1:
                await socket.send_json({"op": 11})
            case 2:
                await self._identify(socket, frame["d"])
            case 6:
                await self._resume(socket, frame["d"])
            case 8:
                await self._send_members(frame["d"])

    async def _identify(self, socket, data):
        if data["token"] != self.token:
            await socket.close(code=4004)
            return
        self.intents = data["intents"]
        self._socket, self._session, self._sequence = socket, snowflake(), 0
        self._events.clear()
        self._announced.clear()
        ready = {
            "user": user_json(APPLICATION),
            "application": {"id": str(APPLICATION), "flags": 0},
            "guilds": [{"id": str(guild), "unavailable": True} for guild in self.members],
            "session_id": self._session,
            "resume_gateway_url": self._gateway_url,
            "shard": [0, 1],
        }
        await self._dispatch("READY", ready)
        for guild in list(self.members):
            await self.add_bot(guild)

    async def _resume(self, socket, data):
        if data["session_id"] != self._session:
            await socket.send_json({"op": 9, "d": False})
            return
        seen = data["seq"]
        while missed := [event for event in self._events if event["s"] > seen]:
            for event in missed:
                await socket.send_json(event)
            seen = missed[-1]["s"]
        self._socket = socket
        self.resumes += 1
        await self._dispatch("RESUMED", {})

    async def _send_members(self, data):
        asked = [int(user) for user in data.get("user_ids", [])][:100]
        members = self.members.get(int(data["guild_id"]), ())
        chunk = {
            "guild_id": str(data["guild_id"]),
            "members": [member_json(user) for user in asked if user in members],
            "not_found": [str(user) for user in asked if user not in members],
            "chunk_index": 0,
            "chunk_count": 1,
            "nonce": data.get("nonce"),
        }
        await self._dispatch("GUILD_MEMBERS_CHUNK", chunk)

    async def _dispatch(self, name, data):
        self._sequence += 1
        event = {"op": 0, "t": name, "s": self._sequence, "d": data}
        self._events.append(event)
        if self._socket is not None:
            with suppress(ConnectionError):  # replayed if the bot resumes
                await self._socket.send_json(event)

    # The REST API

    @web.middleware
    async def _receive(self, request, handler):
        """Log and authorise a request. Handlers of interaction endpoints are also given its exchange."""
        if not request.path.startswith(API):
            return await handler(request)
        body, files = await read_body(request)
        logged = Request(request.method, request.path.removeprefix(API), body)
        self.requests.append(logged)
        if "token" not in request.match_info:
            if request.headers.get("Authorization") != f"Bot {self.token}":
                return refuse(401, 0, "401: Unauthorized")
            return await handler(request)
        exchange = self._exchanges.get(request.match_info["token"])
        if exchange is None:
            return refuse(404, 10015, "Unknown Webhook")
        now = time.perf_counter()
        response = self._obstacle(request, exchange, files, now)
        if response is None:
            uploads = [self._store(*file) for file in files]
            response = await request.match_info.handler(request, exchange, body, uploads, now)
        exchange.requests.append(Call(*logged, response.status, now))
        exchange.changed.set()
        return response

    def _obstacle(self, request, exchange, files, now):
        """The response that stops a request to an interaction endpoint, if there is one."""
        fault = self._faults.popleft() if self._faults else None
        if fault not in (None, 404):
            return failure(fault)
        callback = request.path.endswith("/callback")
        acknowledged = exchange.acknowledged_at is not None
        if fault or (not acknowledged and now - exchange.sent_at > self.deadline):
            exchange.expired = True
        if fault or (callback and exchange.expired):
            return refuse(404, 10062, "Unknown interaction")
        if callback and acknowledged:
            return refuse(400, 40060, "Interaction has already been acknowledged.")
        if not callback and (exchange.expired or not acknowledged):
            return refuse(404, 10015, "Unknown Webhook")
        if any(len(data) > UPLOAD_LIMIT for _, data in files):
            return refuse(413, 40005, "Request entity too large")
        return None

    def _store(self, filename, data):
        key = snowflake()
        url = f"{self.url}/attachments/{key}/{quote(filename, safe='')}"
        self._attachments[key] = attachment = Attachment(key, filename, url, data)
        return attachment

    async def _download(self, request):
        attachment = self._attachments.get(request.match_info["id"])
        return web.Response(body=attachment.data) if attachment else web.Response(status=404)

    async def _login(self, request):
        return respond(user_json(APPLICATION))

    async def _application(self, request):
        return respond(
            {
                "id": str(APPLICATION),
                "name": "Bandhop",
                "description": "",
                "icon": None,
                "bot_public": True,
                "bot_require_code_grant": False,
                "owner": user_json(1),
                "verify_key": "",
                "integration_types_config": {"0": {}, "1": {}},
            }
        )

    async def _gateway_address(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return respond({"url": self._gateway_url, "shards": 1, "session_start_limit": limit})

    async def _member(self, request):
        guild, user = int(request.match_info["guild"]), int(request.match_info["user"])
        if guild not in self.members:
            return refuse(404, 10004, "Unknown Guild")
        if user not in self.members[guild]:
            return refuse(404, 10007, "Unknown Member")
        return respond(member_json(user))

    async def _commands(self, request):
        if request.method == "PUT":
            defaults = {"application_id": str(APPLICATION), "type": SLASH_COMMAND, "description": ""}
            self.commands = [{**defaults, **command, "id": snowflake()} for command in await request.json()]
            self.syncs += 1
            self._changed.set()
        return respond(self.commands)

    async def _callback(self, request, exchange, body, uploads, now):
        kind, data = body["type"], body.get("data") or {}
        exchange.acknowledged_at = now
        if kind in (REPLY, DEFER):
            exchange.message = Message(exchange, data.get("flags", 0) | LOADING)
        elif kind in (UPDATE, DEFER_UPDATE):
            exchange.message = exchange.pressed
            exchange.message.watchers.append(exchange.changed)
        elif kind == CHOICES:
            exchange.choices = data["choices"]
        elif kind == MODAL:
            exchange.modal = data
        if kind in (REPLY, UPDATE):
            exchange.message.edit(data, uploads)
        if kind not in (DEFER, DEFER_UPDATE):
            exchange.answered_at = now
        if request.query.get("with_response", "").lower() not in ("1", "true"):
            return web.Response(status=204)
        result = {"interaction": {"id": exchange.id, "type": exchange.type}, "resource": {"type": kind}}
        if message := exchange.message:
            result["interaction"] |= {
                "response_message_id": message.id,
                "response_message_loading": kind == DEFER,
                "response_message_ephemeral": message.ephemeral,
            }
            if kind in (REPLY, UPDATE):
                result["resource"]["message"] = message.json()
        return respond(result)

    async def _follow_up(self, request, exchange, body, uploads, now):
        message = exchange.message
        if not (message and message.flags & LOADING):  # a first follow-up completes a deferral
            message = Message(exchange, body.get("flags", 0))
            exchange.followups.append(message)
        message.edit(body, uploads)
        exchange.answered_at = exchange.answered_at or now
        return respond(message.json())

    async def _message(self, request, exchange, body, uploads, now):
        key = request.match_info["message"]
        if key == "@original" and exchange.message:
            key = exchange.message.id
        message = next((message for message in exchange.messages if message.id == key), None)
        if message is None:
            return refuse(404, 10008, "Unknown Message")
        if request.method == "DELETE":
            message.deleted, message.flags = True, message.flags & ~LOADING
            message.notify()
            return web.Response(status=204)
        if request.method == "PATCH":
            message.edit(body, uploads)
            exchange.answered_at = exchange.answered_at or now
        return respond(message.json())
