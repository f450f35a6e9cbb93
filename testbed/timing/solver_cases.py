"""Cases that are made by calling the solver, such as the games that it has played.

The process that makes them has met them all, so they are pickled, and timed in another.
"""

import pickle
from collections.abc import Sequence
from dataclasses import replace

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.suite import Task
from testbed.timing.passes import Pass, turns_in_order, warm_up
from testbed.timing.plans import Plan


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
