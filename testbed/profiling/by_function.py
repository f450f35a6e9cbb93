"""A Python entrant's time by function, from cProfile. This runs in workers."""

import cProfile
import pickle
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.suite import Task, Workload
from testbed.reporting.profiles import ByFunction, FunctionTime
from testbed.timing.passes import Pass, stages, warm_up
from testbed.timing.solver_cases import keeping_cases, with_cases
from testbed.util.errors import Unavailable
from testbed.util.text import listing

# No pass starts later than this. Each has as many items as all before it, so the end is near.
_SECONDS = 0.7
_PACKAGE = Path(__file__).parents[1]


class ProfilePlan(NamedTuple):
    workload: Workload
    items: int
    #: For a task that `uses_solver`: its cases by their numbers, pickled.
    cases: bytes = b""


def plan_profile(plugins: WorkerPlugins, workloads: Sequence[Workload], seed: int) -> ProfilePlan:
    """For the first of the workloads that the entrant takes part in.

    If the plan has cases, this worker's entrant has played them, and may remember its answers.
    """
    suite, plugin, _ = plugins.started()
    for workload in workloads:
        if task := suite.task(plugin, workload.name, seed):
            return (
                _with_cases(task, workload)
                if task.uses_solver
                else ProfilePlan(workload, workload.size)
            )
    names = listing(workload.name for workload in workloads)
    raise Unavailable(f"{plugin.name} takes no part in {names}")


def time_by_function(plugins: WorkerPlugins, plan: ProfilePlan, seed: int) -> ByFunction:
    suite, plugin, _ = plugins.started()
    task, profiler = suite.task(plugin, plan.workload.name, seed), cProfile.Profile()
    assert task is not None
    items, _ = _run_briefly(with_cases(task, plan.cases), plan, profiler)

    # Not through pstats, which drops one of two functions that have the same name and line.
    entries = profiler.getstats()
    seconds, calls = defaultdict[_Function, float](float), Counter[_Function]()
    for sign, counted in ((1, entries), (-1, _calls_of_the_loop(entries))):
        for each in counted:
            seconds[_Function.of(each.code)] += sign * each.inlinetime
            calls[_Function.of(each.code)] += sign * each.callcount
    total = sum(entry.inlinetime for entry in entries)
    functions = [
        FunctionTime(
            each.name,
            each.path and Path(each.path).name,
            each.line,
            share=max(0.0, spent / total),
            calls_per_item=calls[each] / items,
        )
        for each, spent in sorted(seconds.items(), key=lambda pair: -pair[1])
        if calls[each]
    ]
    loop_share = 1 - sum(function.share for function in functions)
    return ByFunction(plan.workload.name, plan.workload.item, items, functions, loop_share)


def _with_cases(task: Task, workload: Workload) -> ProfilePlan:
    keeping, made = keeping_cases(task)
    _, end = _run_briefly(keeping, ProfilePlan(workload, workload.size), nullcontext())
    return ProfilePlan(workload, end, cases=pickle.dumps(made, 5))


def _run_briefly(
    task: Task, plan: ProfilePlan, profiler: AbstractContextManager[object]
) -> tuple[int, int]:
    """Run the plan's first cases. Returns how many items they had, and the next case's number."""
    warm_up(task, plan.workload)
    items, deadline = 0, None
    for numbers in stages(replace(plan.workload, smallest=1), plan.items).values():
        stage = Pass.of(task, plan.workload, numbers)
        stage.attempt(profiler)
        stage.verify()
        items += stage.items
        deadline = deadline or time.monotonic() + _SECONDS  # the first verify may build tables
        if time.monotonic() > deadline:
            break
    return items, numbers.stop


class _Function(NamedTuple):
    name: str
    path: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, code: CodeType | str) -> "_Function":
        """cProfile gives a built-in function as a string."""
        if isinstance(code, str):
            return cls(code)
        return cls(code.co_qualname, code.co_filename, code.co_firstlineno)

    @property
    def may_be_the_loop(self) -> bool:
        """Whether it is built in, generated, the profiler's or the testbed's."""
        if self.path is None or self.path in ("<string>", cProfile.__file__):
            return True
        return _PACKAGE in Path(self.path).parents


def _calls_of_the_loop(entries: Sequence[Any]) -> Iterator[Any]:
    """cProfile's records of the calls that are made before any other code is reached.

    So if an entrant calls the same function, that call is still the entrant's.
    """
    callees = defaultdict[_Function, list[Any]](list)
    for entry in entries:  # a loop that is generated for each pass has an entry for each
        callees[_Function.of(entry.code)] += entry.calls or []
    called = {_Function.of(call.code) for calls in callees.values() for call in calls}
    waiting = [entry for entry in entries if _Function.of(entry.code) not in called]
    while waiting:
        call = waiting.pop()
        if (function := _Function.of(call.code)).may_be_the_loop:
            yield call
            waiting += callees.pop(function, [])
