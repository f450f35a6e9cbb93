"""Deciding how each entrant runs each workload in a round.

An entrant is tried out in a worker process that is never timed, and on other cases than those of
the rounds. So it gains nothing by remembering its answers.
"""

import math
import pickle
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.loader import loader_of
from testbed.model.suite import Quality, Task, Workload
from testbed.timing.calibrating import STRETCHES, calibrate, items_for, refill_seconds
from testbed.timing.passes import Pass, stages, turns_in_order, warm_up
from testbed.timing.schedules import Schedule

# A shared machine changes speed every few milliseconds, and only neighbouring turns meet it alike.
_TURN_SECONDS = 0.001
# A turn is made longer if more than this share of it would go on refilling the caches.
_MOST_REFILLING = 0.06
# Even if making its cases takes most of the time, an entrant that is quick gets so many turns.
_FEWEST_TURNS = 4
# A suite's first workload is its headline, so its rounds are longer.
_FIRST_WORKLOAD_FACTOR = 3
_BRIEF_CALIBRATION_SECONDS = 0.05
_PAUSES_IN_A_ROUND, _MOST_TURNS_WITH_PAUSES = 2, 64
# Calibration may be wrong by almost this factor about the speed of an entrant.
_LIKE_SPEED = 2.5


@dataclass(frozen=True)
class Plan:
    """How one entrant runs one workload, the same in every round."""

    workload: Workload
    #: In a turn, if each is a new random draw. Otherwise in the whole round.
    items: int
    at_random: bool = False
    #: Whether the round's cases must be made by another process. See `make_cases`.
    uses_solver: bool = False
    # The rest are only for random draws.
    turns: int = 1
    #: The size of each pass that comes before the first turn.
    warm_up: Sequence[int] = ()
    items_between_pauses: int = 0
    #: By this factor, `final_plans` makes the turns longer and fewer.
    stretch: int = 1
    #: From `refill_seconds`, for the entrant's later workloads.
    losses: Mapping[int, float] = field(default_factory=dict, compare=False)


class Preparation(NamedTuple):
    plans: list[Plan]
    qualities: dict[str, Quality]  # by workload
    has_start_up: bool


def prepare(
    plugins: WorkerPlugins,
    workloads: Sequence[Workload],
    schedule: Schedule,
    seed: int,
    seed_for_quality: int,
) -> Preparation:
    """Everything that is learnt of an entrant once, before the rounds."""
    suite, plugin, _ = plugins.started()
    plans = list[Plan]()
    for workload in workloads:
        if not (task := suite.task(plugin, workload.name, seed)):
            continue
        if task.population:
            first = next((each for each in plans if each.at_random), None)
            plans.append(_plan_at_random(task, workload, schedule, first))
        else:
            plans.append(_plan_in_order(task, workload, schedule))
        if schedule.first_workload_only:
            break
    names = [plan.workload.name for plan in plans]
    qualities = {n: found for n in names if (found := suite.quality(plugin, n, seed_for_quality))}
    has_start_up = loader_of(suite).start_up_probe(plugin, seed) is not None
    plugins.stop()
    return Preparation(plans, qualities, has_start_up)


def final_plans(plans: Sequence[Plan], schedule: Schedule) -> list[Plan]:
    """From several entrants' own plans for one workload. Those of like speed get the same plan.

    A longer turn or a longer warm-up makes an entrant a little faster in every round. No interval
    would show that, and two copies of one entrant would not tie.
    """
    drawn = sorted((each for each in plans if each.at_random), key=lambda each: each.items)
    groups = _of_like_speed(drawn) if drawn else []
    return [next((_for_all(group, schedule) for group in groups if p in group), p) for p in plans]


def _of_like_speed(plans: Sequence[Plan]) -> list[Sequence[Plan]]:
    """Plans in order of speed, in groups. A cut is at the widest step, to keep twins together."""
    if plans[-1].items <= _LIKE_SPEED * plans[0].items:
        return [plans]
    cut = max(range(1, len(plans)), key=lambda n: plans[n].items / plans[n - 1].items)
    return _of_like_speed(plans[:cut]) + _of_like_speed(plans[cut:])


