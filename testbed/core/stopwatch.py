"""Measuring the CPU time of a worker together with the processes that it has started."""

import ctypes
import os
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from testbed.core.processes import own_descendants


class Stopwatch:
    """Adds up the time spent inside `with` blocks.

    `cpu` is CPU time, so that an entrant is not charged while another program has the core.
    `unseen` is time spent waiting for something else: in a sleep, say, or for a server. `waits` is
    how often the process stopped to wait, even if only for a child or a thread of its own.
    """

    def __init__(self) -> None:
        self.cpu = self.unseen = 0.0
        self.waits = 0

    def __enter__(self) -> None:
        self._before = _Reading.now()
        self._wall, self._own = time.perf_counter(), time.process_time()

    def __exit__(self, *error: object) -> None:
        own, wall = time.process_time() - self._own, time.perf_counter() - self._wall
        before, after = self._before, _Reading.now()
        cpu = own + max(0.0, after.cpu_of_children - before.cpu_of_children)
        self.cpu += cpu
        self.waits += after.times_waited - before.times_waited
        # If the process never chose to wait, any missing time was taken by other programs.
        if after.times_waited > before.times_waited:
            self.unseen += max(0.0, wall - cpu - max(0.0, after.queued - before.queued))

    @property
    def total(self) -> float:
        return self.cpu + self.unseen


class _Reading(NamedTuple):
    cpu_of_children: float
    #: Seconds for which its threads and its descendants' were ready to run, but had no core.
    queued: float
    times_waited: int

    @classmethod
    def now(cls) -> Self:
        # When a process has ended and been waited for, its time passes to its parent's count.
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu, queued = ended.ru_utime + ended.ru_stime, _queued_seconds_of(os.getpid())
        for child in own_descendants():
            with suppress(psutil.Error, OSError):
                times = child.cpu_times()
                cpu += times.children_user + times.children_system + _cpu_seconds_of(child.pid)
                queued += _queued_seconds_of(child.pid)
        return cls(cpu, queued, resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw)


def _queued_seconds_of(pid: int) -> float:
    nanoseconds = 0
    with suppress(OSError):  # only Linux tells
        for thread in Path(f"/proc/{pid}/task").iterdir():
            nanoseconds += int((thread / "schedstat").read_bytes().split()[1])
    return nanoseconds / 1e9


def _cpu_seconds_of(pid: int) -> float:
    """From the process's own clock. psutil counts in steps of 10 ms: longer than a turn."""
    if sys.platform == "darwin":  # it has no such clock, so a running child's time is unseen
        return 0.0
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)
