"""Timing, peak memory and tables."""

import ctypes
import json
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

# Longer than the threads of a BLAS spin after a call, so that no contender pays for the last one.
PAUSE = 0.15


@dataclass
class Setting:
    build: Path
    threads: int
    data: Path | None
    baseline: Path | None
    inputs: str
    chart: Path | None
    starts: int  # the number of iterations varies several times over with the start

    def program(self, name):
        return self.build / "tests" / "bench" / f"bench_{name}"

    def measure(self, name, *arguments, launcher=()):
        command = [*launcher, self.program(name), *map(str, arguments)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def timed(job, budget=0.6):
    """The fastest of as many runs as fit in the budget, and the last one's result."""
    time.sleep(PAUSE)
    times = []
    while sum(times) < budget and len(times) < 2000:
        result = None
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def timed_within(job, limit):
    """As timed(), but (None, None) if one run takes more than `limit` seconds; 0 is never."""

    def give_up(*_):
        raise TimeoutError

    def attempt():
        signal.setitimer(signal.ITIMER_REAL, limit)
        try:
            return job()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    signal.signal(signal.SIGALRM, give_up)
    try:
        return timed(attempt)
    except TimeoutError:
        return None, None


def peak_megabytes(job):
    """How far the process's resident memory rises during the job."""

    def status(key):
        return int(re.search(rf"{key}:\s+(\d+)", Path("/proc/self/status").read_text())[1])

    # Freed memory that is still resident would hide the job's own.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    job()
    return (status("VmHWM") - before) * 1024 / 1e6


def state_target(text):
    """On standard error, since standard output goes into the docs and their reader needs none."""
    print(f"\nTarget: {text}.", file=sys.stderr, flush=True)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


class Table:
    """Prints each row as it comes, since a whole run takes minutes."""

    def __init__(self, title, *columns):
        self.ratios = []
        print(f"\n## {title}\n")
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)

    def ratio(self, theirs, ours):
        self.ratios.append(theirs / ours)
        return f"{theirs / ours:.1f}x"

    def race(self, name, ours, theirs, *more, stopped=False):
        """A row of two times and their ratio, which is a lower bound if the peer was stopped."""
        over = "over " if stopped else ""
        self.row(
            name, duration(ours), over + duration(theirs), over + self.ratio(theirs, ours), *more
        )

    def summarize(self):
        if self.ratios:
            mean, least = geometric_mean(self.ratios), min(self.ratios)
            print(f"\nGeometric mean {mean:.1f}x, least {least:.1f}x.")
