"""Worker processes for parsing, building and drawing, so that the event loop never waits on them."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool

from similarity.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")


class WorkerFailed(Refusal):
    """The work was cut short. A fresh worker takes the next job."""


class Workers:
    """A pool that starts on first use, and replaces a worker that dies or overruns."""

    def __init__(self, count: int, seconds: float, most_waiting: int, jobs_per_worker: int = 0) -> None:
        self._seconds, self._most_waiting, self._waiting = seconds, most_waiting, 0
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(count, jobs_per_worker, initializer=_give_way, context=context)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self._waiting >= self._most_waiting:
            raise WorkerFailed("I have too much on right now. Try again in a minute.")
        self._waiting += 1
        try:
            job = await asyncio.to_thread(self._pool.schedule, function, list(args), kwargs, self._seconds)
            result: T = await asyncio.wrap_future(job)
        except TimeoutError as error:
            raise WorkerFailed("That took too long, so I stopped. Nothing was changed.") from error
        except (ProcessExpired, MemoryError) as error:
            raise WorkerFailed(
                "That was cut short, perhaps for lack of memory. Nothing was changed."
            ) from error
        finally:
            self._waiting -= 1
        return result

    async def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        await asyncio.to_thread(self._pool.join)


def _give_way() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the bot stops its workers
    if hasattr(os, "nice"):
        os.nice(10)
