"""What runs inside a timing worker: one round of one entrant, timed with pyperf.

No pass repeats another, so an entrant gains nothing by remembering its answers.
"""

import io
import mmap
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any

from testbed.loading.entrant_process import WorkerPlugins
from testbed.model.suite import Task
from testbed.results.records import Round, Turn, seconds_per_item
from testbed.timing.disturbances import reference_seconds
from testbed.timing.passes import (
    Pass,
    lead_in,
    random_pass,
    stages,
    turns_in_order,
    warm_up,
)
from testbed.timing.plans import Plan
from testbed.timing.solver_cases import with_cases
from testbed.util.system.processes import pin_descendants
from testbed.workers.turns import wait_for_turn


@cache
def import_libraries() -> None:
    """What the workers of every round would import again, with the facts that pyperf caches."""
    import pyperf

    import_module("numpy")
    pyperf.Run([1.0])


class TimedEntrant(WorkerPlugins):
    """One entrant for the length of one round."""

    def begin_round(self, plans: Sequence[Plan], seed: int, cases: Mapping[str, bytes]) -> None:
        """Start it and warm it up. `cases` are those that another process made, by workload."""
        self._padding = _random_padding()
        # A turn has the pass of its own number, so these are for the passes that are not timed.
        self._spare_numbers = count(max((plan.turns for plan in plans), default=0))
        _pyperf_runner()
        suite, plugin, _ = self.started()
        self._work: dict[str, tuple[Task, Plan]] = {}
        for plan in plans:
            workload = plan.workload
            task = suite.task(plugin, workload.name, seed)
            assert task is not None
            task = with_cases(task, cases.get(workload.name, b""))
            self._work[workload.name] = task, plan
            if not task.population:
                warm_up(task, workload)
            # Without these, every round would begin at the same point between two pauses.
            more = int(random.Random(seed).random() * plan.items_between_pauses / plan.items)
            sizes = [*plan.warm_up, *[plan.items] * more]
            if plan.items > max(plan.warm_up, default=plan.items):  # a program must make room first
                sizes += [min(workload.size, plan.items * 21 // 20)] * (1 + task.is_sent)
            for items in sizes:
                # Timed as in calibration, since a JIT compiles in the meantime and needs as long.
                random_pass(task, workload, next(self._spare_numbers), items).time()

    def take_turns(self, workload: str, core: int | None) -> Round:
        """Before each turn, it waits until the host resumes it."""
        (task, plan), turns, runner = self._work[workload], list[Turn](), _pyperf_runner()
        items = plan.items * plan.turns

        def seconds(_loops: int) -> float:
            """For exactly `items`. A bulk case may hold a few more than were asked for."""
            try:
                turns.extend((self._at_random if plan.at_random else self._in_order)(task, plan))
            except KeyboardInterrupt:  # the host is stopping this worker; pyperf would print that
                raise SystemExit from None
            wait_for_turn(1)  # what pyperf does next must not come between two others' turns
            return seconds_per_item(turns) * items

        runner.args.affinity = None if core is None else str(core)
        if core is not None:
            pin_descendants(core)  # pyperf pins only this process
        with redirect_stdout(io.StringIO()):  # pyperf prints each result
            benchmark = runner.bench_time_func(
                workload, seconds, inner_loops=items, metadata={"batch": int(task.batch)}
            )
        stopwatches = [turn.stopwatch for turn in turns]
        waiting = sum(each.waiting for each in stopwatches)
        ends = [] if task.population else list(stages(plan.workload, plan.items))[:-1]
        # The round must keep its share of pauses. And a program's turns are too long for the
        # references at their ends to show what the machine did in between.
        are_alike = plan.at_random and not (plan.items_between_pauses or task.is_sent)
        return Round(
            benchmark.get_runs()[0],
            waiting / sum(each.total for each in stopwatches) if waiting else 0.0,
            {end: seconds_per_item([turn for turn in turns if turn.end <= end]) for end in ends},
            turns if are_alike else (),
        )

    def _at_random(self, task: Task, plan: Plan) -> Iterator[Turn]:
        for number in range(plan.turns):
            wait_for_turn((number + 0.5) / plan.turns)
            timed, first = random_pass(task, plan.workload, number, plan.items), None
            if not plan.items_between_pauses:  # a pause could fall in the lead-in, off the clock
                first = lead_in(task, plan.workload, next(self._spare_numbers), plan.items)
            yield _turn(timed, first)

    def _in_order(self, task: Task, plan: Plan) -> Iterator[Turn]:
        workload = plan.workload
        if task.whole:
            for number, case in enumerate(cases := task.whole()):
                wait_for_turn((number + 0.5) / len(cases))
                yield _turn(Pass(task, workload, [case]))
        else:
            for numbers in turns_in_order(workload, plan.items):
                wait_for_turn(numbers.start / workload.size)
                yield _turn(Pass.of(task, workload, numbers), end=numbers.stop)


def _turn(timed: Pass, first: Pass | None = None, *, end: int = 0) -> Turn:
    before, stopwatch, after = reference_seconds(), timed.time(first), reference_seconds()
    timed.verify()
    return Turn(stopwatch, timed.items, end, max(before, after))


def _random_padding() -> object:
    """Memory of each kind that a plugin may ask for, to move whatever is allocated after it.

    Forked workers all begin with one layout of memory. A plugin that is lucky in its addresses
    would then be so in every round, and its luck would pass for speed.
    """
    some = random.SystemRandom().randrange
    small = [bytes(size) for size in range(16, 512, 16) for _ in range(some(32))]
    return small, bytes(some(512, 2**16)), mmap.mmap(-1, some(1, 512) * mmap.PAGESIZE)


@cache
def _pyperf_runner() -> Any:
    """This process is an ordinary pyperf worker, in which each workload is one run.

    The host stands in for pyperf's manager process, so that it can interleave the entrants and
    outlive their crashes.
    """
    import pyperf

    runner = pyperf.Runner()
    runner.parse_args(["--worker", "--quiet", "--loops=1", "--warmups=0", "--values=1"])
    return runner
