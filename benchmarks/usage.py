"""Measures a command together with every process that it starts."""

import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread

import psutil


@dataclass
class Usage:
    """What some processes took."""

    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    peak_mb: float = 0.0  # proportional set size, so pages that processes share count once

    def __str__(self) -> str:
        return f"{self.cpu_seconds:6.1f} CPU-s {self.wall_seconds:6.1f} s {self.peak_mb:5.0f} MB"


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return int(process.memory_full_info().pss)
    return 0


@contextmanager
def measured(interval: float = 0.2) -> Iterator[Usage]:
    """Measure the child processes that start and end within the block. Run as root, to see into the sandbox."""
    usage, finished = Usage(), Event()
    cpu, wall = _cpu_of_children(), time.monotonic()

    def sample() -> None:
        while not finished.wait(interval):
            usage.peak_mb = max(usage.peak_mb, sum(map(_memory, psutil.Process().children(recursive=True))) / 1e6)

    thread = Thread(target=sample)
    thread.start()
    try:
        yield usage
    finally:
        finished.set()
        thread.join()
        usage.cpu_seconds, usage.wall_seconds = _cpu_of_children() - cpu, time.monotonic() - wall
