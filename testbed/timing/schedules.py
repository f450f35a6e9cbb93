"""How long to time, and when the figures are good enough to stop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from testbed.model.settings import Effort
from testbed.results.noise import TIE_WITHIN, Estimate
from testbed.results.records import Timing


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """All these seconds are on the clock, with the making and verifying of the cases."""

    #: The length of the loop that shows an entrant's warm-up and its pauses.
    calibration_seconds: float
    #: For one entrant on one workload, in a round of random draws.
    round_seconds: float
    #: For a round of cases in order, as a multiple of the task's `complete_within`.
    share_for_cases_in_order: float
    #: Every workload has so many rounds.
    fewest_rounds: int
    #: After this long, a suite gets no more rounds than that.
    budget_seconds: float
    #: A workload needs no more rounds once its ratios are known to within this share...
    precision: float
    #: ...and each has a verdict with this margin.
    margin: float = TIE_WITHIN
    #: Whether only the ratio between two entrants is asked for.
    is_for_two_versions: bool = False
    #: Whether each entrant runs only the first workload that it takes part in.
    first_workload_only: bool = False

    def is_satisfied_by(self, timings: Sequence[Timing]) -> bool:
        """Whether one workload has had enough rounds."""
        if not timings:
            return True
        if len(timings[0].rounds) < self.fewest_rounds:
            return False
        ranked = [each for each in timings if not each.baseline]
        if not (ratios := [r for a, b in combinations(ranked, 2) if (r := a.ratio_to(b))]):
            return all(Estimate.of(each.rounds).reach <= self.precision for each in ranked)
        return all(r.reach <= self.precision and r.is_decisive(self.margin) for r in ratios)

    def to_compare(self, margin: float, *, first_workload_only: bool) -> "Schedule":
        """For two plugins, where the verdict is all that is asked for."""
        return replace(
            self,
            round_seconds=2 * self.round_seconds,
            budget_seconds=2 * self.budget_seconds,
            precision=2 * self.precision,
            margin=margin,
            is_for_two_versions=True,
            first_workload_only=first_workload_only,
        )


SCHEDULES: dict[Effort, Schedule] = {
    "quick": Schedule(
        calibration_seconds=1,
        round_seconds=0.04,
        share_for_cases_in_order=0.2,
        fewest_rounds=5,
        budget_seconds=6,
        precision=0.1,
    ),
    "normal": Schedule(
        calibration_seconds=2,
        round_seconds=0.06,
        share_for_cases_in_order=1,
        fewest_rounds=6,
        budget_seconds=10,
        precision=0.03,
    ),
    "rigorous": Schedule(
        calibration_seconds=8,
        round_seconds=0.3,
        share_for_cases_in_order=3,
        fewest_rounds=12,
        budget_seconds=90,
        precision=0.01,
    ),
}
