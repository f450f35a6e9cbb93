"""The names that some public types had in an earlier release. They keep working."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from testbed.model.findings import CheckResult, ExhaustivePlan, Finding
from testbed.model.plugin import LoadedPlugin, PluginInfo
from testbed.model.suite import Suite

Game = Suite
Sequel = ExhaustivePlan
Solver = LoadedPlugin
SolverInfo = PluginInfo


class Verdict(CheckResult):
    """A CheckResult, whose `exhaustive` is called `sequel`."""

    def __init__(
        self,
        cases: int,
        coverage: str,
        findings: Sequence[Finding],
        *,
        answers: Mapping[str, str] = {},
        proved: Collection[str] = (),
        sequel: ExhaustivePlan | None = None,
        details: Mapping[str, str] = {},
        **fields: Any,  # `dataclasses.replace` passes all of a CheckResult's
    ) -> None:
        fields |= {"answers": dict(answers), "proved": proved, "details": dict(details)}
        if sequel:
            fields["exhaustive"] = sequel
        super().__init__(cases, coverage, findings, **fields)

    @property
    def sequel(self) -> ExhaustivePlan | None:
        return self.exhaustive
