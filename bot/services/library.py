"""A linked account's play counts, whichever service they come from."""

from collections.abc import Awaitable, Callable

from bot.periods import Period
from bot.services.http import ServiceError
from similarity.names import is_placeholder

Library = dict[Period, dict[str, int]]  # artist -> plays, for every period

PAGE_SIZE = 1000
MAX_PAGES = 200  # of one period; far beyond any real listener


async def gather_library(service: str, plays_in: Callable[[Period], Awaitable[dict[str, int]]]) -> Library:
    """Every period's plays. Any failure raises, so that part of a library never passes for all of it."""
    library: Library = {}
    for period in reversed(Period):  # all time first: without it, the rest is not worth asking for
        plays = await plays_in(period)
        library[period] = {name: n for name, n in plays.items() if n > 0 and not is_placeholder(name)}
        if not library[Period.ALL]:
            raise ServiceError(f"That {service} account has no plays yet.")
    return library


def too_many_pages(service: str) -> ServiceError:
    return ServiceError(f"That {service} library is too big to read by name. Upload an export instead.")
