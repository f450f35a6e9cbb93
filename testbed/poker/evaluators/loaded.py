"""A loaded evaluator. Its adapter is made on first use, so that `list` compiles nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from testbed.hookspecs import EvaluatorInfo
from testbed.model.findings import Fault, Finding
from testbed.model.plugin import LoadedPlugin, PluginInfo
from testbed.model.plugin_files import recorder
from testbed.model.settings import PluginOptions
from testbed.native.compiler import find_compiler
from testbed.native.library import language_of
from testbed.poker.evaluators.header import Header, likely_language, with_options
from testbed.poker.rules.variant import Variant
from testbed.util.errors import Unavailable

if TYPE_CHECKING:
    from testbed.poker.evaluators.adapter import Adapter


@dataclass(frozen=True, kw_only=True)
class Evaluator(LoadedPlugin):
    adapter: Callable[[], Adapter]
    is_baseline: bool = False


def as_evaluator(plugin: LoadedPlugin) -> Evaluator:
    """The host hands the poker suite only the plugins that the suite loaded."""
    assert isinstance(plugin, Evaluator)
    return plugin


def python_evaluator(plugin: LoadedPlugin, options: PluginOptions, variant: Variant) -> Evaluator:
    info = plugin.info
    assert isinstance(info, EvaluatorInfo)
    if not isinstance(info.hand_size, int) or info.hand_size < 0:
        problem = f"the hand_size {info.hand_size!r:.60}; it must be an integer, 0 or more"
        raise Fault(Finding("hook", f"pet_info gives {problem}."))
    with_direction = replace(info, lower_wins=info.lower_wins or options.lower_wins)

    def adapter() -> Adapter:
        from testbed.poker.evaluators.python_hooks import PythonAdapter

        return PythonAdapter(with_direction, plugin.hooks, variant)

    return Evaluator(plugin.name, plugin.hooks, info=info, adapter=cache(adapter))


def header_evaluator(given: Header, options: PluginOptions, variant: Variant) -> Evaluator:
    header = with_options(given, options)
    recorder.note([*header.data_files, *filter(None, [header.manifest])])
    language, unavailable = likely_language(header), ""
    try:
        for needed in (language, *(language_of(Path(path)) for path in header.options.sources)):
            find_compiler(needed)
    except Unavailable as reason:
        unavailable = str(reason)
    info = PluginInfo(
        header.name,
        summary=header.summary,
        language=language,
        unavailable=unavailable,
        revision=header.revision,
        variants=header.variants,
    )

    def adapter() -> Adapter:
        from testbed.poker.evaluators.c_header import HeaderAdapter

        return HeaderAdapter(header, variant)

    return Evaluator(header.name, {}, info=info, adapter=cache(adapter))
