"""A worker's process together with all those that it has started, directly or not."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

_KERNEL_LISTS_CHILDREN = Path(f"/proc/self/task/{os.getpid()}/children").exists()


class Family:
    """Descendants are remembered once seen, since they cannot be traced after the worker dies."""

    def __init__(self, pid: int) -> None:
        self._worker: set[psutil.Process] = set()
        self._descendants: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._worker.add(psutil.Process(pid))

    def refresh(self) -> None:
        known = [each for each in self._worker | self._descendants if each.is_running()]
        for process in known:  # the list grows
            known += [child for child in _children(process) if child not in known]
        self._descendants = set(known) - self._worker

    def uses_more_than(self, limit_mb: float, *, worker_alone: bool) -> bool:
        limit = limit_mb * 2**20
        if sum(map(_resident, self._worker)) > limit:
            return True
        everyone = self._worker | self._descendants
        if worker_alone or sum(map(_resident, everyone)) <= limit:
            return False
        return sum(map(_proportional, everyone)) > limit

    def kill_descendants(self) -> None:
        self.refresh()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()  # psutil makes sure that the number is still this process's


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


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _proportional(process: psutil.Process) -> int:
    """Slower to read, but a page that forked processes share is counted only once among them."""
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.uss)
    return _resident(process)
