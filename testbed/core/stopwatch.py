"""Measuring the CPU time of a worker together with the processes that it has started."""

import ctypes
import os
import resource
import time
from contextlib import suppress

import psutil


class Stopwatch:
    """Adds up the time spent inside `with` blocks.

    `cpu` is CPU time, so that an entrant is not charged while another program has the core.
    `unseen` is time spent waiting for something else: in a sleep, say, or for a server.
    """

    def __init__(self) -> None:
        self.cpu = self.unseen = 0.0

    def __enter__(self) -> None:
        self._children, self._waits = _cpu_seconds_of_children(), _times_waited()
        self._wall, self._own = time.perf_counter(), time.process_time()

    def __exit__(self, *error: object) -> None:
        own, wall = time.process_time() - self._own, time.perf_counter() - self._wall
        # If the process never chose to wait, any missing time was taken by other programs.
        waited = _times_waited() > self._waits
        cpu = own + max(0.0, _cpu_seconds_of_children() - self._children)
        self.cpu += cpu
        self.unseen += max(0.0, wall - cpu) if waited else 0.0

    @property
    def total(self) -> float:
        return self.cpu + self.unseen


def descendants() -> list[psutil.Process]:
    try:  # psutil reads the whole table of processes, which is too slow to do before every pass
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    return psutil.Process().children(recursive=True)


def _times_waited() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def _cpu_seconds_of_children() -> float:
    """When a process has ended and been waited for, its time passes to its parent's count."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = ended.ru_utime + ended.ru_stime
    for child in descendants():
        with suppress(psutil.Error, OSError):
            times = child.cpu_times()
            seconds += times.children_user + times.children_system + _cpu_seconds_of(child.pid)
    return seconds


def _cpu_seconds_of(pid: int) -> float:
    """From the process's own clock. psutil counts in steps of 10 ms: longer than a turn."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)
