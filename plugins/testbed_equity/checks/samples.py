"""A sampler's bias, its precision and its intervals, from many runs with different seeds.

Each limit is so wide that a sound sampler passes in all but about one check in a million.
"""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from testbed import games
from testbed.games import Finding, LoadedPlugin
from testbed_equity.checks.cases import OVERLAP, Case, timed_matchups
from testbed_equity.checks.explaining import Covered, explanation, fault
from testbed_equity.refereeing import ROUNDING, ask
from testbed_equity.rules import RULES, Z_FOR_95_PERCENT, Matchup, Tally

_SECONDS_FOR_A_MATCHUP = 0.2
_FEWEST_RUNS, _MOST_RUNS = 20, 100
_FEWEST_TRIALS, _MOST_TRIALS = 5, 20_000  # in a run
#: Runs like the timed ones: how many of each kind, and how long they are.
_TIMED_RUNS, _TIMED_SECONDS, MOST_TIMED_TRIALS = 100, 0.01, 1_000_000
#: With fewer trials in a run, the usual intervals are not meant to hold.
_TRIALS_FOR_AN_INTERVAL = 100
#: For one mean, the logarithm of 2 over the chance of a false alarm; and the same as a z-score.
_LOG_OF_ODDS, _Z_FOR_AN_ALARM = math.log(2 / 1e-8), 5.6
#: The most variance allowed in one matchup, as a multiple of that of independent trials. The
#: second limit is for the topic OVERLAP.
_TOO_MUCH_VARIANCE, TOO_MUCH_IN_OVERLAP = 5, 25
#: The widest margin allowed, as a multiple of that of independent trials.
_TOO_WIDE = 1.5


def largest_error(share_variance: float, trials: float) -> float:
    """How far chance can take the mean of so many shares of the pot, by Bernstein's inequality."""
    spread = math.sqrt(2 * share_variance * _LOG_OF_ODDS / trials)
    return spread + 2 * _LOG_OF_ODDS / (3 * trials) + ROUNDING


def largest_variance_ratio(squares: int) -> float:
    """How large chance can make the mean of so many squared errors, each divided by its variance.

    This is Wilson and Hilferty's approximation to the chi-squared distribution.
    """
    return (1 - 2 / (9 * squares) + _Z_FOR_AN_ALARM * math.sqrt(2 / (9 * squares))) ** 3


def share_variances(variant: str, truth: Tally) -> list[float]:
    """For each player, the most that the variance of their share of one pot can be."""
    if not (truth.wins and truth.cases):
        return [equity * (1 - equity) for equity in truth.equities]
    most_in_a_tie = 0.75 if RULES[variant].low else 0.5
    wins = [count / truth.cases for count in truth.wins]
    return [
        max(0.0, won + most_in_a_tie * (equity - won) - equity**2)
        for equity, won in zip(truth.equities, wins, strict=True)
    ]


@dataclass(frozen=True)
class _Runs:
    """A calculator's samples of one matchup, each of so many trials."""

    name: str
    case: Case
    trials: int
    tallies: list[Tally]

    @property
    def variances(self) -> list[float]:
        return share_variances(self.case.matchup.variant, self.case.truth)

    @property
    def player(self) -> int:
        """The player whose share varies most, and so tells most about precision and intervals."""
        return self.variances.index(max(self.variances))

    @property
    def errors(self) -> list[float]:
        player = self.player
        return [tally.equities[player] - self.case.truth.equities[player] for tally in self.tallies]

    @property
    def margins(self) -> list[float]:
        player = self.player
        return [tally.margins[player] for tally in self.tallies if tally.margins]

    @property
    def has_intervals(self) -> bool:
        return bool(self.margins) and self.trials >= _TRIALS_FOR_AN_INTERVAL

    @property
    def standard_error(self) -> float:
        """The standard error of one run of independent trials.

        It is never 0, as it is a divisor.
        """
        return math.sqrt(max(*self.variances, 1 / self.trials) / self.trials)

    @property
    def variance_ratio(self) -> float:
        return variance(self.errors) / self.standard_error**2