def _for_all(group: Sequence[Plan], schedule: Schedule) -> Plan:
    items, size = max(each.items * each.stretch for each in group), group[0].workload.size
    if schedule.is_for_two_versions:
        # What both spend on refilling the caches hardly moves their ratio, and short turns give a
        # far narrower interval.
        least, most = min(e.stretch for e in group), max(e.stretch for e in group)
        items //= min(least, math.ceil(most / STRETCHES[1]))
    warm_up = max((each.warm_up for each in group), key=sum)
    # A long warm-up would be wasted on a short round.
    in_a_round = max(min(each.items * each.turns for each in group), sum(warm_up) // 4)
    # A whole number of gaps has the same number of pauses, wherever it begins.
    if gap := max(each.items_between_pauses for each in group):
        in_a_round = gap * max(_PAUSES_IN_A_ROUND, round(in_a_round / gap))
        turns = max(min(in_a_round // items, _MOST_TURNS_WITH_PAUSES), math.ceil(in_a_round / size))
        items = math.ceil(in_a_round / turns)
    else:
        items = min(items, size)
        turns = max(round(in_a_round / items), min(_FEWEST_TURNS, *(each.turns for each in group)))
    return replace(
        group[0], items=items, turns=turns, warm_up=warm_up, items_between_pauses=gap, stretch=1
    )


def make_cases(plugins: WorkerPlugins, plans: Sequence[Plan], seed: int) -> dict[str, bytes]:
    """A round's cases for each of these workloads, pickled, from a solver that is not timed."""
    suite, plugin, _ = plugins.started()
    cases = {}
    for plan in plans:
        task = suite.task(plugin, plan.workload.name, seed)
        assert task is not None
        keeping, made = keeping_cases(task)
        warm_up(keeping, plan.workload)
        for numbers in turns_in_order(plan.workload, plan.items):
            Pass.of(keeping, plan.workload, numbers)
        cases[plan.workload.name] = pickle.dumps(made, 5)
    return cases


def keeping_cases(task: Task) -> tuple[Task, dict[int | range, object]]:
    """The same task, and the cases that it goes on to make, by their numbers."""
    made: dict[int | range, object] = {}

    def case(number: int | range) -> object:
        made[number] = task.case(number)
        return made[number]

    return replace(task, case=case), made


def with_cases(task: Task, pickled: bytes) -> Task:
    """The task with the cases that `keeping_cases` has kept, if there are any."""
    return replace(task, case=pickle.loads(pickled).__getitem__) if pickled else task


def _plan_at_random(task: Task, workload: Workload, schedule: Schedule, first: Plan | None) -> Plan:
    """What the entrant's `first` such plan says of its caches and its pauses holds here too."""
    is_sent, turn_seconds = task.around is not nullcontext, max(task.shortest_pass, _TURN_SECONDS)
    is_brief = first and not first.items_between_pauses
    seconds = max(_BRIEF_CALIBRATION_SECONDS, 0 if is_brief else schedule.calibration_seconds)
    calibration = calibrate(
        task, workload, turn_seconds * (STRETCHES[1] if is_sent else 1), seconds
    )
    seconds_per_item = calibration.usual_seconds_per_item
    if task.whole and seconds_per_item * workload.size <= task.complete_within:
        return Plan(workload, workload.size)
    items = items_for(task, workload, turn_seconds / seconds_per_item)
    # A task that gives its shortest pass has long turns already.
    longest = (
        1 if task.shortest_pass else _TURN_SECONDS * STRETCHES[-1] / (items * seconds_per_item)
    )
    stretches, losses = (
        [1, *(each for each in STRETCHES[1:] if each < 2 * longest)],
        dict[int, float](),
    )
    if is_sent:  # sending a case always empties the other process's caches
        stretch = stretches[-1]
    else:
        if stretches[1:]:
            losses = dict(first.losses) if first else refill_seconds(task, workload, items)
        enough = (s for s in stretches if losses.get(s, 0) < _MOST_REFILLING * seconds_per_item)
        stretch = next(enough, stretches[-1])
    round_seconds = schedule.round_seconds * (1 if first else _FIRST_WORKLOAD_FACTOR)
    with_overhead = round_seconds / (items * calibration.whole_seconds_per_item)
    on_the_clock = round_seconds / (items * seconds_per_item)
    return Plan(
        workload,
        items,
        at_random=True,
        turns=math.ceil(max(with_overhead, min(_FEWEST_TURNS, on_the_clock / 2))),
        warm_up=[each.items for each in calibration.warm_up],
        items_between_pauses=calibration.items_between_pauses,
        stretch=stretch,
        losses=losses,
    )


def _plan_in_order(task: Task, workload: Workload, schedule: Schedule) -> Plan:
    """Each stage doubles the cases, for as long as there is time for the next."""
    warm_up(task, workload)
    start, seconds = time.monotonic(), task.complete_within * schedule.share_for_cases_in_order
    for items, numbers in stages(workload, workload.size).items():
        (stage := Pass.of(task, workload, numbers)).time()
        stage.verify()
        if (time.monotonic() - start) / items * min(2 * items, workload.size) > seconds:
            break
    return Plan(workload, items, uses_solver=task.uses_solver)
