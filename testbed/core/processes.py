"""Finding the processes that a worker has started. Any of them may end at any moment."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

_KERNEL_LISTS_CHILDREN = Path(f"/proc/self/task/{os.getpid()}/children").exists()


def with_descendants(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    known = list(processes)
    for process in known:  # the list grows
        known += [child for child in _children(process) if child not in known]
    return known


def own_descendants() -> list[psutil.Process]:
    try:  # this is asked around every timed pass, and most entrants have no child
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    return with_descendants([psutil.Process()])[1:]


def pin_descendants(core: int) -> None:
    """Keep every thread of this process's descendants on one core."""
    for process in own_descendants():
        with suppress(psutil.Error):
            for thread in process.threads():
                with suppress(OSError):
                    os.sched_setaffinity(thread.id, {core})


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _children(process: psutil.Process) -> list[psutil.Process]:
    children = []
    with suppress(psutil.Error, OSError):
        if not _KERNEL_LISTS_CHILDREN:
            return process.children()  # this reads every process of the machine, so it is slow
        for listing in Path(f"/proc/{process.pid}/task").glob("*/children"):
            for pid in listing.read_text().split():
                with suppress(psutil.Error):
                    children.append(psutil.Process(int(pid)))
    return children
