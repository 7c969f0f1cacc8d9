import asyncio
import logging
import time
from email.utils import formatdate
from importlib.metadata import version

import pytest
from aiohttp import web

from bot.services.http import ATTEMPTS, MAX_REPLY_BYTES, Http, Service, ServiceDown, ServiceError
from bot.services.lastfm import LastFm
from tests.standins.music import MusicServices, too_many_requests


def getter(http, services, per_second=1000):
    services.files["hello"] = b"hello"
    service = Service(http, "The service", per_second)
    return lambda: service.get(services.file_url("hello"), lambda status, body: body)


@pytest.mark.parametrize(("contact", "ending"), [("me@example.org\n", " ( me@example.org )"), ("", "")])
async def test_says_who_it_is(services, contact, ending):
    async with Http(contact) as http:
        await getter(http, services)()
    assert services.requests[0].headers["User-Agent"] == f"Bandhop/{version('bandhop')}{ending}"


@pytest.mark.parametrize("status", [429, 500, 502, 503, 504])
async def test_a_passing_fault_is_retried(http, services, status):
    services.next_replies = [web.Response(status=status)]
    assert await getter(http, services)() == b"hello"


async def test_gives_up_on_a_service_that_stays_down_and_recovers_with_it(http, services):
    get = getter(http, services)
    services.down = True
    with pytest.raises(ServiceDown, match="busy or down"):
        await get()
    assert len(services.requests) == ATTEMPTS
    services.down = False
    assert await get() == b"hello"


async def test_concurrent_requests_keep_to_the_rate(http, services):
    get = getter(http, services, per_second=50)
    start = time.monotonic()
    await asyncio.gather(*(get() for _ in range(6)))
    assert time.monotonic() - start >= 0.09


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (503, {"Retry-After": "0.1"}),
        (429, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": "0.1"}),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": "0.1"}),
    ],
)
async def test_waits_as_long_as_it_is_asked_to(http, services, status, headers):
    get = getter(http, services)
    services.next_replies = [web.Response(status=status, headers=headers)]
    start = time.monotonic()
    await get()
    assert await get() == b"hello"
    assert time.monotonic() - start >= 0.1


@pytest.mark.parametrize("as_date", [False, True])
async def test_a_long_pause_fails_at_once_and_is_still_honoured(http, services, as_date):
    get = getter(http, services)
    dated = web.Response(status=503, headers={"Retry-After": formatdate(time.time() + 600, usegmt=True)})
    services.next_replies = [dated if as_date else too_many_requests(600)]
    for _ in range(2):
        with pytest.raises(ServiceDown):
            await get()
    assert len(services.requests) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "soon"},
        {"Retry-After": "nan"},
        {"Retry-After": "-5"},
        {"X-RateLimit-Remaining": "3", "X-RateLimit-Reset-In": "600"},
    ],
)
async def test_headers_that_ask_for_no_pause(http, services, headers):
    services.next_replies = [web.Response(status=503, headers=headers)]
    assert await getter(http, services)() == b"hello"


async def test_a_reply_is_capped_by_its_unpacked_size(http, services):
    huge = web.Response(body=bytes(MAX_REPLY_BYTES + 1))
    huge.enable_compression()
    services.next_replies = [huge]
    with pytest.raises(ServiceError, match="far more data"):
        await getter(http, services)()


async def test_a_stalled_reply_times_out(services):
    async def stalled():
        yield b"{"
        await asyncio.sleep(60)

    services.next_replies = [web.Response(body=stalled()) for _ in range(ATTEMPTS)]
    async with Http("", timeout=0.03) as http:
        with pytest.raises(ServiceDown, match="too long"):
            await getter(http, services)()


@pytest.mark.parametrize("fault", ["stopped", "down", "redirect loop", "odd reply"])
async def test_errors_and_logs_hold_no_secrets(http, caplog, fault):
    caplog.set_level(logging.DEBUG)
    async with MusicServices() as services:
        lastfm = LastFm(http, services.key, services.secret, services.lastfm_url, per_second=1000)
        services.down = fault == "down"
        for _ in range(50):
            if fault == "redirect loop":
                services.next_replies.append(
                    web.Response(status=302, headers={"Location": services.lastfm_url})
                )
            else:
                services.next_replies.append(web.json_response({"session": {"key": "session-key"}}))
        if fault == "stopped":
            await services.__aexit__()
        with pytest.raises(ServiceDown) as caught:
            await lastfm.approved_user("member-token")

    assert caught.value.__cause__ is None
    assert caught.value.__context__ is None
    assert any(record.name == "stamina" for record in caplog.records)
    written = repr(caught.value) + repr([vars(record) for record in caplog.records])
    for secret in [services.key, services.secret, "member-token", "session-key", services.lastfm_url]:
        assert secret not in written
