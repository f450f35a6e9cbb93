"""Entrants that would look faster than they are. They are judged by what they were given."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest

import testbed
from support import c_evaluator, python_evaluator, slow, write
from timed_rounds import time_in_rounds

pytestmark = pytest.mark.usefixtures("brief_rounds")

# Notes each case that is attempted on the clock, and whether this process has met it before.
REMEMBERS = """
import inspect, os
from testbed import hookimpl

met = set()

def note(case):
    frames, frame = {}, inspect.currentframe()
    while frame:
        frames[frame.f_code.co_name], frame = frame, frame.f_back
    if "take_turns" in frames and "time" in frames and "stopwatch" in frames["time"].f_locals:
        workload, seed = frames["take_turns"].f_locals["workload"], SEEDS[0]
        print(workload, seed, os.getpid(), int(case in met), hash(case), file=LOG, flush=True)
    elif "begin_round" in frames:
        SEEDS[:] = [frames["begin_round"].f_locals["seed"]]
    met.add(case)

SEEDS = [0]
"""


def remembering(log):
    return f"{REMEMBERS}\nLOG = open({str(Path(log).absolute())!r}, 'a')\n"


def noted(log):
    """For each workload, round and process, the cases and whether each had been met before."""
    turns = defaultdict(list)
    for line in Path(log).read_text().splitlines():
        workload, seed, process, was_met, case = line.split()
        turns[workload, seed, process].append((case, was_met == "1"))
    return turns


def met_before(log, workload):
    """For each timed case of a workload, whether its process had met it before."""
    met = [was for key, cases in noted(log).items() if key[0] == workload for _, was in cases]
    assert met
    return met


def only(*workloads):
    return testbed.Settings(depth="quick", workloads=workloads)


@pytest.mark.slow
def test_evaluators_get_new_hands_in_every_pass_round_and_run_and_the_same_as_each_other():
    hooks = """
del pet_decode

@hookimpl
def pet_makecard(card):
    return card

@hookimpl
def pet_addcard(hand, card):
    hand[0] |= 1 << card

@hookimpl
def pet_evaluate(hand):
    note(hand[0])
    return tab.pet_evaluate([sum(tab.pet_makecard(c) for c in range(52) if hand[0] >> c & 1)])
"""
    plugins = [python_evaluator(remembering(name) + hooks, name) for name in ("ONE", "TWO")]
    results = testbed.bench(*plugins)
    assert results.passed
    for workload in results.workloads:
        # Random hands may coincide, but a pass that was repeated would bring 32 or more.
        assert sum(met_before("ONE", workload.name)) <= 3

    def timed_hands(log):
        return {key[:2]: [case for case, _ in cases[:32]] for key, cases in noted(log).items()}

    assert len(first_run := timed_hands("ONE")) == 6 * 2
    assert first_run == timed_hands("TWO")

    testbed.bench(plugins[0], settings=only("deal"))
    rounds = timed_hands("ONE").values()
    assert len({hand for hands in rounds for hand in hands}) >= 32 * (6 * 2 + 2) - 32


def test_a_value_that_is_kept_in_the_hand_is_never_used_on_the_clock():
    """`random` would only read it back if it evaluated a built hand twice."""
    keeps_its_value = """
        #include <stdio.h>
        static unsigned long evaluated, reused;
        static EquivClass kept(Card *h) {
            evaluated++;
            reused += h[1] != 0;
            return h[1] ? h[1] : (h[1] = BIT_evaluate(h));
        }
        static void report(void) {
            FILE *log = fopen("log", "a");
            fprintf(log, "%lu %lu\\n", evaluated, reused);
            fclose(log);
        }
    """
    plugin = c_evaluator(
        keeps_its_value, optimised=True, size=2, evaluate="kept(h)", cleanup="report()", decode=None
    )
    time_in_rounds([plugin], ["random", "call"])
    for line in Path("log").read_text().splitlines()[-2:]:  # the two rounds
        evaluated, reused = map(int, line.split())
        assert (evaluated > 10_000, reused) == (True, 0)


SOLVERS = {
    "solve": """
from testbed_eightoff.solvers import search
from testbed_eightoff.solvers.search import *

@hookimpl
def eightoff_solve(position, limits):
    note(position)
    return search.eightoff_solve(position, limits)
""",
    "three-cards": """
from testbed_guess.solvers import first
from testbed_guess.solvers.first import *

@hookimpl
def guess_choose(cards, rounds, remaining):
    if len(rounds) > 4:  # earlier positions really do recur from one game to the next
        note(tuple(rounds))
    return first.guess_choose(cards, rounds, remaining)
""",
    "tournament": """
from testbed_gofish.players import random
from testbed_gofish.players.random import *

@hookimpl
def gofish_ask(table, rng):
    note(rng.getstate())
    return random.gofish_ask(table, rng)
""",
    "turn-6": """
from testbed_gofish.engines import flow
from testbed_gofish.engines.flow import *

del gofish_worlds

@hookimpl
def gofish_begin(players):
    return flow.gofish_begin(players), ()

@hookimpl
def gofish_observe(knowledge, fact):
    after, facts = flow.gofish_observe(knowledge[0], fact), (*knowledge[1], fact)
    if len(facts) > 10:  # as above
        note(facts)
    return None if after is None else (after, facts)

@hookimpl
def gofish_bounds(knowledge):
    return flow.gofish_bounds(knowledge[0])
""",
}


@pytest.mark.parametrize("workload", [*map(slow, SOLVERS)])
def test_solvers_are_not_timed_on_cases_that_they_have_met(workload):
    plugin = write("mine.py", remembering("log") + SOLVERS[workload])
    assert testbed.bench(plugin, settings=only(workload)).passed
    assert mean(met_before("log", workload)) <= (0.25 if workload == "three-cards" else 0)


@pytest.mark.slow
def test_an_entrant_is_charged_for_the_time_that_it_waits():
    waits = python_evaluator("""
        import io, sys, time

        @hookimpl
        def pet_evaluate_batch(hands):
            if isinstance(sys.stdout, io.StringIO):  # only during a turn
                time.sleep(0.2)
            return [tab.pet_evaluate([sum(map(tab.pet_makecard, row))]) for row in hands.tolist()]
    """)
    results = testbed.bench(waits, "PRM", settings=only("deal"))
    timing = results.timings[0]
    assert timing.seconds * timing.items > 0.1  # a sleep never ends early
    assert (timing.waiting_share > 0, timing.unranked_reason) == (True, "")


@pytest.mark.slow
def test_a_childs_memory_is_counted():
    plugin = python_evaluator("""
        import subprocess, sys

        @hookimpl
        def pet_init():
            global child
            code = "ballast = b'x' * 90_000_000; print(flush=True); input()"
            child = subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1)
            child.stdout.readline()
            return tab.pet_init()

        @hookimpl
        def pet_cleanup():
            child.communicate(b"\\n")
    """)
    (footprint,) = testbed.bench(plugin, settings=only("random")).to_json()["footprints"]
    assert footprint["memory_bytes"] > 90e6
