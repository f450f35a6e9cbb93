"""Long jobs, split into shards and run on local worker processes or on a Dask cluster.

Shards are merged in order, one at a time, and only a few are ever outstanding. So the total does
not depend on the number of workers, memory does not grow with the job, and a checkpoint needs only
the count of merged shards and their total.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

from testbed.jobs.bundle import Bundle, another_version, is_compiled
from testbed.jobs.checkpoints import Checkpoint
from testbed.jobs.inventory import FileNames, Files, Inventory
from testbed.jobs.job import RECOUNT_SECONDS, Executor, Job
from testbed.jobs.worker_pool import WorkerPool
from testbed.loading.sources import in_one_worker
from testbed.model.findings import Fault
from testbed.model.plugin_files import file_at
from testbed.native.compiler import BASELINE_VARIABLE, Builds, builds_here, difference
from testbed.util import log
from testbed.util.errors import InputError, Unavailable
from testbed.util.progress import progress
from testbed.util.run_cache import one_run
from testbed.util.system.cpus import usable_cores
from testbed.util.text import printable, some_of
from testbed.workers.parallel import thread_pool

_OUTSTANDING_PER_WORKER = 4


def run_job(job: Job, merge: Callable[[Any, Any], Any]) -> Any:
    """The total of all shards, where `merge(total, result)` adds one more.

    Raises the Fault of the first shard that has one.
    """
    job = replace(job, sources=in_one_worker(job.sources))
    with one_run(), Checkpoint.open(job) as checkpoint:
        if checkpoint.has_baseline_cpu:
            job = replace(job, environment={BASELINE_VARIABLE: "1"})
        with closing(WorkerPool(job)) as workers:
            if job.needs_files:
                checkpoint.begin(plugins := workers.inventory())
            if job.settings.scheduler:
                _run_on_a_cluster(job, plugins, workers, checkpoint, merge)
            else:
                _run_shards(job, _local_executor(job, workers), deque(), checkpoint, merge)
    return checkpoint.total


def _run_shards(
    job: Job,
    executor: AbstractContextManager[Executor],
    pending: deque[Future[Any]],
    checkpoint: Checkpoint,
    merge: Callable[[Any, Any], Any],
) -> None:
    with executor as (submit, count_workers), progress(job.title) as advance:
        while checkpoint.done < job.shards:
            first = checkpoint.done + len(pending)
            window = max(1, count_workers()) * _OUTSTANDING_PER_WORKER
            pending.extend(map(submit, range(first, min(job.shards, checkpoint.done + window))))
            if not wait([pending[0]], RECOUNT_SECONDS).done:
                continue
            if isinstance(result := pending[0].result(), Exception):
                raise result
            pending.popleft()
            if job.settings.scheduler:
                result = result._replace(files=_installed_here(result.files, job, checkpoint))
            checkpoint.add(result, merge)
            advance(checkpoint.done / job.shards)


def _run_on_a_cluster(
    job: Job,
    plugins: Inventory,
    workers: WorkerPool,
    checkpoint: Checkpoint,
    merge: Callable[[Any, Any], Any],
) -> None:
    """A shard may fail there for lack of a file that the plugin has never yet loaded here.

    So a shard that fails is run here. If that loads more code, the job goes on with that sent too.
    """
    from testbed.jobs import cluster

    bundle = Bundle(plugins, checkpoint.files)
    while True:
        workers.close()  # they would be idle for as long as the job takes
        pending: deque[Future[Any]] = deque()
        try:
            _run_shards(job, cluster.executor(job, bundle, pending), pending, checkpoint, merge)
            break
        except Fault as fault:
            if not bundle.sent or checkpoint.done == job.shards:
                raise
            if isinstance(here := workers.run(checkpoint.done), Exception):
                raise here from None
            checkpoint.add_files(here.files)
            earlier, bundle = bundle, Bundle(plugins, checkpoint.files)
            if bundle.sent != earlier.sent:
                continue
            if not bundle.left_out:
                raise
            opened = some_of([printable(os.path.relpath(path)) for path in bundle.left_out])
            raise InputError(
                f"{job.culprit} fails on the cluster, but not here, where it opens {opened}. A "
                f"file that it opens is sent only if its `data_files` list it. There: {fault}"
            ) from None
    if job.is_check:
        _note_another_build(checkpoint.builds)


def _installed_here(theirs: Files, job: Job, checkpoint: Checkpoint) -> Files:
    """Of the code that a Dask worker has loaded, what it was not sent, as this machine has it."""
    names, ours = FileNames(job.sources), {}
    for name, file in theirs.items():
        is_new = file.role == "code" and name not in checkpoint.files and not is_compiled(name)
        if is_new and (here := file_at(str(names.path_of(name)))):
            if here.digest != file.digest:
                raise another_version(name)
            ours[name] = here
    return ours


def _note_another_build(on_the_cluster: Builds) -> None:
    with suppress(Unavailable):  # a solver may need no compiler for its quick check
        if pair := difference(on_the_cluster, builds_here(on_the_cluster)):
            log.warning(
                "Note: the exhaustive check was of the cluster's build, and the quick check of "
                "this machine's.\n  cluster: %s\n  here:    %s",
                *pair,
            )


@contextmanager
def _local_executor(job: Job, workers: WorkerPool) -> Iterator[Executor]:
    """Each thread only supervises a worker process."""
    size = job.settings.jobs or usable_cores()
    with thread_pool(size) as threads:
        yield lambda shard: threads.submit(workers.run, shard), lambda: size
    if job.is_check:
        workers.finish()
