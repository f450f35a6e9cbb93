"""What a run measured: an entrant's time on a workload, and what the entrant costs to start."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from testbed.model.mixins import AsJson, InVariant
from testbed.model.suite import Figure, Quality, Workload
from testbed.results import noise
from testbed.util.system.cpus import cpu_name

if TYPE_CHECKING:
    from testbed.loading.entrants import Entrant

#: Raised whenever a change to the way of timing changes the figures.
#: Method 1 repeated one set of cases in every pass, and left out child processes.
TIMING_METHOD = 2

# Past these shares, an entrant's CPU time is no measure of how fast it does the work.
_MOST_WAITING = 0.2
MOST_GIVEN_UP = 0.05
# Sending a message and waiting for the reply costs some 10 µs of CPU time, even if it is empty.
_LEAST_SECONDS_BETWEEN_WAITS = 100e-6

# pyperf also records the host's name and local paths, which a file made for sharing should not.
RUN_METADATA = ("name", "unit", "loops", "inner_loops", "batch", "date", "load_avg_1min")
_MACHINE_METADATA = ("cpu_model_name", "cpu_count", "platform", "python_version", "perf_version")


class Turn(NamedTuple):
    """One turn of one entrant: a pyperf Run of one value, and the rest as in `Timing`."""

    run: Any
    at_random: bool
    waiting_share: float
    waits: float
    prefixes: dict[int, float]


@dataclass(frozen=True)
class Timing(InVariant, AsJson):
    """One entrant on one workload. `rounds` has each round's best time, in seconds per item.

    `items` is how many were timed, which is all of the workload's if it is `complete`. With
    `batch`, the entrant took many items in one call. A `baseline` does no work, and shows the cost
    of the timed loop. `quality` says how well a game's solver did the work.

    With `at_random`, the items were random draws. Otherwise they were the workload's first, and
    `prefixes` has the rounds for only the first 8, the first 16 and so on. `waiting_share` is the
    share of its time that the entrant spent waiting, which is not in `rounds`. `waits` is how
    often, per item, the entrant stopped for another process or thread.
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
    waiting_share: float = 0.0
    waits: float = 0.0
    prefixes: dict[int, tuple[float, ...]] = field(default_factory=dict, hash=False, repr=False)
    variant: str = ""
    default_variant: str = field(default="", repr=False)
    #: The rounds as the results file holds them: a `pyperf.Run` for each.
    runs: tuple[Any, ...] = field(default=(), repr=False, compare=False, metadata={"omit": True})

    first_in_json = ("name", "workload", "seconds", "interval")

    @classmethod
    def from_turns(
        cls,
        entrant: "Entrant",
        workload: Workload,
        rounds: Sequence[Sequence[Turn]],
        *,
        baseline: bool,
        quality: Quality | None,
    ) -> Self:
        """`rounds` has the turns of each round."""
        runs = tuple(_best_run(f"{entrant.label}/{workload.name}", turns) for turns in rounds)
        first = rounds[0][0]
        items = first.run.get_inner_loops()
        return cls(
            entrant.name,
            entrant.suite,
            workload.name,
            rounds=tuple(run.values[0] for run in runs),
            items=items,
            complete=items >= workload.size,
            batch=bool(first.run.get_metadata()["batch"]),
            baseline=baseline,
            quality=quality,
            at_random=first.at_random,
            # Other programs can add to a wait, so the quietest round says most about the entrant.
            waiting_share=min(fmean(turn.waiting_share for turn in turns) for turns in rounds),
            waits=min(fmean(turn.waits for turn in turns) for turns in rounds),
            prefixes={n: tuple(turns[0].prefixes[n] for turns in rounds) for n in first.prefixes},
            variant=entrant.variant,
            default_variant=entrant.default_variant,
            runs=runs,
        )

    @property
    def benchmark(self) -> str:
        """Its name in a results file: `NAME/WORKLOAD`, or `NAME/VARIANT/WORKLOAD`."""
        return f"{self.label}/{self.workload}"

    @cached_property
    def _estimate(self) -> noise.Estimate:
        return noise.Estimate.of(self.rounds)

    @property
    def seconds(self) -> float:
        """The median of the rounds."""
        return self._estimate.median

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `seconds`."""
        return self._estimate.low, self._estimate.high

    @property
    def figures(self) -> Sequence[Figure]:
        """The figures of its quality, if it has one. The first is the most important."""
        return self.quality.figures if self.quality else ()

    @property
    def given_up_share(self) -> float:
        return self.quality.gave_up if self.quality else 0.0

    @property
    def is_largely_waiting(self) -> bool:
        return self.waiting_share > _MOST_WAITING

    @property
    def unranked_reason(self) -> str:
        """Why this time says little about how fast the entrant works, or "" if nothing is wrong.

        The reason is the end of a sentence about the entrant.
        """
        if self.is_largely_waiting:
            return "spent much of its time waiting, as for a server, and its figure leaves that out"
        if self.waits * _LEAST_SECONDS_BETWEEN_WAITS > self.seconds:
            return (
                "waited so often for another process or thread that its figure measures the "
                "messages"
            )
        if self.given_up_share > MOST_GIVEN_UP:
            return f"gave up on {self.given_up_share:.0%} of the cases"
        return ""

    def on_same_work(self, other: "Timing") -> tuple[Sequence[float], Sequence[float]] | None:
        """The rounds of each on work that is alike for both, or None if they did no such work."""
        if self.at_random or other.at_random:
            return (self.rounds, other.rounds) if self.at_random == other.at_random else None
        ours, theirs = ({**each.prefixes, each.items: each.rounds} for each in (self, other))
        most = max(ours.keys() & theirs.keys(), default=None)
        return None if most is None else (ours[most], theirs[most])

    def speed_up(self, other: "Timing") -> float | None:
        """How many times as fast as another timing of the same run, if they did work alike."""
        rounds = self.on_same_work(other)
        return noise.speed_up(*rounds).median if rounds else None

    def beats(self, other: "Timing") -> bool:
        """Whether this is faster than another timing of the same run by more than noise.

        Only work that both did is compared. An entrant that spent much time waiting beats none.
        """
        rounds = self.on_same_work(other)
        return rounds is not None and not self.is_largely_waiting and noise.beats(*rounds)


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


def _best_run(benchmark: str, turns: Sequence[Turn]) -> Any:
    """A round as one pyperf Run, whose one value is the best turn."""
    import pyperf  # slow to import, and not every worker that imports this module times anything

    # pyperf finds the name of the CPU only where /proc/cpuinfo has it.
    given = {"cpu_model_name": cpu_name()} | turns[0].run.get_metadata() | {"name": benchmark}
    kept = {key: given[key] for key in (*RUN_METADATA, *_MACHINE_METADATA) if key in given}
    best = min(value for turn in turns for value in turn.run.values)
    return pyperf.Run([best], None, kept, collect_metadata=False)
