from contextlib import chdir, contextmanager, nullcontext
from math import comb
from pathlib import Path

import numpy as np
import pytest

import testbed
from planted import READS_CASE
from support import QUICK, c_evaluator, c_mask, python_evaluator, verified
from testbed.loading.paths import from_path
from testbed.loading.sources import Installed
from testbed.model.findings import Fault
from testbed.poker.evaluators.python_loops import PythonLoops
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import card_sets
from testbed.poker.rules.variants import HOLDEM
from testbed.poker.suite import Poker
from testbed.poker.timed_workloads import Draw, heads, random_hands, tables
from testbed.timing.passes import Pass
from testbed.util.run_cache import one_run

WORKLOADS = Poker().workloads
BUILT_INS = {name: f"testbed_evaluators.{name.lower()}:plugin" for name in ("BIT", "HSH", "VEC")}
BUILT_INS |= {name: f"testbed.poker.evaluators.idle:{name}" for name in ("NUL", "NOP")}

BATCHED = """
    @hookimpl
    def pet_evaluate_batch(hands):
        return [tab.pet_evaluate([sum(map(tab.pet_makecard, row))]) for row in hands.tolist()]
"""
BY_TABLES = """
    from testbed.poker.rules.dealing import hands_of_tables
    from testbed.poker.rules.variants import HOLDEM

    @hookimpl
    def pet_evaluate_tables(tables):
        rows = hands_of_tables(HOLDEM, tables).tolist()
        return [tab.pet_evaluate([sum(map(tab.pet_makecard, row))]) + {error} for row in rows]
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
def tasks_of(plugin):
    """Start an evaluator in this process. Yields a function that gives a workload's task."""
    is_built_in = plugin in BUILT_INS
    source = (
        Installed("", "", BUILT_INS[plugin]) if is_built_in else from_path(plugin, QUICK.options)
    )
    suite, loaded, _ = source.load()
    with chdir(Path.cwd()), suite.plugin_started(loaded):  # a header changes the folder
        yield lambda workload: suite.task(loaded, workload.name, 1)


def verified_whole(task, workload):
    passes = [Pass(task, workload, [case]) for case in task.whole()]
    for each in passes:
        each.time()
        each.verify()
    return sum(each.items for each in passes)


def test_deals_are_seeded_distinct_and_even():
    hands = dealing.deal(HOLDEM, np.random.default_rng(1), 104_000)
    assert (hands == dealing.deal(HOLDEM, np.random.default_rng(1), 104_000)).all()
    assert (np.bitwise_count(card_sets(hands)) == 7).all()
    for place in hands.T:  # 2,000 of each card are expected, give or take 44
        assert abs(np.bincount(place, minlength=52) - 2000).max() < 200


def test_the_heads_make_every_hand_once():
    for size in (4, 5):
        every = dealing.every_head(HOLDEM, size)
        assert np.diff(np.sort(card_sets(every))).all()
        assert dealing.hands_per_head(HOLDEM, every).sum() == comb(52, 7)
    hands = card_sets(dealing.hands_of_heads(HOLDEM, dealing.every_head(HOLDEM, 4)[-3000:]))
    assert np.diff(np.sort(hands)).all()
    assert (np.bitwise_count(hands) == 7).all()


@pytest.mark.parametrize("name", ["HSH", "VEC"])
def test_complete_workloads_have_their_stated_size_and_checksum(name):
    with tasks_of(name) as task_of:
        for workload in WORKLOADS:
            task = task_of(workload)
            if workload.name == "enumerate":
                assert verified_whole(task, workload) == workload.size
            else:
                assert verified(task, workload, workload.size) == pytest.approx(workload.size, 0.01)
            assert task.batch == (name == "VEC" and workload.name not in ("latency", "call"))


@pytest.mark.parametrize("plugin", ["BIT", "VEC", "NUL", "NOP", "", BATCHED, NARROW, HUGE])
def test_samples_have_the_right_checksum(plugin):
    with tasks_of(plugin if plugin in BUILT_INS else python_evaluator(plugin)) as task_of:
        for workload in WORKLOADS:
            assert 2700 <= verified(task_of(workload), workload, 3000) < 3000 + comb(48, 3)


@pytest.mark.parametrize("rows_of", [random_hands, tables, heads])
def test_a_small_sample_is_the_start_of_a_large_one(rows_of):
    small, large = (rows_of(Draw(HOLDEM, (1,), n, 4)).rows for n in (300, 100_000))
    assert (small == large[: len(small)]).all()


def a_hand_of(workload, head_size):
    with tasks_of("NUL" if head_size == 4 else "NOP") as task_of:
        rows = task_of(workload).case(range(300)).sample.rows
    unpack = {"showdown": dealing.hands_of_tables, "enumerate": dealing.hands_of_heads}
    return unpack.get(workload.name, lambda variant, rows: rows)(HOLDEM, rows)[20]


