"""In a worker: deciding how an entrant should run each workload in a round.

An entrant is tried out in a worker process that is never timed, and on other cases than those of
the rounds. So it gains nothing by remembering its answers.
"""

import math
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.loader import loader_of
from testbed.model.suite import Quality, Task, Workload
from testbed.timing.calibrating import STRETCHES, calibrate, items_for, refill_seconds
from testbed.timing.passes import Pass, stages, warm_up
from testbed.timing.plans import FEWEST_TURNS, Plan
from testbed.timing.schedules import Schedule

# A shared machine changes speed every few milliseconds, and only neighbouring turns meet it alike.
_TURN_SECONDS, _LONGEST_TURN = 0.001, 0.032
# Sending a case empties the other process's caches, and refilling them can take 3 ms.
_TURN_SECONDS_IF_SENT, _CALIBRATION_PASS_IF_SENT = 0.08, 0.008
# A turn is made longer if more than this share of it would go on refilling the caches.
_MOST_REFILLING = 0.06
# A suite's first workload is its headline, so its rounds are longer.
_FIRST_WORKLOAD_FACTOR = 4
_BRIEF_CALIBRATION_SECONDS = 0.05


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


def _plan_at_random(task: Task, workload: Workload, schedule: Schedule, first: Plan | None) -> Plan:
    """What the entrant's `first` such plan says of its caches and its pauses holds here too."""
    turn_seconds = max(task.shortest_pass, _TURN_SECONDS)
    pass_seconds = max(turn_seconds, _CALIBRATION_PASS_IF_SENT * task.is_sent)
    is_brief = first and not first.items_between_pauses
    seconds = max(_BRIEF_CALIBRATION_SECONDS, 0 if is_brief else schedule.calibration_seconds)
    calibration = calibrate(task, workload, pass_seconds, seconds)
    seconds_per_item = calibration.usual_seconds_per_item
    if task.whole and seconds_per_item * workload.size <= task.complete_within:
        return Plan(workload, workload.size)

    items = items_for(task, workload, turn_seconds / seconds_per_item)
    losses: Mapping[int, float] = first.losses if first else {}
    if task.is_sent:
        stretch = math.ceil(_TURN_SECONDS_IF_SENT / max(turn_seconds, items * seconds_per_item))
    else:
        stretches = [1, *(n for n in STRETCHES[1:] if n * items * seconds_per_item < _LONGEST_TURN)]
        if stretches[1:] and schedule.calibration_seconds and not first:
            losses = refill_seconds(task, workload, items, len(calibration.passes))
        enough = (n for n in stretches if losses.get(n, 0) < _MOST_REFILLING * seconds_per_item)
        stretch = next(enough, stretches[-1])

    round_seconds = schedule.round_seconds * (1 if first else _FIRST_WORKLOAD_FACTOR)
    with_overhead = round_seconds / (items * (seconds_per_item + calibration.overhead_per_item))
    on_the_clock = round_seconds / (items * seconds_per_item)
    return Plan(
        workload,
        items,
        at_random=True,
        turns=math.ceil(max(with_overhead, min(FEWEST_TURNS, on_the_clock / 2))),
        seconds_per_item=seconds_per_item,
        is_sent=task.is_sent,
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
