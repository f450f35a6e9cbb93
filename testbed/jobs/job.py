"""The description of a long job."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from testbed.jobs.inventory import Files
from testbed.loading.sources import Source
from testbed.model.settings import Settings
from testbed.native.compiler import Builds
from testbed.workers.fork_server import Preload


class ShardResult(NamedTuple):
    """What the job's function returned, and the builds that its worker had used by then."""

    value: Any
    builds: Builds
    #: The plugins' files that the worker has not reported before, if the job `needs_files`.
    files: Files


#: Starts the shard with this number. The future holds its result, or the exception to raise.
Submit: TypeAlias = Callable[[int], Future[ShardResult | Exception]]
#: The second function counts the workers. It must be called about every `RECOUNT_SECONDS`.
Executor: TypeAlias = tuple[Submit, Callable[[], int]]
RECOUNT_SECONDS = 1


@dataclass(frozen=True, kw_only=True)
class Job:
    """A worker does one shard by calling `function(plugins, shard, *arguments)`.

    `plugins` is the worker's `WorkerPlugins`. The function is importable, and
    returns JSON data that depends only on what it is given.
    """

    title: str
    #: JSON data that tells this job from any other. A checkpoint keeps it.
    identity: dict[str, Any]
    shards: int
    function: Callable[..., Any]
    arguments: tuple[object, ...]
    sources: Sequence[Source]
    #: Whom a finding names.
    culprit: str
    settings: Settings
    #: A check forgives less: any crash is a finding, and so is a failure as the workers end.
    is_check: bool = False
    is_proof: bool = False
    #: Variables to add for its workers, and folders to add to their `sys.path`.
    environment: Mapping[str, str] = field(default_factory=dict)
    import_path: Sequence[str] = ()
    preloads: Sequence[Preload] = ()

    @property
    def needs_files(self) -> bool:
        return bool(self.settings.checkpoint or self.settings.scheduler)

    @property
    def needs_one_build(self) -> bool:
        """Whether all its shards must come from the same compiler, flags and CPU."""
        return self.is_check or self.is_proof
