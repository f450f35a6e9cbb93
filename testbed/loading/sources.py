"""Where a plugin comes from. The host makes a Source, and sends it to a worker to be loaded."""

import hashlib
import inspect
import os
import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from testbed.loading.exports import Export
from testbed.loading.isolation import isolate
from testbed.loading.suites import (
    Reference,
    each_suite,
    games_in,
    is_inside_the_testbed,
    suite_at,
    suite_references,
)
from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.model.hooks import has_hooks
from testbed.model.loader import loader_of
from testbed.model.packages import Packages
from testbed.model.plugin import LoadedPlugin
from testbed.model.plugin_files import Owner, files_in, recorder
from testbed.model.settings import PluginOptions
from testbed.model.suite import Suite
from testbed.util import DISTRIBUTION
from testbed.util.errors import InputError
from testbed.util.importing import functions_in, import_file
from testbed.util.text import some_of
from testbed.workers import blame
from testbed.workers.watching import watcher


@dataclass(frozen=True)
class Source(ABC):
    """`label` stands in for the plugin's name until that is known.

    `origin` tells a user where to find the plugin, and no two plugins have the same one.
    """

    label: str
    origin: str
    _: KW_ONLY
    options: PluginOptions = field(default_factory=PluginOptions)
    #: The variant to load it for. If this is empty, that is its suite's default.
    variant: str = ""
    #: Where the plugin's suite is, once it is known. It saves each worker a search.
    suite_reference: Reference = field(default="", compare=False)
    #: The plugins that share its record of files, if any do. See `in_one_worker`.
    shares_record_with: tuple[str, ...] = field(default=(), compare=False)
    #: Set if it comes from a git revision. Its paths then lead into the export.
    export: Export | None = None
    #: What its manifest requires.
    packages: Packages | None = None

    @property
    def file(self) -> Path:
        """The file that the user named, or that a named folder or module stands for."""
        return self.folder

    @property
    def folder(self) -> Path:
        """Where the plugin is. Its files are named from here, so that it can be moved."""
        return Path(os.sep)

    @property
    def is_built_in(self) -> bool:
        return False

    def switch_to(self) -> None:
        """Give TESTBED_TABLES to this plugin, and count what is loaded next among its files."""
        recorder.switch_to(*self._owner_and_tables)

    @cached_property
    def _owner_and_tables(self) -> tuple[Owner, str]:
        identity = "\n".join(self.shares_record_with) or f"{self.origin} {self.folder}"
        tables = hashlib.sha256(os.fsencode(f"{self.origin} {self.variant}")).hexdigest()[:8]
        # The name is left out, since it changes nothing that the plugin does.
        return Owner(identity, repr([replace(self.options, name=None), self.packages])), tables

    @abstractmethod
    def plugin(self) -> object:
        """Import the module or object that has the hooks."""

    def load(self) -> "Loaded":
        if self.packages:
            self.packages.activate()
        if self.export:
            for game in self._games():  # now, so that it is the working tree's that is imported
                suite_at(game)
            isolate(self.export)
        self.switch_to()  # first, since a plugin may read its tables as it is imported
        heartbeat.doing(blame.IMPORTING)
        plugin = self.plugin()
        if inspect.isclass(plugin):
            plugin = plugin()
        reference = self.suite_reference or self._find_suite(plugin)
        suite = suite_at(reference)
        if suite is None:
            raise Fault(Finding("hook", f"The suite of {self.origin} cannot be loaded."))
        if self.variant:
            suite = suite.in_variant(self.variant)
        validated = suite.load_plugin(plugin, self.options)
        for name in validated.info.data_files:
            recorder.note(files_in(self.folder / name))
        watcher.catch_up()
        heartbeat.doing("running")
        return Loaded(suite, validated, reference)

    def _games(self) -> list[Path]:
        """The games that it may belong to without their being installed."""
        return []

    def _find_suite(self, plugin: object) -> Reference:
        """Importing a suite takes time, so the likely ones are tried first."""
        for game in self._games():
            if _has_a_hook_of(game, plugin):
                return game
        installed = suite_references()
        # Most suites name their hooks after themselves.
        likely = [each for name, each in installed.items() if hasattr(plugin, f"{name}_info")]
        inside = filter(is_inside_the_testbed, installed.values())
        for reference in (*likely, *inside, *installed.values()):
            if (suite := suite_at(reference)) and loader_of(suite).accepts(plugin):
                return reference
        # A plugin that lacks only its `info` hook goes to the suite that will say so.
        for reference in installed.values():
            if _has_a_hook_of(reference, plugin):
                return reference
        names = ", ".join(suite.name for suite in each_suite())
        message = f"{self.origin} has no hooks of any suite ({names})."
        if isinstance(plugin, ModuleType) and (functions := functions_in(plugin)):
            message += (
                f" To enter one of its functions, write {self.origin}:FUNCTION. "
                f"It has {some_of(functions)}."
            )
        raise Fault(Finding("hook", message))


