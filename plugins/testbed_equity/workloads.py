"""What is timed. Every matchup is seeded and new, so no answer can be remembered."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

from testbed.games import Fault, Finding, LoadedPlugin, Task, Unavailable, Workload, once_per_run
from testbed_equity.calculators import plain, tuned
from testbed_equity.checks.cases import FLOP, PREFLOP, TIMED_PLAYERS, Case, Dealer, timed_matchups
from testbed_equity.checks.counts import require_true
from testbed_equity.checks.explaining import fault
from testbed_equity.checks.samples import (
    MOST_TIMED_TRIALS,
    largest_error,
    largest_variance_ratio,
    share_variances,
)
from testbed_equity.refereeing import ask, copied, in_process, seconds, well_formed
from testbed_equity.rules import RULES, Matchup, Tally, by_starting_hand

_STARTING_HANDS_IN_A_RANGE = 10
#: A calculator that expects to take longer over one matchup is not timed on such ones.
_MOST_SECONDS = 5.0
#: A sample is verified against one with this many times its trials.
_MORE_TRIALS = 4
#: Long enough to hide what a sampler spends on setting up, and near the size that is checked.
_PASS_SECONDS = 0.02


def workloads_of(variant: str) -> list[Workload]:
    counted = partial(Workload, size=64, item="matchup", smallest=1)
    hands = counted(
        "hands",
        summary="The exact equity of two given hands before the flop.",
        question="To count the equity of two hands",
    )
    ranges = counted(
        "ranges",
        summary=f"The exact equity of two ranges on a flop. Each has {_STARTING_HANDS_IN_A_RANGE} "
        "starting hands, such as AKs.",
        question="To count the equity of two ranges",
    )
    samples = [
        Workload(
            f"sample-{players}",
            MOST_TIMED_TRIALS,
            "Monte Carlo before the flop, for one given hand against random ones. A trial is one "
            "case, and an estimate must be as precise as that many independent trials.",
            "To sample an equity" if players == TIMED_PLAYERS[0] else "",
            item="trial",
            smallest=50,
            scale=("players", players),
        )
        for players in TIMED_PLAYERS
    ]
    return [hands, *samples] if RULES[variant].is_omaha else [hands, ranges, *samples]


def task(calculator: LoadedPlugin, variant: str, workload: str, seed: int) -> Task | None:
    if workload.startswith("sample-"):
        return _sampling(calculator, variant, int(workload.removeprefix("sample-")), seed)
    make = _two_hands if workload == "hands" else _two_ranges

    def case(number: int) -> tuple[Matchup, Matchup]:
        matchup = make(variant, f"{seed} {workload} {number}")
        return matchup, copied(matchup)

    def attempt(both: tuple[Matchup, Matchup]) -> object:
        return calculator.hooks["count"](both[1])

    def verify(both: tuple[Matchup, Matchup], answer: object) -> None:
        truth = Case("timed", both[0], _second_opinion(both[0]))
        require_true(calculator.name, truth, well_formed(calculator, both[0], answer))

    if not _counts_in_time(calculator, make(variant, workload)):
        return None
    if workload == "ranges":  # they differ much in cost, so all entrants must get the same ones
        return Task(case, attempt, verify)
    population = math.prod(Matchup((None, None), variant=variant).combos)
    return Task(case, attempt, verify, population=population)


@once_per_run
def _counts_in_time(calculator: LoadedPlugin, example: Matchup) -> bool:
    return seconds(calculator, example) <= _MOST_SECONDS and bool(ask(calculator, example))


def _two_hands(variant: str, seed: str) -> Matchup:
    return Dealer(variant, seed).given(2, PREFLOP)


def _two_ranges(variant: str, seed: str) -> Matchup:
    rng, flop = random.Random(seed), Dealer(variant, seed).given(0, FLOP)
    groups = list(by_starting_hand(replace(flop, ranges=(None,)).hands_of(0)).values())
    chosen = (rng.sample(groups, _STARTING_HANDS_IN_A_RANGE) for _ in range(2))
    return replace(flop, ranges=tuple({h: 1.0 for g in some for h in g} for some in chosen))


@dataclass(frozen=True)
class _Sample:
    matchup: Matchup
    copy: Matchup
    trials: int
    seed: int

    def __len__(self) -> int:
        return self.trials


def _sampling(calculator: LoadedPlugin, variant: str, players: int, seed: int) -> Task | None:
    squared_errors: list[float] = []  # of all the samples so far, each divided by its variance

    def case(numbers: range) -> _Sample:
        own_seed = f"{seed} {players} {numbers.start}"
        matchup = timed_matchups(variant, own_seed)[players]
        return _Sample(
            matchup, copied(matchup), len(numbers), random.Random(own_seed).getrandbits(32)
        )

    def attempt(sample: _Sample) -> object:
        return calculator.hooks["sample"](sample.copy, sample.trials, sample.seed)

    def verify(sample: _Sample, answer: object) -> None:
        matchup, trials = sample.matchup, sample.trials
        theirs = well_formed(calculator, matchup, answer).equities
        truth = _second_opinion(matchup, more := max(_MORE_TRIALS * trials, 10_000), sample.seed)
        worth = 1 / (1 / trials + 1 / more)  # in trials, since both estimates have an error
        variances = share_variances(variant, truth)
        for player, (true, spread) in enumerate(zip(truth.equities, variances, strict=True)):
            if abs(theirs[player] - true) > largest_error(spread, worth):
                what = f"player {player + 1} an equity of {theirs[player]:.4f}, and not {true:.4f}"
                said = f"{trials:,} trials by {calculator.name} give {what}"
                raise fault("bias", Case("timed", matchup), said)
        squared_errors.append((theirs[0] - truth.equities[0]) ** 2 * worth / variances[0])
        _require_precision(calculator.name, squared_errors)

    trial = case(range(-1, 0))
    if not ask(calculator, trial.matchup, 1):
        return None
    return Task(
        case,
        attempt,
        verify,
        bulk=True,
        population=2**62,
        shortest_pass=_PASS_SECONDS,
    )


def _require_precision(name: str, squared_errors: Sequence[float]) -> None:
    """Leaving out trials would be quicker."""
    if (ratio := fmean(squared_errors)) > largest_variance_ratio(len(squared_errors)):
        said = f"The timed estimates of {name} have {ratio:.1f} times the variance"
        raise Fault(Finding("precision", f"{said} of independent trials."))


def _second_opinion(matchup: Matchup, trials: int | None = None, seed: int = 0) -> Tally:
    """The tuned calculator's tally. The plain one would take far longer than most entrants.

    The players change places and the seed differs, so even its own answers are put to a test.
    """
    turned = replace(matchup, ranges=matchup.ranges[::-1])
    try:
        tally = ask(in_process(tuned), turned, trials, seed ^ 1)
    except Unavailable:  # there is no C compiler
        tally = ask(in_process(plain.plugin), turned, trials, seed ^ 1)
    assert tally
    assert tally.wins
    assert tally.ties
    return Tally(tally.equities[::-1], tally.cases, tally.wins[::-1], tally.ties[::-1])
