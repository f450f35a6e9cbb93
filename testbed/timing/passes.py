"""A pass: some of a workload's cases, attempted once on the clock and then verified."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import Any, Self

from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.model.suite import Task, Workload
from testbed.util.errors import Unavailable
from testbed.util.stopwatch import Stopwatch

_LEAD_IN_SHARE = 0.25
_TURNS_IN_A_STAGE = 8


class Pass:
    """Its cases are made beforehand. Run it only once: an entrant may remember its answers."""

    def __init__(self, task: Task, workload: Workload, cases: Sequence[Any]) -> None:
        self._task, self._name, self._cases = task, workload.name, cases
        self._answers: list[Any] = []
        self.items = len(cases[0]) if task.bulk else len(cases)

    @classmethod
    def of(cls, task: Task, workload: Workload, numbers: range) -> Self:
        heartbeat.doing(f"preparing the workload {workload.name}")
        return cls(
            task, workload, [task.case(numbers)] if task.bulk else [*map(task.case, numbers)]
        )

    def time(self, first: "Pass | None" = None) -> Stopwatch:
        """`first` is attempted just before, off the clock, to refill the processor's caches."""
        if first:
            first.attempt(Stopwatch())
        self.attempt(stopwatch := Stopwatch())
        if self._task.extra_seconds:
            stopwatch.cpu += self._task.extra_seconds(self._cases[0], stopwatch.total)
        return stopwatch

    def attempt(self, stopwatch: AbstractContextManager[object]) -> None:
        """`stopwatch` may also be a profiler."""
        attempt, cases, heart = self._task.attempt, self._cases, heartbeat.current()
        self._answers = answers = [None] * len(cases)
        with self._task.around(cases[0]):
            heart.doing(f"running the workload {self._name}")
            with stopwatch:
                for number, case in enumerate(cases):
                    heart.beats += 1
                    answers[number] = attempt(case)

    def verify(self) -> None:
        for case, answer in zip(self._cases, self._answers, strict=True):
            heartbeat.doing(f"being verified on the workload {self._name}")
            self._task.verify(case, answer)


def random_pass(task: Task, workload: Workload, number: int, items: int) -> Pass:
    """Passes with different numbers share no case. Every entrant's pass starts at the same one."""
    first = number * workload.size
    return Pass.of(task, workload, range(first, first + items))


def lead_in(task: Task, workload: Workload, number: int, items: int) -> Pass | None:
    """A short pass to go just before one of so many `items`, unless that one is long anyway.

    A case that is sent to another process empties the caches there again, and so has none.
    """
    is_useful = not (task.is_sent or task.shortest_pass)
    size = int(_LEAD_IN_SHARE * items) * is_useful
    return random_pass(task, workload, number, size) if size else None


# A task whose cases are not drawn at random has only so many. A process goes through them once.


def warm_up(task: Task, workload: Workload) -> None:
    """Have the entrant load its tables, on a case that is not timed if the game has one."""
    size = workload.size
    try:
        spare = Pass.of(task, workload, range(size, size + 1))
    except (Fault, Unavailable):
        raise
    except Exception:  # a game need not have more cases than its workload's size
        spare = Pass.of(task, workload, range(size - 1, size))
    spare.attempt(nullcontext())


def stages(workload: Workload, items: int) -> dict[int, range]:
    """The first `items` cases, cut at each size that a sample can have: the smallest, doubled.

    The clock is read after each stage. So an entrant that ran many cases can be compared with a
    slower one on just the cases that both ran.
    """
    doubled = (max(1, workload.smallest) << times for times in range(items.bit_length()))
    ends = [*(end for end in doubled if end < items), items]
    return {end: range(start, end) for start, end in pairwise([0, *ends])}


def turns_in_order(workload: Workload, items: int) -> list[range]:
    """The stages, each cut into a few turns. Every entrant has its turns on the same cases."""
    turns = []
    for stage in stages(workload, items).values():
        step = max(1, workload.smallest, stage.start // _TURNS_IN_A_STAGE)
        turns += [stage[first : first + step] for first in range(0, len(stage), step)]
    return turns
