"""Running shards on an existing Dask cluster. Dask itself reruns those of a worker that dies.

A Dask worker never imports the plugin. It supervises worker processes of ours, as the host does.
"""

import logging
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from testbed.core import DISTRIBUTION, log, run_cache
from testbed.core.errors import InputError, MachineError, Unavailable, in_words
from testbed.core.findings import Fault
from testbed.jobs.bundle import Bundle
from testbed.jobs.job import Job, Submit
from testbed.jobs.worker_pool import WorkerPool
from testbed.workers.supervisor import cancelled

_CONNECT_SECONDS = 10
_DRAIN_SECONDS = 3
_POLL_SECONDS = 0.2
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
    run_id = uuid.uuid4().hex
    with _without_tracebacks(), client, _failing_once_closed(client, pending):
        try:
            _require_our_version(client)
            pool = client.get_executor(pure=False)
            # The sources point at the host's disk. Each Dask worker gets its own from the bundle.
            submit = partial(pool.submit, _run_shard, run_id, replace(job, sources=()), bundle)
            yield submit, max(1, sum(client.nthreads().values()))
        except (Fault, InputError, Unavailable):
            raise
        except Exception as error:
            if client.status != "running":  # Dask then raises errors of many types
                raise _lost(job, "the connection to its scheduler broke") from None
            if isinstance(error, distributed.KilledWorker | CancelledError | ImportError | OSError):
                raise _lost(job, str(error) or "its scheduler cancelled the shards") from None
            raise
        finally:
            with suppress(Exception):  # idle workers also stop by themselves
                client.run(_end_run, run_id, on_error="ignore")
            # Dask prints a traceback if a future is cancelled, or the client closed, while its
            # result is on the way. The shards of a run that has ended return at once.
            wait(pending, _DRAIN_SECONDS)


def _require_our_version(client: Any) -> None:
    ours = metadata.version(DISTRIBUTION)
    found = client.run(metadata.version, DISTRIBUTION, on_error="return")
    if unfit := [worker for worker, theirs in found.items() if theirs != ours]:
        raise Unavailable(f"the Dask worker {unfit[0]} needs card-testbed {ours} installed")
    if not found:
        log.warning("The scheduler has no workers yet; waiting for one.")


@contextmanager
def _failing_once_closed(client: Any, pending: Iterable[Future[Any]]) -> Iterator[None]:
    """When Dask loses its scheduler and closes the client, it may leave a future waiting."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(_POLL_SECONDS):
            for future in list(pending) if client.status == "closed" else ():
                with suppress(InvalidStateError):  # it is done already
                    future.set_exception(ConnectionError())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask logs these when it loses its scheduler, which `_lost` says in a line."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    with ExitStack() as stack:
        for handler in logging.getLogger("distributed").handlers:
            handler.addFilter(is_plain)
            stack.callback(handler.removeFilter, is_plain)
        yield


def _lost(job: Job, reason: str) -> MachineError:
    advice = "With --checkpoint FILE, a job that is lost can be resumed"
    if saved := job.settings.checkpoint:
        advice = f"The same command resumes it from {saved}, with another --scheduler or with none"
    lost = f"the cluster at {job.settings.scheduler} lost the job"
    return MachineError(f"{lost}: {reason.rstrip('.')}. {advice}.")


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
            workers, folder = self._open
            self._busy += 1
        # The run's folder lets its workers share one build of a program.
        token, run_token = cancelled.set(self.ended), run_cache.folder.set(folder.name)
        try:
            return workers.run(shard)
        finally:
            cancelled.reset(token)
            run_cache.folder.reset(run_token)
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
    except OSError as error:
        return MachineError(f"a Dask worker could not run a shard: {in_words(error)}")


def _end_run(run_id: str) -> None:
    run = _runs.setdefault(run_id, _Run())
    run.ended.set()
    run.release_after(0)
