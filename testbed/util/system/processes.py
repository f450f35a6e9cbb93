"""The processes that a worker has started, and their memory and CPU time.

Any of these processes may end at any moment. Where psutil is too slow or too coarse, the kernel is
asked directly.
"""

import ctypes
import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from testbed.util.system import IS_LINUX, IS_MACOS, IS_WINDOWS
from testbed.util.system.cpus import pin_thread

if not IS_WINDOWS:
    import resource

_KERNEL_LISTS_CHILDREN = IS_LINUX and Path(f"/proc/self/task/{os.getpid()}/children").exists()


class ProcessTree:
    """A worker's process and all its descendants.

    Descendants are remembered once seen, since they cannot be traced after the worker dies.
    """

    def __init__(self, pid: int) -> None:
        self._worker: set[psutil.Process] = set()
        self._descendants: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._worker.add(psutil.Process(pid))
        # What a forked worker has inherited is the testbed's, and must not count against a plugin.
        self._inherited_bytes = sum(map(resident_bytes, self._worker))

    def refresh(self) -> None:
        known = [each for each in self._worker | self._descendants if each.is_running()]
        self._descendants = set(_with_descendants(known)) - self._worker

    def uses_more_than(self, limit_mb: float, *, worker_alone: bool) -> bool:
        limit = limit_mb * 2**20 + self._inherited_bytes
        if sum(map(resident_bytes, self._worker)) > limit:
            return True
        everyone = self._worker | self._descendants
        if worker_alone or sum(map(resident_bytes, everyone)) <= limit:
            return False
        return sum(map(_proportional_bytes, everyone)) > limit

    def kill_descendants(self) -> None:
        self.refresh()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()  # psutil makes sure that the number is still this process's


def _proportional_bytes(process: psutil.Process) -> int:
    """Slower to read, but a page that forked processes share is counted only once among them."""
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.uss)
    return resident_bytes(process)


def _with_descendants(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    known = list(processes)
    for process in known:  # the list grows
        known += [child for child in _children_of(process) if child not in known]
    return known


def own_descendants() -> list[psutil.Process]:
    if not _may_have_children():  # this is asked around every timed pass, and most have none
        return []
    return _with_descendants([psutil.Process()])[1:]


def pin_descendants(core: int) -> None:
    """Keep every thread of this process's descendants on one core."""
    for process in own_descendants():
        with suppress(psutil.Error):
            for thread in process.threads():
                pin_thread(thread.id, core)


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _may_have_children() -> bool:
    """A quick answer for this process. On macOS, Python can give one only from 3.13."""
    if hasattr(os, "waitid"):
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def _children_of(process: psutil.Process) -> list[psutil.Process]:
    children = []
    with suppress(psutil.Error, OSError):
        if not _KERNEL_LISTS_CHILDREN:
            return process.children()  # this reads every process of the machine, so it is slow
        for listing in _of_each_thread(process.pid, "children"):
            for pid in listing.split():
                with suppress(psutil.Error):
                    children.append(psutil.Process(int(pid)))
    return children


def cpu_seconds_of_all(processes: Iterable[psutil.Process]) -> float:
    seconds = 0.0
    for process in processes:
        with suppress(psutil.Error, OSError):
            seconds += cpu_seconds_of(process)
    return seconds


def cpu_seconds_of(process: psutil.Process) -> float:
    """Its own, and on Linux those of the children that it has waited for."""
    times = process.cpu_times()
    own = times.user + times.system
    if IS_LINUX:  # where psutil counts in steps of 10 ms, which is longer than a timed pass
        clock = ctypes.c_int()
        if error := _c_library().clock_getcpuclockid(process.pid, ctypes.byref(clock)):
            raise OSError(error, os.strerror(error))
        own = time.clock_gettime(clock.value)
    elif IS_MACOS:
        own *= _rosetta_factor()
    return own + times.children_user + times.children_system


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@cache
def _rosetta_factor() -> float:
    """Under Rosetta, psutil before version 8 takes ticks of 41.67 ns for nanoseconds.

    Python's own clock for this process is right, so their ratio shows whether that is happening.
    """
    times = psutil.Process().cpu_times()
    ratio = time.process_time() / (times.user + times.system or math.inf)
    return ratio if ratio > 10 else 1.0


def cpu_seconds_of_ended_children() -> float:
    """When a process has ended and been waited for, its time passes to its parent's count."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime


def queued_seconds_of(pid: int) -> float:
    """For how long its threads were ready to run, but had no core. Only Linux tells."""
    nanoseconds = 0
    with suppress(OSError):
        nanoseconds = sum(int(text.split()[1]) for text in _of_each_thread(pid, "schedstat"))
    return nanoseconds / 1e9


def _of_each_thread(pid: int, name: str) -> Iterator[bytes]:
    """A file in /proc. These are read around every timed pass, where pathlib would be too slow."""
    for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
        with suppress(OSError), open(f"/proc/{pid}/task/{thread}/{name}", "rb", 0) as file:  # noqa: PTH123
            yield file.read()


def times_waited() -> int:
    """How often the threads of this process have given up their core by choice."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
