"""Running shards on an existing Dask cluster. Dask itself reruns those of a worker that dies.

The job and its plugins' files go to each worker once, and a shard's task holds only its number.
Dask's own ways to share data do not suit: scattered data dies with its worker, and a worker plugin
stays on the scheduler for ever if the host is killed.
"""

import logging
import math
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from typing import Any

from testbed.jobs import dask_worker
from testbed.jobs.bundle import Bundle
from testbed.jobs.job import RECOUNT_SECONDS, Executor, Job
from testbed.model.findings import Fault
from testbed.util import DISTRIBUTION, log
from testbed.util.errors import InputError, MachineError, Unavailable

_CONNECT_SECONDS = 10
_DRAIN_SECONDS = 3
_POLL_SECONDS = 0.2
# Known workers are asked this often if they have the job, as one may restart at the same address.
_QUESTION_SECONDS = 10
# The scheduler holds a copy of the bundle for each worker that it is sending it to.
_SENT_AT_ONCE = 8
_CONNECTION_BROKE = "the connection to its scheduler broke"


@contextmanager
def executor(job: Job, bundle: Bundle, pending: Iterable[Future[Any]]) -> Iterator[Executor]:
    """`pending` holds the outstanding futures at any time."""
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
    if bundle.sent:
        log.warning("%s", bundle.listing())
    with _without_tracebacks(), client, _failing_once_closed(client, pending):
        try:
            workers = _Workers(client, run_id, job, bundle)
            if not workers.refresh():
                log.warning("The scheduler has no workers yet; waiting for one.")
            pool = client.get_executor(pure=False)
            yield partial(pool.submit, _task(), run_id), workers.refresh
            if job.is_check:
                workers.finish()
        except (Fault, InputError, Unavailable):
            raise
        except Exception as error:
            if client.status != "running":  # Dask then raises errors of many types
                raise _lost(job, _CONNECTION_BROKE) from None
            if isinstance(error, distributed.KilledWorker | CancelledError | ImportError | OSError):
                raise _lost(job, str(error) or "its scheduler cancelled the shards") from None
            raise
        finally:
            with suppress(Exception):  # idle workers also stop by themselves
                client.run(dask_worker.end_job, run_id, on_error="ignore")
            # Dask prints a traceback if a future is cancelled, or the client closed, while its
            # result is on the way. The shards of a run that has ended return at once.
            wait(pending, _DRAIN_SECONDS)


def _task() -> Callable[[str, int], Any]:
    """The scheduler unpickles each task, and it need not have the testbed installed.

    An inner function is pickled whole, and not as a name to import.
    """

    def run_shard(run_id: str, shard: int) -> Any:
        from testbed.jobs.dask_worker import run_shard

        return run_shard(run_id, shard)

    return run_shard


class _Workers:
    """The cluster's workers, which may join, leave or restart at any time."""

    def __init__(self, client: Any, run_id: str, job: Job, bundle: Bundle) -> None:
        self._client, self._run_id = client, run_id
        # The sources point at the host's disk. Each Dask worker gets its own from the bundle.
        self._job, self._bundle = replace(job, sources=()), bundle
        self._threads: dict[str, int] = {}
        self._next_count = self._next_question = -math.inf

    def refresh(self) -> int:
        """Send the job to the workers that lack it, and count the threads of all."""
        if (now := time.monotonic()) >= self._next_count:
            before, self._threads = self._threads, self._call(self._client.nthreads)
            self._next_count = now + RECOUNT_SECONDS
            if self._threads.keys() - before.keys() or now >= self._next_question:
                answers = self._ask(dask_worker.has_job, self._run_id)
                self._next_question = now + _QUESTION_SECONDS
                if lacking := [worker for worker, answer in answers.items() if answer is not True]:
                    self._send_job(lacking[:_SENT_AT_ONCE])
                if lacking[_SENT_AT_ONCE:]:
                    self._next_count = self._next_question = now
        return sum(self._threads.values())

    def finish(self) -> None:
        """After the last shard: raise a Fault if a plugin fails as it cleans up or exits."""
        for error in self._ask(dask_worker.finish_job, self._run_id).values():
            if isinstance(error, Fault | Unavailable):
                raise error

    def _send_job(self, workers: list[str]) -> None:
        ours = metadata.version(DISTRIBUTION)
        versions = self._ask(metadata.version, DISTRIBUTION, workers=workers)
        if unfit := [worker for worker, theirs in versions.items() if theirs != ours]:
            raise Unavailable(f"the Dask worker {unfit[0]} needs card-testbed {ours} installed")
        arguments = self._run_id, self._job, self._bundle
        errors = self._ask(dask_worker.receive_job, *arguments, workers=list(versions))
        for worker, error in errors.items():
            if error is not None:
                raise Unavailable(f"the Dask worker {worker} cannot load the job: {error}")

    def _ask(
        self, function: Callable[..., Any], *arguments: object, workers: list[str] | None = None
    ) -> dict[str, Any]:
        """Each worker's answer or exception. One that has just died is left out."""
        found = self._call(
            self._client.run, function, *arguments, workers=workers, on_error="return"
        )
        return {worker: each for worker, each in found.items() if not isinstance(each, OSError)}

    def _call(self, method: Callable[..., Any], *arguments: object, **keywords: object) -> Any:
        try:
            return method(*arguments, **keywords)
        except OSError:  # the client may not have noticed yet
            raise _lost(self._job, _CONNECTION_BROKE) from None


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
    """Dask logs tracebacks when it loses its scheduler. `_lost` says the same in one line."""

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
        if job.needs_one_build:
            advice += ", given the same compiler, flags and CPU"
    lost = f"the cluster at {job.settings.scheduler} lost the job"
    return MachineError(f"{lost}: {reason.rstrip('.')}. {advice}.")
