"""In a worker: from the description of a function or a program to a loaded evaluator."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from testbed.core.errors import did_you_mean
from testbed.core.findings import Fault, Finding
from testbed.core.importing import functions_in, import_file
from testbed.core.plugin import Kind, PluginInfo
from testbed.core.text import some_of
from testbed.poker.adapters.evaluator import Evaluator
from testbed.poker.adapters.functions.entrants import (
    JAVASCRIPT_SUFFIXES,
    Function,
    JavaScriptFunction,
    Program,
    PythonFunction,
)
from testbed.poker.rules.variants import Variant

if TYPE_CHECKING:
    from testbed.poker.adapters.adapter import Adapter

_RELATIVE_PATH = re.compile(rb"""["'`](\.\.?/[^"'`\0\n]{0,200})["'`]""")


def function_evaluator(described: Function, variant: Variant) -> Evaluator:
    hooks, tools, files = {}, [], list(described.files)
    if isinstance(described, PythonFunction):
        # Among the hooks, so that an exception inside it is known to be the entrant's.
        language, hooks["function"] = "Python", _imported(described)
    elif isinstance(described, JavaScriptFunction):
        language, tools = "JavaScript", ["node"]
        files += _javascript_files(described.path)
    else:
        assert isinstance(described, Program)
        language, words = described.language, (*described.build, *described.command)
        tools = [
            word for word in (*described.build[:1], described.command[0]) if os.sep not in word
        ]
        files += [described.folder / word for word in words if _is_inside(described.folder, word)]

    def adapter() -> Adapter:
        from testbed.poker.adapters.functions import program, python

        if isinstance(described, PythonFunction):
            return python.PythonFunctionAdapter(described, hooks["function"], variant)
        if isinstance(described, JavaScriptFunction):
            return program.NodeAdapter(described, variant)
        assert isinstance(described, Program)
        return program.CommandAdapter(described, variant)

    kind: Kind = "function" if hooks else "program"
    missing = next((tool for tool in tools if not shutil.which(tool)), None)
    info = PluginInfo(
        described.name,
        summary=described.summary,
        language=language,
        unavailable=f"it needs {missing}, which is not on the PATH" if missing is not None else "",
        data_files=files,
    )
    return Evaluator(described.name, hooks, info=info, kind=kind, adapter=cache(adapter))


def _imported(described: PythonFunction) -> Callable[..., Any]:
    if described.module:
        depth = described.module.count(".") + (described.path.stem == "__init__")
        if (root := str(described.path.parents[depth])) not in sys.path:
            sys.path.insert(0, root)
        module = import_module(described.module)
    else:
        module = import_file(described.path)
    try:
        function: Callable[..., Any] = attrgetter(described.attribute)(module)
        if callable(function):
            return function
    except AttributeError:
        pass
    others = functions_in(module)
    hint = did_you_mean(described.attribute, others) or (others and f" It has {some_of(others)}.")
    where = described.module or described.path.name
    raise Fault(Finding("import", f"{where} has no function {described.attribute}.{hint or ''}"))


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
