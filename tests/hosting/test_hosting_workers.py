import asyncio
import multiprocessing
import os
import signal
from pathlib import Path

import pytest

from bot.workers import WorkerFailed, Workers, _start
from similarity.errors import Refusal
from tests.hosting.hosting_kit import Tarpit, until


@pytest.fixture
async def workers():
    workers = Workers(2, seconds=120, most_waiting=2)
    yield workers
    await workers.close()


def is_running(pid):
    return pid in [child.pid for child in multiprocessing.active_children()]


async def test_a_worker_killed_at_work_costs_only_its_own_job(workers, tmp_path):
    pid = await workers.run(os.getpid)
    with Tarpit(tmp_path / "one") as one, Tarpit(tmp_path / "other") as other:
        doomed = asyncio.create_task(workers.run(Path.read_bytes, one.path))
        await one.caught()
        spared = asyncio.create_task(workers.run(Path.read_bytes, other.path))
        await other.caught()
        with pytest.raises(WorkerFailed, match="too much on"):
            await workers.run(os.getpid)
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(WorkerFailed, match="cut short"):
            await doomed
    assert await spared == b""
    assert await workers.run(os.getpid) != pid


async def test_a_worker_killed_between_jobs_is_replaced(workers):
    pid = await workers.run(os.getpid)
    os.kill(pid, signal.SIGKILL)
    try:
        replacement = await workers.run(os.getpid)
    except WorkerFailed:  # the job was sent before the death was noticed
        replacement = await workers.run(os.getpid)
    assert replacement != pid


async def test_a_worker_that_hangs_is_ended_and_replaced(workers, monkeypatch):
    pid = await workers.run(os.getpid)
    with monkeypatch.context() as patch, pytest.raises(WorkerFailed, match="took too long"):
        patch.setattr(workers, "_seconds", 0.1)
        await workers.run(signal.pause)
    assert not is_running(pid)
    assert await workers.run(abs, -1) == 1


async def test_a_refusal_arrives_whole_and_keeps_its_worker(workers):
    pid = await workers.run(os.getpid)
    with pytest.raises(Refusal, match="Not today"):
        await workers.run(exec, "from similarity.errors import Refusal; raise Refusal('Not today.')")
    assert await workers.run(os.getpid) == pid
    await workers.close()
    await until(lambda: not is_running(pid))
    with pytest.raises(WorkerFailed, match="shutting down"):
        await workers.run(os.getpid)


async def test_a_worker_that_is_stopped_as_it_starts_fails_like_any_other(workers, monkeypatch):
    monkeypatch.setattr("bot.workers._start", lambda worker: (_start(worker), worker.stop()))
    with pytest.raises(WorkerFailed, match="cut short"):
        await workers.run(os.getpid)


async def test_a_worker_that_has_done_its_share_leaves_no_process_behind():
    before = set(multiprocessing.active_children())
    assert await Workers(1, seconds=120, most_waiting=1, jobs_per_worker=1).run(os.getpid) != os.getpid()
    assert set(multiprocessing.active_children()) <= before
