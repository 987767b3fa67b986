"""CPU time and private memory of processes, from /proc."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

Groups = dict[str, list[int]]


def family(pid: int) -> list[int]:
    """The process and all that descend from it."""
    found = [pid]
    with suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                found += family(int(child))
    return found


def cpu_seconds(groups: Groups) -> float:
    """Counts threads and children that have ended too."""
    total = 0.0
    for pid in (pid for pids in groups.values() for pid in pids):
        with suppress(OSError):
            total += time.clock_gettime((~pid << 3) | 2)  # as clock_getcpuclockid(3) makes it
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            total += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return total


def private_bytes(pid: int) -> int:
    with suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        return 1024 * sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s+(\d+)", status)))
    return 0


@contextmanager
def peak_memory(groups: Callable[[], Groups], interval: float) -> Iterator[dict[str, int]]:
    """Samples each group's private memory while the block runs, and keeps the highest."""
    peaks: dict[str, int] = {}
    finished = threading.Event()

    def sample() -> None:
        for name, pids in groups().items():
            peaks[name] = max(peaks.get(name, 0), sum(map(private_bytes, pids)))

    def keep_sampling() -> None:
        while not finished.wait(interval):
            sample()

    sampler = threading.Thread(target=keep_sampling)
    sampler.start()
    try:
        yield peaks
    finally:
        finished.set()
        sampler.join()
        sample()
