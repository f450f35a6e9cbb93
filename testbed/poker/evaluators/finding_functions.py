"""In a worker: from a name such as `mine.py:Hand.score` to the Python function."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from testbed.model.findings import Fault, Finding
from testbed.poker.evaluators.manifest import Manifest
from testbed.util.errors import did_you_mean
from testbed.util.importing import functions_in, import_file, search_first
from testbed.util.text import some_of

# What libraries call the function that makes one card from its name.
_CARD_MAKER = re.compile(
    r"Card(\.(new|make|parse|from_?(str|string|text|id|int)))?"
    r"|(parse|make|new|str_to|string_to)_?card|card_from_(str|string)",
    re.IGNORECASE,
)


def function_named(reference: str, manifest: Manifest) -> Callable[..., Any]:
    """The manifest's `function` or `make_card`. A bare name is one in the function's own module."""
    place, _, attribute = reference.rpartition(":")
    module = _module(place, manifest)
    try:
        function = _found(ast.parse(attribute, mode="eval").body, module)
    except SyntaxError:
        function = None
    if callable(function):
        found: Callable[..., Any] = function
        return found
    others = functions_in(module)
    hint = did_you_mean(attribute, others) or (f" It has {some_of(others)}." if others else "")
    place = Path(place or manifest.function.rpartition(":")[0]).name
    raise Fault(Finding("import", f"{place} has no function {attribute}.{hint}"))


def card_makers(manifest: Manifest) -> list[str]:
    """The likely values of `--make-card`, in the function's module and in its package."""
    own = _module("", manifest)
    package = sys.modules.get(own.__name__.partition(".")[0], own)
    found: dict[object, str] = {}
    for module, prefix in ((package, f"{package.__name__}:" * (package is not own)), (own, "")):
        for name, value in vars(module).items():
            inner = [(f"Card.{n}", getattr(value, n)) for n in dir(value)] if name == "Card" else []
            for whole, each in [*inner, (name, value)]:
                if _CARD_MAKER.fullmatch(whole) and callable(each):
                    found.setdefault(each, prefix + whole)
    return [*found.values()]


def _module(place: str, manifest: Manifest) -> ModuleType:
    own = manifest.function.rpartition(":")[0]
    if Path(place := place or own).suffix.lower() == ".py":
        return _file_once(manifest.path if place == own else manifest.card_file)
    if place == own and manifest.path.is_file():  # otherwise it is one that the manifest requires
        depth = place.count(".") + (manifest.path.stem == "__init__")
        if str(root := manifest.path.parents[depth]) not in sys.path:
            search_first(root)
    return import_module(place)


# A second import would run the file again, and its cards would be of another class.
_file_once = cache(import_file)


def _found(node: ast.expr, module: ModuleType) -> Any:
    """The value of names, attributes, and calls with literal arguments; or else None."""
    match node:
        case ast.Name(name):
            return getattr(module, name, None)
        case ast.Attribute(outer, name):
            owner = _found(outer, module)
            return getattr(owner() if _needs_an_instance(owner, name) else owner, name, None)
        case ast.Call(outer, arguments, keywords) if callable(make := _found(outer, module)):
            named = {each.arg or "": ast.literal_eval(each.value) for each in keywords}
            return make(*map(ast.literal_eval, arguments), **named)
    return None


def _needs_an_instance(owner: object, name: str) -> bool:
    if not inspect.isclass(owner):
        return False
    method = getattr(owner, name, None)
    if inspect.ismethoddescriptor(method) and hasattr(method, "__objclass__"):  # a compiled one
        return True
    if not inspect.isfunction(method) and type(method).__name__ != "cython_function_or_method":
        return False
    return [*inspect.signature(method).parameters][:1] == ["self"]  # type: ignore[arg-type]
