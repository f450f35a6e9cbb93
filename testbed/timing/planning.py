"""Deciding how much of a workload an entrant runs. This has a worker process to itself."""

import math
import pickle
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.loader import loader_of
from testbed.model.suite import Quality, Task, Workload
from testbed.timing.passes import Pass, random_pass, stages, warm_up
from testbed.util.stopwatch import Stopwatch

MOST_PASSES = 32  # in a turn

_PROBE_SHARE = 0.02  # of the time that a complete pass may take: enough to judge the pace by
_LARGEST_PROBE = 2**18
# Every pass needs new cases, which take far longer to make than a fast entrant takes to answer.
_MOST_ITEMS_IN_SHORT_PASSES = 2**20
_WARM_UP_SHARE, _LARGEST_WARM_UP = 0.25, 2**16
_LONG_PASS_SECONDS = 0.05  # in a pass this long, refilling the caches hardly counts
# Sending a case to another process empties that one's caches. Refilling them, and the message that
# starts the pass, can take a millisecond.
_SHORTEST_PASS_IF_SENT = 0.02
# If its collector or its JIT pauses during one probe, it would look slow and get short passes.
_TRIES_IF_SENT = 3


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
    #: Whether each pass is a new random draw. If not, a round has one turn of one pass.
    at_random: bool = False
    turns: int = 1
    passes: int = 1  # in a turn
    warm_up_items: int = 0
    #: For a task that `uses_solver`: its cases by their numbers, pickled.
    cases: bytes = field(default=b"", repr=False)


class Preparation(NamedTuple):
    plans: list[Plan]
    qualities: dict[str, Quality]  # by workload
    has_start_up: bool


def prepare(
    plugins: WorkerPlugins, workloads: Sequence[Workload], seed: int, schedule: Schedule
) -> Preparation:
    """Everything that is learnt of an entrant once, before the rounds."""
    suite, plugin, _ = plugins.started()
    plans = [
        (_plan_at_random if task.population else _plan_in_order)(task, workload, schedule)
        for workload in workloads
        if (task := suite.task(plugin, workload.name, seed))
    ]
    qualities = {w.name: found for w in workloads if (found := suite.quality(plugin, w.name, seed))}
    has_start_up = loader_of(suite).start_up_probe(plugin, seed) is not None
    plugins.stop()
    return Preparation(plans, qualities, has_start_up)


def keeping_cases(task: Task) -> tuple[Task, dict[int | range, object]]:
    """The same task, and the cases that it goes on to make, to pickle as `Plan.cases`."""
    made: dict[int | range, object] = {}

    def case(number: int | range) -> object:
        made[number] = task.case(number)
        return made[number]

    return replace(task, case=case), made


def with_planned_cases(task: Task, plan: Plan) -> Task:
    return replace(task, case=pickle.loads(plan.cases).__getitem__) if plan.cases else task


def _plan_at_random(task: Task, workload: Workload, schedule: Schedule) -> Plan:
    is_sent = task.around is not nullcontext
    shortest = max(task.shortest_pass, _SHORTEST_PASS_IF_SENT if is_sent else 0.0)
    probe_seconds = max(_PROBE_SHARE * task.complete_within, shortest / 2)
    per_item = _seconds_per_item(task, workload, probe_seconds, _TRIES_IF_SENT if is_sent else 1)

    items = workload.size
    if per_item * items > task.complete_within:
        enough = math.ceil(max(schedule.turn_seconds, shortest) / per_item)
        items = min(items, max(workload.smallest, enough))
    if items == workload.size == task.population:  # then no case is left for another pass
        return Plan(workload, items)
    seconds = per_item * items
    passes = min(int(schedule.turn_seconds / seconds), _MOST_ITEMS_IN_SHORT_PASSES // items)
    warm_up_items = min(math.ceil(_WARM_UP_SHARE * items), _LARGEST_WARM_UP)
    return Plan(
        workload,
        items,
        at_random=True,
        turns=max(1, min(schedule.turns, int(schedule.round_seconds / seconds))),
        passes=max(1, min(passes, MOST_PASSES)),
        warm_up_items=warm_up_items if seconds < _LONG_PASS_SECONDS else 1,
    )


def _seconds_per_item(task: Task, workload: Workload, seconds: float, tries: int) -> float:
    """From ever larger passes, until the quickest of `tries` takes that many seconds."""
    _seconds(random_pass(task, workload, 0, 1))  # an entrant may load its tables on first use
    size, numbers = max(1, workload.smallest // 4), count(1)
    while True:
        size = min(size, workload.size)
        probes = (random_pass(task, workload, next(numbers), size) for _ in range(tries))
        quickest, items = min((_seconds(probe), probe.items) for probe in probes)
        if quickest >= seconds or size >= min(workload.size, _LARGEST_PROBE):
            return quickest / items
        size *= 8


def _plan_in_order(task: Task, workload: Workload, schedule: Schedule) -> Plan:
    keeping, made = keeping_cases(task)
    warm_up(keeping, workload)
    seconds = 0.0
    for items, numbers in stages(workload, workload.size).items():
        seconds += _seconds(Pass(keeping, workload, numbers))
        is_too_slow = seconds / items * workload.size > task.complete_within
        if is_too_slow and seconds >= schedule.turns * schedule.turn_seconds:
            break
    return Plan(workload, items, cases=pickle.dumps(made, 5) if task.uses_solver else b"")


def _seconds(probe: Pass) -> float:
    stopwatch = Stopwatch()
    probe.attempt(stopwatch)
    probe.verify()
    return max(stopwatch.total, 1e-9)
