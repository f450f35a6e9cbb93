"""What the kernel knows of running processes, where psutil is too slow or too coarse."""

import ctypes
import math
import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from testbed.util.system import IS_LINUX, IS_MACOS, IS_WINDOWS

if not IS_WINDOWS:
    import resource

_KERNEL_LISTS_CHILDREN = IS_LINUX and Path(f"/proc/self/task/{os.getpid()}/children").exists()


def may_have_children() -> bool:
    """A quick answer for this process. On macOS, Python can give one only from 3.13."""
    if hasattr(os, "waitid"):
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def children_of(process: psutil.Process) -> list[psutil.Process]:
    children = []
    with suppress(psutil.Error, OSError):
        if not _KERNEL_LISTS_CHILDREN:
            return process.children()  # this reads every process of the machine, so it is slow
        for listing in Path(f"/proc/{process.pid}/task").glob("*/children"):
            for pid in listing.read_text().split():
                with suppress(psutil.Error):
                    children.append(psutil.Process(int(pid)))
    return children


def cpu_seconds_of(process: psutil.Process) -> float:
    """Its own, and on Linux those of the children that it has waited for."""
    times = process.cpu_times()
    own = times.user + times.system
    if IS_LINUX:  # where psutil counts in steps of 10 ms, which is longer than a timed pass
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)):
            raise OSError(error, os.strerror(error))
        own = time.clock_gettime(clock.value)
    elif IS_MACOS:
        own *= _rosetta_factor()
    return own + times.children_user + times.children_system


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
        for thread in Path(f"/proc/{pid}/task").iterdir():
            nanoseconds += int((thread / "schedstat").read_bytes().split()[1])
    return nanoseconds / 1e9


def times_waited() -> int:
    """How often the threads of this process have given up their core by choice."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
