"""Measuring the CPU time of a worker together with the processes that it has started."""

import os
import time
from contextlib import suppress
from typing import NamedTuple, Self

import psutil

from testbed.util.system import processes


class Stopwatch:
    """Adds up the time spent inside `with` blocks.

    `cpu` is CPU time, so that an entrant is not charged while another program has the core.
    `waiting` is time spent waiting for something else: in a sleep, say, or for a server.
    """

    def __init__(self) -> None:
        self.cpu = self.waiting = self._own_cpu = 0.0

    def __enter__(self) -> None:
        self._before = _Reading.now()
        self._wall, self._own = time.perf_counter(), time.process_time()

    def __exit__(self, *error: object) -> None:
        own, wall = time.process_time() - self._own, time.perf_counter() - self._wall
        before, after = self._before, _Reading.now()
        cpu = own + max(0.0, after.cpu_of_children - before.cpu_of_children)
        self.cpu += cpu
        self._own_cpu += own
        # If the process never chose to wait, any missing time was taken by other programs.
        if after.times_waited > before.times_waited:
            self.waiting += max(0.0, wall - cpu - max(0.0, after.queued - before.queued))

    @property
    def total(self) -> float:
        return self.cpu + self.waiting

    @property
    def elsewhere(self) -> float:
        """The part of the total that was not this process's own work."""
        return self.total - self._own_cpu


class _Reading(NamedTuple):
    cpu_of_children: float
    #: Seconds for which its threads and its descendants' were ready to run, but had no core.
    queued: float
    times_waited: int

    @classmethod
    def now(cls) -> Self:
        cpu = processes.cpu_seconds_of_ended_children()
        queued = processes.queued_seconds_of(os.getpid())
        for child in processes.own_descendants():
            with suppress(psutil.Error, OSError):
                cpu += processes.cpu_seconds_of(child)
                queued += processes.queued_seconds_of(child.pid)
        return cls(cpu, queued, processes.times_waited())