@pytest.fixture(scope="module")
def wrong_on_one_hand(tmp_path_factory):
    """The variable CASE has the hand's mask."""
    path = tmp_path_factory.mktemp("one_hand") / "XYZ_eval.h"
    evaluate = "BIT_evaluate(h) + (*h == the_case)"
    hooks = {"init": "read_case()", "evaluate": evaluate, "decode": None}
    return c_evaluator(READS_CASE, path=path, optimised=True, **hooks)  # it meets every hand


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: workload.name)
def test_one_wrong_hand_spoils_the_checksum(workload, wrong_on_one_hand, monkeypatch):
    monkeypatch.setenv("CASE", c_mask(testbed.format_cards(a_hand_of(workload, 4))))
    with tasks_of(wrong_on_one_hand) as task_of, pytest.raises(Fault, match="checksum"):
        verified(task_of(workload), workload, 3000)


def test_one_wrong_hand_spoils_the_checksum_of_all_the_hands(wrong_on_one_hand, monkeypatch):
    (workload,) = (each for each in WORKLOADS if each.name == "enumerate")
    monkeypatch.setenv("CASE", c_mask("Kd Jc 9h 8s 6d 4c 3c"))
    with tasks_of(wrong_on_one_hand) as task_of, pytest.raises(Fault, match="checksum"):
        verified_whole(task_of(workload), workload)


def c_by_tables(value):
    """`value` is C that may use the player's `hand`, and `*out`, which the last call left."""
    return c_evaluator(f"""
        static void XYZ_evaluate_tables(const uint8_t *table, size_t n, EquivClass *out) {{
            for (; n; n--, table += 24)
                for (int seat = 0; seat < table[0]; seat++, out++) {{
                    Card hand = 0;
                    for (int k = 1; k <= 7; k++)
                        hand |= BIT_makecard((pet_card)table[k <= 5 ? k : k + 2 * seat]);
                    *out = {value};
                }}
        }}
    """)


@pytest.mark.parametrize("mistake", ["none", "one wrong", "one not written"])
def test_showdown_takes_whole_tables_and_verifies_each_hand(mistake):
    (showdown,) = (workload for workload in WORKLOADS if workload.name == "showdown")
    mask, right = c_mask(testbed.format_cards(a_hand_of(showdown, 4))), "BIT_evaluate(&hand)"
    given = {"none": right, "one wrong": f"{right} + 1", "one not written": "*out"}[mistake]
    outcome = nullcontext() if mistake == "none" else pytest.raises(Fault, match="checksum")
    with tasks_of(c_by_tables(f"hand == {mask} ? {given} : {right}")) as task_of, outcome:
        assert [each.name for each in WORKLOADS if task_of(each).batch] == ["showdown"]
        verified(task_of(showdown), showdown, 30_000)


@pytest.mark.parametrize("other_hook", ["", BATCHED])
@pytest.mark.parametrize("error", [0, 1])
def test_showdown_takes_whole_tables_in_python(other_hook, error):
    (showdown,) = (workload for workload in WORKLOADS if workload.name == "showdown")
    outcome = pytest.raises(Fault, match="checksum") if error else nullcontext()
    with tasks_of(python_evaluator(other_hook + BY_TABLES.format(error=error))) as task_of, outcome:
        assert task_of(showdown).batch
        verified(task_of(showdown), showdown, 10_000)


@pytest.mark.parametrize("shift", [64, 200])
@pytest.mark.parametrize("batch", ["", BATCHED.replace("tab.pet_evaluate", "pet_evaluate")])
def test_the_checksum_covers_the_whole_of_a_wide_value(shift, batch):
    deal = WORKLOADS[0]
    plugin = python_evaluator(f"""{batch}
    @hookimpl
    def pet_evaluate(hand):
        is_wrong = hand == [sum(map(tab.pet_makecard, {a_hand_of(deal, 5).tolist()}))]
        return tab.pet_evaluate(hand) + is_wrong << {shift}
    """)
    with tasks_of(plugin) as task_of, pytest.raises(Fault, match="checksum"):
        verified(task_of(deal), deal, 300)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.int64, np.uint64])
def test_the_sum_of_a_batch_does_not_wrap(dtype):
    for value in (np.iinfo(dtype).min, np.iinfo(dtype).max):
        hooks = {"evaluate_batch": lambda hands, v=value: np.full(len(hands), v, dtype)}
        loops = PythonLoops(HOLDEM, None, hooks)
        assert loops.deal(np.zeros((5000, 7))).run() == 5000 * value
