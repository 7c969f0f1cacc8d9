"""The one polite HTTP client: it says who it is, keeps to each service's pace and retries passing faults.

aiohttp's errors quote the URL, which can hold an API key, and pydantic's quote the reply, which can hold a
session key. So ours are raised after the `except` block has ended, where nothing gets chained to them.
"""

import asyncio
import time
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, Self, TypeVar

import aiohttp
import stamina
from aiolimiter import AsyncLimiter
from pydantic import BaseModel, ValidationError

from similarity.errors import Refusal

ATTEMPTS = 4
RETRY_SECONDS = 30  # no new attempt starts after this long
PATIENCE_SECONDS = 15  # a longer pause that a service asks for is reported instead of waited out
MAX_PAUSE_SECONDS = 3600  # so that one wild header cannot switch a service off for good
MAX_REPLY_BYTES = 8_000_000  # a page of 1,000 Last.fm artists is about 1 MB

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class ServiceError(Refusal):
    """An outside service could not give what was asked."""


class ServiceDown(ServiceError):
    """A passing fault: the same request may work later."""


class Http:
    """The connections and the identity that all services share."""

    def __init__(self, contact: str, *, timeout: float = 15) -> None:
        app = f"Bandhop/{version('bandhop')}"
        contact = " ".join(contact.split())
        self.user_agent = f"{app} ( {contact} )" if contact else app
        self.timeout = timeout
        self._session: aiohttp.ClientSession | None = None

    @property
    def session(self) -> aiohttp.ClientSession:
        """Made on first use, because it needs a running event loop."""
        if self._session is None:
            self._session = aiohttp.ClientSession(
                headers={"User-Agent": self.user_agent},
                timeout=aiohttp.ClientTimeout(total=self.timeout),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._session

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Service:
    """The requests to one service, under that service's rate limit."""

    def __init__(self, http: Http, name: str, per_second: float) -> None:
        self._http = http
        self._name = name
        self._gap = 1 / per_second
        self._limiter = AsyncLimiter(1, self._gap)  # evenly spaced, with no bursts
        self._resume_at = 0.0

    async def get(self, url: str, read: Callable[[int, bytes], T], **options: Any) -> T:
        """What `read` makes of the reply's status and body. See `stream`."""

        async def read_whole(response: aiohttp.ClientResponse) -> T:
            body = b"".join([chunk async for chunk in self.chunks(response, MAX_REPLY_BYTES)])
            return read(response.status, body)

        return await self.stream(url, read_whole, **options)

    async def stream(
        self, url: str, read: Callable[[aiohttp.ClientResponse], Awaitable[T]], **options: Any
    ) -> T:
        """What `read` makes of the response. If it raises ServiceDown, the request is tried again.

        `options` go to aiohttp.
        """
        # The block form, because stamina logs the arguments of a function that it decorates.
        async for attempt in stamina.retry_context(
            on=lambda error: isinstance(error, ServiceDown) and self._pause <= PATIENCE_SECONDS,
            attempts=ATTEMPTS,
            timeout=RETRY_SECONDS,
            wait_initial=2 * self._gap,
            wait_jitter=self._gap,
        ):
            with attempt:
                result = await self._attempt(url, read, options)
        return result

    async def chunks(self, response: aiohttp.ClientResponse, limit: int) -> AsyncIterator[bytes]:
        """The body, piece by piece, refused once it passes `limit` bytes."""
        size = 0
        async for chunk in response.content.iter_any():
            size += len(chunk)
            if size > limit:
                raise ServiceError(f"{self._name} sent far more data than expected.")
            yield chunk

    def parse(self, shape: type[Model], status: int, body: bytes) -> Model:
        """The JSON of a successful reply."""
        self.expect_ok(status)
        parsed = try_parse(shape, body)
        if parsed is None:
            raise self.down("sent a reply that I can't read")
        return parsed

    def expect_ok(self, status: int) -> None:
        if status != 200:
            raise ServiceError(f"{self._name} refused the request (HTTP {status}).")

    def down(self, fault: str) -> ServiceDown:
        return ServiceDown(f"{self._name} {fault}. Try again later.")

    async def _attempt(
        self, url: str, read: Callable[[aiohttp.ClientResponse], Awaitable[T]], options: dict[str, Any]
    ) -> T:
        await self._wait_for_turn()
        try:
            async with self._http.session.get(url, **options) as response:
                self._resume_at = max(self._resume_at, time.monotonic() + _pause_asked(response.headers))
                if response.status != 429 and response.status < 500:
                    return await read(response)
                fault = f"is busy or down (HTTP {response.status})"
        except TimeoutError:
            fault = "took too long to answer"
        except aiohttp.ClientPayloadError:
            fault = "broke off its reply"
        except aiohttp.ClientError:
            fault = "can't be reached"
        raise self.down(fault)

    @property
    def _pause(self) -> float:
        """The seconds for which the service still wants to be left alone."""
        return self._resume_at - time.monotonic()

    async def _wait_for_turn(self) -> None:
        await self._limiter.acquire()
        while self._pause > 0:
            if self._pause > PATIENCE_SECONDS:
                raise self.down("asked me to slow down")
            await asyncio.sleep(self._pause)
            await self._limiter.acquire()  # or all who waited would go at once


def try_parse(shape: type[Model], body: bytes) -> Model | None:
    """The body as `shape`, or None if it is anything else."""
    try:
        return shape.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError:
        return None


def _pause_asked(headers: Mapping[str, str]) -> float:
    """The seconds that a reply asks us to wait before the next request."""
    asked = headers.get("Retry-After", "")
    if not asked and headers.get("X-RateLimit-Remaining") == "0":
        asked = headers.get("X-RateLimit-Reset-In", "")
    seconds = 0.0
    try:
        seconds = float(asked)
    except ValueError:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(asked).timestamp() - time.time()
    return min(seconds, MAX_PAUSE_SECONDS) if seconds > 0 else 0
