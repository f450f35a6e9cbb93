"""Equity as the host sees it. NumPy is imported only when a calculator is put to work."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from testbed import Settings
from testbed.games import CheckResult, LoadedPlugin, Suite, Task, Workload
from testbed_equity.hookspecs import EquityHooks
from testbed_equity.rules import Matchup, rules_of


class Equity(Suite):
    name = "equity"
    default_variant = Matchup.variant
    hooks = EquityHooks
    template = Path(__file__).with_name("calculator.py.jinja")

    def __init__(self, variant: str = Matchup.variant) -> None:
        rules_of(variant)
        self.variant = variant

    def in_variant(self, name: str) -> "Equity":
        return Equity(name)

    @cached_property
    def workloads(self) -> Sequence[Workload]:  # type: ignore[override]
        from testbed_equity.workloads import workloads_of

        return workloads_of(self.variant)

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        from testbed_equity.checks.check import check

        return check(solver, self.variant, settings)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        from testbed_equity.workloads import task

        return task(solver, self.variant, workload, seed)
