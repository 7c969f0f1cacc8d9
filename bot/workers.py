"""Worker processes for parsing, building and drawing, so that the event loop never waits on them."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from multiprocessing import resource_tracker
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool

from similarity.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")


class WorkerFailed(Refusal):
    """The work was cut short. A fresh worker takes the next job."""


class Workers:
    """Workers that start on first use, and are replaced when they die or overrun.

    Each is a pool of its own: in a shared one, a worker that is killed between jobs breaks all the others.
    """

    def __init__(self, count: int, seconds: float, most_waiting: int, jobs_per_worker: int = 0) -> None:
        self._seconds, self._most_waiting, self._jobs_per_worker = seconds, most_waiting, jobs_per_worker
        self._waiting, self._is_closed = 0, False
        self._places = asyncio.Semaphore(count)
        self._jobs: dict[ProcessPool, int] = {}  # every worker, and how many jobs it was given
        self._idle: list[ProcessPool] = []

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self._waiting >= self._most_waiting:
            raise WorkerFailed("I have too much on right now. Try again in a minute.")
        self._waiting += 1
        try:
            async with self._places:
                return await self._run(function, *args, **kwargs)
        except TimeoutError as error:
            raise WorkerFailed("That took too long, so I stopped. Nothing was changed.") from error
        except (ProcessExpired, BrokenExecutor, MemoryError) as error:
            raise WorkerFailed(
                "That was cut short, perhaps for lack of memory. Nothing was changed."
            ) from error
        finally:
            self._waiting -= 1

    async def close(self) -> None:
        self._is_closed = True
        await asyncio.gather(*map(self._retire, list(self._jobs)))

    async def _run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        worker, is_sound = await self._free_worker(), False
        self._jobs[worker] += 1
        try:
            async with asyncio.timeout(self._seconds):
                if self._jobs[worker] == 1:
                    await asyncio.to_thread(_start, worker)
                try:
                    job = worker.schedule(function, list(args), kwargs)
                except RuntimeError as error:  # it has been stopped or killed since it was last checked
                    raise BrokenExecutor from error
                result: T = await asyncio.wrap_future(job)
            is_sound = True
        except Refusal:
            is_sound = True
            raise
        finally:
            if is_sound and self._jobs.get(worker) != self._jobs_per_worker:
                self._idle.append(worker)
            else:
                await self._retire(worker)
        return result

    async def _free_worker(self) -> ProcessPool:
        while self._idle:
            if (worker := self._idle.pop()).active:
                return worker
            await self._retire(worker)
        if self._is_closed:
            raise WorkerFailed("I am shutting down. Try again in a minute.")
        worker = ProcessPool(1, initializer=_give_way, context=multiprocessing.get_context("spawn"))
        self._jobs[worker] = 0
        return worker

    async def _retire(self, worker: ProcessPool) -> None:
        if self._jobs.pop(worker, None) is not None:
            worker.stop()  # type: ignore[no-untyped-call]
            await asyncio.to_thread(worker.join)


def _start(worker: ProcessPool) -> None:
    """Ctrl+C reaches the whole group. It is held back from a worker, which the bot stops itself."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # first, because starting it lifts the block
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # for this thread and what it starts
    if not worker.active:  # asking starts it
        raise BrokenExecutor


def _give_way() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler would have to wait for numpy to return
    warnings.simplefilter("ignore")  # they would bypass the log, and can quote a member's file
    threading.Thread(target=_end_with_the_bot, daemon=True).start()
    gc.set_threshold(100_000)  # jobs make millions of small objects, and hardly any cycles
    if hasattr(os, "nice"):
        os.nice(10)


def _end_with_the_bot() -> None:
    """Even if it was killed, and so could not stop its workers."""
    if bot := multiprocessing.parent_process():
        bot.join()
        os._exit(1)
