"""The worker processes of one job on one machine. Each is kept for the job's next shard."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeAlias

from testbed.jobs.inventory import Inventory, JobPlugins
from testbed.jobs.job import Job, ShardResult
from testbed.loading.entrant_process import EntrantProcess
from testbed.model.findings import Fault
from testbed.native.compiler import builds_here, languages_used
from testbed.util.errors import Unavailable
from testbed.workers.supervisor import WorkerLost

_Process: TypeAlias = EntrantProcess[JobPlugins]


class WorkerPool:
    """Any number of threads may call `run`. Each gets an idle worker, or a new one."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._idle: list[_Process] = []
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

    def inventory(self) -> Inventory:
        """Start the job's plugins, to learn what they are."""
        with self._borrowed() as process:
            return process.call(JobPlugins.inventory)

    def finish(self) -> None:
        """After the last shard: raise a Fault if a plugin fails as it cleans up or exits."""
        for process in self._idle:
            process.stop()
        for process in self._idle:
            process.wait()

    def close(self) -> None:
        """End the idle workers."""
        with self._lock:
            idle, self._idle = self._idle, []
        with ExitStack() as stack:
            for process in idle:
                stack.push(process).dismiss()

    def _attempt(self, shard: int) -> ShardResult:
        with self._borrowed() as process:
            try:
                return process.call(_run_shard, self._job, shard)
            except Fault as fault:
                raise process.with_the_failing_case(fault, _run_shard, self._job, shard) from None

    @contextmanager
    def _borrowed(self) -> Iterator[_Process]:
        """An idle worker or a new one. It is kept for the next shard, unless the block fails."""
        with self._lock:
            idle = self._idle.pop() if self._idle else None
        with ExitStack() as stack:
            process = stack.push(idle) if idle else stack.enter_context(self._new_process())
            yield process
            stack.pop_all()
        with self._lock:
            self._idle.append(process)

    def _new_process(self) -> _Process:
        job = self._job
        return EntrantProcess(
            JobPlugins(*job.sources),
            job.culprit,
            job.settings,
            sanitize=job.is_check and job.settings.sanitize,
            environment=job.environment,
            preloads=job.preloads,
        )


def _run_shard(plugins: JobPlugins, job: Job, shard: int) -> ShardResult:
    sys.path[:0] = [folder for folder in job.import_path if folder not in sys.path]
    value = job.function(plugins, shard, *job.arguments)
    files = plugins.new_files() if job.needs_files else {}
    return ShardResult(value, builds_here(languages_used), files)
