"""The part of a job that runs inside a Dask worker. `cluster.py` calls these functions.

A Dask worker never imports the plugin. It supervises worker processes of ours, as the host does.
Only `run_shard` is a Dask task. The others run in Dask's event loop, so they must never block.
"""

import asyncio
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from testbed.jobs.bundle import Bundle
from testbed.jobs.job import Job, ShardResult
from testbed.jobs.worker_pool import WorkerPool
from testbed.model.findings import Fault
from testbed.util import run_cache
from testbed.util.errors import MachineError, Unavailable, in_words
from testbed.workers.supervisor import cancelled

# A host that is killed cannot say that its job is over, so a run that it has not asked about for
# this long is dropped. A host is silent while it sends a bundle, and that may take minutes.
_SILENT_SECONDS = 300
_POLL_SECONDS = 0.5


def has_job(run_id: str) -> bool:
    """Asking also tells the worker that the host is alive."""
    return _run(run_id).received.is_set()


def receive_job(run_id: str, job: Job, bundle: Bundle) -> None:
    _run(run_id).receive(job, bundle)


def run_shard(run_id: str, shard: int) -> ShardResult | Exception:
    """An error is returned, since Dask would log it if it were raised."""
    from distributed import Reschedule

    run = _run(run_id)
    if not run.received.wait(_POLL_SECONDS) and not run.ended.is_set():
        raise Reschedule  # the host will soon notice this worker, or else Dask drops the task
    try:
        return run.run_shard(shard)
    except Unavailable as error:
        return error
    except OSError as error:
        return MachineError(f"a Dask worker could not run a shard: {in_words(error)}")


async def finish_job(run_id: str) -> Exception | None:
    return await asyncio.to_thread(_run(run_id).finish)


def end_job(run_id: str) -> None:
    _run(run_id).ended.set()


class _Run:
    """The unpacked files and the worker processes of one run of a job."""

    def __init__(self) -> None:
        self.received, self.ended = threading.Event(), threading.Event()
        self.last_used = time.monotonic()
        self.busy = 0
        self._lock = threading.Condition()
        self._packed: tuple[Job, Bundle] | None = None
        self._unpacked: tuple[WorkerPool, str] | None = None
        self._cleanups = ExitStack()

    def receive(self, job: Job, bundle: Bundle) -> None:
        self._packed = job, bundle
        self.received.set()

    def run_shard(self, shard: int) -> ShardResult | Exception:
        with self._lock:
            if self._packed and not self.ended.is_set():
                self._unpacked, self._packed = self._unpack(*self._packed), None
            if self.ended.is_set() or not self._unpacked:
                return Unavailable("the job was cancelled")
            workers, folder = self._unpacked
            self.busy += 1
        # The run's folder lets its workers share one build of a program.
        token, run_token = cancelled.set(self.ended), run_cache.folder.set(folder)
        try:
            return workers.run(shard)
        finally:
            cancelled.reset(token)
            run_cache.folder.reset(run_token)
            with self._lock:
                self.busy -= 1
                self._lock.notify_all()

    def finish(self) -> Exception | None:
        with self._lock:
            self._lock.wait_for(lambda: not self.busy)
            try:
                if self._unpacked:
                    self._unpacked[0].finish()
            except (Fault, Unavailable) as error:
                return error
        return None

    def close(self) -> None:
        self.ended.set()
        with self._lock:
            self._lock.wait_for(lambda: not self.busy)
            self._packed = self._unpacked = None
            self._cleanups.close()

    def _unpack(self, job: Job, bundle: Bundle) -> tuple[WorkerPool, str]:
        folder = self._cleanups.enter_context(tempfile.TemporaryDirectory())
        workers = WorkerPool(bundle.unpack(job, Path(folder)))
        self._cleanups.callback(workers.close)
        return workers, folder


_runs: dict[str, _Run] = {}
_runs_lock = threading.Lock()


def _run(run_id: str) -> _Run:
    with _runs_lock:
        if run_id not in _runs:
            _runs[run_id] = _Run()
            threading.Thread(target=_clean_up, args=(run_id, _runs[run_id]), daemon=True).start()
        _runs[run_id].last_used = time.monotonic()
        return _runs[run_id]


def _clean_up(run_id: str, run: _Run) -> None:
    """A run that has ended is closed at once, but is remembered, to cancel its queued shards."""
    while True:
        time.sleep(_POLL_SECONDS)
        with _runs_lock:
            is_forgotten = not run.busy and time.monotonic() - run.last_used > _SILENT_SECONDS
            if is_forgotten:
                del _runs[run_id]
        if is_forgotten or run.ended.is_set():
            run.close()
        if is_forgotten:
            return