def check_samples(
    calculator: LoadedPlugin, cases: Sequence[Case], seed: int, scale: int, covered: Covered
) -> list[Finding]:
    """Check many samples of each case, and add to `covered`. `scale` multiplies the trials."""
    rng = random.Random(f"{seed} runs")
    answered: list[_Runs] = []

    def judge(case: Case) -> None:
        if not (runs := _run(calculator, case, rng, scale)):
            covered.declined.append(case.topic)
            return
        answered.append(runs)
        _require_use_of_the_seed(runs)
        _require_no_bias(runs)
        _require_precision(runs)

    findings = games.examine(cases, judge)
    with_intervals = [runs for runs in answered if runs.has_intervals]
    if not findings:  # a bias would show in these too
        findings = _imprecise(answered) + _uncovered(with_intervals)
    covered.answered += [runs.case.topic for runs in answered]
    covered.trials += sum(runs.trials * len(runs.tallies) for runs in answered)
    covered.has_intervals = bool(with_intervals)
    variant = cases[0].matchup.variant
    return findings or _imprecise(_runs_like_the_timed_ones(calculator, variant, rng))


def _largest_run(
    calculator: LoadedPlugin, matchup: Matchup, seconds: float, most: int
) -> tuple[int, float] | None:
    """The trials that take about so long, and their time. None if the matchup is declined.

    It is measured, since a calculator that overstated its time would get a weaker check.
    """
    if not ask(calculator, matchup, _FEWEST_TRIALS):  # this may load its tables
        return None
    trials, overhead = _FEWEST_TRIALS, None
    while True:
        cpu, wall = time.process_time(), time.monotonic()
        ask(calculator, matchup, trials)
        # One that waits for another process uses hardly any CPU time of its own.
        taken = max(time.process_time() - cpu, (time.monotonic() - wall) / 10, 1e-9)
        overhead = overhead or min(taken, seconds)
        if trials == most or taken >= max(seconds / 2, 3 * overhead):
            return trials, taken
        trials = min(4 * trials, most)


def _runs_like_the_timed_ones(
    calculator: LoadedPlugin, variant: str, rng: random.Random
) -> list[_Runs]:
    """A sampler may leave out trials only when it is asked for many. Only their spread is known."""
    found = []
    for matchup in timed_matchups(variant, str(rng.random())).values():
        trials, _ = _largest_run(calculator, matchup, _TIMED_SECONDS, MOST_TIMED_TRIALS) or (0, 0)
        seeds = [rng.getrandbits(32) for _ in range(_TIMED_RUNS)]
        if trials >= _TRIALS_FOR_AN_INTERVAL:
            tallies = [tally for seed in seeds if (tally := ask(calculator, matchup, trials, seed))]
            mean = Tally([fmean(tally.equities[0] for tally in tallies)])
            found.append(_Runs(calculator.name, Case("timed", matchup, mean), trials, tallies))
    return found


def _run(calculator: LoadedPlugin, case: Case, rng: random.Random, scale: int) -> _Runs | None:
    seconds = _SECONDS_FOR_A_MATCHUP / _MOST_RUNS
    if not (largest := _largest_run(calculator, case.matchup, seconds, _MOST_TRIALS)):
        return None
    runs = min(max(int(_SECONDS_FOR_A_MATCHUP / largest[1]), _FEWEST_RUNS), _MOST_RUNS)
    trials, seeds = scale * largest[0], [rng.getrandbits(32) for _ in range(_MOST_RUNS)][:runs]
    first = ask(calculator, case.matchup, trials, seeds[0])
    tallies = [tally for seed in seeds if (tally := ask(calculator, case.matchup, trials, seed))]
    if len(tallies) < runs:
        raise fault("unrepeatable", case, f"{calculator.name} answers for some seeds only")
    if tallies[0] != first:
        raise fault("unrepeatable", case, f"{calculator.name} gives two answers for one seed")
    return _Runs(calculator.name, case, trials, tallies)


