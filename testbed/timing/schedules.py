"""How long to time, and when the figures are good enough to stop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from testbed.model.settings import Effort
from testbed.results.noise import TIE_WITHIN
from testbed.results.records import Timing

# So many budgets are added while it is not known which of two entrants is faster.
_BUDGETS_FOR_A_CLOSE_RACE = 1.5


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """All these seconds are on the clock, with the making and verifying of the cases."""

    #: The length of the loop that shows an entrant's warm-up and its pauses.
    calibration_seconds: float
    #: For one entrant on one workload, in a round of random draws.
    round_seconds: float
    #: For a round of cases in order, as a multiple of the task's `complete_within`.
    share_for_cases_in_order: float
    #: A workload that needs them has so many rounds, whatever the budget.
    usual_rounds: int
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

    def seconds_for(self, timings: Sequence[Timing], usual_seconds: float = 0) -> float:
        """How long one workload's rounds may go on, given its timings so far. 0 if they suffice.

        `usual_seconds` is what the suite's usual rounds took, which may be over the budget.
        """
        ranked = [each for each in timings if not each.baseline]
        ratios = [ratio for a, b in combinations(ranked, 2) if (ratio := a.ratio_to(b))]
        if not all(ratio.is_decisive(self.margin) for ratio in ratios):
            # Cases in order differ too much for a few more rounds to settle a close race.
            if self.is_for_two_versions or all(each.at_random for each in ranked):
                more = _BUDGETS_FOR_A_CLOSE_RACE * self.budget_seconds
                return max(self.budget_seconds, usual_seconds) + more
            return self.budget_seconds
        estimates = ratios or [each.estimate(each.rounds) for each in ranked]
        return self.budget_seconds * any(each.reach > self.precision for each in estimates)

    def for_a_baseline(self) -> "Schedule":
        """It has no warm-up or pauses to look for, and no place to settle."""
        return replace(self, calibration_seconds=0, round_seconds=self.round_seconds / 3)

    def to_compare(self, margin: float, *, first_workload_only: bool) -> "Schedule":
        """For two plugins, where the verdict is all that is asked for."""
        return replace(
            self,
            precision=2 * self.precision,
            margin=margin,
            is_for_two_versions=True,
            first_workload_only=first_workload_only,
        )


SCHEDULES: dict[Effort, Schedule] = {
    "quick": Schedule(
        calibration_seconds=1,
        round_seconds=0.03,
        share_for_cases_in_order=0.2,
        usual_rounds=5,
        budget_seconds=5,
        precision=0.1,
    ),
    "normal": Schedule(
        calibration_seconds=2,
        round_seconds=0.045,
        share_for_cases_in_order=1,
        usual_rounds=6,
        budget_seconds=8,
        precision=0.03,
    ),
    "rigorous": Schedule(
        calibration_seconds=8,
        round_seconds=0.225,
        share_for_cases_in_order=3,
        usual_rounds=12,
        budget_seconds=60,
        precision=0.01,
    ),
}
