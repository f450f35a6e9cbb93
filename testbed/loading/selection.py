"""From what the user typed (names, suites, paths and variants) to the entrants that it means."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from testbed.loading.entrants import Entrant, identify
from testbed.loading.names import disambiguate_names
from testbed.loading.paths import exists, from_path, is_path, plugins_at
from testbed.loading.ranges import is_range, sources_in_range
from testbed.loading.revisions import Tracked, split_revision
from testbed.loading.sources import Installed, Source
from testbed.loading.suites import (
    each_suite,
    installed,
    reference_of,
    suite_named,
    suite_references,
)
from testbed.model.findings import Finding
from testbed.model.settings import (
    ALL_VARIANTS,
    PathLike,
    PluginOptions,
    Settings,
    as_names,
    call_flags,
)
from testbed.util import PROJECT, log
from testbed.util.errors import InputError, did_you_mean
from testbed.util.text import listing
from testbed.workers.parallel import in_parallel

# A wheel has it inside this package, and a checkout beside the built-in evaluators.
_PACKAGE = Path(__file__).resolve().parents[1]
_IN_A_WHEEL = _PACKAGE / "catalogue"
_CATALOGUE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "evaluators" / "catalogue"


def list_plugins(*plugins: PathLike, settings: Settings | None = None) -> list[Entrant]:
    """The entrants that these names, suites and paths stand for; with none, all installed ones."""
    return [variants[0] for variants in _by_plugin(plugins, settings or Settings())]


def select(plugins: Sequence[PathLike], settings: Settings) -> list[Entrant]:
    """The entrants to work on, once for each variant.

    An unavailable plugin is skipped. If the user named it, that is an error.
    """
    chosen = []
    for variants in _by_plugin(plugins, settings):
        entrant = variants[0]
        if entrant.available or entrant.fault:
            chosen += variants
        elif entrant.is_named:
            raise InputError(f"{entrant.name} is unavailable: {entrant.unavailable}")
        else:
            log.warning("%s is skipped: %s", entrant.name, entrant.unavailable)
    return chosen


def find_in_suite(suite: str, given: PathLike, settings: Settings) -> Source:
    """One of a suite's plugins, by its short name, its full name or its path."""
    if tracked := find_tracked(given, suite):
        if is_range(tracked):
            raise InputError(f"{given} is a range of commits; name one revision")
        source, *others = _at_revision(tracked, settings)
        if others:
            raise InputError(f"{given} holds several plugins; name one")
        return source
    if is_path(given):
        return from_path(given, settings.options)
    names = (f"{suite}.{given}".lower(), str(given).lower())
    # An entry point usually has its plugin's name, which saves importing all the other plugins.
    by_label = {source.label.lower(): source for source in reversed(installed_sources())}
    for name in filter(by_label.__contains__, names):
        return by_label[name]
    entrants = list_plugins(suite, settings=replace(settings, options=PluginOptions()))
    for entrant in entrants:
        if entrant.name.lower() in names:
            return entrant.source
    try:
        return from_path(given, settings.options)
    except InputError:
        known = [entrant.name.removeprefix(f"{suite}.") for entrant in entrants]
        hint = did_you_mean(str(given), known) or f" There are {', '.join(known)}."
        raise InputError(f"{suite} has no entrant called {str(given)!r}.{hint}") from None


def installed_sources() -> list[Installed]:
    """One for each entry point, with the entry point's name as its label."""
    entries = installed(PROJECT)
    # A package reads all its metadata each time that it is asked for its name.
    packages = {each: each.name if each else "" for each in {entry.dist for entry in entries}}
    return [
        Installed(
            entry.name,
            f"the entry point {entry.name}" + (f" of {packages[entry.dist]}" if entry.dist else ""),
            reference_of(entry),
            packages[entry.dist],
        )
        for entry in entries
    ]


def _by_plugin(plugins: Sequence[PathLike], settings: Settings) -> list[list[Entrant]]:
    """For each plugin, an entrant in each variant. A plugin that plays none of them is left out."""
    found = _resolve(plugins, settings)
    asked = as_names(settings.variant)
    named = [name for name in asked if name != ALL_VARIANTS]
    for name in named:
        _require_variant(name, found)

    # So far, each entrant is in the default variant of its suite.
    in_full = {(each.suite, name) for each in found for name in (each.variant, *named)}
    in_full |= {(each.suite, name) for each in found if each.is_named for name in each.variants[:1]}

    def taken_in(entrant: Entrant, variant: str) -> Entrant:
        # A source names no variant for the default one, in which it may have stored tables already.
        source = replace(entrant.source, variant="" if variant == entrant.variant else variant)
        headline_only = (entrant.suite, variant) not in in_full
        return replace(entrant, variant=variant, source=source, headline_only=headline_only)

    chosen = []
    for entrant in found:
        if variants := _variants_to_play(entrant, asked):
            chosen.append([taken_in(entrant, variant) for variant in variants])
        elif entrant.commit and entrant.commit.history:  # it may have learnt the variant later
            log.warning("%s is skipped: it does not play %s", entrant.name, listing(named))
        elif entrant.is_named:
            own = listing(entrant.variants or [entrant.suite])
            raise InputError(f"{entrant.name} does not play {listing(named)}; it plays {own}")
    if named and not chosen:
        raise InputError(f"none of these entrants plays {listing(named)}; see `testbed list`")
    return chosen


