"""How a suite's own commands use entrants, which run only in worker processes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import Any, Concatenate, ParamSpec, TypeVar

from testbed.jobs import run_job
from testbed.jobs.checkpoints import saved_shards
from testbed.jobs.job import Job
from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.entrants import (
    import_finding,
    why_unavailable,
)
from testbed.loading.selection import find_in_suite
from testbed.loading.sources import Source
from testbed.model.findings import Fault
from testbed.model.plugin import LoadedPlugin
from testbed.model.settings import PathLike, Settings, as_names
from testbed.util.errors import InputError, Unavailable

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


class Connection:
    """A worker that has one entrant loaded and started. `connect` makes one."""

    def __init__(self, process: EntrantProcess[WorkerPlugins]) -> None:
        self._process = process

    def call(
        self,
        function: Callable[Concatenate[LoadedPlugin, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """Run an importable `function(solver, ...)` in the worker.

        An InputError is raised again here, unless one of the solver's hooks raised it. Any other
        failure, a crash included, is a Fault.
        """
        result: Result = self._process.call(_call, function, arguments, keywords)
        if isinstance(result, InputError):
            raise result
        return result


@contextmanager
def connect(game: str, solver: PathLike, settings: Settings | None = None) -> Iterator[Connection]:
    """Load an entrant, by short name, full name or path, in a worker that lasts for the block."""
    settings = settings or Settings()
    source = find_in_suite(game, solver, settings)
    for variant in as_names(settings.variant)[:1]:
        source = replace(source, variant=variant)
    with EntrantProcess(WorkerPlugins(source), source.label, settings) as process:
        try:
            process.call(_require_entrant, game)
        except Fault as fault:
            raise Fault(import_finding(fault)) from None
        yield Connection(process)
        process.stop()


def _added(total: Any, more: Any) -> Any:
    if not isinstance(total, dict):
        return total + more
    return total | {key: _added(total[key], n) if key in total else n for key, n in more.items()}


def map_shards(
    game: str,
    solvers: Sequence[PathLike],
    function: Callable[..., Result],
    *arguments: object,
    shards: int,
    merge: Callable[[Result, Result], Result] = _added,
    settings: Settings | None = None,
    name: str = "",
    parameters: Mapping[str, object] | None = None,
    is_proof: bool = False,
) -> Result:
    """Run a long job on local cores or on `settings.scheduler`, resuming `settings.checkpoint`.

    For each shard 0, 1, 2... a worker calls the importable `function(solvers, shard, *arguments)`,
    which returns JSON data that depends on nothing else. `merge(total, result)` returns a new
    total, and is called in the order of the shards. By default numbers are added, lists are
    joined, and dicts are merged in the same way, key by key.

    A checkpoint resumes only a job with the same seed, `name` and `parameters`, which are JSON
    data. Give both, so that checkpoints outlast changes to your code. By default they are the
    function's name and the `repr` of its arguments.

    If shards come from two builds of C, with another compiler, flags or CPU, the user gets a note.
    With `is_proof`, the job is refused instead.
    """
    settings = settings or Settings()
    sources = [find_in_suite(game, solver, settings) for solver in solvers]
    labels = {source.label for source in sources}
    job = Job(
        title=f"{game} {name or function.__name__.strip('_').replace('_', ' ')}",
        identity={
            "suite": game,
            "name": name or function.__qualname__,
            "parameters": repr(arguments) if parameters is None else dict(parameters),
        },
        shards=shards,
        function=_run_shard,
        arguments=(game, function, arguments),
        sources=sources,
        culprit=labels.pop() if len(labels) == 1 else "one of the solvers",
        settings=settings,
        is_proof=is_proof,
    )
    total: Result = run_job(job, merge)
    return total


def shards_in_checkpoint(settings: Settings) -> int:
    """How many shards the job in `settings.checkpoint` has, or 0 if none has been saved.

    If that number comes from an estimate, a job needs this to resume after the estimate changes.
    """
    return saved_shards(Path(settings.checkpoint)) if settings.checkpoint else 0


def _require_entrant(plugins: WorkerPlugins, game: str) -> None:
    for suite, plugin, _ in map(plugins.loaded, plugins.sources):
        if suite.name != game:
            raise Unavailable(f"{plugin.name} is not a plugin of the suite {game}")
        if reason := why_unavailable(plugin):
            raise Unavailable(f"{plugin.name} is unavailable: {reason}")


def _call(
    plugins: WorkerPlugins,
    function: Callable[..., Any],
    arguments: Sequence[object],
    keywords: dict[str, object],
) -> Any:
    plugin = plugins.started().plugin
    try:
        return function(plugin, *arguments, **keywords)
    except InputError as error:
        if _came_from_a_hook(error, plugin):  # then it is the plugin's mistake, and not the user's
            raise
        return error


def _came_from_a_hook(error: BaseException, plugin: LoadedPlugin) -> bool:
    hooks = {getattr(hook, "__code__", None) for hook in plugin.hooks.values()}
    if any(frame.f_code in hooks for frame, _ in walk_tb(error.__traceback__)):
        return True
    return error.__context__ is not None and _came_from_a_hook(error.__context__, plugin)


def _run_shard(
    plugins: WorkerPlugins,
    shard: int,
    game: str,
    function: Callable[..., Any],
    arguments: Sequence[object],
) -> Any:
    _require_entrant(plugins, game)
    solvers = [plugins.started(source).plugin for source in plugins.sources]
    if len({source.origin for source in plugins.sources}) > 1:
        solvers = list(map(_with_its_own_tables, solvers, plugins.sources))
    return function(solvers, shard, *arguments)


def _with_its_own_tables(solver: LoadedPlugin, source: Source) -> LoadedPlugin:
    """A process has one TESTBED_TABLES, so each call of a hook first makes it that solver's."""

    def call(hook: Callable[..., Any], /, *arguments: object, **keywords: object) -> Any:
        source.switch_to()
        return hook(*arguments, **keywords)

    return replace(solver, hooks={name: partial(call, hook) for name, hook in solver.hooks.items()})
