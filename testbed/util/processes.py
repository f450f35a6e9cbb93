"""Finding the processes that a worker has started. Any of them may end at any moment."""

from collections.abc import Iterable
from contextlib import suppress

import psutil

from testbed.util.system.accounting import children_of, may_have_children
from testbed.util.system.cpus import pin_thread


def with_descendants(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    known = list(processes)
    for process in known:  # the list grows
        known += [child for child in children_of(process) if child not in known]
    return known


def own_descendants() -> list[psutil.Process]:
    if not may_have_children():  # this is asked around every timed pass, and most have none
        return []
    return with_descendants([psutil.Process()])[1:]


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