def _require_use_of_the_seed(runs: _Runs) -> None:
    """One answer for all seeds is right if it is exact, or if other results are rare."""
    truth = runs.case.truth
    # The bound on a share's variance will not do here: it is high even if every case is a tie.
    won = truth.wins[runs.player] / truth.cases if truth.wins and truth.cases else 0.5
    should_vary = won * (1 - won) * runs.trials >= 1
    if should_vary and len(set(runs.errors)) == 1 and abs(runs.errors[0]) > ROUNDING:
        raise fault("seed", runs.case, f"{runs.name} gives the same estimate for every seed")


def _require_no_bias(runs: _Runs) -> None:
    case, truth, trials = runs.case, runs.case.truth, runs.trials * len(runs.tallies)
    worth: float = trials  # in independent trials
    if case.topic == OVERLAP:
        worth /= max(1, runs.variance_ratio)

    means = [fmean(each) for each in zip(*(t.equities for t in runs.tallies), strict=True)]
    for player, (true, spread) in enumerate(zip(truth.equities, runs.variances, strict=True)):
        if abs(means[player] - true) > (limit := largest_error(spread, worth)):
            what = f"player {player + 1} an equity of {means[player]:.4f}, and not {true:.4f}"
            said = f"{trials:,} trials by {runs.name} give {what}"
            raise fault("bias", case, said, explanation(case, means, limit / 2))
    for kind in ("wins", "ties"):
        counted = [(getattr(t, kind), t.cases or runs.trials) for t in runs.tallies]
        for player, count in enumerate(getattr(truth, kind) or ()):
            rates, true = [c[player] / cases for c, cases in counted if c], count / truth.cases
            if rates and abs(fmean(rates) - true) > largest_error(abs(true - true**2), worth):
                what = f"player {player + 1} {kind} in {fmean(rates):.2%} of its trials"
                raise fault(kind, case, f"{runs.name} finds that {what}, and not {true:.2%}")


def _require_precision(runs: _Runs) -> None:
    is_overlap, equity = runs.case.topic == OVERLAP, runs.case.truth.equities[runs.player]
    if runs.variance_ratio > (TOO_MUCH_IN_OVERLAP if is_overlap else _TOO_MUCH_VARIANCE):
        raise fault("precision", runs.case, _too_much_variance(runs.name, runs.variance_ratio))
    # The textbook margin takes every trial for a win or a loss, and so is wider if there are ties.
    widest = max(equity * (1 - equity) / runs.trials, variance(runs.errors) if is_overlap else 0)
    usual = Z_FOR_95_PERCENT * math.sqrt(widest)
    # An interval may allow for a few more wins or losses than were seen. Where ranges overlap,
    # several trials may share a deal, and then win or lose together.
    unseen = 5 * (TOO_MUCH_IN_OVERLAP if is_overlap else 1) / runs.trials
    if runs.has_intervals and fmean(runs.margins) > _TOO_WIDE * usual + unseen:
        what = f"{runs.name} gives a margin of {fmean(runs.margins):.2g}"
        raise fault("interval", runs.case, f"{what}, where {usual:.2g} would do")


def _imprecise(answered: list[_Runs]) -> list[Finding]:
    """All the matchups together can show a much smaller loss of precision than one."""
    judged = [(r.variance_ratio, len(r.tallies) - 1) for r in answered if r.case.topic != OVERLAP]
    if judged:
        ratios, counts = zip(*judged, strict=True)
        if (ratio := fmean(ratios, counts)) > largest_variance_ratio(sum(counts)):
            return [Finding("precision", f"{_too_much_variance(answered[0].name, ratio)}.")]
    return []


def _too_much_variance(name: str, ratio: float) -> str:
    return f"the estimates of {name} have {ratio:.1f} times the variance of independent trials"


def _uncovered(answered: list[_Runs]) -> list[Finding]:
    pairs = [pair for runs in answered for pair in zip(runs.errors, runs.margins, strict=False)]
    if pairs:
        missed = fmean(abs(error) > margin + ROUNDING for error, margin in pairs)
        if missed > 0.05 + largest_error(0.05 * 0.95, len(pairs)):
            said = (
                f"The 95% intervals of {answered[0].name} hold the true equity in {1 - missed:.0%}"
            )
            return [Finding("interval", f"{said} of {len(pairs):,} runs.")]
    return []
