"""Running shards on an existing Dask cluster. Dask itself reruns those of a worker that dies.

A Dask worker never imports the plugin. It supervises worker processes of ours, as the host does.
"""

import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from testbed.core import DISTRIBUTION, log
from testbed.core.errors import InputError, Unavailable
from testbed.jobs.bundle import Bundle
from testbed.jobs.job import Job, Submit
from testbed.jobs.worker_pool import WorkerPool
from testbed.workers.supervisor import cancelled

_CONNECT_SECONDS = 10
_DRAIN_SECONDS = 3
# A host that is killed cannot say that its job is over, so a job with no shards times out.
_IDLE_SECONDS = 30


@contextmanager
def executor(
    job: Job, bundle: Bundle, pending: Iterable[Future[Any]]
) -> Iterator[tuple[Submit, int]]:
    """Yields the number of workers too. `pending` holds the outstanding futures at any time."""
    try:
        import distributed
    except ImportError:
        raise Unavailable('--scheduler needs Dask: pip install ".[dask]" in a clone') from None

    address = job.settings.scheduler
    try:
        distributed.comm.get_address_host(address)  # a Client gives no clear error for a bad one
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        ours = metadata.version(DISTRIBUTION)
        found = client.run(metadata.version, DISTRIBUTION, on_error="return")
        if unfit := [worker for worker, theirs in found.items() if theirs != ours]:
            raise Unavailable(f"the Dask worker {unfit[0]} needs card-testbed {ours} installed")
        if not found:
            log.warning("The scheduler has no workers yet; waiting for one.")
        run_id, pool = uuid.uuid4().hex, client.get_executor(pure=False)
        # The sources point at the host's disk. Each Dask worker gets its own from the bundle.
        submit = partial(pool.submit, _run_shard, run_id, replace(job, sources=()), bundle)
        try:
            yield submit, max(1, sum(client.nthreads().values()))
        except (distributed.KilledWorker, CancelledError, ImportError, OSError) as error:
            raise Unavailable(f"the cluster at {address} lost the job: {error}") from None
        finally:
            with suppress(Exception):  # idle workers also stop by themselves
                client.run(_end_run, run_id, on_error="ignore")
            # Dask prints a traceback if a future is cancelled, or the client closed, while its
            # result is on the way. The shards of a run that has ended return at once.
            wait(pending, _DRAIN_SECONDS)


class _Run:
    """In a Dask worker: the unpacked files and the worker processes of one run of a job."""

    def __init__(self) -> None:
        self.ended = threading.Event()
        self._lock = threading.Lock()
        self._busy = 0
        self._timer: threading.Timer | None = None
        self._open: tuple[WorkerPool, tempfile.TemporaryDirectory[str]] | None = None

    def run_shard(self, job: Job, bundle: Bundle, shard: int) -> Any:
        with self._lock:
            if self.ended.is_set():
                return Unavailable("the job was cancelled")
            if not self._open:
                folder = tempfile.TemporaryDirectory()
                sources = bundle.unpack(Path(folder.name))
                self._open = WorkerPool(replace(job, sources=sources)), folder
            workers, _ = self._open
            self._busy += 1
        token = cancelled.set(self.ended)
        try:
            return workers.run(shard)
        finally:
            cancelled.reset(token)
            with self._lock:
                self._busy -= 1
            self.release_after(0 if self.ended.is_set() else _IDLE_SECONDS)

    def release_after(self, seconds: float) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(seconds, self._release)
            self._timer.daemon = True
            self._timer.start()

    def _release(self) -> None:
        with self._lock:
            if self._open and not self._busy:
                (workers, folder), self._open = self._open, None
                workers.close()
                folder.cleanup()


_runs: dict[str, _Run] = {}


def _run_shard(run_id: str, job: Job, bundle: Bundle, shard: int) -> Any:
    try:
        return _runs.setdefault(run_id, _Run()).run_shard(job, bundle, shard)
    except Unavailable as error:  # returned, since Dask would log it if it were raised
        return error


def _end_run(run_id: str) -> None:
    run = _runs.setdefault(run_id, _Run())
    run.ended.set()
    run.release_after(0)
