"""What a run found: the verdicts, the times, and what each entrant costs to start."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from testbed.model.findings import CheckResult
from testbed.model.settings import PathLike
from testbed.model.suite import Quality, Workload
from testbed.model.variants import InVariant
from testbed.results.noise import Estimate, beats
from testbed.util.outputs import Output

#: Raised whenever a change to the way of timing changes the figures. docs/measurement.md has each.
TIMING_METHOD = 2

# Past these shares, an entrant's CPU time is no measure of how fast it does the work.
_MOST_UNSEEN = 0.2
MOST_GIVEN_UP = 0.05
# Sending a message and waiting for the reply costs some 10 µs of CPU time, even if it is empty.
_LEAST_SECONDS_BETWEEN_WAITS = 100e-6


class Turn(NamedTuple):
    """One turn of one entrant: a pyperf Run of one value, and the rest as in `Timing`."""

    run: Any
    at_random: bool
    unseen: float
    waits: float
    prefixes: dict[int, float]


@dataclass(frozen=True)
class Timing(InVariant):
    """One entrant on one workload. `rounds` has each round's best time, in seconds per item.

    `items` is how many were timed, which is all of the workload's if it is `complete`. With
    `batch`, the entrant took many items in one call. A `baseline` does no work, and shows the cost
    of the timed loop. `quality` says how well a game's solver did the work.

    With `at_random`, the items were random draws. Otherwise they were the workload's first, and
    `prefixes` has the rounds for only the first 8, the first 16 and so on. `unseen` is the share of
    the entrant's time that it spent waiting, which is not in `rounds`. `waits` is how often, per
    item, it stopped for another process or thread.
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
    at_random: bool = False
    unseen: float = 0.0
    waits: float = 0.0
    prefixes: dict[int, tuple[float, ...]] = field(default_factory=dict, hash=False, repr=False)
    variant: str = ""
    default_variant: str = field(default="", repr=False)

    @cached_property
    def _estimate(self) -> Estimate:
        return Estimate.of(self.rounds)

    @property
    def seconds(self) -> float:
        """The median of the rounds."""
        return self._estimate.median

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `seconds`."""
        return self._estimate.low, self._estimate.high

    def beats(self, other: "Timing") -> bool:
        """Whether this is faster than another timing of the same run by more than noise.

        Only work that both did is compared, and a time that is largely unseen beats none.
        """
        common = on_same_work(self, other)
        return common is not None and not is_largely_unseen(self) and beats(*common)


def on_same_work(one: Timing, other: Timing) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """The rounds of each on work that is alike for both, or None if they did no such work."""
    if one.at_random or other.at_random:
        return (one.rounds, other.rounds) if one.at_random == other.at_random else None
    ours, theirs = ({**each.prefixes, each.items: each.rounds} for each in (one, other))
    most = max(ours.keys() & theirs.keys(), default=None)
    return None if most is None else (ours[most], theirs[most])


def is_largely_unseen(timing: Timing) -> bool:
    return timing.unseen > _MOST_UNSEEN


def is_largely_messages(timing: Timing) -> bool:
    return timing.waits * _LEAST_SECONDS_BETWEEN_WAITS > timing.seconds


def share_given_up(timing: Timing) -> float:
    return timing.quality.gave_up if timing.quality else 0.0


@dataclass(frozen=True)
class Footprint(InVariant):
    """An entrant's start-up time, without and with its stored tables, and its memory in use."""

    name: str
    cold_seconds: float
    cached_seconds: float
    memory_bytes: int
    variant: str = ""
    default_variant: str = field(default="", repr=False)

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
    # The names of the entrants that are not built in. Files of the first release have none.
    _own_entrants: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def _timing_method(self) -> str:
        return self.environment.get("timing_method", "1")

    @property
    def _text(self) -> str:
        return json.dumps(self._file, sort_keys=True) + "\n"

    def save(self, path: PathLike) -> None:
        """It replaces only results that the testbed saved, and that nobody has changed since."""
        results_file(path).write(self._text)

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


def results_file(path: PathLike) -> Output:
    return Output(Path(path), "results", "json")
