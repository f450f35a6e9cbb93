"""A worker's process together with all those that it has started, directly or not."""

from contextlib import suppress

import psutil

from testbed.util.processes import resident_bytes, with_descendants


class Family:
    """Descendants are remembered once seen, since they cannot be traced after the worker dies."""

    def __init__(self, pid: int) -> None:
        self._worker: set[psutil.Process] = set()
        self._descendants: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._worker.add(psutil.Process(pid))

    def refresh(self) -> None:
        known = [each for each in self._worker | self._descendants if each.is_running()]
        self._descendants = set(with_descendants(known)) - self._worker

    def uses_more_than(self, limit_mb: float, *, worker_alone: bool) -> bool:
        limit = limit_mb * 2**20
        if sum(map(resident_bytes, self._worker)) > limit:
            return True
        everyone = self._worker | self._descendants
        if worker_alone or sum(map(resident_bytes, everyone)) <= limit:
            return False
        return sum(map(_proportional, everyone)) > limit

    def kill_descendants(self) -> None:
        self.refresh()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()  # psutil makes sure that the number is still this process's


def _proportional(process: psutil.Process) -> int:
    """Slower to read, but a page that forked processes share is counted only once among them."""
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.uss)
    return resident_bytes(process)
