"""Matching a hook's parameters to the arguments that its specification names."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any, TypeAlias, TypeVar

_Function: TypeAlias = Callable[..., Any]
_Spec = TypeVar("_Spec", bound=_Function)

_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_only_by_name: dict[_Function, str] = {}


def only_by_name(parameter: str) -> Callable[[_Spec], _Spec]:
    """Marks the last parameter of a specification, which only a hook that names it is given.

    It is for a parameter that was added after a release, and that older hooks cannot take.
    """

    def mark(spec: _Spec) -> _Spec:
        _only_by_name[spec] = parameter
        return spec

    return mark


def is_plain_function(function: object) -> bool:
    """Whether it is a Python function or method, and not cached, partial or compiled."""
    return inspect.isfunction(function.__func__ if inspect.ismethod(function) else function)


def parameter_names(spec: _Function) -> list[str]:
    """Those that every call of the hook supplies."""
    parameters = inspect.signature(spec).parameters.values()
    return [each.name for each in parameters if _is_required(each) and each.name != "self"]


def positional(hook: _Function, spec: _Function) -> _Function | None:
    """`hook` as a function of all the arguments of `spec`, in order; None if it cannot be one.

    As in pluggy, a hook may name any of the arguments, in any order. A callable other than a plain
    function may hide its parameters, or have names that its author did not choose. It then gets
    the arguments by position.
    """
    names = parameter_names(spec)
    by_position = [name for name in names if name != _only_by_name.get(spec)]
    try:
        signature = inspect.signature(hook)
    except (TypeError, ValueError):
        return _reordered(hook, names, by_position)
    parameters = signature.parameters
    has_unknown = any(_is_required(each) and name not in names for name, each in parameters.items())
    takes_any = any(each.kind == each.VAR_POSITIONAL for each in parameters.values())
    names_none = bool(parameters) and not any(name in parameters for name in names)
    if (has_unknown or takes_any or names_none) and not is_plain_function(hook):
        # It may have more parameters, if they are those of a function inside a decorator.
        places = dict(zip(parameters, by_position, strict=False))
        if all(places.get(name) == name for name in names if name in parameters):
            return _reordered(hook, names, by_position)
    return None if has_unknown else _by_name(hook, names, parameters)


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in _VARIADIC


def _by_name(hook: _Function, names: list[str], parameters: Mapping[str, Parameter]) -> _Function:
    leading = []
    for name, each in parameters.items():
        if name not in names or each.kind not in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            break
        leading.append(name)
    named = [name for name, each in parameters.items() if each.kind not in _VARIADIC]
    keywords = [name for name in named if name in names and name not in leading]
    return _reordered(hook, names, leading, keywords)


def _reordered(
    hook: _Function, names: list[str], leading: list[str], keywords: Sequence[str] = ()
) -> _Function:
    """A function of `names` that passes `leading` to the hook by position, and then `keywords`."""
    if leading == names:
        return hook  # so that a timed loop pays for no call of ours
    places = [names.index(name) for name in leading]
    if not keywords:
        return lambda *arguments: hook(*(arguments[place] for place in places))
    keyword_places = {name: names.index(name) for name in keywords}
    return lambda *arguments: hook(
        *(arguments[place] for place in places),
        **{name: arguments[place] for name, place in keyword_places.items()},
    )
