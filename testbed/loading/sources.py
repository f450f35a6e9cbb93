"""Where a plugin comes from. The host makes a Source, and sends it to a worker to be loaded."""

import inspect
import pkgutil
import sys
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from testbed.core import PROJECT, heartbeat
from testbed.core.findings import Fault, Finding
from testbed.core.hooks import is_hook
from testbed.core.plugin import LoadedPlugin
from testbed.core.settings import PluginOptions
from testbed.core.suite import Suite
from testbed.loading.suites import each_suite, suite_at, suite_references
from testbed.workers import blame


@dataclass(frozen=True)
class Source(ABC):
    """`label` stands in for the plugin's name until that is known.

    `origin` tells a user where to find the plugin, and no two plugins have the same one.
    """

    label: str
    origin: str
    _: KW_ONLY
    options: PluginOptions = field(default_factory=PluginOptions)
    #: The entry point of the plugin's suite, once it is known. It saves each worker a search.
    suite_reference: str = field(default="", compare=False)

    @abstractmethod
    def plugin(self) -> object:
        """Import the module or object that has the hooks."""

    def load(self) -> "Loaded":
        heartbeat.doing(blame.IMPORTING)
        plugin = self.plugin()
        if inspect.isclass(plugin):
            plugin = plugin()
        reference = self.suite_reference or self._find_suite(plugin)
        suite = suite_at(reference)
        if suite is None:
            raise Fault(Finding("hook", f"The suite of {self.origin} cannot be loaded."))
        validated = suite.load_plugin(plugin, self.options)
        blame.register(suite, validated)
        heartbeat.doing("running")
        return Loaded(suite, validated, reference)

    def _find_suite(self, plugin: object) -> str:
        references = suite_references()

        def likelihood(name: str) -> tuple[bool, bool]:
            """Importing a suite takes time, so the likely ones are tried first.

            Most suites name their hooks after themselves. Next come those inside this package,
            which are quick to import.
            """
            return hasattr(plugin, f"{name}_info"), references[name].startswith(f"{PROJECT}.")

        for name in sorted(references, key=likelihood, reverse=True):
            if (suite := suite_at(references[name])) and suite.accepts_plugin(plugin):
                return references[name]
        # A plugin that lacks only its `info` hook goes to the suite that will say so.
        for reference in references.values():
            suite = suite_at(reference)
            if suite and any(name.startswith(suite.hook_prefix) for name in dir(plugin)):
                return reference
        names = ", ".join(suite.name for suite in each_suite())
        raise Fault(Finding("hook", f"{self.origin} has no hooks of any suite ({names})."))


class Loaded(NamedTuple):
    suite: Suite
    plugin: LoadedPlugin
    suite_reference: str = ""


@dataclass(frozen=True)
class Installed(Source):
    reference: str  # `module:attribute`, in which the attribute may be empty

    def plugin(self) -> object:
        return _plugin_in(pkgutil.resolve_name(self.reference))


@dataclass(frozen=True)
class PythonFile(Source):
    path: Path

    def plugin(self) -> object:
        root = import_root(self.path)
        sys.path.insert(0, str(root))
        if root != self.path.parent:  # part of a package, whose imports may be relative
            name = ".".join(self.path.relative_to(root).with_suffix("").parts)
            return _plugin_in(import_module(name.removesuffix(".__init__")))

        # Compiled afresh, since a cached .pyc can miss an edit made within the same second.
        module = ModuleType(f"testbed_plugin_{self.path.stem}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(module))
        return _plugin_in(module)


@dataclass(frozen=True)
class OtherFile(Source):
    """A file of a suite's own kind, such as a C header, as `Suite.open_plugin_file` read it."""

    opened: object

    def plugin(self) -> object:
        return self.opened


def import_root(file: Path) -> Path:
    """The folder that holds a Python file, or the outermost package that it is part of."""
    root = file.parent
    while (root / "__init__.py").is_file():
        root = root.parent
    return root


def _plugin_in(imported: object) -> object:
    """A module with no hooks of its own may hold its plugin as `plugin`, or as its one class."""
    if not isinstance(imported, ModuleType) or _has_hooks(imported):
        return imported
    classes = [
        value
        for value in vars(imported).values()
        if inspect.isclass(value) and value.__module__ == imported.__name__ and _has_hooks(value)
    ]
    return getattr(imported, "plugin", classes[0] if len(classes) == 1 else imported)


def _has_hooks(holder: object) -> bool:
    return any(is_hook(routine) for _, routine in inspect.getmembers(holder, inspect.isroutine))
