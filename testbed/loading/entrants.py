"""An entrant, and how the host learns what a plugin is without importing it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import takewhile
from typing import Any

from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.loading.sources import Source, in_one_worker
from testbed.loading.suites import is_inside_the_testbed, suite_at, suite_references
from testbed.model.findings import Commit, Fault, Finding
from testbed.model.loader import loader_of
from testbed.model.mixins import InVariant
from testbed.model.plugin import Kind, LoadedPlugin, PluginInfo
from testbed.model.settings import Settings, as_names
from testbed.model.suite import Suite
from testbed.native.compiler import find_compiler
from testbed.util.errors import InputError, MachineError, Unavailable
from testbed.workers.blame import is_importing
from testbed.workers.fork_server import Preload

# Set for a worker that was started by a plugin, as that plugin was being imported.
_NESTED = "TESTBED_NESTED"


@dataclass(frozen=True, kw_only=True)
class Entrant(PluginInfo, InVariant):
    """What a plugin says about itself, under its full name, with its suite. `list` shows these.

    `variant` is the one that it is taken in, which is empty if its suite has no variants.
    """

    suite: str
    variant: str = ""
    default_variant: str = field(default="", repr=False)
    source: Source = field(repr=False)
    kind: Kind = field(default="hooks", repr=False)
    #: Set if the plugin is unavailable through its own fault, and not for lack of something here.
    fault: Finding | None = field(default=None, repr=False)
    #: Whether the user gave its name or path, and not just its suite.
    is_named: bool = field(default=False, repr=False, compare=False)
    #: Whether its variant is in the run only because of `--variant all`, or as the first variant of
    #: a plugin that the user did not name. To keep the run short, only one workload is then timed.
    headline_only: bool = field(default=False, repr=False, compare=False)
    #: Set if the user named a revision, or a range of them.
    commit: Commit | None = field(default=None, repr=False)

    @property
    def available(self) -> bool:
        return not self.unavailable

    def load_suite(self) -> Suite:
        """Its suite, in its variant. An entrant that could not be loaded has none."""
        suite = suite_at(self.source.suite_reference)
        assert suite is not None
        return suite.in_variant(self.variant) if self.variant else suite

    def preloads(self, seed: int) -> list[Preload]:
        """Only a suite inside the testbed can have one, so no other need be imported to ask it."""
        if not is_inside_the_testbed(self.source.suite_reference):
            return []
        return list(filter(None, [loader_of(self.load_suite()).preload(seed)]))

    def to_json(self) -> dict[str, Any]:
        names = ("name", "suite", "available", "language", "summary")
        about = {name: getattr(self, name) for name in names}
        return about | {"reason": self.unavailable, "variants": list(self.variants)}


def identify(sources: Sequence[Source], settings: Settings) -> list[Entrant]:
    """Ask each plugin who it is. They share a worker, and one that fails there is asked alone.

    So is one that comes from a revision or requires packages, since its modules may have the names
    of another's.
    """
    is_nested = is_importing()
    if is_nested and _NESTED in os.environ:  # a plugin that checks itself would never stop
        raise InputError(
            "a plugin cannot check itself as it is imported; do so in a test, or under "
            '`if __name__ == "__main__":`'
        )
    environment = {_NESTED: "1"} if is_nested else {}
    entrants: list[Entrant] = []
    while remaining := sources[len(entrants) :]:
        first = remaining[0]
        together = [*takewhile(lambda each: not (each.export or each.packages), remaining)] or [
            first
        ]
        plugins = WorkerPlugins(*in_one_worker(together))
        with EntrantProcess(
            plugins, first.label, settings, environment=environment, preloads=[suite_references]
        ) as process:
            try:
                for number in range(len(together)):
                    entrants.append(process.call(_describe, number))
            except Fault as fault:
                if number == 0:
                    entrants.append(_broken(first, import_finding(fault)))
            except MachineError:
                raise
            except Unavailable as reason:
                entrants.append(_unavailable(together[number], str(reason)))
    return list(map(_with_export, entrants, sources))


def _with_export(entrant: Entrant, given: Source) -> Entrant:
    """The worker sent back a copy, and an export lasts only as long as the original is held."""
    if not given.export:
        return entrant
    source = replace(entrant.source, export=given.export)
    return replace(entrant, source=source, commit=given.export.commit)


def import_finding(fault: Fault) -> Finding:
    """The finding for a fault that was raised while a plugin was being loaded."""
    is_exception = fault.finding.kind == "exception"
    return replace(fault.finding, kind="import") if is_exception else fault.finding


def why_unavailable(plugin: LoadedPlugin) -> str:
    """In a worker: what this machine lacks to run the plugin, if anything."""
    if plugin.info.needs_compiler and not plugin.info.unavailable:
        try:
            find_compiler("C")
        except Unavailable as reason:
            return str(reason)
    return plugin.info.unavailable


def _describe(plugins: WorkerPlugins, number: int) -> Entrant:
    source = plugins.sources[number]
    suite, plugin, suite_reference = plugins.loaded(source)
    info = {each.name: getattr(plugin.info, each.name) for each in fields(PluginInfo)}
    info["name"], info["unavailable"] = plugin.name, why_unavailable(plugin)
    info["data_files"] = tuple(plugin.info.data_files)
    info["variants"] = as_names(plugin.info.variants)
    source = replace(source, suite_reference=suite_reference, shares_record_with=())
    return Entrant(
        **info,
        suite=suite.name,
        variant=suite.variant,
        default_variant=suite.default_variant,
        source=source,
        kind=plugin.kind,
    )


def _unavailable(source: Source, reason: str) -> Entrant:
    name = source.label.removesuffix(".toml")
    return Entrant(name, suite="", language="", unavailable=reason, source=source)


def _broken(source: Source, fault: Finding) -> Entrant:
    # A revision's entrant is named as a function would have been, and later gets its commit back.
    name = source.label.rpartition("@")[0].rpartition(":")[2] if source.export else source.label
    return Entrant(
        name, suite="", language="", unavailable=fault.message, source=source, fault=fault
    )
