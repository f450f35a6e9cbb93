"""Which cases a worker attempts, and which of them on the clock."""

import pickle
from contextlib import ExitStack

import pytest

from testbed.model.plugin import LoadedPlugin
from testbed.model.suite import Task, Workload
from testbed.timing import measuring, planning
from testbed.util.stopwatch import Stopwatch
from testbed_eightoff.hookspecs import Outcome
from testbed_eightoff.suite import EightOff


def attempted(case, size, **options):
    """The cases of a round's turn, in order, with the warm-up first."""
    seen, workload = [], Workload("w", size, "")
    task = Task(case, seen.append, lambda case, answer: None, complete_within=1e9, **options)
    plan = planning._plan_in_order(task, workload, planning.Schedule(1, 1, 0))
    seen.clear()
    stages = measuring._time_in_order(task, plan, Stopwatch())
    return seen, list(stages), plan


@pytest.mark.parametrize(("size", "stages"), [(1, [1]), (3, [3]), (8, [8]), (20, [8, 16, 20])])
def test_every_case_is_timed_once_after_a_warm_up_on_another(size, stages):
    assert attempted(int, size)[:2] == ([size, *range(size)], stages)


def test_a_game_with_no_spare_case_warms_up_on_its_last():
    seen, _, plan = attempted("abc".__getitem__, 3, uses_solver=True)
    assert seen == ["c", "a", "b", "c"]
    assert pickle.loads(plan.cases) == {0: "a", 1: "b", 2: "c"}


def test_moves_from_a_generator_are_made_on_the_clock():
    made = []

    def moves():
        made.append("all")
        yield from ()

    solver = LoadedPlugin("lazy", {"solve": lambda position, limits: Outcome("gave_up", moves())})
    task = EightOff().task(solver, "solve", 1)
    task.attempt(task.case(0))
    assert made == ["all"]


def test_passes_that_are_sent_to_another_process_are_long_despite_a_pause(monkeypatch):
    pauses = iter([0, 0.05])  # in the first probe after the warm-up
    monkeypatch.setattr(planning, "_seconds", lambda probe: probe.items * 1e-7 + next(pauses, 0))
    task = Task(
        list,
        len,
        len,
        bulk=True,
        complete_within=0.02,
        population=10**9,
        around=lambda case: ExitStack(),
    )
    plan = planning._plan_at_random(task, Workload("w", 10**6, ""), planning.Schedule(1, 1, 0.005))
    assert plan.items == pytest.approx(200_000, abs=1)


def test_a_shortest_pass_hides_the_fixed_cost_of_a_call(monkeypatch):
    monkeypatch.setattr(planning, "_seconds", lambda probe: 1e-3 + probe.items * 1e-7)
    task = Task(
        list, len, len, bulk=True, complete_within=0.02, population=10**9, shortest_pass=0.02
    )
    plan = planning._plan_at_random(task, Workload("w", 10**6, ""), planning.Schedule(1, 1, 0.005))
    assert 150_000 < plan.items < 200_000


@pytest.mark.parametrize(("size", "at_random"), [(1000, True), (100, False)])
def test_only_a_workload_of_exactly_all_the_cases_is_no_random_draw(monkeypatch, size, at_random):
    """Badugi's `deal` has more hands than there are, and is still like work with a sample."""
    monkeypatch.setattr(planning, "_seconds_per_item", lambda *arguments: 1e-6)
    task = Task(int, int, lambda case, answer: None, population=100)
    plan = planning._plan_at_random(task, Workload("w", size, ""), planning.Schedule(1, 1, 0.01))
    assert (plan.items, plan.at_random) == (size, at_random)
