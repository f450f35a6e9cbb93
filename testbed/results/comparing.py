"""What got faster or slower between two runs, beyond noise and beyond the machine's drift."""

import statistics
from dataclasses import asdict, dataclass
from typing import Any, Literal

from testbed.core.errors import InputError
from testbed.core.settings import PathLike
from testbed.results.file import as_results
from testbed.results.noise import quiet_rounds
from testbed.results.records import Results, Timing

_MUST_MATCH = {
    "cpu_model_name": "CPU",
    "cpu_count": "number of cores",
    "platform": "system",
    "compiler": "compiler",
    "cflags": "compiler flags",
    "python_version": "Python",
    "seed": "seed",
}
_SUSPICIOUS_DRIFT = 1.1


@dataclass(frozen=True)
class Change:
    """`ratio` is the new time over the old, with the drift taken out: above 1 is slower."""

    name: str
    workload: str
    old_seconds: float
    new_seconds: float
    ratio: float
    verdict: Literal["faster", "slower", "same"]


@dataclass(frozen=True)
class Comparison:
    """`drift` is how much longer the do-nothing baselines took in the new run."""

    changes: tuple[Change, ...]
    newly_failing: tuple[str, ...]
    drift: float
    warnings: tuple[str, ...]

    @property
    def regressed(self) -> bool:
        return bool(self.newly_failing) or any(c.verdict == "slower" for c in self.changes)

    def to_json(self) -> dict[str, Any]:
        return {"regressed": self.regressed, **asdict(self)}


def compare(old: Results | PathLike, new: Results | PathLike, *, margin: float = 0.1) -> Comparison:
    """Compare two runs. A change counts if it is over `margin` and clear of the rounds' spread."""
    if not 0 <= margin < float("inf"):
        raise InputError("the margin must be 0 or more")
    before, after = as_results(old), as_results(new)
    earlier = {(timing.name, timing.workload): timing for timing in before.timings}
    pairs = [(earlier[key], t) for t in after.timings if (key := (t.name, t.workload)) in earlier]
    failing = {check.name for check in after.checks if not check.passed}
    newly_failing = tuple(c.name for c in before.checks if c.passed and c.name in failing)

    # Only baselines show the drift: if all entrants got slower together, that must still show.
    baseline_ratios = [_quiet(b) / _quiet(a) for a, b in pairs if b.baseline]
    drift = statistics.median(baseline_ratios or [1.0])
    changes = tuple(_change(a, b, drift, margin) for a, b in pairs if not b.baseline)
    if not changes and not newly_failing:
        raise InputError("the two runs have no entrant and workload in common")

    warnings = [
        f"the {what} differs: {before.environment[key]}, and then {after.environment[key]}"
        for key, what in _MUST_MATCH.items()
        if key in before.environment and key in after.environment
        if before.environment[key] != after.environment[key]
    ]
    if not baseline_ratios:
        warnings.append("the runs share no baseline, so drift cannot be allowed for")
    elif max(drift, 1 / drift) > _SUSPICIOUS_DRIFT:
        warnings.append(f"the baselines took {drift:.2f} times as long: the machine has drifted")
    compared = {(timing.name, timing.workload) for timing, _ in pairs}
    lone = [t for t in (*before.timings, *after.timings) if (t.name, t.workload) not in compared]
    if names := [f"{t.name}/{t.workload}" for t in lone if not t.baseline]:
        warnings.append(f"timed in one run only: {', '.join(names)}")
    return Comparison(changes, newly_failing, drift, tuple(warnings))


def _quiet(timing: Timing) -> float:
    return statistics.median(quiet_rounds(timing.rounds))


def _change(old: Timing, new: Timing, drift: float, margin: float) -> Change:
    expected = [seconds * drift for seconds in quiet_rounds(old.rounds)]
    seen = quiet_rounds(new.rounds)
    ratio = _quiet(new) / (_quiet(old) * drift)
    # A machine's drift does not touch all code alike, so the correction is itself uncertain.
    limit = 1 + margin + (max(drift, 1 / drift) - 1) / 3
    verdict: Literal["faster", "slower", "same"] = "same"
    if ratio > limit and min(seen) > max(expected):
        verdict = "slower"
    elif 1 / ratio > limit and max(seen) < min(expected):
        verdict = "faster"
    return Change(new.name, new.workload, _quiet(old), _quiet(new), ratio, verdict)
