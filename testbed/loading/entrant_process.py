"""Plugins in a worker process: loading, starting, retrying and stopping them.

`EntrantProcess` is the host's handle on the worker, and `WorkerPlugins` is what lives inside it.
Checks, timing, long jobs and the games' commands all run their plugins through these two.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Generic, Self, TypeVar, TypeVarTuple

from testbed.loading.sources import Loaded, Source
from testbed.model import heartbeat
from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.heartbeat import Heartbeat
from testbed.model.settings import Settings
from testbed.workers.blame import Blame
from testbed.workers.supervisor import Worker, WorkerOptions

_Plugins = TypeVar("_Plugins", bound="WorkerPlugins")
_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class WorkerPlugins:
    """The plugins of one worker. Each is loaded on first use, and stays loaded between calls.

    Work that needs to remember more between the host's calls keeps it in a subclass.
    """

    def __init__(self, *sources: Source) -> None:
        self.sources = sources
        # By origin, since a tournament may seat one solver several times.
        self._loaded: dict[str, Loaded] = {}
        self._started: set[str] = set()
        self._cleanups = ExitStack()

    def loaded(self, source: Source | None = None) -> Loaded:
        """The plugin from `source`, which by default is the first."""
        source = source or self.sources[0]
        if source.origin not in self._loaded:
            self._loaded[source.origin] = source.load()
        source.switch_to()
        return self._loaded[source.origin]

    def started(self, source: Source | None = None) -> Loaded:
        """As `loaded`, and the plugin is also set up, until `stop`."""
        source = source or self.sources[0]
        found = self.loaded(source)
        if source.origin not in self._started:
            self._cleanups.enter_context(found.suite.plugin_started(found.plugin))
            self._cleanups.callback(source.switch_to)
            self._started.add(source.origin)
        heartbeat.doing("running")  # and no longer whatever the last call ended with
        return found

    def blame(self) -> Blame:
        return Blame((each.suite, each.plugin) for each in self._loaded.values())

    def stop(self) -> None:
        """Run the cleanup of each plugin that was started."""
        heartbeat.doing("stopping")
        self._started.clear()
        self._cleanups.close()


class EntrantProcess(Generic[_Plugins]):
    """A worker that holds `plugins` for the length of a `with` block. Findings blame `name`.

    The plugins are cleaned up however the block ends. But a cleanup that fails is a finding only if
    `stop` ran it, since after an earlier fault there is nothing to gain from a second.
    """

    def __init__(self, plugins: _Plugins, name: str, settings: Settings, **options: Any) -> None:
        """`options` are the fields of `WorkerOptions`."""
        self._new_worker = partial(Worker, plugins, name, settings, WorkerOptions(**options))

    def __enter__(self) -> Self:
        self._worker = self._new_worker(Heartbeat())
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.close()

    def call(
        self, function: Callable[[_Plugins, *_Arguments], _Result], *arguments: *_Arguments
    ) -> _Result:
        """Run an importable `function(plugins, ...)` there. Any failure is a Fault here."""
        result: _Result = self._worker.call(function, arguments)
        return result

    def resume(self) -> Any:
        """Go on with a call that is waiting for its turn. See `workers/turns.py`."""
        return self._worker.resume()

    def with_the_failing_case(
        self,
        fault: Fault,
        function: Callable[[_Plugins, *_Arguments], object],
        *arguments: *_Arguments,
    ) -> Fault:
        """The fault that a call has just raised, naming the one case that causes it, if one does.

        A fault during a batch names only the batch. So the call is repeated in a new worker, which
        gives the entrant one case at a time.
        """
        last = self._worker.last_heartbeat
        if not last.in_batch:
            return fault
        self.restart(Heartbeat(block=last.block, single_cases=not last.block))
        try:
            self.call(function, *arguments)
        except Fault as again:
            if not isinstance(self.saved, CheckResult):
                return again
        if fault.finding.kind != "crash":
            return fault
        hint = "No one case causes that, so suspect the batch: as in a read past its end."
        fault.finding = replace(fault.finding, message=f"{fault.finding.message} {hint}")
        return fault

    def restart(self, first_heartbeat: Heartbeat | None = None) -> None:
        """Replace the worker by a new one, in which no plugin has been loaded."""
        self._worker.close()
        self._worker = self._new_worker(first_heartbeat or Heartbeat())

    def stop(self) -> None:
        """Clean up after work that went well, and dismiss the worker."""
        if self._worker.is_idle:
            self.call(WorkerPlugins.stop)
        self.dismiss()

    def dismiss(self) -> None:
        """Tell the worker to exit, without waiting for it, so that many can exit at once."""
        self._worker.dismiss()

    def wait(self) -> None:
        """After `stop` or `dismiss`: raise a Fault if the worker crashes as it exits."""
        self._worker.wait_for_exit()

    @property
    def saved(self) -> Sequence[Finding] | CheckResult:
        """What a check had found when it last saved its progress."""
        return self._worker.saved
