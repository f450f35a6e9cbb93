"""The API page and the code have the same public names, parameters and defaults.

A table whose heading is "In `module`" lists names in its first column. There, `.member` belongs to
the class before it, and `@name` is a decorator. In a signature, `=...` stands for a default that is
a private function, and a last `...` for keyword arguments that only the host sets.
"""

import ast
import dataclasses
import inspect
import re
from contextlib import nullcontext
from importlib import import_module
from inspect import Parameter

import pytest

import testbed
from support import ROOT

HOST = ["testbed", "testbed.poker", "testbed.games", "testbed.games.options", "testbed.testing"]
GAMES = [package.name for package in (ROOT / "plugins").glob("testbed_*")]
MODULES = HOST + [name for name in GAMES if import_module(name).__all__]
PAGE = (ROOT / "docs/api.md").read_text()


def entries(page):
    """Each name's module, class or "", name, and signature or None."""
    for heading, rows in re.findall(r"(?m)^\| In (`.*`) \|.*\n\|---.*\n((?:\|.*\n)+)", page):
        for module in re.findall("`(.*?)`", heading):
            for cell in re.findall(r"(?m)^\| (.*?) \|", rows):
                latest = ""
                for code in re.findall("`(.*?)`", cell):
                    path, signature = re.fullmatch(r"([@\w.]+)(?:\((.*)\))?", code).groups()
                    owner, dot, name = path.rpartition(".")
                    latest = (owner or latest) if dot else name
                    yield module, latest if dot else "", name, signature


def parameters_on_the_page(signature):
    names = {"nullcontext": nullcontext}
    names |= {name: getattr(testbed, name) for name in ("PluginInfo", "PluginOptions")}
    shown = inspect.signature(eval(f"lambda {signature.removesuffix(', ...')}: 0", names))
    return list(shown.parameters.values())


def parameters_in_the_code(function):
    fields = dataclasses.fields(function) if dataclasses.is_dataclass(function) else ()
    factories = {f.name: f.default_factory for f in fields if callable(f.default_factory)}
    for each in inspect.signature(function).parameters.values():
        default = factories[each.name]() if each.name in factories else each.default
        if each.name != "self":
            default = ... if inspect.isfunction(default) else default
            yield each.replace(annotation=Parameter.empty, default=default)


def has_member(owner, name):
    """A field with no default is only annotated, and any other attribute is set by `__init__`."""
    is_annotated = any(name in inspect.get_annotations(each) for each in owner.__mro__)
    set_by_init = owner.__init__.__code__.co_names if inspect.isfunction(owner.__init__) else ()
    return hasattr(owner, name) or is_annotated or name in set_by_init


def difference(module, owner, name, signature):
    """How an entry of the page differs from the code, or None."""
    parent = getattr(import_module(module), owner) if owner else import_module(module)
    if not (has_member(parent, name) if owner else hasattr(parent, name.lstrip("@"))):
        return f"{owner}.{name} does not exist"
    value = getattr(parent, name, None)
    if signature is None:
        return f"{owner}.{name} needs a signature" if inspect.isroutine(value) else None
    shown, real = parameters_on_the_page(signature), list(parameters_in_the_code(value))
    if signature.endswith(", ..."):
        optional = (p for p in real if p.kind == p.KEYWORD_ONLY and p.default is not p.empty)
        left_out = {each.name for each in optional} - {each.name for each in shown}
        real = [each for each in real if each.name not in left_out]
    return None if shown == real else f"{owner}.{name} takes {inspect.Signature(real)}"


@pytest.mark.parametrize("module", MODULES)
def test_the_page_has_just_the_public_names(module):
    shown = {name.lstrip("@") for m, owner, name, _ in entries(PAGE) if (m, owner) == (module, "")}
    assert shown == set(import_module(module).__all__)


def test_each_member_and_signature_is_as_in_the_code():
    assert {module for module, *_ in entries(PAGE)} == set(MODULES)
    assert [found for entry in entries(PAGE) if (found := difference(*entry))] == []


@pytest.mark.parametrize(
    "wrong",
    [
        "compare(old, new, *, margin=0.2)",
        "compare(old, new, margin=0.1)",
        "compare(old, newer, *, margin=0.1)",
        "compare(old, new)",
        "compare(old, ...)",
        "compare",
        "Results.save(file)",
        "Results.save",
        "Results.times",
    ],
)
def test_a_wrong_entry_would_be_noticed(wrong):
    (entry,) = entries(f"| In `testbed` | |\n|---|---|\n| `{wrong}` | Words |\n")
    assert difference(*entry)


def host_names_in(file):
    """The full name of each thing that the file imports from the host, or reads from a module."""
    nodes, imported = list(ast.walk(ast.parse(file.read_text()))), {"testbed": "testbed"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module in HOST:
            imported |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    yield from imported.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and imported.get(ast.unparse(node.value)) in HOST:
            yield f"{imported[node.value.id]}.{node.attr}"


def test_the_built_in_plugins_use_only_public_names():
    """import-linter keeps them to the public modules, but it does not see the names in those."""
    public = {f"{module}.{name}" for module in HOST for name in import_module(module).__all__}
    files = [file for folder in ("plugins", "evaluators") for file in (ROOT / folder).rglob("*.py")]
    used = {name for file in files for name in host_names_in(file)}
    assert "testbed.games.options.as_json" in used
    assert used - public - set(HOST) == set()
