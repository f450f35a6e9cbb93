"""Simulated entrants on a simulated clock. A figure must be what one long loop would measure."""

import math
import random
from bisect import bisect
from dataclasses import replace
from itertools import count
from statistics import fmean
from types import SimpleNamespace

import pyperf
import pytest

from testbed.model.suite import Task, Workload
from testbed.timing import calibrating, measuring, passes, planning
from testbed.timing.disturbances import without_disturbed_turns
from testbed.timing.plans import Plan, final_plans
from testbed.timing.schedules import SCHEDULES
from testbed.util.stopwatch import Stopwatch

WORKLOAD = Workload("deal", 2_000_000, "", smallest=32)
NORMAL = SCHEDULES["normal"]
MICROSECOND = 1e-6


class Machine:
    """Its clock moves only when an entrant works. It may be half as fast in spells."""

    def __init__(self):
        self.now, self.is_busy, self.is_cached = 0.0, lambda now: False, False

    def slowness(self):
        return 2 if self.is_busy(self.now) else 1

    def sleep(self, seconds):
        self.now += seconds
        self.is_cached = False


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()

    class SimulatedStopwatch(Stopwatch):
        def __enter__(self):
            self.cpu -= machine.now

        def __exit__(self, *error):
            self.cpu += machine.now

    def bench_time_func(name, seconds, inner_loops, metadata):
        run = pyperf.Run([seconds(1) / inner_loops], collect_metadata=False)
        return SimpleNamespace(get_runs=lambda: [run])

    runner = SimpleNamespace(args=SimpleNamespace(), bench_time_func=bench_time_func)
    clock = dict.fromkeys(("monotonic", "perf_counter"), lambda: machine.now)
    monkeypatch.setattr(passes, "Stopwatch", SimulatedStopwatch)
    monkeypatch.setattr(calibrating, "time", SimpleNamespace(sleep=machine.sleep, **clock))
    for module in (calibrating, measuring):
        monkeypatch.setattr(module, "reference_seconds", machine.slowness)
    monkeypatch.setattr(measuring, "wait_for_turn", lambda place: machine.sleep(0))
    monkeypatch.setattr(measuring, "_pyperf_runner", lambda: runner)
    return machine


def task_of(machine, seconds_until, refill):
    """A new process of an entrant whose first n items take `seconds_until(n)`."""
    done = 0

    def attempt(case):
        nonlocal done
        seconds = -seconds_until(done) + seconds_until(done + len(case))
        # Its tables come back into the caches over the first 4,000 items of a turn.
        machine.is_cached, before = machine.is_cached + len(case), machine.is_cached
        seconds += refill * (min(machine.is_cached, 4000) - min(before, 4000)) / 4000
        machine.now += machine.slowness() * seconds
        done += len(case)

    return Task(lambda numbers: numbers, attempt, lambda *_: None, bulk=True, population=10**9)


def own_plan(machine, seconds_until, refill=0, schedule=NORMAL):
    return planning._plan_at_random(
        task_of(machine, seconds_until, refill), WORKLOAD, schedule, None
    )


def figure(machine, seconds_until, refill=0, schedule=NORMAL):
    (plan,) = final_plans([own_plan(machine, seconds_until, refill, schedule)], schedule)
    machine.is_busy = lambda now: False
    rounds = [one_round(machine, plan, seconds_until, refill, seed) for seed in range(12)]
    return fmean(microseconds(rounds))


def one_round(machine, plan, seconds_until, refill=0, seed=0):
    entrant = measuring.TimedEntrant()
    suite = SimpleNamespace(task=lambda *_: task_of(machine, seconds_until, refill))
    entrant.started = lambda: (suite, None, None)
    entrant.begin_round([plan], seed, {})
    return entrant.take_turns(WORKLOAD.name, None)


def microseconds(rounds):
    return [each.run.values[0] / MICROSECOND for each in without_disturbed_turns(rounds)]


def steady(items):
    return items * MICROSECOND


def lazy(items):
    """Seven times as slow at first."""
    return steady(items) + 0.6 * (1 - math.exp(-items / 100_000))


def compiled_in_two_steps(items):
    return steady(items + 27 * min(items, 5000) + 2 * min(items, 200_000))


def pausing(every, seconds):
    return lambda items: steady(items) + items // every * seconds


def pausing_at_random():
    rng, places = random.Random(1), []

    def seconds_until(items):
        if not items:  # a new process
            places[:] = sorted(rng.randrange(10**7) for _ in range(4000))
        return steady(items) + 0.005 * bisect(places, items)

    return seconds_until


