"""pluggy's markers, and finding, validating and calling one plugin's hooks."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from types import SimpleNamespace
from typing import Any, TypeAlias

import pluggy

from testbed.model.findings import Fault, Finding
from testbed.util import PROJECT
from testbed.util.errors import did_you_mean, misspelt_as

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

_Function: TypeAlias = Callable[..., Any]


def has_hooks(plugin: object) -> bool:
    return any(_marked_attributes(plugin, ()))


def bind_hooks(
    plugin: object, specs: type, *, prefix: str, required: Collection[str]
) -> dict[str, _Function]:
    """Validate a plugin, and return its functions, which take all their arguments by position.

    The names in `required` and in the result are without the prefix. A call through pluggy costs
    as much as a thousand fast evaluations, so the functions are called directly. Each plugin gets
    a manager of its own, so that no other plugin can answer in its place.
    """
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(specs)
    known = {name: hook.spec.argnames for name, hook in vars(manager.hook).items()}
    marked = dict(_marked_attributes(plugin, known))
    absent = sorted(known.keys() - {opts["specname"] or name for name, opts in marked.items()})

    bound: dict[str, _Function] = {}
    problems = []
    for attribute, options in marked.items():
        name, function = options["specname"] or attribute, getattr(plugin, attribute)
        if name not in known:
            # A copy such as `quick = cache(hook)` inherits the mark, and is no mistake.
            is_copy = getattr(function, "__name__", "") in known
            is_misspelt = not is_copy and did_you_mean(name, absent)
            if (_is_plain_function(function) or is_misspelt) and not options["optionalhook"]:
                problems.append(f"{name} is not a hook.{did_you_mean(name, known)}")
        elif options["wrapper"] or options["hookwrapper"]:
            problems.append(f"{name} cannot be a wrapper, since a plugin's hooks run alone.")
        elif (matched := _matched_by_name(function, list(known[name]))) is not None:
            bound.setdefault(name.removeprefix(prefix), matched)
        else:
            wanted = f"{name}({', '.join(known[name])})"
            if getattr(function, "__name__", attribute) != attribute:  # it may be a decorator's
                wanted += ", and use functools.wraps in any decorator on it"
            problems.append(f"Parameters are matched by name, so write the hook as {wanted}.")
    for name in absent:
        if _is_function(plugin, name):
            problems.append(f"{name} lacks the decorator @testbed.hookimpl.")
        elif name.removeprefix(prefix) in required and not any(name in each for each in problems):
            others = [n for n in dir(plugin) if n not in known and _is_function(plugin, n)]
            problems.append(f"The hook {name} is missing.{misspelt_as(name, others)}")
    if problems:
        raise Fault(Finding("hook", " ".join(problems), count=len(problems)))

    # pluggy validates only plain functions, since its versions differ on other callables.
    plain = {name: f for name in marked if _is_plain_function(f := getattr(plugin, name))}
    try:
        manager.register(SimpleNamespace(**plain), "plugin")
    except pluggy.PluginValidationError as error:
        raise Fault(Finding("hook", " ".join(str(error).split()))) from None
    return bound


def _marked_attributes(
    plugin: object, hook_names: Collection[str]
) -> Iterator[tuple[str, pluggy.HookimplOpts]]:
    """The name of each attribute that has the decorator `hookimpl`, and the decorator's options.

    pluggy's marker sets attributes on any callable, but its manager reads them only from a plain
    function. So that a cached, partial or compiled hook is found, they are copied to a stand-in.
    """
    manager = pluggy.PluginManager(PROJECT)
    for name in sorted({*dir(plugin), *hook_names}):
        # The mark may be on a static or class method, or on the function inside it. A property is
        # evaluated only if it has the name of a hook.
        holders = [stored := inspect.getattr_static(plugin, name, None)]
        if name in hook_names or isinstance(stored, staticmethod | classmethod):
            holders.append(getattr(plugin, name, None))

        def stand_in() -> None: ...

        for holder in holders:
            if callable(holder) or isinstance(holder, classmethod):
                with suppress(Exception):  # it may be any object, such as a lazy proxy
                    vars(stand_in).update(vars(holder))
        as_a_plugin = SimpleNamespace(hook=stand_in)
        if vars(stand_in) and (options := manager.parse_hookimpl_opts(as_a_plugin, "hook")):
            yield name, options


def _matched_by_name(hook: _Function, names: list[str]) -> _Function | None:
    """`hook` as a function of the arguments `names`, in order; None if it cannot be one.

    As in pluggy, a hook may name any of the arguments, in any order.
    """
    try:
        signature = inspect.signature(hook)
        parameters = signature.parameters.values()
        positional = (each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD)
        leading = list(takewhile(names.__contains__, positional))
        keywords = {n: names.index(n) for n in signature.parameters if n in {*names} - {*leading}}
        signature.bind(*leading, **keywords)
    except (TypeError, ValueError):  # it has no signature, or needs an argument that there is not
        return None
    if leading == names:
        return hook  # so that a timed loop pays for no call of ours
    takes_unnamed = any(each.kind == each.VAR_POSITIONAL for each in parameters)
    if takes_unnamed and len(leading) + len(keywords) < len(names):
        return None  # it may be waiting for the arguments that it does not name
    places = [names.index(name) for name in leading]
    if not keywords:
        return lambda *arguments: hook(*[arguments[place] for place in places])
    return lambda *arguments: hook(
        *[arguments[place] for place in places],
        **{name: arguments[place] for name, place in keywords.items()},
    )


def _is_plain_function(function: object) -> bool:
    """Whether it is a Python function or method, and not cached, partial or compiled."""
    return inspect.isfunction(function.__func__ if inspect.ismethod(function) else function)


def _is_function(plugin: object, name: str) -> bool:
    return inspect.isroutine(inspect.getattr_static(plugin, name, None))
