"""A sampler's answers to the matchups that one rule or one card decides.

There are hundreds, so each gets only as many trials as it needs. A showdown needs next to none. Any
other is asked with more and more, until the estimate either rules out the mistake that the matchup
is meant to show, or is further from the truth than chance allows. So only a wrong sampler pays.
"""

import math
import random
import time
from collections.abc import Iterator, Sequence

from testbed import games
from testbed.games import Finding, LoadedPlugin
from testbed_equity.checks.cases import RIVER, Case
from testbed_equity.checks.changes import ASKED_AGAIN
from testbed_equity.checks.draws import ONE_OUT
from testbed_equity.checks.explaining import Covered, explanation, fault
from testbed_equity.checks.samples import TOO_MUCH_IN_OVERLAP
from testbed_equity.refereeing import ROUNDING, ask

#: Logarithms of odds: against a false alarm at one look at one player, and against the mistake.
_FOR_AN_ALARM, _FOR_A_PASS = math.log(1e11), math.log(1e3)
_FEWEST_TRIALS, _MOST_TRIALS = 2, 50_000
#: A sampler of ranges may throw deals away, or weight them, which takes some trials to even out.
_FEWEST_WITH_RANGES = 48
#: Spare matchups take many trials, and show little that others do not. They get what the others
#: leave of this time.
_SECONDS = 1.0


def check_decisive(
    calculator: LoadedPlugin, cases: Sequence[Case], seed: int, scale: int, covered: Covered
) -> list[Finding]:
    """Check a sample of each case, and add to `covered`. `scale` multiplies the time allowed."""
    rng, deadline = random.Random(f"{seed} decisive"), time.process_time() + scale * _SECONDS

    def judge(case: Case) -> None:
        if not _judge(calculator, case, rng.getrandbits(32), covered):
            covered.declined.append(case.topic)

    def one_by_one(some: Sequence[Case]) -> Iterator[list[Finding]]:
        return (games.examine([case], judge) for case in rng.sample(some, len(some)))

    usable = [case for case in cases if _first_trials(case) <= _MOST_TRIALS]
    findings = games.examine([case for case in usable if not _is_spare(case)], judge)
    spare = [case for case in usable if _is_spare(case)]
    if findings:
        return findings
    if "each card" in covered.declined:  # it takes no dead cards, so each card has yet to be seen
        findings = games.examine([case for case in spare if case.topic == ONE_OUT], judge)
        spare = [case for case in spare if case.topic != ONE_OUT]
    found = games.within(deadline - time.process_time(), one_by_one(spare))
    return findings or next(filter(None, found), [])


def _is_spare(case: Case) -> bool:
    is_on_the_river = len(case.matchup.board) == RIVER
    takes_many = case.topic == ASKED_AGAIN and not is_on_the_river and _first_trials(case) > 12
    return case.topic == ONE_OUT or takes_many


def _judge(calculator: LoadedPlugin, case: Case, seed: int, covered: Covered) -> bool:
    """Whether the calculator answers. Raises a Fault if it is wrong.

    The seed stays the same, so that a cache which leaves out the number of trials shows too.
    """
    first = trials = _first_trials(case)
    while True:
        if case.earlier and not ask(calculator, case.earlier, trials, seed):
            return False
        if not (tally := ask(calculator, case.matchup, trials, seed)):
            return False
        covered.answered += [case.topic] * (trials == first)
        covered.trials += trials
        _require_no_bias(calculator.name, case, tally.equities, trials)
        if case.mistaken is None or trials > _MOST_TRIALS:
            return True
        mean, true = tally.equities[0], case.truth.equities[0]
        if trials * (_divergence(mean, case.mistaken) - _divergence(mean, true)) >= _FOR_A_PASS:
            return True
        trials *= 4


def _first_trials(case: Case) -> int:
    """About as many as a right sampler needs to rule out the mistake."""
    fewest = _FEWEST_WITH_RANGES if _has_ranges(case) else _FEWEST_TRIALS
    if case.mistaken is None:
        return fewest
    true = case.truth.equities[0]
    if (for_a_trial := _divergence(true, case.mistaken)) == math.inf:  # one other result will do
        return max(fewest, math.ceil(1 / abs(true - case.mistaken)))
    return max(fewest, math.ceil(1.2 * _FOR_A_PASS / max(for_a_trial, 1e-9)))


def _has_ranges(case: Case) -> bool:
    return any(len(hands or ()) > 1 for hands in case.matchup.ranges)


def _require_no_bias(name: str, case: Case, means: Sequence[float], trials: int) -> None:
    worth = trials / (TOO_MUCH_IN_OVERLAP if _has_ranges(case) else 1)  # in independent trials
    for player, (mean, true) in enumerate(zip(means, case.truth.equities, strict=False), start=1):
        is_certain = case.matchup.most_cases == 1 and abs(mean - true) > ROUNDING
        if is_certain or worth * _divergence(mean, true) > _FOR_AN_ALARM:
            what = f"{trials:,} trials by {name} give player {player} an equity of {mean:.4f}"
            tolerance = ROUNDING if is_certain else 1 / math.sqrt(trials)
            why = explanation(case, means, min(tolerance, abs(mean - true) / 2))
            raise fault("bias", case, f"{what}, and not {true:.4f}", why)


def _divergence(mean: float, true: float) -> float:
    """The Kullback-Leibler divergence, d. It is infinite if the player cannot get such a share.

    By Hoeffding's inequality, n trials give a mean so far off with a chance below exp(-n d).
    """
    if abs(mean - true) <= ROUNDING:
        return 0.0
    parts = [(p, q) for p, q in ((mean, true), (1 - mean, 1 - true)) if p > ROUNDING]
    return sum(p * math.log(p / q) if q > ROUNDING else math.inf for p, q in parts)
