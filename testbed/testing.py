"""For a plugin's own test suite."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any
from unittest.mock import patch

from testbed.checking import check
from testbed.model.findings import CheckResult, finding_lines
from testbed.model.settings import PathLike, Settings
from testbed.util.errors import InputError

__all__ = ["assert_conforms"]


def assert_conforms(
    plugin: PathLike | ModuleType | Callable[..., Any],
    settings: Settings | None = None,
    *,
    variant: str | None = None,
    **options: Any,
) -> CheckResult:
    """Check one plugin (a function, a name, a path or a module), and fail with its findings.

    The check is that of `testbed check`, unless `settings` say otherwise. `options` are fields of
    `PluginOptions`, as in `assert_conforms(score, cards="10s", lower_wins=True)`. The check is of
    one variant: `variant`, or else the plugin's first.
    """
    __tracebackhide__ = True  # pytest shows the caller's line, not this one
    if isinstance(plugin, ModuleType):
        plugin = str(plugin.__file__)
    target = _reference_to(plugin) if callable(plugin) else plugin
    settings = settings or Settings()
    settings = replace(settings, options=replace(settings.options, **options))
    settings = replace(settings, variant=variant or settings.variant)
    # A function's file may import from folders that only this process knows, as pytest adds some.
    search_path = {"PYTHONPATH": os.pathsep.join(sys.path)} if callable(plugin) else {}
    with patch.dict(os.environ, search_path):
        results = check(target, settings=settings)
    if len(results) != 1:
        raise AssertionError(f"{target} stands for {len(results)} plugins or variants, not one")
    (result,) = results
    if not result.passed:
        findings = finding_lines(result.findings)
        raise AssertionError("\n".join([f"{result.label} failed the check:", *findings]))
    return result


def _reference_to(function: Callable[..., Any]) -> str:
    """`FILE:FUNCTION`. The check runs in another process, which must be able to import it."""
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    file, name = getattr(module, "__file__", None), getattr(function, "__qualname__", "")
    found: object = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if module and file:
        place = file if file.endswith(".py") else module.__name__
        names = [name] if found == function else []
        names += [each for each, value in vars(module).items() if value is function]
        if names:
            return f"{place}:{names[0]}"
    raise InputError(
        f"{name or 'this function'} cannot be imported by the process that checks it. Define a "
        "function at the top level of a file, and give that"
    )
