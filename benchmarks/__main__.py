"""Time Bandhop against its peers and its targets. Needs Linux, the bench extra and a quiet machine."""

import argparse
import asyncio
import importlib
import inspect
import os
import platform
import sys
import tempfile
import time
import traceback
from pathlib import Path

import psutil

from benchmarks.inputs import FULL, QUICK, Inputs
from benchmarks.report import table

GROUPS = [
    *("queries", "search", "build", "autocomplete", "neighbours", "load", "busy"),
    *("pictures", "startup", "soak", "terminal", "imports", "features"),
]


def hardware():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    return (
        f"{model}, {len(os.sched_getaffinity(0))} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}. Load average: {os.getloadavg()[0]:.1f}."
    )


def run_group(name, inputs):
    """Each group is a module whose `run` gives the rows of one table. False if it failed."""
    group, started = importlib.import_module(f"benchmarks.{name}"), time.perf_counter()
    print(f"\n## {name}\n\n{group.__doc__.strip()}\n", flush=True)
    try:
        rows = group.run(inputs)
        print(table(asyncio.run(rows) if inspect.iscoroutine(rows) else list(rows)), flush=True)
    except Exception:
        traceback.print_exc()
        print("It failed.", flush=True)
        return False
    print(f"({name} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)
    return True


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or some of: {', '.join(GROUPS)}")
    parser.add_argument("--quick", action="store_true", help="small sizes, and a tenth of each scale")
    parser.add_argument(
        "--scales", nargs="+", type=int, default=[1, 10], help="for search, build and autocomplete"
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep generated inputs here")
    options = parser.parse_args()
    if unknown := set(options.names) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}. Choose from {', '.join(GROUPS)}")

    print(hardware())
    if options.quick:
        print("\nThese are quick sizes. The targets are set for the full ones.")
    with tempfile.TemporaryDirectory(prefix="bandhop-benchmarks-") as scratch:
        inputs = Inputs(QUICK if options.quick else FULL, options.scales, Path(scratch), options.cache)
        passed = [run_group(name, inputs) for name in options.names or GROUPS]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
