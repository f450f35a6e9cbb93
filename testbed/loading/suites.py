"""The suites: those installed, and games given by path. Each is imported when first needed."""

from __future__ import annotations

import ast
import os
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pluggy

from testbed.hookspecs import HostHooks
from testbed.model.suite import Suite
from testbed.util import DISTRIBUTION, PROJECT, log
from testbed.util.importing import import_shared_file

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    import click

#: An entry point's `module:attribute`, or the file of a game that is not installed.
Reference: TypeAlias = str | Path


def installed(group: str) -> list[EntryPoint]:
    """A group's entry points. Ours go first, so that the order does not depend on the disk."""
    from importlib.metadata import entry_points

    def place(entry: EntryPoint) -> tuple[bool, str]:
        return (package := entry.dist.name if entry.dist else "") != DISTRIBUTION, package

    entries = entry_points(group=group)
    # Asking a package for its name reads its metadata, which `--help` cannot afford to repeat.
    return sorted(entries, key=place) if len({e.dist for e in entries}) > 1 else list(entries)


def reference_of(entry: EntryPoint) -> str:
    """What an entry point names, as `module:attribute`. The attribute may be empty."""
    return f"{entry.module}:{entry.attr or ''}"


@cache
def suite_references() -> dict[str, str]:
    """The reference of each suite's entry point, by the entry point's name."""
    references: dict[str, str] = {}
    for entry in installed(f"{PROJECT}.suites"):
        if references.setdefault(entry.name, reference_of(entry)) != reference_of(entry):
            log.warning("two suites are called %s; %s is left out", entry.name, entry.value)
    return references


def is_inside_the_testbed(reference: Reference) -> bool:
    """Whether the suite is inside this package, as poker is.

    Such a suite is quick to import, and no other can have a `Loader` of its own.
    """
    return isinstance(reference, str) and reference.startswith(f"{PROJECT}.")


def is_game_file(path: Path) -> bool:
    """Whether it is a Python file with the hook `testbed_suite`, and is not part of a package."""

    def defines_the_hook(module: ast.Module) -> bool:
        functions = (each for each in module.body if isinstance(each, ast.FunctionDef))
        return any(function.name == "testbed_suite" for function in functions)

    has_the_hook = _is_python_with(path, "testbed_suite", defines_the_hook)
    return has_the_hook and not path.with_name("__init__.py").exists()


def is_plugin_module(path: Path) -> bool:
    """Whether it is a Python file that uses the decorator `hookimpl`, other than a game's."""

    def uses_the_decorator(module: ast.Module) -> bool:
        """As `hookimpl`, as `testbed.hookimpl`, or in an import that gives it another name."""
        nodes = product(ast.walk(module), ("id", "attr", "name"))
        return any(getattr(node, part, "") == "hookimpl" for node, part in nodes)

    return _is_python_with(path, "hookimpl", uses_the_decorator) and not is_game_file(path)


def _is_python_with(path: Path, word: str, is_in: Callable[[ast.Module], bool]) -> bool:
    """The file is parsed, and never run. One that lacks `word` is not worth parsing."""
    is_readable = path.suffix.lower() == ".py" and os.access(path, os.R_OK) and path.is_file()
    if not is_readable or word.encode() not in (source := path.read_bytes()):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):  # importing it will give them
            return is_in(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True  # so that importing it shows the user the mistake


def games_in(folder: Path) -> list[Path]:
    return [*filter(is_game_file, sorted(folder.glob("*.py")))]


@cache
def suite_at(reference: Reference) -> Suite | None:
    """None if the module offers only commands, or is broken."""
    suite: Suite | None = _call_hook(reference, "testbed_suite")
    return suite


def each_suite() -> Iterator[Suite]:
    return filter(None, map(suite_at, suite_references().values()))


def suite_named(name: str) -> Suite | None:
    """An entry point usually has its suite's name, which saves importing the other suites."""
    likely = suite_at(suite_references()[name]) if name in suite_references() else None
    if likely and likely.name == name:
        return likely
    return next((suite for suite in each_suite() if suite.name == name), None)


def suite_commands() -> Iterator[click.Command]:
    for reference in suite_references().values():
        yield from _call_hook(reference, "testbed_commands") or ()


def _call_hook(reference: Reference, hook: str) -> Any:
    """A broken suite gets a warning, and leaves the others working."""
    try:
        return next(iter(getattr(_manager(reference).hook, hook)()), None)
    except Exception as error:
        log.warning("the suite %s fails in %s: %r", str(reference).rstrip(":"), hook, error)
        return None


@cache
def _manager(reference: Reference) -> pluggy.PluginManager:
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(HostHooks)
    try:
        if isinstance(reference, Path):
            manager.register(import_shared_file(reference))
        else:
            manager.register(pkgutil.resolve_name(reference))
    except Exception as error:
        log.warning("the suite %s cannot be loaded: %s", str(reference).rstrip(":"), error)
    return manager
