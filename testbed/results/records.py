"""What a run found: the verdicts, the times, and what each entrant costs to start."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from testbed.core.files import write_text
from testbed.core.findings import CheckResult
from testbed.core.settings import PathLike
from testbed.core.suite import Quality, Workload
from testbed.results.noise import Estimate, beats


@dataclass(frozen=True)
class Timing:
    """One entrant on one workload. `rounds` has each round's best time, in seconds per item.

    `items` is how many were timed, which is all of the workload's if it is `complete`. With
    `batch`, the entrant took many items in one call. A `baseline` does no work, and shows the cost
    of the timed loop. `quality` says how well a game's solver did the work.
    """

    name: str
    suite: str
    workload: str
    rounds: tuple[float, ...]
    items: int
    complete: bool
    batch: bool
    baseline: bool
    quality: Quality | None = None

    @property
    def seconds(self) -> float:
        """The median of the rounds."""
        return Estimate.of(self.rounds).median

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `seconds`."""
        low, _, high = Estimate.of(self.rounds)
        return low, high

    def beats(self, other: "Timing") -> bool:
        """Whether this is faster than another timing of the same run by more than noise."""
        return beats(self.rounds, other.rounds)


@dataclass(frozen=True)
class Footprint:
    """An entrant's start-up time, without and with its stored tables, and its memory in use."""

    name: str
    cold_seconds: float
    cached_seconds: float
    memory_bytes: int

    def __post_init__(self) -> None:
        if min(self.cold_seconds, self.cached_seconds) < 0:
            raise ValueError("a start-up time cannot be negative")


@dataclass(frozen=True)
class Results:
    """The verdicts and times of one run. `environment` has its CPU, compiler, flags and seed."""

    checks: tuple[CheckResult, ...]
    timings: tuple[Timing, ...]
    environment: dict[str, str]
    _footprints: tuple[Footprint, ...] = field(repr=False)
    _workloads: tuple[Workload, ...] = field(repr=False)
    _file: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def save(self, path: PathLike) -> None:
        write_text(Path(path), json.dumps(self._file, sort_keys=True) + "\n")

    def to_json(self) -> dict[str, Any]:
        return {
            "checks": [check.to_json() for check in self.checks],
            "timings": [
                {**asdict(timing), "seconds": timing.seconds, "interval": timing.interval}
                for timing in self.timings
            ],
            "footprints": [asdict(footprint) for footprint in self._footprints],
            "environment": self.environment,
        }
