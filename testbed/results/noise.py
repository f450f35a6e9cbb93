"""Telling a difference from noise."""

import math
from collections.abc import Sequence
from itertools import repeat
from operator import truediv
from statistics import fmean, median
from typing import Literal, NamedTuple, Self, TypeAlias

Verdict: TypeAlias = Literal["faster", "slower", "same", "unsure"]

#: Within one run, times closer than this are a tie however steady they were.
TIE_WITHIN = 0.01
#: The least change between two versions of a plugin that counts, unless the user gives another.
MARGIN = 0.02
#: Fewer rounds than this say nothing about the noise.
FEWEST_ROUNDS = 4

_CHANCE_OF_ERROR = 0.05
# The variance of the effect's prior. Any value is valid, and this one suits 5 to 50 rounds.
_PRIOR_VARIANCE = 6
# An interval with no bounds is written as a thousandfold each way, since JSON has no infinity.
_WIDEST_REACH = math.log(1000)


class Estimate(NamedTuple):
    """A time or a ratio of times, with its 95% confidence interval."""

    low: float
    value: float
    high: float

    @classmethod
    def of(cls, rounds: Sequence[float], against: Sequence[float] | None = None) -> Self:
        """The mean of the rounds, or its ratio to the mean of another entrant's in the same run.

        The two are paired round by round, so whatever slowed both does not widen the interval.
        """
        against = against or [1.0] * len(rounds)
        ours, theirs = fmean(rounds), fmean(against)
        if len(rounds) < FEWEST_ROUNDS:
            return cls.around(ours / theirs, _WIDEST_REACH)
        errors = [a / ours - b / theirs for a, b in zip(rounds, against, strict=True)]
        # The errors have a mean of zero. `statistics.stdev` works in fractions, which is slow.
        standard_error = math.hypot(*errors) / math.sqrt(len(errors) * (len(errors) - 1))
        return cls.around(ours / theirs, _critical_t(len(errors)) * standard_error)

    @classmethod
    def of_median(cls, rounds: Sequence[float], against: Sequence[float] | None = None) -> Self:
        """As `of`, for results files in which a round is its best turn.

        The interval is the sign test's. Each round falls below the true median as a coin falls
        heads, so the k lowest can be left out if k or fewer heads has a chance of at most 2.5%.
        """
        ordered = sorted(map(truediv, rounds, against or repeat(1.0)))
        count, left_out = len(ordered), 0
        while sum(math.comb(count, heads) for heads in range(left_out + 2)) <= 0.025 * 2**count:
            left_out += 1
        return cls(ordered[left_out], median(ordered), ordered[-1 - left_out])

    @classmethod
    def around(cls, value: float, reach: float) -> Self:
        factor = math.exp(min(reach, _WIDEST_REACH))
        return cls(value / factor, value, value * factor)

    @property
    def reach(self) -> float:
        """Half of the interval's width, as a natural logarithm. 0.02 is about 2% each way."""
        return math.log(self.high / self.low) / 2

    def verdict(self, margin: float) -> Verdict:
        """For the ratio of a new time to an old one."""
        if self.low > 1 and self.value > 1 + margin:
            return "slower"
        if self.high < 1 and self.value < 1 / (1 + margin):
            return "faster"
        return "same" if 1 / (1 + margin) <= self.low and self.high <= 1 + margin else "unsure"

    def is_decisive(self, margin: float) -> bool:
        """Whether more rounds are unlikely to change the verdict.

        A change that is barely significant is usually overestimated, so that is not enough.
        """
        is_well_apart = self.low > 1 + margin / 2 or self.high < 1 / (1 + margin / 2)
        return (verdict := self.verdict(margin)) == "same" or (
            verdict != "unsure" and is_well_apart
        )


def _critical_t(rounds: int) -> float:
    """How many standard errors the interval reaches each way.

    Timing stops when an interval is narrow enough, and Student's interval would then miss far more
    often than it says. These intervals are a confidence sequence: with a chance of 95%, they hold
    the true value after every round at once. Each has the values against which the Bayes factor of
    a t-test, with a normal prior for the effect, is under 20. That factor is a martingale, so by
    Ville's inequality it ever reaches 20 with a chance of at most 5%.
    """
    shrinkage = 1 + rounds * _PRIOR_VARIANCE
    odds: float = (math.sqrt(shrinkage) / _CHANCE_OF_ERROR) ** (2 / rounds)
    return math.sqrt((rounds - 1) * (odds - 1) / (1 - odds / shrinkage))
