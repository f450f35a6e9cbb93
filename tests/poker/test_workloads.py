from contextlib import contextmanager
from math import comb

import numpy as np
import pytest

import testbed
from support import QUICK, c_evaluator, c_mask, python_evaluator
from testbed.core.findings import Fault
from testbed.core.run_cache import one_run
from testbed.loading.paths import from_path
from testbed.loading.sources import Installed
from testbed.poker.rules import dealing
from testbed.poker.rules.oracle import card_sets
from testbed.poker.rules.variants import HOLDEM
from testbed.poker.suite import Poker
from testbed.poker.workloads import inputs
from testbed.timing.measuring import Pass

WORKLOADS = Poker().workloads
BUILT_INS = {name: f"testbed_evaluators.{name.lower()}:plugin" for name in ("BIT", "HSH", "VEC")}
BUILT_INS |= {name: f"testbed.poker.adapters.baselines:{name}" for name in ("NUL", "NOP")}

BATCHED = """
    @hookimpl
    def pet_evaluate_batch(hands):
        return [tab.pet_evaluate([sum(map(tab.pet_makecard, row))]) for row in hands.tolist()]
"""
NARROW = """
    import numpy

    @hookimpl
    def pet_evaluate(hand):
        return numpy.uint32(tab.pet_evaluate(hand) * 200)
"""
HUGE = """
    @hookimpl
    def pet_evaluate(hand):
        return -tab.pet_evaluate(hand) << 70
"""


@pytest.fixture(scope="module", autouse=True)
def shared_inputs():
    with one_run():
        yield


@contextmanager
def passes_of(plugin):
    """Start an evaluator in this process. Yields a function that prepares a pass of a workload."""
    is_built_in = plugin in BUILT_INS
    source = (
        Installed("", "", BUILT_INS[plugin]) if is_built_in else from_path(plugin, QUICK.options)
    )
    suite, loaded, _ = source.load()
    with suite.plugin_started(loaded):
        yield lambda workload, items: Pass(suite.task(loaded, workload.name, 1), workload, items)


def test_deals_are_seeded_distinct_and_even():
    hands = dealing.deal(HOLDEM, np.random.default_rng(1), 104_000)
    assert (hands == dealing.deal(HOLDEM, np.random.default_rng(1), 104_000)).all()
    assert (np.bitwise_count(card_sets(hands)) == 7).all()
    for place in hands.T:  # 2,000 of each card are expected, give or take 44
        assert abs(np.bincount(place, minlength=52) - 2000).max() < 200


def test_the_heads_make_every_hand_once():
    for size in (4, 5):
        heads = dealing.every_head(HOLDEM, size)
        assert len(np.unique(card_sets(heads))) == len(heads)
        assert dealing.hands_per_head(HOLDEM, heads).sum() == comb(52, 7)
    hands = card_sets(dealing.hands_of_heads(HOLDEM, dealing.every_head(HOLDEM, 4)[-3000:]))
    assert len(np.unique(hands)) == len(hands)
    assert (np.bitwise_count(hands) == 7).all()


@pytest.mark.parametrize("name", ["HSH", "VEC"])
def test_complete_workloads_have_their_stated_size_and_checksum(name):
    with passes_of(name) as prepare:
        passes = {each.name: prepare(each, each.size) for each in WORKLOADS}
        for each in passes.values():
            each.cpu_seconds()
    assert [each.items for each in passes.values()] == [each.size for each in WORKLOADS]
    batched = {"deal", "random", "enumerate", "showdown"} if name == "VEC" else set()
    assert {workload for workload, each in passes.items() if each.task.batch} == batched


@pytest.mark.parametrize("plugin", ["BIT", "VEC", "NUL", "NOP", "", BATCHED, NARROW, HUGE])
def test_samples_have_the_right_checksum(plugin):
    with passes_of(plugin if plugin in BUILT_INS else python_evaluator(plugin)) as prepare:
        for workload in WORKLOADS:
            sample = prepare(workload, 3000)
            sample.cpu_seconds()
            assert 3000 <= sample.items < 3000 + comb(48, 3)


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: workload.name)
def test_one_wrong_hand_spoils_the_checksum(workload):
    hand = inputs.random_hands(HOLDEM, 1, 100, 4).rows[20]
    if workload.name == "showdown":
        hand = dealing.hands_of_tables(HOLDEM, inputs.tables(HOLDEM, 1, 100, 4).rows)[20]
    wrong = c_mask(testbed.format_cards(hand))
    with passes_of(c_evaluator(evaluate=f"BIT_evaluate(h) + (*h == {wrong})")) as prepare:
        whole = prepare(workload, workload.size)
        with pytest.raises(Fault, match="checksum"):
            whole.cpu_seconds()
