"""What a run measured: an entrant's time on a workload, and what the entrant costs to start."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from testbed.model.mixins import AsJson, InVariant
from testbed.model.suite import Figure, Quality, Workload
from testbed.results.noise import TIE_WITHIN, Estimate
from testbed.util.stopwatch import Stopwatch
from testbed.util.system.cpus import cpu_name

if TYPE_CHECKING:
    from testbed.loading.entrants import Entrant

#: Raised whenever a change to the way of timing changes the figures.
TIMING_METHOD = 3

# Past these shares, an entrant's time is no measure of how fast it does the work.
MOST_WAITING = 0.2
MOST_GIVEN_UP = 0.05
# Sending a message and waiting for the reply costs some 10 µs of CPU time, even if it is empty.
_LEAST_SECONDS_BETWEEN_WAITS = 100e-6

# pyperf also records the host's name and local paths, which a file made for sharing should not.
RUN_METADATA = ("name", "unit", "loops", "inner_loops", "batch", "date", "load_avg_1min")
_MACHINE_METADATA = ("cpu_model_name", "cpu_count", "platform", "python_version", "perf_version")


class Turn(NamedTuple):
    """An unbroken part of a round. Other entrants run between one turn and the next."""

    stopwatch: Stopwatch
    items: int
    #: In a round of cases in order, the number of the next case.
    end: int = 0
    #: The longer time of a fixed piece of work that was done just before and just after.
    reference_seconds: float = 0.0


def seconds_per_item(turns: Sequence[Turn]) -> float:
    seconds = sum(turn.stopwatch.total for turn in turns)
    return max(seconds / sum(turn.items for turn in turns), 1e-15)  # pyperf refuses zero


class Round(NamedTuple):
    """One round of one entrant on one workload: a pyperf Run of one value, and as in `Timing`."""

    run: Any
    waiting_share: float
    prefixes: dict[int, float]
    #: Empty, unless its turns are alike, so that any of them could be left out.
    turns: Sequence[Turn] = ()


@dataclass(frozen=True)
class Timing(InVariant, AsJson):
    """One entrant on one workload. `rounds` has each round's time, in seconds per item.

    `items` is how many a round had, and it is `complete` if those are as many as the workload has.
    With `batch`, the entrant took many items in one call. A `baseline` does no work, and shows the
    cost of the timed loop. `quality` says how well a game's solver did the work.

    With `at_random`, the items were random draws. Otherwise they were the workload's first, and
    `prefixes` has the rounds for only the first 8, the first 16 and so on. `waiting_share` is the
    share of its time that the entrant spent waiting.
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
    #: Timing method 2 counted how often, per item, the entrant stopped for a process or a thread.
    waits: float = 0.0
    #: Set for timing methods 1 and 2, where a round's time is the CPU time of its best turn.
    of_best_turns: bool = field(default=False, repr=False)
    prefixes: dict[int, tuple[float, ...]] = field(default_factory=dict, hash=False, repr=False)
    variant: str = ""
    default_variant: str = field(default="", repr=False)
    #: The entrant's. An older file does not have it.
    language: str = field(default="", repr=False)
    #: The rounds as the results file holds them: a `pyperf.Run` for each.
    runs: tuple[Any, ...] = field(default=(), repr=False, compare=False, metadata={"omit": True})

    first_in_json = ("name", "workload", "seconds", "interval")

    @classmethod
    def from_rounds(
        cls,
        entrant: "Entrant",
        workload: Workload,
        rounds: Sequence[Round],
        *,
        at_random: bool,
        baseline: bool,
        quality: Quality | None,
    ) -> Self:
        runs = tuple(_for_the_file(r.run, f"{entrant.label}/{workload.name}") for r in rounds)
        times, items = tuple(run.values[0] for run in runs), runs[0].get_inner_loops()
        return cls(
            entrant.name,
            entrant.suite,
            workload.name,
            times,
            items=items,
            complete=items >= workload.size,
            batch=bool(runs[0].get_metadata()["batch"]),
            baseline=baseline,
            quality=quality,
            at_random=at_random,
            waiting_share=fmean(each.waiting_share for each in rounds),
            prefixes={n: tuple(each.prefixes[n] for each in rounds) for n in rounds[0].prefixes},
            variant=entrant.variant,
            default_variant=entrant.default_variant,
            language=entrant.language,
            runs=runs,
        )

    @property
    def benchmark(self) -> str:
        """Its name in a results file: `NAME/WORKLOAD`, or `NAME/VARIANT/WORKLOAD`."""
        return f"{self.label}/{self.workload}"

    def estimate(self, rounds: Sequence[float], against: Sequence[float] | None = None) -> Estimate:
        """Of some rounds, in the way that suits how this timing was taken."""
        return (Estimate.of_median if self.of_best_turns else Estimate.of)(rounds, against)

    @cached_property
    def _estimate(self) -> Estimate:
        return self.estimate(self.rounds)

    @property
    def seconds(self) -> float:
        """The mean of the rounds."""
        return self._estimate.value

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `seconds`."""
        return self._estimate.low, self._estimate.high

    @property
    def _leaves_out_much_waiting(self) -> bool:
        return self.of_best_turns and self.waiting_share > MOST_WAITING

    @property
    def figures(self) -> Sequence[Figure]:
        """The figures of its quality, if it has one. The first is the most important."""
        return self.quality.figures if self.quality else ()

    @property
    def given_up_share(self) -> float:
        return self.quality.gave_up if self.quality else 0.0

    @property
    def unranked_reason(self) -> str:
        """Why this time says little about how fast the entrant works, or "" if nothing is wrong.

        The reason is the end of a sentence about the entrant.
        """
        if self._leaves_out_much_waiting:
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

    def ratio_to(self, other: "Timing") -> Estimate | None:
        """Its time over that of another timing of the same run, on work that both did, if any."""
        rounds = self.on_same_work(other)
        return self.estimate(*rounds) if rounds else None

    def speed_up(self, other: "Timing") -> float | None:
        """How many times as fast as another timing of the same run, if they did work alike."""
        ratio = other.ratio_to(self)
        return ratio.value if ratio else None

    def beats(self, other: "Timing") -> bool:
        """Whether this is faster than another timing of the same run by more than noise."""
        ratio = self.ratio_to(other)
        is_faster = ratio is not None and ratio.verdict(TIE_WITHIN) == "faster"
        return is_faster and not self._leaves_out_much_waiting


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


def _for_the_file(run: Any, benchmark: str) -> Any:
    """A pyperf Run under its benchmark's name, with only the metadata that may be shared."""
    import pyperf  # slow to import, and not every worker that imports this module times anything

    # pyperf finds the name of the CPU only where /proc/cpuinfo has it.
    given = {"cpu_model_name": cpu_name()} | run.get_metadata() | {"name": benchmark}
    kept = {key: given[key] for key in (*RUN_METADATA, *_MACHINE_METADATA) if key in given}
    return pyperf.Run(run.values, None, kept, collect_metadata=False)
