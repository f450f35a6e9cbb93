"""Measuring the CPU time of a worker together with the processes that it has started."""

import os
import time
from typing import NamedTuple, Self

from testbed.util.system import processes


class Stopwatch:
    """Adds up the time spent inside `with` blocks.

    `cpu` is CPU time, so that an entrant is not charged while another program has the core.
    `waiting` is time spent waiting for something else: in a sleep, say, or for a server.
    """

    def __init__(self) -> None:
        self.cpu = self.waiting = 0.0

    def __enter__(self) -> None:
        self._before = _Reading.now()
        self._wall, self._own = time.perf_counter(), time.process_time()

    def __exit__(self, *error: object) -> None:
        own, wall = time.process_time() - self._own, time.perf_counter() - self._wall
        before, after = self._before, _Reading.now()
        cpu = own + max(0.0, after.cpu_of_children - before.cpu_of_children)
        self.cpu += cpu
        # If the process never chose to wait, any missing time was taken by other programs.
        if after.times_waited > before.times_waited:
            self.waiting += max(0.0, wall - cpu - max(0.0, after.queued - before.queued))

    @property
    def total(self) -> float:
        return self.cpu + self.waiting


class _Reading(NamedTuple):
    cpu_of_children: float
    #: Seconds for which its threads and its descendants' were ready to run, but had no core.
    queued: float
    times_waited: int

    @classmethod
    def now(cls) -> Self:
        children = processes.own_descendants()
        cpu = processes.cpu_seconds_of_ended_children() + processes.cpu_seconds_of_all(children)
        queued = sum(map(processes.queued_seconds_of, [os.getpid(), *(c.pid for c in children)]))
        return cls(cpu, queued, processes.times_waited())
