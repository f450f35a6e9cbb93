"""What got faster or slower: between two entrants of one run, or between two runs."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, Self

from testbed.model.findings import CheckResult
from testbed.model.mixins import AsJson, InVariant
from testbed.results.file import Results
from testbed.results.noise import Estimate, Verdict
from testbed.results.records import MOST_GIVEN_UP, Timing
from testbed.util.errors import InputError

#: The default margin between two runs, which never meet the machine in quite the same state.
MARGIN_BETWEEN_RUNS = 0.1

# If one of these differs, the times differ for a reason that no baseline can show.
_MUST_MATCH = {
    "timing_method": "timing method",
    "cpu_model_name": "CPU",
    "cpu_model": "CPU's model",
    "vector_instructions": "set of vector instructions",
}
_SHOULD_MATCH = {
    "cpu_count": "number of cores",
    "platform": "system",
    "compiler": "compiler",
    "cflags": "set of compiler flags",
    "python_version": "Python",
}
_SUSPICIOUS_DRIFT = 1.1
# A machine's drift does not touch all code alike, so this share of it widens each interval.
_DOUBT_IN_DRIFT = 1 / 3
_FAR_SLOWER = 2


@dataclass(frozen=True)
class Change(InVariant):
    """`ratio` is the new time over the old, with any drift taken out: above 1 is slower.

    `interval` is its 95% confidence interval. Both times are for the same work, which may be only
    the first items of the workload.
    """

    name: str
    workload: str
    old_seconds: float
    new_seconds: float
    ratio: float
    interval: tuple[float, float]
    verdict: Verdict
    variant: str = ""
    default_variant: str = field(default="", repr=False)


@dataclass(frozen=True)
class Comparison(AsJson):
    """`drift` is how much longer the do-nothing baselines took in the new run.

    `not_compared` has the reason for each old benchmark that has no verdict. If two plugins were
    raced, their `checks` and the `environment` of the race are here too, and there is no drift.
    """

    changes: tuple[Change, ...]
    newly_failing: tuple[str, ...]
    drift: float
    warnings: tuple[str, ...]
    not_compared: dict[str, str] = field(hash=False)
    margin: float
    checks: tuple[CheckResult, ...] = field(default=(), repr=False, hash=False)
    environment: dict[str, str] = field(default_factory=dict, repr=False, hash=False)

    first_in_json = ("regressed",)

    @property
    def regressed(self) -> bool:
        """A change that is unsure counts too, if its estimate is slower by more than the margin."""
        return bool(self.newly_failing) or any(c.ratio > 1 + self.margin for c in self.changes)


class _Pair(NamedTuple):
    """Two timings, and their rounds on work that both did."""

    old: Timing
    new: Timing
    old_rounds: Sequence[float]
    new_rounds: Sequence[float]

    @classmethod
    def of(cls, old: Timing, new: Timing | None, far_slower: float = _FAR_SLOWER) -> Self | str:
        """Or else the reason why the two cannot be compared."""
        if new is None:
            return "it has no new time"
        # An entrant may have become so slow that it now gets a random sample, and not every case.
        # That is other work, but the worst regressions must not escape by it.
        is_far_slower = old.complete and new.at_random and new.seconds > far_slower * old.seconds
        rounds = (old.rounds, new.rounds) if is_far_slower else old.on_same_work(new)
        if not rounds:
            sizes = (f"{t.items:,} items{' at random' * t.at_random}" for t in (old, new))
            return f"the work differs: {', and then '.join(sizes)}"
        if abs((before := old.given_up_share) - (after := new.given_up_share)) > MOST_GIVEN_UP:
            return f"it gave up on {before:.0%} of the cases, and then on {after:.0%}"
        return cls(old, new, _with_waiting(rounds[0], old), _with_waiting(rounds[1], new))

    def between_runs(self, baseline: "_Pair | None" = None) -> Estimate:
        """The rounds of two runs cannot be paired, so the noise of both counts in full.

        With a `baseline` that took turns beside it, each round is first set against that one's.
        """
        old = self.old.estimate(self.old_rounds, baseline and baseline.old_rounds)
        new = self.new.estimate(self.new_rounds, baseline and baseline.new_rounds)
        return Estimate.around(new.value / old.value, math.hypot(old.reach, new.reach))

    def without_drift(self, baselines: Sequence["_Pair"], drift: float) -> Estimate:
        """By a baseline of its own workload, or by the `drift` of all: whichever is tighter."""
        plain = self.between_runs()
        found = [(Estimate.around(plain.value / drift, plain.reach), drift)]
        for each in baselines:
            if _workload_of(each.new) == _workload_of(self.new) and each.new.on_same_work(self.new):
                found.append((self.between_runs(each), each.between_runs().value))
        ratio, own_drift = min(found, key=lambda pair: pair[0].reach)
        return Estimate.around(
            ratio.value, ratio.reach + _DOUBT_IN_DRIFT * abs(math.log(own_drift))
        )

    def change(self, ratio: Estimate, verdict: Verdict) -> Change:
        return Change(
            self.new.name,
            self.new.workload,
            self.old.estimate(self.old_rounds).value,
            self.new.estimate(self.new_rounds).value,
            ratio.value,
            (ratio.low, ratio.high),
            verdict,
            self.new.variant,
            self.new.default_variant,
        )


_workload_of = attrgetter("suite", "variant", "workload")


def compare_entrants(
    old: str,
    new: str,
    checks: Sequence[CheckResult],
    timings: Sequence[Timing],
    environment: dict[str, str],
    margin: float,
) -> Comparison:
    """The two entrants of these names, from one run. If the new one fails, it has regressed."""
    later = {(each.variant, each.workload): each for each in timings if each.name == new}
    changes, not_compared = [], {}
    for timing in (each for each in timings if each.name == old):
        pair = _Pair.of(timing, later.get((timing.variant, timing.workload)), far_slower=1)
        if isinstance(pair, str):
            not_compared[timing.benchmark] = pair
        else:
            ratio = Estimate.of(pair.new_rounds, pair.old_rounds)
            changes.append(pair.change(ratio, ratio.verdict(margin)))
    for check in (each for each in checks if each.name == old and not each.passed):
        is_missing = check.findings[0].kind == "missing"
        not_compared[check.label] = "it did not exist yet" if is_missing else "it fails the check"
    failing = tuple(each.label for each in checks if each.name == new and not each.passed)
    return Comparison(
        tuple(changes), failing, 1.0, (), not_compared, margin, tuple(checks), environment
    )


def compare_runs(before: Results, after: Results, margin: float) -> Comparison:
    later = {timing.benchmark: timing for timing in after.timings}
    pairs, not_compared, baselines = [], {}, []
    for timing in before.timings:
        found = _Pair.of(timing, later.get(timing.benchmark))
        if isinstance(found, str):
            if not timing.baseline:
                not_compared[timing.benchmark] = found
        elif not timing.baseline:
            pairs.append(found)
        elif _is_built_alike(found.new.language, before, after):
            baselines.append(found)

    newly_failing = _newly_failing(before, after)
    has_shared = any(t.benchmark in later for t in before.timings if not t.baseline)
    # An entrant that has been mended has no old times, but the runs are still of the same thing.
    is_mended = {c.label for c in before.checks if not c.passed} & {t.label for t in after.timings}
    if not (has_shared or newly_failing or is_mended):
        raise InputError("the two runs have no entrant and workload in common")
    # Only baselines show the drift: if all entrants got slower together, that must still show.
    drift = statistics.median([each.between_runs().value for each in baselines] or [1.0])
    mismatches = list(_differences(before, after, _MUST_MATCH))
    warnings = [f"{each}. So no verdict is sure: time both versions again" for each in mismatches]
    warnings += _differences(before, after, _SHOULD_MATCH)
    if not baselines:
        warnings.append("no baseline is built the same way in both runs, so drift is not known")
    elif max(drift, 1 / drift) > _SUSPICIOUS_DRIFT and not mismatches:
        warnings.append(f"the baselines took {drift:.2f} times as long: the machine has drifted")
    shared = later.keys() & {timing.benchmark for timing in before.timings}
    timed = (t.benchmark for t in (*before.timings, *after.timings) if not t.baseline)
    if lone := [benchmark for benchmark in timed if benchmark not in shared]:
        warnings.append(f"timed in one run only: {', '.join(lone)}")
    changes = []
    for pair in pairs:
        ratio = pair.without_drift(baselines, drift)
        changes.append(pair.change(ratio, "unsure" if mismatches else ratio.verdict(margin)))
        if mismatches:
            not_compared[pair.old.benchmark] = mismatches[0]
    return Comparison(tuple(changes), newly_failing, drift, tuple(warnings), not_compared, margin)


def _is_built_alike(language: str, before: Results, after: Results) -> bool:
    """Another compiler or Python changes a baseline's time, and that is no drift of the machine."""
    keys = [] if language == "C" else ["python_version"]
    keys += [] if language == "Python" else ["compiler", "cflags"]
    return not any(_differences(before, after, dict.fromkeys(keys, "")))


def _with_waiting(rounds: Sequence[float], timing: Timing) -> Sequence[float]:
    busy_share = max(1 - timing.waiting_share, 1e-9) if timing.of_best_turns else 1
    return [seconds / busy_share for seconds in rounds]


def _newly_failing(before: Results, after: Results) -> tuple[str, ...]:
    """A plugin that cannot be loaded is listed under its file's name, and not under its own.

    So when one that passed has gone, a failure under a new name is taken to be that one's.
    """
    passed = {check.label: check.passed for check in before.checks}
    has_gone = any(passed[name] for name in passed.keys() - {c.label for c in after.checks})
    return tuple(c.label for c in after.checks if not c.passed and passed.get(c.label, has_gone))


def _differences(before: Results, after: Results, facts: dict[str, str]) -> Iterator[str]:
    old, new = before.environment, after.environment
    for key, what in facts.items():
        if key in old and key in new and old[key] != new[key]:
            yield f"the {what} differs: {old[key]}, and then {new[key]}"
