"""What runs inside a timing worker: an entrant's turns, timed with pyperf.

No timed pass repeats another, so an entrant gains nothing by remembering its answers.
"""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from typing import Any

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.suite import Task
from testbed.results.records import Turn
from testbed.timing.passes import Pass, random_pass, stages, warm_up
from testbed.timing.planning import MOST_PASSES, Plan, with_planned_cases
from testbed.util.stopwatch import Stopwatch
from testbed.util.system.processes import pin_descendants


def import_libraries() -> None:
    """Those that the workers of every round would import again."""
    for name in ("numpy", "pyperf"):
        import_module(name)


class TimedEntrant(WorkerPlugins):
    """One entrant for the length of one round."""

    def begin_round(self, plans: Sequence[Plan], seed: int) -> None:
        _pyperf_runner()
        suite, plugin, _ = self.started()
        self._work = {
            plan.workload.name: (with_planned_cases(task, plan), plan)
            for plan in plans
            if (task := suite.task(plugin, plan.workload.name, seed))
        }

    def take_turn(self, workload: str, turn: int, cpu: int | None) -> Turn:
        (task, plan), stopwatch, runner = self._work[workload], Stopwatch(), _pyperf_runner()
        prefixes: dict[int, float] = {}

        def cpu_seconds(passes: int) -> float:
            """For so many passes of exactly `plan.items`. A bulk case may hold a few more."""
            if plan.at_random:
                per_item = _time_at_random(task, plan, turn, stopwatch)
            else:
                prefixes.update(_time_in_order(task, plan, stopwatch))
                per_item = prefixes.pop(plan.items)
            return max(per_item * plan.items * passes, 1e-9)  # pyperf refuses zero

        runner.args.loops = plan.passes
        runner.args.affinity = None if cpu is None else str(cpu)
        if cpu is not None:
            pin_descendants(cpu)  # pyperf pins only this process
        with redirect_stdout(io.StringIO()):  # pyperf prints each result
            benchmark = runner.bench_time_func(
                f"{workload} {turn}",
                cpu_seconds,
                inner_loops=plan.items,
                metadata={"batch": int(task.batch)},
            )
        waiting_share = stopwatch.waiting / stopwatch.total if stopwatch.waiting else 0.0
        waits = stopwatch.waits / (plan.items * plan.passes)
        return Turn(benchmark.get_runs()[0], plan.at_random, waiting_share, waits, prefixes)


def _time_at_random(task: Task, plan: Plan, turn: int, stopwatch: Stopwatch) -> float:
    """The seconds per item of one turn."""
    first, items = turn * (1 + MOST_PASSES), 0
    spare = random_pass(task, plan.workload, first + MOST_PASSES, plan.warm_up_items)
    for number in range(first, first + plan.passes):
        timed = random_pass(task, plan.workload, number, plan.items)
        if number == first:  # only now, since making the cases empties the processor's caches
            spare.attempt(Stopwatch())
        timed.attempt(stopwatch)
        timed.verify()
        items += timed.items
    spare.verify()
    return stopwatch.cpu / items


def _time_in_order(task: Task, plan: Plan, stopwatch: Stopwatch) -> dict[int, float]:
    """For each stage, the seconds per item from the first case to the end of that stage."""
    workload = plan.workload
    # If the cases could have been drawn at random, this pass has all that there are.
    parts = {plan.items: range(plan.items)} if task.population else stages(workload, plan.items)
    timed = {end: Pass(task, workload, numbers) for end, numbers in parts.items()}
    if not task.population:
        warm_up(task, workload)
    items, per_item = 0, {}
    for end, stage in timed.items():
        stage.attempt(stopwatch)
        items += stage.items
        per_item[end] = max(stopwatch.cpu / items, 1e-15)
    for stage in timed.values():
        stage.verify()
    return per_item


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