ENTRANTS = {
    "steady": (steady, 1),
    "lazy": (lazy, 1),
    "a JIT": (compiled_in_two_steps, 1),
    "a table that is made late": (lambda items: steady(items) + 0.3 * (items > 50_000), 1),
    "long pauses": (pausing(200_000, 0.5), 3.5),
    "rare pauses": (pausing(900_000, 0.3), 1.333),
    "short pauses": (pausing(3000, 0.001), 1.333),
    "pauses at random": (pausing_at_random(), 3),
    "slowing down": (lambda items: steady(2 * items - min(items, 150_000)), 2),
}


@pytest.mark.parametrize("effort", ["quick", "normal"])
@pytest.mark.parametrize("name", ENTRANTS)
def test_the_figure_is_that_of_a_long_loop(machine, name, effort):
    seconds_until, true = ENTRANTS[name]
    assert figure(machine, seconds_until, 0, SCHEDULES[effort]) == pytest.approx(true, rel=0.15)


def test_a_turn_is_long_enough_to_refill_the_caches(machine):
    assert figure(machine, steady, refill=0.002) == pytest.approx(1, rel=0.07)
    assert own_plan(machine, steady).stretch == 1


def test_a_busy_spell_is_not_taken_for_a_warm_up_or_a_pause(machine):
    machine.is_busy = lambda now: now < 0.8 or 1.2 < now < 1.3
    plan = own_plan(machine, steady)
    assert (len(plan.warm_up), plan.items_between_pauses) == (calibrating._CHEAP_PASSES, 0)


def test_a_busy_spell_does_not_hide_a_warm_up(machine):
    machine.is_busy = lambda now: now > 0.7
    assert figure(machine, lazy) == pytest.approx(1, rel=0.15)


def test_a_slight_slowness_that_does_not_fade_is_no_warm_up(machine):
    def crowded_out_of_the_caches(items):
        return steady(items + min(items, 1_200_000) / 10)

    assert len(own_plan(machine, crowded_out_of_the_caches).warm_up) < 300


@pytest.mark.parametrize(
    ("spell", "expected"),
    [
        ((0.02, 0.025), [1, 1.25]),  # it hits a few of the first entrant's turns
        ((0.02, 9), [2, 2.5]),  # being slow is what is usual
    ],
)
def test_a_busy_spell_moves_no_ratio_and_a_rare_pause_still_counts(machine, spell, expected):
    plan = Plan(WORKLOAD, 1000, at_random=True, turns=40)
    machine.is_busy = lambda now: spell[0] < now < spell[1]
    rounds = [one_round(machine, plan, each) for each in (steady, pausing(30_000, 0.01))]
    assert microseconds(rounds) == pytest.approx(expected, rel=0.02)


def test_every_turn_counts_if_an_entrant_never_met_the_usual_speed(machine):
    plan = Plan(WORKLOAD, 1000, at_random=True, turns=40)
    machine.is_busy = lambda now: now < 0.12
    rounds = [one_round(machine, plan, steady) for _ in range(3)]
    assert microseconds(rounds) == pytest.approx([2, 1.2, 1], rel=0.02)


def test_an_entrant_that_never_settles_is_calibrated_for_a_limited_time(machine):
    own_plan(machine, lambda items: items**0.5 / 100)
    assert machine.now < 25


def test_entrants_of_like_speed_get_one_plan():
    def plan(items, **more):
        more = {"seconds_per_item": 0.001 / items} | more
        return Plan(WORKLOAD, items, at_random=True, turns=60_000 // items, **more)

    plans = [
        plan(1000, warm_up=[9, 9]),
        plan(32),
        plan(1400, stretch=4),
        plan(32, seconds_per_item=0.001, warm_up=[1]),  # far slower, but no turn has fewer items
        plan(1000, is_sent=True, stretch=80, warm_up=[999]),
        Plan(WORKLOAD, 8),
    ]
    first, slow, second, slowest, program, in_order = final_plans(plans, NORMAL)
    assert (slow.warm_up, slowest.warm_up, program.items) == ((), [1], 80_000)
    assert first == second
    assert (first.items, first.warm_up, slow.items, in_order) == (5600, [9, 9], 32, plans[-1])


@pytest.mark.parametrize(
    ("stretches", "items"), [((16, 16), 4000), ((1, 16), 16_000), ((1, 1), 1000)]
)
def test_two_versions_get_long_turns_only_if_one_needs_them_more(stretches, items):
    plans = [Plan(WORKLOAD, 1000, True, turns=99, stretch=each) for each in stretches]
    schedule = NORMAL.to_compare(0.02, first_workload_only=True)
    assert [each.items for each in final_plans(plans, schedule)] == [items] * 2


@pytest.mark.parametrize(("seconds", "at_random"), [(1, False), (0.01, True)])
def test_only_an_entrant_that_is_fast_enough_runs_the_whole_workload(machine, seconds, at_random):
    task = replace(task_of(machine, steady, 0), whole=count, complete_within=seconds)
    plan = planning._plan_at_random(task, replace(WORKLOAD, size=100_000), SCHEDULES["quick"], None)
    assert plan.at_random == at_random
