"""Telling a difference from noise."""

import statistics
from collections.abc import Sequence
from math import comb
from typing import NamedTuple, Self

#: Within one run, speeds closer than this are a tie however steady they were. Where code and
#: tables happen to lie in memory is worth about this much.
TIE_WITHIN = 0.03


class Estimate(NamedTuple):
    """The median of some rounds, and a 95% confidence interval for it."""

    low: float
    median: float
    high: float

    @classmethod
    def of(cls, rounds: Sequence[float]) -> Self:
        """The interval is two of the rounds themselves, so it assumes nothing about the noise.

        Each round falls below the true median as a coin falls heads. The k lowest can be left out
        if k or fewer heads has a chance of at most 2.5%. That takes six rounds for k = 0.
        """
        ordered, count = sorted(rounds), len(rounds)
        left_out = 0
        while sum(comb(count, heads) for heads in range(left_out + 2)) <= 0.025 * 2**count:
            left_out += 1
        return cls(ordered[left_out], statistics.median(ordered), ordered[-1 - left_out])


def speed_up(ours: Sequence[float], theirs: Sequence[float]) -> Estimate:
    """How many times as fast we were, round by round. Both times must be from one run."""
    return Estimate.of([their / our for our, their in zip(ours, theirs, strict=True)])


def beats(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    ratio = speed_up(ours, theirs)
    return ratio.low > 1 and ratio.median > 1 + TIE_WITHIN


def quiet_rounds(rounds: Sequence[float]) -> list[float]:
    """The faster half, fastest first. Noise only adds time, so these compare best across runs."""
    return sorted(rounds)[: max(1, len(rounds) // 2)]
