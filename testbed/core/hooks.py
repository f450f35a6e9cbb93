"""pluggy's markers, and the validation of one plugin's hooks."""

import inspect
from collections.abc import Callable, Collection
from typing import Any

import pluggy

from testbed.core import PROJECT
from testbed.core.errors import did_you_mean, misspelt_as
from testbed.core.findings import Fault, Finding

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


def is_hook(function: object) -> bool:
    return hasattr(function, f"{PROJECT}_impl")


def bind_hooks(
    plugin: object, specs: type, *, prefix: str, required: Collection[str]
) -> dict[str, Callable[..., Any]]:
    """Validate a plugin with pluggy, and return its functions, which take arguments by position.

    The names in `required` and in the result are without the prefix. A call through pluggy costs
    as much as a thousand fast evaluations, so the functions are called directly. Each plugin gets
    a manager of its own, so that no other plugin can answer in its place.
    """
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(specs)
    known = [name for name in vars(specs) if name.startswith(prefix)]
    try:
        manager.register(plugin, "plugin")
    except pluggy.PluginValidationError as error:
        message = " ".join(str(error).split())
        for name in known:
            if f"hook {name!r}" in message and "Argument(s)" in message:
                wanted = ", ".join(getattr(manager.hook, name).spec.argnames)
                message = f"Parameters are matched by name, so write the hook as {name}({wanted})."
        raise Fault(Finding("hook", message)) from None

    bound = {}
    problems = []
    for caller in manager.get_hookcallers(plugin) or ():
        if caller.spec is None:
            problems.append(f"{caller.name} is not a hook.{did_you_mean(caller.name, known)}")
        else:
            bound[caller.name] = _positional(caller.get_hookimpls()[0], caller.spec.argnames)
    others = [name for name in dir(plugin) if name not in known and _is_function(plugin, name)]
    for name in known:
        if name in bound:
            continue
        if is_hook(getattr(plugin, name, None)):
            bound[name] = getattr(plugin, name)  # pluggy skips a cached or compiled function
        elif _is_function(plugin, name):
            problems.append(f"{name} lacks the decorator @testbed.hookimpl.")
        elif name.removeprefix(prefix) in required and not any(name in each for each in problems):
            problems.append(f"The hook {name} is missing.{misspelt_as(name, others)}")
    if problems:
        raise Fault(Finding("hook", " ".join(problems), count=len(problems)))
    return {name.removeprefix(prefix): function for name, function in bound.items()}


def _is_function(plugin: object, name: str) -> bool:
    return inspect.isroutine(inspect.getattr_static(plugin, name, None))


def _positional(impl: pluggy.HookImpl, spec_names: tuple[str, ...]) -> Callable[..., Any]:
    """pluggy lets a hook take any of its arguments, in any order. They may have defaults."""
    if (*impl.argnames, *impl.kwargnames)[: len(spec_names)] == spec_names:
        return impl.function
    places = [spec_names.index(name) for name in impl.argnames]
    # pluggy does not see parameters that are only for keywords.
    parameters = inspect.signature(impl.function).parameters.values()
    others = {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}
    others.update(impl.kwargnames)
    keywords = {name: place for place, name in enumerate(spec_names) if name in others}
    if not keywords:
        return lambda *arguments: impl.function(*(arguments[place] for place in places))
    return lambda *arguments: impl.function(
        *(arguments[place] for place in places), **{k: arguments[n] for k, n in keywords.items()}
    )