class Loaded(NamedTuple):
    suite: Suite
    plugin: LoadedPlugin
    suite_reference: Reference = ""


@dataclass(frozen=True)
class Installed(Source):
    reference: str  # `module:attribute`, in which the attribute may be empty
    distribution: str = ""

    @property
    def package(self) -> str:
        return re.split("[.:]", self.reference)[0]

    @property
    def folder(self) -> Path:
        spec = find_spec(self.package)  # which imports nothing
        if spec and spec.submodule_search_locations:
            return Path(next(iter(spec.submodule_search_locations))).resolve()
        return Path((spec and spec.origin) or "").resolve().parent

    @property
    def is_built_in(self) -> bool:
        return self.distribution == DISTRIBUTION

    def plugin(self) -> object:
        return _plugin_in(pkgutil.resolve_name(self.reference))


@dataclass(frozen=True)
class PythonFile(Source):
    path: Path

    @property
    def file(self) -> Path:
        return self.path

    @property
    def folder(self) -> Path:
        return self.path.parent

    def plugin(self) -> object:
        return _plugin_in(import_file(self.path))

    def _games(self) -> list[Path]:
        """Those in its folder. Every revision of a solver is judged by the working tree's game."""
        today = games_in(self.export.working_path(self.folder)) if self.export else []
        return today or games_in(self.folder)


@dataclass(frozen=True)
class OtherFile(Source):
    """A plugin of a suite's own kind, such as a C header or a function, as the suite opened it."""

    opened: object
    parent: Path
    path: Path

    @property
    def file(self) -> Path:
        return self.path

    @property
    def folder(self) -> Path:
        return self.parent

    def plugin(self) -> object:
        return self.opened


@dataclass(frozen=True)
class Unopened(Source):
    """A plugin at a revision that lacks it, or at which it cannot be opened."""

    path: Path
    finding: Finding

    @property
    def file(self) -> Path:
        return self.path

    def plugin(self) -> object:
        raise Fault(self.finding)


def in_one_worker(sources: Sequence[Source]) -> list[Source]:
    """The sources, ready to be loaded by one process.

    Python imports a module once, so there is no seeing that a second plugin uses it too. These
    plugins therefore share a record of their files, apart from the one that each has when it runs
    alone. A built-in keeps its own, since it loads no code of the others.
    """
    for old, other in permutations(sources, 2):
        if old.export and other.export != old.export and _may_clash(other, old.export):
            raise InputError(
                f"{old.label} and {other.label} cannot play in one process, since Python would "
                "give both the same modules. Let each play against an installed solver"
            )
    others = tuple({f"{e.origin} {e.folder}": None for e in sources if not e.is_built_in})
    if len(others) < 2:
        return list(sources)
    return [e if e.is_built_in else replace(e, shares_record_with=others) for e in sources]


def _may_clash(source: Source, export: Export) -> bool:
    is_beside = not source.is_built_in and export.path_for(source.folder) != source.folder
    return is_beside or source.export is not None


def _plugin_in(imported: object) -> object:
    """A module with no hooks of its own may hold its plugin as `plugin`, or as its one class."""
    if not isinstance(imported, ModuleType) or has_hooks(imported):
        return imported
    classes = [
        value
        for value in vars(imported).values()
        if inspect.isclass(value) and value.__module__ == imported.__name__ and has_hooks(value)
    ]
    return getattr(imported, "plugin", classes[0] if len(classes) == 1 else imported)


def _has_a_hook_of(reference: Reference, plugin: object) -> bool:
    if not (suite := suite_at(reference)):
        return False
    return any(name.startswith(loader_of(suite).hook_prefix) for name in dir(plugin))
