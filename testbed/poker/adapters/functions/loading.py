"""In a worker: from the description of a function or a program to a loaded evaluator."""

from __future__ import annotations

import inspect
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from testbed.core.errors import did_you_mean
from testbed.core.findings import Fault, Finding
from testbed.core.importing import functions_in, import_file
from testbed.core.plugin import PluginInfo
from testbed.core.text import some_of
from testbed.poker.adapters.evaluator import Evaluator
from testbed.poker.adapters.functions.entrants import (
    JAVASCRIPT_SUFFIXES,
    Function,
    JavaScriptFunction,
    Program,
    PythonFunction,
)
from testbed.poker.rules.variant import Variant

if TYPE_CHECKING:
    from testbed.poker.adapters.adapter import Adapter

_RELATIVE_PATH = re.compile(rb"""["'`](\.\.?/[^"'`\0\n]{0,200})["'`]""")


def function_evaluator(described: Function, variant: Variant) -> Evaluator:
    match described:
        case PythonFunction():
            return _python(described, variant)
        case JavaScriptFunction():
            return _javascript(described, variant)
        case Program():
            return _program(described, variant)
    raise TypeError(described)


def _python(described: PythonFunction, variant: Variant) -> Evaluator:
    function = _imported(described)

    def adapter() -> Adapter:
        from testbed.poker.adapters.functions.python import PythonFunctionAdapter

        return PythonFunctionAdapter(described, function, variant)

    # It is given as a hook, so that an exception inside it is known to be the entrant's.
    hooks, info = {"function": function}, _info(described, "Python")
    return Evaluator(described.name, hooks, info=info, kind="function", adapter=cache(adapter))


def _javascript(described: JavaScriptFunction, variant: Variant) -> Evaluator:
    def adapter() -> Adapter:
        from testbed.poker.adapters.functions.program import NodeAdapter

        return NodeAdapter(described, variant)

    info = _info(described, "JavaScript", _lack_of("node"), _javascript_files(described.path))
    return Evaluator(described.name, {}, info=info, kind="program", adapter=cache(adapter))


def _program(described: Program, variant: Variant) -> Evaluator:
    def adapter() -> Adapter:
        from testbed.poker.adapters.functions.program import CommandAdapter

        return CommandAdapter(described, variant)

    folder, build, command = described.folder, described.build, described.command
    lacks = (_lack_of(tool, folder) for tool in (*build[:1], command[0]) if os.sep not in tool)
    files = (folder / word for word in (*build, *command) if _is_inside(folder, word))
    info = _info(described, described.language, next(filter(None, lacks), ""), files)
    return Evaluator(described.name, {}, info=info, kind="program", adapter=cache(adapter))


def _info(
    described: Function, language: str, unavailable: str = "", files: Iterable[Path] = ()
) -> PluginInfo:
    return PluginInfo(
        described.name,
        summary=described.summary,
        language=language,
        unavailable=unavailable,
        data_files=[*described.files, *files],
        variants=described.variants,
    )


def _lack_of(tool: str, folder: Path | None = None) -> str:
    if shutil.which(tool):
        return ""
    is_its_own = folder and _is_inside(folder, tool)
    hint = f". For the file beside the manifest, write ./{tool}" if is_its_own else ""
    return f"it needs {tool}, which is not on the PATH{hint}"


def _imported(described: PythonFunction) -> Callable[..., Any]:
    if described.module:
        depth = described.module.count(".") + (described.path.stem == "__init__")
        if (root := str(described.path.parents[depth])) not in sys.path:
            sys.path.insert(0, root)
        module = import_module(described.module)
    else:
        module = import_file(described.path)
    *outer, name = described.attribute.split(".")
    owner = reduce(lambda holder, part: getattr(holder, part, None), outer, cast(Any, module))
    if _needs_an_instance(owner, name):
        owner = owner()
    function: Callable[..., Any] | None = getattr(owner, name, None)
    if callable(function):
        return function
    others = functions_in(module)
    hint = did_you_mean(described.attribute, others) or (others and f" It has {some_of(others)}.")
    where = described.module or described.path.name
    raise Fault(Finding("import", f"{where} has no function {described.attribute}.{hint or ''}"))


def _needs_an_instance(owner: object, name: str) -> bool:
    if not inspect.isclass(owner) or not inspect.isfunction(method := getattr(owner, name, None)):
        return False
    return [*inspect.signature(method).parameters][:1] == ["self"]


def _is_inside(folder: Path, word: str) -> bool:
    """Whether a word of a command is the relative path of a file or a folder."""
    return bool(word) and not Path(word).is_absolute() and os.access(folder / word, os.F_OK)


def _javascript_files(path: Path) -> Iterator[Path]:
    """The module, those that it names by a relative path, and the nearest packages."""
    found = [path]
    for file in found:  # the list grows
        if file.suffix in JAVASCRIPT_SUFFIXES:
            for name in map(os.fsdecode, _RELATIVE_PATH.findall(file.read_bytes())):
                endings = ("", ".js", ".json", "/index.js")
                named = (Path(os.path.normpath(file.parent / (name + end))) for end in endings)
                found += [each for each in named if os.path.isfile(each) and each not in found]  # noqa: PTH113
    yield from found
    for name in ("package.json", "node_modules"):
        yield from [folder / name for folder in path.parents if (folder / name).exists()][:1]
