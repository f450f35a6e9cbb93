"""From what the user typed (names, suites and paths) to the entrants that it means."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from testbed.loading.paths import exists, from_path, is_path, names_for_namesakes, plugins_at
from testbed.loading.sources import Installed, Source, in_one_worker
from testbed.loading.suites import (
    each_suite,
    installed,
    reference_of,
    suite_at,
    suite_named,
    suite_references,
)
from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.model.plugin import Kind, LoadedPlugin, PluginInfo
from testbed.model.settings import PathLike, PluginOptions, Settings, as_names
from testbed.model.suite import Suite
from testbed.model.variants import ALL_VARIANTS, InVariant
from testbed.native.compiler import find_compiler
from testbed.util import PROJECT, log
from testbed.util.errors import InputError, Unavailable, did_you_mean
from testbed.util.files import without_local_paths
from testbed.util.text import listing
from testbed.workers.blame import IMPORTING
from testbed.workers.supervisor import Worker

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
    _source: Source = field(repr=False)
    # Set if the plugin is unavailable through its own fault, and not for lack of something here.
    _fault: Finding | None = field(default=None, repr=False)
    _kind: Kind = field(default="hooks", repr=False)
    # Set if the user asked for neither this variant nor an entrant that plays it by default.
    _is_extra: bool = field(default=False, repr=False)

    @property
    def available(self) -> bool:
        return not self.unavailable

    def to_json(self) -> dict[str, Any]:
        names = ("name", "suite", "available", "language", "summary")
        fields = {name: getattr(self, name) for name in names}
        return fields | {"reason": self.unavailable, "variants": list(self.variants)}


def suite_of(entrant: Entrant) -> Suite | None:
    """In its default variant. None if the entrant could not be loaded."""
    reference = entrant._source.suite_reference
    return suite_at(reference) if reference else None


def is_built_in(entrant: Entrant) -> bool:
    return entrant._source.is_built_in


def list_plugins(*plugins: PathLike, settings: Settings | None = None) -> list[Entrant]:
    """The entrants that these names, suites and paths stand for; with none, all installed ones."""
    settings = settings or Settings()
    return [each[0] for each, _ in _in_variants(_resolve(plugins, settings), settings)]


def select(plugins: Sequence[PathLike], settings: Settings) -> list[Entrant]:
    """The entrants to work on, once for each variant.

    An unavailable one is skipped, unless it was asked for by name.
    """
    chosen = []
    for in_each_variant, by_name in _in_variants(_resolve(plugins, settings), settings):
        entrant = in_each_variant[0]
        if entrant.available or entrant._fault:
            chosen += in_each_variant
        elif by_name:
            raise InputError(f"{entrant.name} is unavailable: {entrant.unavailable}")
        else:
            log.warning("%s is skipped: %s", entrant.name, entrant.unavailable)
    return chosen


def installed_sources() -> list[Installed]:
    """One for each entry point, with the entry point's name as its label."""
    return [
        Installed(
            entry.name,
            f"the entry point {entry.name}" + (f" of {entry.dist.name}" if entry.dist else ""),
            reference_of(entry),
            entry.dist.name if entry.dist else "",
        )
        for entry in installed(PROJECT)
    ]


def identify(sources: Sequence[Source], settings: Settings) -> list[Entrant]:
    """Ask each plugin who it is. They share a worker, and one that fails there is asked alone."""
    is_nested = heartbeat.current().activity.decode(errors="replace") == IMPORTING
    if is_nested and _NESTED in os.environ:  # a plugin that checks itself would never stop
        raise InputError(
            "a plugin cannot check itself as it is imported; do so in a test, or under "
            '`if __name__ == "__main__":`'
        )
    environment = {_NESTED: "1"} if is_nested else {}
    entrants: list[Entrant] = []
    while len(entrants) < len(sources):
        first = len(entrants)
        with Worker(sources[first].label, settings, environment=environment) as worker:
            try:
                for source in in_one_worker(sources[first:]):
                    entrants.append(worker.call(_identify_in_worker, source))
            except Fault as fault:
                if len(entrants) == first:
                    entrants.append(_broken(sources[first], import_finding(fault)))
    return entrants


def import_finding(fault: Fault) -> Finding:
    """The finding for a fault that was raised while a plugin was being loaded."""
    is_exception = fault.finding.kind == "exception"
    return replace(fault.finding, kind="import") if is_exception else fault.finding


def why_unavailable(plugin: LoadedPlugin) -> str:
    if plugin.info.needs_compiler and not plugin.info.unavailable:
        try:
            find_compiler("C")
        except Unavailable as reason:
            return str(reason)
    return plugin.info.unavailable


def _identify_in_worker(source: Source) -> Entrant:
    suite, plugin, suite_reference = source.load()
    info = {each.name: getattr(plugin.info, each.name) for each in fields(PluginInfo)}
    info["name"], info["unavailable"] = plugin.name, why_unavailable(plugin)
    info["data_files"] = tuple(plugin.info.data_files)
    info["variants"] = as_names(plugin.info.variants)
    source = replace(source, suite_reference=suite_reference, company=())
    return Entrant(
        **info,
        suite=suite.name,
        variant=suite.variant,
        default_variant=suite.default_variant,
        _source=source,
        _kind=plugin.kind,
    )


def _broken(source: Source, fault: Finding) -> Entrant:
    return Entrant(
        source.label, suite="", language="", unavailable=fault.message, _source=source, _fault=fault
    )


