"""pluggy's markers, and the validation of one plugin's hooks."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import pluggy

from testbed.model.findings import Fault, Finding
from testbed.model.hook_arguments import is_plain_function, parameter_names, positional
from testbed.util import PROJECT
from testbed.util.errors import did_you_mean, misspelt_as

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class _Marked(NamedTuple):
    """An attribute of a plugin that has the decorator `hookimpl`."""

    name: str
    function: Callable[..., Any]
    options: pluggy.HookimplOpts


def has_hooks(holder: object) -> bool:
    return any(_marked_in(holder, ()))


def bind_hooks(
    plugin: object, specs: type, *, prefix: str, required: Collection[str]
) -> dict[str, Callable[..., Any]]:
    """Validate a plugin, and return its functions, which take all their arguments by position.

    The names in `required` and in the result are without the prefix. A call through pluggy costs
    as much as a thousand fast evaluations, so the functions are called directly. Each plugin gets
    a manager of its own, so that no other plugin can answer in its place.
    """
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(specs)
    known = [name for name in dir(specs) if manager.parse_hookspec_opts(specs, name) is not None]
    marked = list(_marked_in(plugin, known))
    names = [each.options["specname"] or each.name for each in marked]
    absent = [name for name in known if name not in names]

    bound: dict[str, Callable[..., Any]] = {}
    problems = []
    for name, (_, function, options) in zip(names, marked, strict=True):
        if name not in known:
            # A copy such as `quick = cache(hook)` inherits the mark, and is no mistake.
            is_copy = getattr(function, "__name__", "") in known
            is_misspelt = not is_copy and did_you_mean(name, absent)
            if (is_plain_function(function) or is_misspelt) and not options["optionalhook"]:
                problems.append(f"{name} is not a hook.{did_you_mean(name, known)}")
        elif options["wrapper"] or options["hookwrapper"]:
            problems.append(f"{name} cannot be a wrapper, since a plugin's hooks run alone.")
        elif (fitted := positional(function, getattr(specs, name))) is not None:
            bound.setdefault(name.removeprefix(prefix), fitted)
        else:
            wanted = ", ".join(parameter_names(getattr(specs, name)))
            problems.append(
                f"Parameters are matched by name, so write the hook as {name}({wanted})."
            )
    others = [name for name in dir(plugin) if name not in known and _is_function(plugin, name)]
    for name in absent:
        if _is_function(plugin, name):
            problems.append(f"{name} lacks the decorator @testbed.hookimpl.")
        elif name.removeprefix(prefix) in required and not any(name in each for each in problems):
            problems.append(f"The hook {name} is missing.{misspelt_as(name, others)}")
    if problems:
        raise Fault(Finding("hook", " ".join(problems), count=len(problems)))

    # Versions of pluggy differ in what they make of other callables.
    plain = {each.name: each.function for each in marked if is_plain_function(each.function)}
    try:
        manager.register(SimpleNamespace(**plain), "plugin")
    except pluggy.PluginValidationError as error:
        raise Fault(Finding("hook", " ".join(str(error).split()))) from None
    return bound


def _marked_in(plugin: object, known: Collection[str]) -> Iterator[_Marked]:
    """Only a property with a `known` name is evaluated."""
    manager = pluggy.PluginManager(PROJECT)
    for name in sorted({*dir(plugin), *known}):
        # The mark may be on a static or class method, or on the function inside it.
        holders = [stored := inspect.getattr_static(plugin, name, None)]
        if name in known or isinstance(stored, staticmethod | classmethod):
            holders.append(getattr(plugin, name, None))
        if options := manager.parse_hookimpl_opts(_as_a_plugin(holders), "hook"):
            yield _Marked(name, getattr(plugin, name), options)


def _as_a_plugin(holders: list[object]) -> object:
    """A plugin whose `hook` is a plain function with the attributes of these objects.

    pluggy's marker sets attributes on any callable, but its manager reads them only from a plain
    function, and so would miss a hook that is cached, partial or compiled.
    """

    def hook() -> None: ...

    for holder in holders:
        if callable(holder) or isinstance(holder, classmethod):
            with suppress(Exception):  # it may be any object of the plugin's, such as a lazy proxy
                vars(hook).update(vars(holder))
    return SimpleNamespace(hook=hook)


def _is_function(plugin: object, name: str) -> bool:
    return inspect.isroutine(inspect.getattr_static(plugin, name, None))
