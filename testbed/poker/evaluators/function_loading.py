"""In a worker: from the description of a function or a program to a loaded evaluator."""

from __future__ import annotations

import inspect
import os
import shutil
import sys
from collections.abc import Callable
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from testbed.model.findings import Fault, Finding
from testbed.model.plugin import PluginInfo
from testbed.poker.evaluators.entrants import (
    Function,
    JavaScriptFunction,
    Program,
    PythonFunction,
)
from testbed.poker.evaluators.loaded import Evaluator
from testbed.poker.rules.variant import Variant
from testbed.util.errors import did_you_mean
from testbed.util.importing import functions_in, import_file
from testbed.util.text import some_of

if TYPE_CHECKING:
    from testbed.poker.evaluators.adapter import Adapter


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
        from testbed.poker.evaluators.function import PythonFunctionAdapter

        return PythonFunctionAdapter(described, function, variant)

    # It is given as a hook, so that an exception inside it is known to be the entrant's.
    hooks, info = {"function": function}, _info(described, "Python")
    return Evaluator(described.name, hooks, info=info, kind="function", adapter=cache(adapter))


def _javascript(described: JavaScriptFunction, variant: Variant) -> Evaluator:
    def adapter() -> Adapter:
        from testbed.poker.evaluators.program import NodeAdapter

        return NodeAdapter(described, variant)

    info = _info(described, "JavaScript", _lack_of("node"))
    return Evaluator(described.name, {}, info=info, kind="program", adapter=cache(adapter))


def _program(described: Program, variant: Variant) -> Evaluator:
    def adapter() -> Adapter:
        from testbed.poker.evaluators.program import CommandAdapter

        return CommandAdapter(described, variant)

    folder, build, command = described.folder, described.build, described.command
    lacks = (_lack_of(tool, folder) for tool in (*build[:1], command[0]) if os.sep not in tool)
    info = _info(described, described.language, next(filter(None, lacks), ""))
    return Evaluator(described.name, {}, info=info, kind="program", adapter=cache(adapter))


def _info(described: Function, language: str, unavailable: str = "") -> PluginInfo:
    return PluginInfo(
        described.name,
        summary=described.summary,
        language=language,
        unavailable=unavailable,
        data_files=described.files,
        variants=described.variants,
    )


def _lack_of(tool: str, folder: Path | None = None) -> str:
    if shutil.which(tool):
        return ""
    is_its_own = folder and os.access(folder / tool, os.F_OK)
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
