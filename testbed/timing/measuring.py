"""What runs inside a timing worker: sizing a workload, and timing it with pyperf."""

import io
import math
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from testbed.core import heartbeat
from testbed.core.suite import Quality, Task, Workload
from testbed.loading.sources import Source
from testbed.loading.started import started, stop_plugins

_PROBE_SHARE = 0.02  # of the time that a complete pass may take: enough to judge the pace by
_LARGEST_PROBE = 2**18
_NO_WARM_UP_SECONDS = 0.05  # in a pass this long, refilling the caches hardly counts


@dataclass(frozen=True)
class Schedule:
    rounds: int
    #: How many turns an entrant has on each workload in a round.
    turns: int
    #: About how long a turn is timed for, if one pass is shorter than that.
    turn_seconds: float
    #: Slow passes get only as many turns as fit into this, but always one.
    round_seconds: float = 0.6


@dataclass(frozen=True)
class Plan:
    """How one entrant runs one workload, the same in every round."""

    workload: Workload
    items: int
    #: The number of passes in a turn.
    loops: int
    warmups: int
    turns: int


class Preparation(NamedTuple):
    plans: list[Plan]
    qualities: dict[str, Quality]  # by workload
    has_start_up: bool


class Pass:
    """One pass over the first `items` of a workload. Its cases are made beforehand."""

    def __init__(self, task: Task, workload: Workload, items: int) -> None:
        self.task, self._name = task, workload.name
        heartbeat.doing(f"preparing the workload {workload.name}")
        if task.bulk:
            self._cases = [task.case(range(items))]
            self.items = len(self._cases[0])
        else:
            self._cases = [task.case(number) for number in range(items)]
            self.items = items
            task.attempt(task.case(0))  # a solver may load its tables, or its C, on first use
        self._verified: list[Any] = [object()] * len(self._cases)

    def cpu_seconds(self, loops: int = 1) -> float:
        """Time so many passes, and then verify every answer.

        It is CPU time, so that the entrant is not charged while another program has the core.
        """
        heartbeat.doing(f"running the workload {self._name}")
        attempt, cases, heart = self.task.attempt, self._cases, heartbeat.current()
        passes: list[list[Any]] = [[None] * len(cases) for _ in range(loops)]
        start = time.process_time()
        for answers in passes:
            for number, case in enumerate(cases):
                heart.beats += 1
                answers[number] = attempt(case)
        seconds = time.process_time() - start

        for answers in passes:
            for number, answer in enumerate(answers):
                if answer != self._verified[number]:
                    heart.beats += 1
                    self.task.verify(cases[number], answer)
                    self._verified[number] = answer
        return max(seconds, 1e-9)  # pyperf refuses zero


def prepare(
    source: Source, workloads: Sequence[Workload], seed: int, schedule: Schedule
) -> Preparation:
    """Everything that is learnt of an entrant once, before the rounds."""
    suite, plugin, _ = started(source)
    tasks = ((workload, suite.task(plugin, workload.name, seed)) for workload in workloads)
    plans = [_plan(task, workload, schedule) for workload, task in tasks if task]
    qualities = {w.name: found for w in workloads if (found := suite.quality(plugin, w.name, seed))}
    has_start_up = suite.start_up_probe(plugin, seed) is not None
    stop_plugins()
    return Preparation(plans, qualities, has_start_up)


_passes: dict[str, Pass] = {}  # this worker's, by workload


def begin_round(source: Source, plans: Sequence[Plan], seed: int) -> None:
    _pyperf_runner()
    suite, plugin, _ = started(source)
    for plan in plans:
        if task := suite.task(plugin, plan.workload.name, seed):
            _passes[plan.workload.name] = Pass(task, plan.workload, plan.items)


def take_turn(plan: Plan, turn: int, cpu: int | None) -> Any:
    """A pyperf Run of one value."""
    runner, timed = _pyperf_runner(), _passes[plan.workload.name]
    runner.args.loops, runner.args.warmups = plan.loops, plan.warmups
    runner.args.affinity = None if cpu is None else str(cpu)
    with redirect_stdout(io.StringIO()):  # pyperf prints each result
        benchmark = runner.bench_time_func(
            f"{plan.workload.name} {turn}",
            timed.cpu_seconds,
            inner_loops=timed.items,
            metadata={"batch": int(timed.task.batch)},
        )
    return benchmark.get_runs()[0]


@cache
def _pyperf_runner() -> Any:
    """This process is an ordinary pyperf worker, in which each turn is a benchmark.

    The host stands in for pyperf's manager process, so that it can interleave the entrants and
    outlive their crashes.
    """
    import pyperf

    runner = pyperf.Runner()
    runner.parse_args(["--worker", "--quiet", "--loops=1", "--warmups=0", "--values=1"])
    return runner


def _plan(task: Task, workload: Workload, schedule: Schedule) -> Plan:
    @cache
    def trial(items: int) -> tuple[float, int]:
        """The seconds that a pass takes, and the number of items that it really has."""
        timed = Pass(task, workload, items)
        seconds = timed.cpu_seconds()
        if seconds < _NO_WARM_UP_SECONDS:
            seconds = min(seconds, timed.cpu_seconds())
        return seconds, timed.items

    probe, largest = max(1, workload.smallest // 4), min(workload.size, _LARGEST_PROBE)
    seconds, items = trial(min(probe, workload.size))
    while seconds < _PROBE_SHARE * task.complete_within and probe < largest:
        probe *= 8
        seconds, items = trial(min(probe, workload.size))
    per_item = seconds / items

    items = workload.size
    if per_item * items > task.complete_within:
        items = min(items, max(workload.smallest, math.ceil(schedule.turn_seconds / per_item)))
    seconds, _ = trial(items)
    return Plan(
        workload,
        items,
        loops=max(1, round(schedule.turn_seconds / seconds)),
        warmups=int(seconds < _NO_WARM_UP_SECONDS),
        turns=max(1, min(schedule.turns, int(schedule.round_seconds / seconds))),
    )
