"""Baselines: entrants that do no work, and so show the cost of the timed loop itself.

`compare` also uses them to learn how much faster or slower the machine was in another run.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from testbed.loading.entrants import Entrant, identify
from testbed.loading.sources import Installed, Loaded, Source
from testbed.model.findings import CheckResult
from testbed.model.loader import loader_of
from testbed.model.plugin import LoadedPlugin
from testbed.model.settings import Settings
from testbed.model.suite import Suite, Task


def baselines_for(suite: Suite, entrants: Sequence[Entrant], settings: Settings) -> list[Entrant]:
    references = loader_of(suite).baselines({entrant.language for entrant in entrants})
    if references:
        sources = [Installed("baseline", each, each, variant=suite.variant) for each in references]
        found = identify(sources, settings)
    else:
        idle = _Idle(f"{suite.name}.idle", "the baseline", suite.workloads[0].name)
        found = [
            Entrant(
                idle.label,
                suite=suite.name,
                source=idle,
                variant=suite.variant,
                default_variant=suite.default_variant,
            )
        ]
    taken = {entrant.name for entrant in entrants}
    return [each for each in found if each.available and each.name not in taken]


@dataclass(frozen=True)
class _Idle(Source):
    """The baseline of a suite that has none: the host's loop with nothing in it."""

    workload: str

    def plugin(self) -> object:
        return self

    def load(self) -> Loaded:
        return Loaded(_IdleSuite(self.workload), LoadedPlugin(self.label, {}))


class _IdleSuite(Suite):
    """It stands in for the real suite, whose tasks would do work."""

    name = "idle"

    def __init__(self, workload: str) -> None:
        self._workload = workload

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        return CheckResult(coverage="a baseline is not checked")

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        nothing = Task(int, lambda case: None, lambda case, answer: None, population=sys.maxsize)
        return nothing if workload == self._workload else None
