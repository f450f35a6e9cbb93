"""Supervising several workers at once, each from a thread that Ctrl-C can still stop."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from testbed.model.settings import Settings
from testbed.util import run_cache
from testbed.util.system.cpus import usable_cores
from testbed.workers.supervisor import cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_DEFAULT_JOBS = 4  # each may be generating large tables


def default_worker_count(settings: Settings) -> int:
    """How many workers to run at once, when the user has not asked for a long job."""
    return settings.jobs or min(usable_cores(), _MOST_DEFAULT_JOBS)


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], settings: Settings
) -> list[Result]:
    with thread_pool(default_worker_count(settings)) as pool:
        return list(pool.map(function, items))


@contextmanager
def thread_pool(size: int) -> Iterator[ThreadPoolExecutor]:
    """When the block ends, any of its threads that still waits for a worker gives up."""
    ended, run_folder = threading.Event(), run_cache.folder.get()

    def start_thread() -> None:
        cancelled.set(ended)
        run_cache.folder.set(run_folder)

    pool = ThreadPoolExecutor(size, initializer=start_thread)
    try:
        yield pool
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)
