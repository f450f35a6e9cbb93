"""Poker as the host sees it. NumPy and cffi are imported only when an evaluator is put to work."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

from testbed import PluginOptions, Settings
from testbed.games import CheckResult, Finding, LoadedPlugin, Suite, Task, Workload
from testbed.hookspecs import PetHooks
from testbed.model.loader import Loader, loader_of
from testbed.model.packages import Packages
from testbed.poker.evaluators import idle
from testbed.poker.evaluators.loaded import (
    REQUIRED_HOOKS,
    as_evaluator,
    load_function,
    load_hooks,
    load_manifest,
)
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.opening import (
    EVALUATOR_NAMES,
    Function,
    Header,
    is_plugin_file,
    may_be_built_from,
    open_file,
    open_function,
)
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, variant_named
from testbed.poker.templates.facts import Facts, template_folders


class Poker(Suite):
    name = "poker"
    default_variant = HOLDEM.name
    hooks = PetHooks
    required = REQUIRED_HOOKS

    def __init__(self, variant: Variant = HOLDEM) -> None:
        self._variant, self.variant = variant, variant.name

    def in_variant(self, name: str) -> Poker:
        return self if name == self.variant else Poker(variant_named(name))

    @cached_property
    def workloads(self) -> Sequence[Workload]:  # type: ignore[override]
        from testbed.poker.timed_workloads import workloads_of

        return [each.description for each in workloads_of(self._variant).values()]

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        from testbed.poker.checks.quick import QuickCheck

        return QuickCheck(as_evaluator(solver).adapter(), settings).result()

    def check_shard(
        self, solver: LoadedPlugin, shard: int, seed: int, up_to_suits: bool = False
    ) -> Sequence[Finding]:
        from testbed.poker.checks.shards import check_shard

        return check_shard(as_evaluator(solver).adapter(), shard, seed, up_to_suits)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        from testbed.poker.timed_workloads import workloads_of

        evaluator, chosen = as_evaluator(solver), workloads_of(self._variant)[workload]
        return chosen.task(evaluator.adapter(), seed, evaluator.is_baseline)

    def open_plugin_file(self, path: Path, options: PluginOptions) -> Manifest | None:
        return open_file(path, options)

    def load_plugin(self, plugin: object, options: PluginOptions) -> LoadedPlugin:
        if isinstance(plugin, Manifest):  # it was given the options as it was opened
            return load_manifest(plugin, self._variant)
        if isinstance(plugin, Function):
            return load_function(plugin, self._variant)
        if isinstance(plugin, Header):
            evaluator = load_manifest(plugin.manifest.with_options(options), self._variant)
        else:
            evaluator = load_hooks(plugin, options, self._variant)
        return replace(evaluator, is_baseline=plugin is idle.NUL or plugin is idle.NOP)

    def plugin_started(self, solver: LoadedPlugin) -> AbstractContextManager[object]:
        return as_evaluator(solver).adapter().started()


class PokerLoader(Loader):
    name_rule = EVALUATOR_NAMES

    def __init__(self, suite: Poker) -> None:
        super().__init__(suite)
        self.hook_prefix = "pet_"
        self._variant = variant_named(suite.variant)

    def open_function(self, reference: str, options: PluginOptions, folder: Path) -> Manifest:
        return open_function(reference, options, folder)

    def packages_of(self, opened: object) -> Packages | None:
        return opened.packages if isinstance(opened, Manifest) else None

    def may_be_built_from(self, opened: object, path: Path) -> bool:
        return isinstance(opened, Manifest) and may_be_built_from(opened, path)

    def is_plugin_file(self, path: Path) -> bool:
        return is_plugin_file(path)

    def accepts(self, plugin: object) -> bool:
        return isinstance(plugin, Header | Function) or super().accepts(plugin)

    def preload(self, seed: int) -> Callable[[], object] | None:
        is_ours = self._variant in BUILT_IN
        return partial(_prepare_for_checks, self._variant.name, seed) if is_ours else None

    def start_up_probe(self, plugin: LoadedPlugin, seed: int) -> Callable[[], object]:
        from testbed.poker.timed_workloads import hands_to_touch_tables

        adapter, hands = as_evaluator(plugin).adapter(), hands_to_touch_tables(self._variant, seed)
        return lambda: adapter.touch_tables(hands)

    def split_by_hook(self, plugin: LoadedPlugin, seed: int) -> Mapping[str, Task]:
        from testbed.poker.timed_workloads import split_tasks

        return split_tasks(as_evaluator(plugin).adapter(), seed)

    def baselines(self, languages: Collection[str]) -> Sequence[str]:
        names = {"NUL" if language in ("C", "C++") else "NOP" for language in languages} or {"NOP"}
        return [f"{idle.__name__}:{name}" for name in ("NUL", "NOP") if name in names]

    def templates(self) -> Mapping[str, Path]:
        return template_folders()

    def template_facts(self) -> Facts:
        return Facts(self._variant)


def _prepare_for_checks(variant: str, seed: int) -> None:
    from testbed.poker.checks.quick_hands import one_hand_per_class
    from testbed.poker.rules import compiled

    compiled.load()  # the environment decides only whether C or NumPy gives the same results
    adapters = ("evaluators.c_header", "evaluators.python_hooks")
    for module in ("checks.quick", "timed_workloads", *adapters):
        import_module(f"{__package__}.{module}")
    one_hand_per_class(variant_named(variant), seed)  # from the quick check's hands


loader_of.register(Poker, PokerLoader)