def _resolve(plugins: Sequence[PathLike], settings: Settings) -> list[tuple[Entrant, bool]]:
    """Each entrant once, in the order asked for, with whether it was asked for by name or path."""
    names = [str(plugin).lower() for plugin in plugins if not is_path(plugin)]
    sources: Sequence[Source] = installed_sources() if names or not plugins else []
    # An entry point usually has its plugin's name, which saves importing all the other plugins.
    likely = identify([source for source in sources if source.label.lower() in names], settings)

    longer_names = names_for_namesakes(plugins)

    @cache
    def everyone() -> list[Entrant]:
        return identify(sources, settings)

    def called(name: str, entrants: Sequence[Entrant]) -> list[tuple[Entrant, bool]]:
        return [(each, True) for each in entrants if each.name.lower() == name.lower()]

    def meant_by_name(name: str) -> list[tuple[Entrant, bool]]:
        if name not in suite_references() and (found := called(name, likely)):
            return found
        if suite_named(name):
            return [(each, False) for each in everyone() if each.suite == name]
        if found := called(name, everyone()):
            return found
        if exists(name):
            return meant_by_path(name)
        known = [each.name for each in everyone()] + [suite.name for suite in each_suite()]
        hint = did_you_mean(name, known)
        raise InputError(f"no plugin, suite or path is called {name!r}.{hint}")

    def meant_by_path(path: PathLike) -> list[tuple[Entrant, bool]]:
        options = replace(settings.options, name=settings.options.name or longer_names.get(path))
        sources = [from_path(each, options) for each in plugins_at(path)]
        return [(each, True) for each in identify(sources, settings)]

    found = [] if plugins else [(each, False) for each in everyone()]
    for plugin in plugins:
        found += meant_by_path(plugin) if is_path(plugin) else meant_by_name(str(plugin))
    all_installed = all(isinstance(each._source, Installed) for each, _ in found)
    if all_installed and settings.options != PluginOptions():
        raise InputError("options such as --source and --lower-wins need a plugin given by path")
    if not any(each._fault for each, _ in found):
        _require_a_use_for(settings.options, {each._kind for each, _ in found})
    return list(_one_of_each_name(found))


def _variants_to_play(entrant: Entrant, asked: Sequence[str], by_name: bool) -> Sequence[str]:
    own = entrant.variants or [entrant.variant]
    if not asked or not entrant.suite:  # a plugin that cannot be loaded is always reported
        return own[:1]
    if entrant.variant and not entrant.variants and by_name:  # the user says what it plays
        return as_names([own[0] if name == ALL_VARIANTS else name for name in asked])
    return own if ALL_VARIANTS in asked else [name for name in asked if name in own]


def _in_variants(
    found: Sequence[tuple[Entrant, bool]], settings: Settings
) -> list[tuple[list[Entrant], bool]]:
    """Each entrant in each of the variants that are asked for. One that plays none is left out."""
    asked = as_names(settings.variant)
    named = [name for name in asked if name != ALL_VARIANTS]
    for name in named:
        _require_variant(name, [each for each, _ in found if each.variant])

    chosen = []
    for entrant, by_name in found:
        if variants := _variants_to_play(entrant, asked, by_name):
            suites_default, its_default = entrant.variant, entrant.variants[:1]
            wanted = [suites_default, *named, *(its_default if by_name else ())]
            chosen.append(([_taken_in(entrant, v, v not in wanted) for v in variants], by_name))
        elif by_name:
            own = listing(entrant.variants or [entrant.suite])
            raise InputError(f"{entrant.name} does not play {listing(named)}; it plays {own}")
    if named and not chosen:
        raise InputError(f"none of these entrants plays {listing(named)}; see `testbed list`")
    return chosen


def _require_variant(name: str, entrants: Sequence[Entrant]) -> None:
    """One of their suites must have it. The error is that of the first."""
    errors = []
    for suite in filter(None, map(suite_of, {each.suite: each for each in entrants}.values())):
        try:
            suite.in_variant(name)
            return
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _taken_in(entrant: Entrant, variant: str, is_extra: bool) -> Entrant:
    # It was identified in its suite's default variant, and may have stored tables for that.
    source = replace(entrant._source, variant="" if variant == entrant.variant else variant)
    return replace(entrant, variant=variant, _source=source, _is_extra=is_extra)


def _require_a_use_for(options: PluginOptions, kinds: set[Kind]) -> None:
    if kinds == {"hooks"} and (options.cards or options.takes or options.compares or options.name):
        raise InputError(
            "--cards, --takes, --compares and --name are for a function, given as FILE:FUNCTION, "
            "or for a program"
        )
    to_build = (options.sources, options.include, options.flags, options.libraries, options.workdir)
    if "hooks" not in kinds and any(to_build):
        raise InputError("--source, --include, --flag, --library and --workdir are for a C header")


def _one_of_each_name(found: Sequence[tuple[Entrant, bool]]) -> Iterator[tuple[Entrant, bool]]:
    """The first keeps a name. A different plugin with the same one fails, under a numbered name."""
    holders: dict[str, list[Source]] = {}
    for entrant, by_name in found:
        sources = holders.setdefault(entrant.name.lower(), [])
        if entrant._source in sources:
            continue
        sources.append(entrant._source)
        if len(sources) > 1:
            message = without_local_paths(
                f"Two plugins are called {entrant.name}: {sources[0].origin} and "
                f"{entrant._source.origin}. The second was left out; rename one of them."
            )
            fault = entrant._fault or Finding("duplicate_name", message)
            name = f"{entrant.name}#{len(sources)}"
            entrant = replace(entrant, name=name, unavailable=fault.message, _fault=fault)
        yield entrant, by_name
