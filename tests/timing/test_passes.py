"""Which cases a worker attempts, and which of them on the clock."""

import pickle
from types import SimpleNamespace

import pytest

from testbed.model.plugin import LoadedPlugin
from testbed.model.suite import Task, Workload
from testbed.timing import measuring
from testbed.timing.passes import stages, turns_in_order
from testbed.timing.plans import Plan
from testbed.timing.solver_cases import make_cases
from testbed_eightoff.hookspecs import Outcome
from testbed_eightoff.suite import EightOff


def entrant_with(task):
    entrant = measuring.TimedEntrant()
    entrant.started = lambda: (SimpleNamespace(task=lambda *_: task), None, None)
    return entrant


def attempted(case, size, monkeypatch):
    """The cases of a round, in order, with the warm-up first."""
    monkeypatch.setattr(measuring, "wait_for_turn", lambda place: None)
    seen, plan = [], Plan(Workload("w", size, ""), size)
    entrant = entrant_with(task := Task(case, seen.append, lambda case, answer: None))
    entrant.begin_round([plan], 1, {})
    list(entrant._in_order(task, plan))
    return seen


@pytest.mark.parametrize("size", [1, 3, 8, 20, 300])
def test_every_case_is_timed_once_after_a_warm_up_on_another(size, monkeypatch):
    assert attempted(int, size, monkeypatch) == [size, *range(size)]


def test_a_game_with_no_spare_case_warms_up_on_its_last(monkeypatch):
    assert attempted("abc".__getitem__, 3, monkeypatch) == ["c", "a", "b", "c"]
    plan, task = Plan(Workload("w", 3, ""), 3), Task("abc".__getitem__, len, len)
    cases = make_cases(entrant_with(task), [plan], 1)
    assert pickle.loads(cases["w"]) == {0: "a", 1: "b", 2: "c"}


def test_a_sample_has_the_first_turns_of_the_whole_workload():
    workload = Workload("w", 2000, "")
    every = turns_in_order(workload, 2000)
    for items in stages(workload, 2000):
        turns = turns_in_order(workload, items)
        assert (turns, turns[-1].stop) == (every[: len(turns)], items)


def test_moves_from_a_generator_are_made_on_the_clock():
    made = []

    def moves():
        made.append("all")
        yield from ()

    solver = LoadedPlugin("lazy", {"solve": lambda position, limits: Outcome("gave_up", moves())})
    task = EightOff().task(solver, "solve", 1)
    task.attempt(task.case(0))
    assert made == ["all"]


def test_eight_off_has_new_deals_for_each_seed():
    solver = LoadedPlugin("any", {"solve": None})
    deals = [EightOff().task(solver, "solve", seed).case(0).position for seed in (1, 1, 2)]
    assert deals[0] == deals[1] != deals[2]
