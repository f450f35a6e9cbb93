"""What got faster or slower between two runs, beyond noise and beyond the machine's drift."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from testbed.model.mixins import AsJson, InVariant
from testbed.model.settings import PathLike
from testbed.results.file import Results, as_results
from testbed.results.noise import quiet_rounds
from testbed.results.records import MOST_GIVEN_UP, Timing
from testbed.util.errors import InputError

_MUST_MATCH = {
    "cpu_model_name": "CPU",
    "cpu_count": "number of cores",
    "platform": "system",
    "compiler": "compiler",
    "cflags": "compiler flags",
    "python_version": "Python",
    "seed": "seed",
    "timing_method": "timing method",
}
_SUSPICIOUS_DRIFT = 1.1
_FAR_SLOWER = 2


@dataclass(frozen=True)
class Change(InVariant):
    """`ratio` is the new time over the old, with the drift taken out: above 1 is slower.

    Both times are for the same work, which may be only the first items of the workload.
    """

    name: str
    workload: str
    old_seconds: float
    new_seconds: float
    ratio: float
    verdict: Literal["faster", "slower", "same"]
    variant: str = ""
    default_variant: str = field(default="", repr=False)


@dataclass(frozen=True)
class Comparison(AsJson):
    """`drift` is how much longer the do-nothing baselines took in the new run.

    `not_compared` has the reason for each benchmark of the old run that has no verdict.
    """

    changes: tuple[Change, ...]
    newly_failing: tuple[str, ...]
    drift: float
    warnings: tuple[str, ...]
    not_compared: dict[str, str] = field(default_factory=dict, hash=False)

    first_in_json = ("regressed",)

    @property
    def regressed(self) -> bool:
        return bool(self.newly_failing) or any(c.verdict == "slower" for c in self.changes)


def compare(old: Results | PathLike, new: Results | PathLike, *, margin: float = 0.1) -> Comparison:
    """Compare two runs. A change counts if it is over `margin` and clear of the rounds' spread."""
    if not 0 <= margin < float("inf"):
        raise InputError("the margin must be 0 or more")
    before, after = as_results(old), as_results(new)
    later = {timing.benchmark: timing for timing in after.timings}
    pairs, not_compared, baseline_ratios = [], {}, []
    for timing in before.timings:
        found = _rounds_to_compare(timing, later.get(timing.benchmark))
        if isinstance(found, str):
            if not timing.baseline:
                not_compared[timing.benchmark] = found
        elif timing.baseline:
            baseline_ratios.append(_quiet(found[1]) / _quiet(found[0]))
        else:
            pairs.append((timing, *found))

    newly_failing = _newly_failing(before, after)
    has_shared = any(t.benchmark in later for t in before.timings if not t.baseline)
    # An entrant that has been mended has no old times, but the runs are still of the same thing.
    is_mended = {c.label for c in before.checks if not c.passed} & {t.label for t in after.timings}
    if not (has_shared or newly_failing or is_mended):
        raise InputError("the two runs have no entrant and workload in common")
    # Only baselines show the drift: if all entrants got slower together, that must still show.
    drift = statistics.median(baseline_ratios or [1.0])
    warnings = list(_differences(before, after))
    if not baseline_ratios:
        warnings.append("the runs share no baseline, so drift cannot be allowed for")
    elif max(drift, 1 / drift) > _SUSPICIOUS_DRIFT:
        warnings.append(f"the baselines took {drift:.2f} times as long: the machine has drifted")
    shared = later.keys() & {timing.benchmark for timing in before.timings}
    timed = (t.benchmark for t in (*before.timings, *after.timings) if not t.baseline)
    if lone := [benchmark for benchmark in timed if benchmark not in shared]:
        warnings.append(f"timed in one run only: {', '.join(lone)}")
    changes = tuple(_change(*pair, drift, margin) for pair in pairs)
    return Comparison(changes, newly_failing, drift, tuple(warnings), not_compared)


def _rounds_to_compare(
    old: Timing, new: Timing | None
) -> tuple[Sequence[float], Sequence[float]] | str:
    """The old and the new rounds, or else the reason why the two cannot be compared."""
    if new is None:
        return "it has no time in the new run"
    # An entrant may have become so slow that it now gets a random sample, and not every case.
    # That is other work, but the worst regressions must not escape by it.
    is_far_slower = old.complete and new.at_random and new.seconds > _FAR_SLOWER * old.seconds
    rounds = (old.rounds, new.rounds) if is_far_slower else old.on_same_work(new)
    if not rounds:
        sizes = (f"{t.items:,} items{' at random' * t.at_random}" for t in (old, new))
        return f"the work differs: {', and then '.join(sizes)}"
    if old.is_largely_waiting or new.is_largely_waiting:
        return "much of its time was spent waiting, and so was not measured"
    if abs((before := old.given_up_share) - (after := new.given_up_share)) > MOST_GIVEN_UP:
        return f"it gave up on {before:.0%} of the cases, and then on {after:.0%}"
    return rounds


def _newly_failing(before: Results, after: Results) -> tuple[str, ...]:
    """A plugin that cannot be loaded is listed under its file's name, and not under its own.

    So when one that passed has gone, a failure under a new name is taken to be that one's.
    """
    passed = {check.label: check.passed for check in before.checks}
    has_gone = any(passed[name] for name in passed.keys() - {c.label for c in after.checks})
    return tuple(c.label for c in after.checks if not c.passed and passed.get(c.label, has_gone))


def _differences(before: Results, after: Results) -> Iterator[str]:
    old, new = before.environment, after.environment
    for key, what in _MUST_MATCH.items():
        if key in old and key in new and old[key] != new[key]:
            yield f"the {what} differs: {old[key]}, and then {new[key]}"


def _quiet(rounds: Sequence[float]) -> float:
    return statistics.median(quiet_rounds(rounds))


def _change(
    timing: Timing, old: Sequence[float], new: Sequence[float], drift: float, margin: float
) -> Change:
    expected = [seconds * drift for seconds in quiet_rounds(old)]
    seen = quiet_rounds(new)
    ratio = _quiet(new) / (_quiet(old) * drift)
    # A machine's drift does not touch all code alike, so the correction is itself uncertain.
    limit = 1 + margin + (max(drift, 1 / drift) - 1) / 3
    verdict: Literal["faster", "slower", "same"] = "same"
    if ratio > limit and min(seen) > max(expected):
        verdict = "slower"
    elif 1 / ratio > limit and max(seen) < min(expected):
        verdict = "faster"
    times = _quiet(old), _quiet(new)
    return Change(
        timing.name, timing.workload, *times, ratio, verdict, timing.variant, timing.default_variant
    )
