"""The worker processes of one job on one machine. Each is kept for the job's next shard."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from testbed.jobs.job import Job, ShardResult
from testbed.jobs.plugins import Plugins, new_files, start_plugins
from testbed.loading.started import stop_plugins
from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.native.compiler import builds_here, languages_used
from testbed.util.errors import Unavailable
from testbed.workers.supervisor import Worker, WorkerLost


class WorkerPool:
    """Any number of threads may call `run`. Each gets an idle worker, or a new one."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def run(self, shard: int) -> ShardResult | Exception:
        """The shard's result, or the exception to raise. Dask would log one that was raised.

        A worker that crashes may have been killed from outside, so the shard gets one more try.
        """
        try:
            try:
                return self._attempt(shard)
            except WorkerLost as lost:
                if lost.finding.kind != "crash" or (self._job.is_check and not lost.was_killed):
                    raise
                return self._attempt(shard)
        except (Fault, Unavailable) as error:
            return error
        except KeyboardInterrupt:  # on a cluster, this would stop Dask's own worker
            return Unavailable("the job was cancelled")

    def plugins(self) -> Plugins:
        """Start the job's plugins, to learn what they are."""
        with self._lent(worker := self._worker()):
            return worker.call(start_plugins, self._job.sources)

    def finish(self) -> None:
        """After the last shard: raise a Fault if a plugin fails as it cleans up or exits."""
        for worker in self._idle:
            worker.call(stop_plugins)
            worker.dismiss()
        for worker in self._idle:
            worker.finish()

    def close(self) -> None:
        """End the idle workers."""
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.dismiss()
        for worker in idle:
            worker.__exit__()

    def _attempt(self, shard: int, single_cases: bool = False) -> ShardResult:
        worker = self._worker()
        try:
            with self._lent(worker):
                return worker.call(_in_worker, self._job, shard, single_cases)
        except Fault:
            if worker.in_batch and not single_cases:
                self._attempt(shard, single_cases=True)  # its Fault names the case, if it can
            raise

    def _worker(self) -> Worker:
        job = self._job
        with self._lock:
            if self._idle:
                return self._idle.pop()
        new = Worker(job.culprit, job.settings, sanitize=job.sanitize, environment=job.environment)
        return new.__enter__()

    @contextmanager
    def _lent(self, worker: Worker) -> Iterator[None]:
        """The worker is kept for the next shard, unless the block fails."""
        try:
            yield
        except BaseException:
            worker.__exit__()
            raise
        with self._lock:
            self._idle.append(worker)


def _in_worker(job: Job, shard: int, single_cases: bool) -> ShardResult:
    heartbeat.current().single_cases = single_cases
    sys.path[:0] = [folder for folder in job.import_path if folder not in sys.path]
    value = job.function(job.sources, shard, *job.arguments)
    files = new_files(job.sources) if job.needs_files else {}
    return ShardResult(value, builds_here(languages_used), files)