def _resolve(plugins: Sequence[PathLike], settings: Settings) -> list[Entrant]:
    """Each plugin once, in the order in which the user gave them."""
    is_chosen = plugins or settings.catalogue
    names = [str(plugin).lower() for plugin in plugins if not is_path(plugin)]
    sources: Sequence[Source] = installed_sources() if names or not is_chosen else []
    # An entry point usually has its plugin's name, which saves importing all the other plugins.
    likely = identify([source for source in sources if source.label.lower() in names], settings)

    @cache
    def everyone() -> list[Entrant]:
        return identify(sources, settings)

    def called(name: str, entrants: Sequence[Entrant]) -> list[Entrant]:
        return [replace(e, is_named=True) for e in entrants if e.name.lower() == name.lower()]

    def meant_by_name(name: str) -> list[Entrant]:
        if name not in suite_references() and (found := called(name, likely)):
            return found
        if suite_named(name):
            return [each for each in everyone() if each.suite == name]
        if found := called(name, everyone()):
            return found
        if exists(name):
            return meant_by_path(name)
        known = [each.name for each in everyone()] + [suite.name for suite in each_suite()]
        raise InputError(f"no plugin, suite or path is called {name!r}.{did_you_mean(name, known)}")

    def meant_by_path(path: PathLike) -> list[Entrant]:
        return named([from_path(each, settings.options) for each in plugins_at(path)])

    def named(sources: Sequence[Source]) -> list[Entrant]:
        return [replace(each, is_named=True) for each in identify(sources, settings)]

    def meant_by(plugin: PathLike) -> list[list[Entrant]]:
        """For each plugin that it stands for, its entrant, or all those of its history."""
        if not (tracked := find_tracked(plugin)):
            entrants = meant_by_path(plugin) if is_path(plugin) else meant_by_name(str(plugin))
        elif is_range(tracked):
            return [[*_history(tracked, settings)]]
        else:
            entrants = named(_at_revision(tracked, settings))
        return [[each] for each in entrants]

    found = [] if is_chosen else [[each] for each in everyone()]
    for versions in (each for plugin in plugins for each in meant_by(plugin)):
        if all(versions[-1].source != known[-1].source for known in found):
            found.append(versions)
    _require_a_use_for(settings.options, [each for versions in found for each in versions])
    if settings.catalogue:
        named_too = {versions[-1].source.origin for versions in found}
        found += ([e] for e in _catalogue(settings) if e.source.origin not in named_too)
    return disambiguate_names(found)


def _catalogue(settings: Settings) -> list[Entrant]:
    """A library that cannot be installed is unavailable, and so is skipped."""
    sources = [from_path(file, PluginOptions()) for file in sorted(_CATALOGUE.glob("*.toml"))]

    def identified(source: Source) -> Entrant:
        if source.packages and not source.packages.folder.is_dir():
            log.warning("Installing %s in the cache", listing(source.packages.requires))
        return identify([source], settings)[0]

    return in_parallel(identified, sources, settings)


def find_tracked(given: PathLike, suite: str = "") -> Tracked | None:
    """None unless it is written as `PLUGIN@REVISION`. `suite` may be left out of a name."""
    plugin, revision = split_revision(given)
    if revision is None:
        return None
    names = () if is_path(plugin) else (f"{suite}.{plugin}".lower(), str(plugin).lower())
    installed = [each for each in installed_sources() if each.label.lower() in names]
    return Tracked.find(plugin, revision, installed)


def _at_revision(plugin: Tracked, settings: Settings) -> list[Source]:
    sources = plugin.sources_at(plugin.repository.commit(plugin.revision), settings)
    plugin.require_found(sources)
    return sources


def _history(plugin: Tracked, settings: Settings) -> Iterator[Entrant]:
    for entrant in identify(sources_in_range(plugin, settings), settings):
        assert entrant.commit
        commit = replace(entrant.commit, history=plugin.revision)
        # A commit that needed another tool must not keep the others from running.
        fault = None if entrant.available else Finding("unavailable", entrant.unavailable)
        yield replace(entrant, commit=commit, fault=entrant.fault or fault, is_named=True)


def _variants_to_play(entrant: Entrant, asked: Sequence[str]) -> Sequence[str]:
    own = entrant.variants or [entrant.variant]
    if not asked or not entrant.suite:  # a plugin that cannot be loaded is always reported
        return own[:1]
    # If the user names a plugin that declares no variants, it plays the ones that were asked for.
    if entrant.variant and not entrant.variants and entrant.is_named:
        return as_names([own[0] if name == ALL_VARIANTS else name for name in asked])
    return own if ALL_VARIANTS in asked else [name for name in asked if name in own]


def _require_variant(name: str, entrants: Sequence[Entrant]) -> None:
    """One of the entrants' suites must have this variant. If none has, the first says why."""
    errors = []
    for entrant in {each.suite: each for each in entrants if each.variant}.values():
        try:
            entrant.load_suite().in_variant(name)
            return
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _require_a_use_for(options: PluginOptions, entrants: Sequence[Entrant]) -> None:
    """An option that no entrant would read is refused, since the user expects it to matter."""
    if options != PluginOptions() and all(isinstance(e.source, Installed) for e in entrants):
        raise InputError("options such as --source and --lower-wins need a plugin given by path")
    if any(each.fault for each in entrants):  # the kind of a broken plugin is not known
        return
    kinds = {each.kind for each in entrants}
    if kinds == {"hooks"} and (options.name or call_flags(replace(options, lower_wins=False))):
        raise InputError(
            "--cards, --takes, --compares, --name and the like are for a function, given as "
            "FILE:FUNCTION, or for a program"
        )
    to_build = (options.sources, options.include, options.flags, options.libraries, options.workdir)
    if "hooks" not in kinds and any(to_build):
        raise InputError("--source, --include, --flag, --library and --workdir are for a C header")
