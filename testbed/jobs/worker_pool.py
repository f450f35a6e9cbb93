"""The worker processes of one job on one machine. Each is kept for the job's next shard."""

import threading
from collections.abc import Callable
from typing import Any

from testbed.core import heartbeat
from testbed.core.errors import Unavailable
from testbed.core.findings import Fault
from testbed.jobs.job import Job, ShardResult
from testbed.loading.started import stop_plugins
from testbed.native.builds import builds_here, languages_used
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
        job = self._job
        with self._lock:
            idle = self._idle.pop() if self._idle else None
        worker = idle or Worker(job.culprit, job.settings, sanitize=job.sanitize).__enter__()
        arguments = (job.sources, shard, *job.arguments)
        try:
            result = worker.call(_in_worker, job.function, arguments, single_cases)
        except BaseException as error:
            in_batch = isinstance(error, Fault) and worker.in_batch
            worker.__exit__()
            if in_batch and not single_cases:  # this raises a Fault that names the case, if it can
                self._attempt(shard, single_cases=True)
            raise
        with self._lock:
            self._idle.append(worker)
        return result


def _in_worker(
    function: Callable[..., Any], arguments: tuple[object, ...], single_cases: bool
) -> ShardResult:
    heartbeat.current().single_cases = single_cases
    value = function(*arguments)
    return ShardResult(value, builds_here(languages_used))
