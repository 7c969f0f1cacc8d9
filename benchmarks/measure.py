"""Timing calls and commands."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
OFFLINE = {"BANDHOP_FETCH_PUBLIC_SETS": "false", "BANDHOP_LOOK_UP_ARTISTS": "false"}

# A child's peak memory starts from its parent's, so the command is started by a small process in between.
WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
sys.exit(code)
"""


class Usage(NamedTuple):
    seconds: float
    peak: float  # bytes


def timed(function, *arguments):
    """The seconds that one call takes, and its result."""
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result


def times(function, cases):
    return [timed(function, case)[0] for case in cases]


def race(ours, theirs, cases):
    """Each one's median. They take turns, so that a slow spell of the machine hits both."""
    rounds = [(times(ours, cases), times(theirs, cases)) for _ in range(3)]
    return np.median(rounds, axis=(0, 2))


def percentile(values, percent):
    return np.percentile(values, percent, method="higher")


def python(*arguments, cwd=ROOT):
    """Run Python in a fresh process, without any settings that are meant for a real bot."""
    env = {key: value for key, value in os.environ.items() if not key.startswith(("BANDHOP_", "DISCORD_"))}
    command = [sys.executable, "-c", WATCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=env | OFFLINE | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{arguments} failed: {done.stderr}")
    return Usage(*map(float, done.stdout.split()))


def bandhop(*arguments, cwd=ROOT):
    return python("-m", "bot", *arguments, cwd=cwd)


def peak_memory(process):
    """The most that a running psutil process has held, in bytes."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024
