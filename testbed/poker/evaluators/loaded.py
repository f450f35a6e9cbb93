"""In a worker: from Python hooks or a manifest to a loaded evaluator.

Its adapter is made on first use, so that `list` compiles nothing and does not import NumPy.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from testbed.hookspecs import EvaluatorInfo, PetHooks
from testbed.model.findings import Fault, Finding
from testbed.model.hooks import bind_hooks
from testbed.model.plugin import Kind, LoadedPlugin, PluginInfo, require_valid_info
from testbed.model.plugin_files import recorder
from testbed.model.settings import PluginOptions
from testbed.native.compiler import find_compiler
from testbed.native.library import language_of
from testbed.poker.evaluators.finding_functions import function_named
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.opening import EVALUATOR_NAMES, Function
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import variant_named
from testbed.util.errors import Unavailable, misspelt_as

if TYPE_CHECKING:
    from testbed.poker.evaluators.adapter import Adapter

REQUIRED_HOOKS = ("makecard", "addcard", "evaluate")


@dataclass(frozen=True, kw_only=True)
class Evaluator(LoadedPlugin):
    adapter: Callable[[], Adapter]
    is_baseline: bool = False


def as_evaluator(plugin: LoadedPlugin) -> Evaluator:
    """The host hands the poker suite only the plugins that the suite loaded."""
    assert isinstance(plugin, Evaluator)
    return plugin


def load_hooks(plugin: object, options: PluginOptions, variant: Variant) -> Evaluator:
    hooks = bind_hooks(plugin, PetHooks, prefix="pet_", required=("info", *REQUIRED_HOOKS))
    info = hooks["info"]()
    require_valid_info(info, "pet_info", EvaluatorInfo, EVALUATOR_NAMES, variant_named)
    if "ranktran" in hooks and "rank" not in hooks:
        strays = [n for n in dir(plugin) if n.startswith("pet") and not hasattr(PetHooks, n)]
        message = "The hook pet_rank is missing, and pet_ranktran needs it."
        raise Fault(Finding("hook", f"{message}{misspelt_as('pet_rank', strays)}"))
    if not isinstance(info.hand_size, int) or info.hand_size < 0:
        problem = f"the hand_size {info.hand_size!r:.60}; it must be an integer, 0 or more"
        raise Fault(Finding("hook", f"pet_info gives {problem}."))
    with_direction = replace(info, lower_wins=info.lower_wins or options.lower_wins)

    def adapter() -> Adapter:
        from testbed.poker.evaluators.python_hooks import PythonAdapter

        return PythonAdapter(with_direction, hooks, variant)

    return Evaluator(info.name, hooks, info=info, adapter=cache(adapter))


def load_function(function: Function, variant: Variant) -> Evaluator:
    info, reference = function.info, function.reference.replace("{variant}", variant.name)
    require_valid_info(info, "Function", PluginInfo, EVALUATOR_NAMES, variant_named)
    options = replace(function.options, name=info.name)
    manifest = Manifest(**vars(options), function=reference, language="Python")

    def adapter() -> Adapter:
        from testbed.poker.evaluators.python_function import PythonFunctionAdapter

        return PythonFunctionAdapter(manifest, None, variant)

    return Evaluator(info.name, {}, info=info, kind="function", adapter=cache(adapter))


def load_manifest(manifest: Manifest, variant: Variant) -> Evaluator:
    kind: Kind
    language, hooks, unavailable = manifest.language, {}, ""
    if manifest.header:
        kind, language = "hooks", language or language_of(manifest.path)
        unavailable = _missing_compiler(manifest, language)
        recorder.note(manifest.declared_files)
    elif manifest.function and language == "Python":
        # It is given as a hook, so that an exception inside it is known to be the entrant's.
        kind, hooks = "function", {"function": function_named(manifest.function, manifest)}
    else:
        kind, unavailable = "program", _missing_tool(manifest)

    def adapter() -> Adapter:
        if kind == "hooks":
            from testbed.poker.evaluators.c_header import HeaderAdapter

            return HeaderAdapter(manifest, variant)
        if kind == "function":
            from testbed.poker.evaluators.python_function import PythonFunctionAdapter

            return PythonFunctionAdapter(manifest, hooks["function"], variant)
        from testbed.poker.evaluators.program import ProgramAdapter

        return ProgramAdapter(manifest, variant)

    info = PluginInfo(
        manifest.name,
        summary=manifest.summary,
        language=language,
        unavailable=unavailable,
        data_files=() if manifest.header else manifest.declared_files,
        revision=manifest.revision,
        variants=manifest.variant,
    )
    return Evaluator(manifest.name, hooks, info=info, kind=kind, adapter=cache(adapter))


def _missing_compiler(manifest: Manifest, language: Any) -> str:
    try:
        for needed in (language, *(language_of(Path(path)) for path in manifest.sources)):
            find_compiler(needed)
    except Unavailable as reason:
        return str(reason)
    return ""


def _missing_tool(manifest: Manifest) -> str:
    for tool in (*manifest.build[:1], *manifest.command[:1]) or ["node"]:
        if os.sep not in tool and not shutil.which(tool):
            is_its_own = os.access(manifest.path / tool, os.F_OK)
            hint = f". For the file beside the manifest, write ./{tool}" if is_its_own else ""
            return f"it needs {tool}, which is not on the PATH{hint}"
    return ""
