"""The suite `pots`: its rules, its referee, and the mistakes that its check must find."""

import re
from ast import literal_eval
from itertools import product

import pytest

import testbed
from support import QUICK, check_one, cli, kinds, slow, write
from testbed.games import Fault
from testbed.poker import judge as judge_hands
from testbed_pots.refereeing import judge
from testbed_pots.rules import Table
from testbed_pots.tables import is_possible, random_table, small_tables

BOARD = ["Kd", "9s", "5c", "2h", "2d"]
ACES, KINGS, NINES = ["As", "Ks"], ["Kh", "Qh"], ["9d", "8d"]
TABLES = [random_table(1, number) for number in range(400)]


@pytest.mark.parametrize(
    ("stakes", "hands", "payouts"),
    [
        ([20, 50, 50], [ACES, KINGS, NINES], [60, 60, 0]),
        ([20, 50, 80], [ACES, KINGS, NINES], [60, 60, 30]),
        ([20, 40, 80], [ACES, None, NINES], [60, 0, 80]),
        ([5, 5, 3], [ACES, ["Ad", "Kc"], None], [7, 6, 0]),
        ([0, 2], [None, NINES], [0, 2]),
    ],
)
def test_the_rules_pay_these_tables(stakes, hands, payouts):
    assert Table(stakes, hands, BOARD).payouts() == payouts


def is_accepted(table, paid):
    try:
        judge(table, paid)
    except Fault:
        return False
    return True


def every_right_answer(table):
    """By giving each odd chip of each pot to each of its winners in turn."""
    even, odd_chips = [0] * len(table.stakes), []
    for pot in table.pots:
        odd_chips += [pot.winners] * (pot.chips % len(pot.winners))
        for seat in pot.winners:
            even[seat] += pot.chips // len(pot.winners)
    return {
        tuple(chips + seats.count(n) for n, chips in enumerate(even))
        for seats in product(*odd_chips)
    }


def test_the_referee_accepts_exactly_the_ways_to_place_the_odd_chips():
    hands = [[f"A{suit}", f"{face}{suit}"] for suit, face in zip("cdhs", "3433", strict=True)]
    table = Table([1, 2, 4, 4, 3], [*hands, None], ["Kd", "Qs", "Jc", "8h", "8d"])
    assert [len(pot.winners) for pot in table.pots] == [4, 3, 2]
    accepted = {paid for paid in product(*[range(9)] * 4, (0, 1)) if is_accepted(table, paid)}
    assert accepted == every_right_answer(table)
    assert len(accepted) > 10


def test_eval_pays_as_the_suite_does():
    tables = [each for each in TABLES if all(each.hands)]
    assert len(tables) > 50
    for table in tables:
        judged = judge_hands(*table.hands, board=table.board, stakes=table.stakes)
        assert [each.payout for each in judged] == table.payouts()


def test_the_tables_have_every_kind_of_pot():
    for table in [*TABLES, *small_tables()]:
        cards = [*table.board, *(card for hand in table.hands for card in hand or ())]
        assert len(cards) == len(set(cards))
        assert is_possible(table.stakes, table.hands)
    side_pots = [pot for table in TABLES for pot in table.pots[1:]]
    assert {len(pot.winners) for pot in side_pots} >= {1, 2, 3, 4, 5}
    assert max(len(table.pots) for table in TABLES) >= 6


PLUGIN = """
import testbed
from testbed import poker

pots_info = testbed.hookimpl(lambda: testbed.PluginInfo("mine"))

@testbed.hookimpl
def pots_pay(stakes, hands, board):
    worth = {n: poker.judge(hand + board)[0].hand_class for n, hand in enumerate(hands) if hand}
    paid, below = [0] * len(stakes), 0
    for level in sorted({stakes[n] for n in worth}):
        pot = sum(min(stake, level) - min(stake, below) for stake in stakes)
        players = [n for n in worth if stakes[n] >= level]
        winners = [n for n in players if worth[n] == max(map(worth.get, players))]
        for n in winners:
            paid[n] += pot // len(winners)
        paid[winners[-1]] += pot % len(winners)
        below = level
    return paid
"""
# What is replaced, by what, the finding's kind, and the stakes of its table in rising order.
MISTAKES = {
    "no side pots": ("if stakes[n] >= level", "", "uncalled", [1, 2]),
    "odd chips are lost": ("+= pot % len(winners)", "+= 0", "odd_chips", [1, 1, 1]),
    "chips are divided": (
        "pot // len(winners)\n        paid[winners[-1]] += pot % len(winners)",
        "pot / len(winners)",
        "odd_chips",
        [1, 1, 1],
    ),
    "a loser gets the odd chip": ("paid[winners[-1]]", "paid[players[-1]]", "side_pot", None),
    "folded chips are lost": (
        "for stake in stakes)",
        "for stake, hand in zip(stakes, hands) if hand)",
        "total",
        [1, 2],
    ),
    "a fold ends a pot": ("{stakes[n] for n in worth}", "set(stakes) - {0}", "split", None),
    "one winner of a side pot": (
        "        for n in winners:",
        "        winners = winners[: 1 if below else 9]\n        for n in winners:",
        "split",
        [1, 2, 2],
    ),
    "three side pots at most": ("worth}):", "worth})[:4]:", "uncalled", [1, 2, 3, 4, 5]),
    "32 bits": ("return paid", "return [chips % 2**32 for chips in paid]", "total", None),
    "no answer": ("return paid", "return None", "answer", [0, 1]),
    "a dict": ("return paid", "return dict(enumerate(paid))", "answer", [0, 1]),
    "raises on a tie": ("winners[-1]", "winners[2 * (len(winners) > 1)]", "exception", [1, 1]),
}


def test_another_right_way_to_pay_passes():
    assert check_one(write("mine.py", PLUGIN)).passed


@pytest.mark.parametrize("name", [n if i < 2 else slow(n) for i, n in enumerate(MISTAKES)])
def test_a_mistake_is_found_and_shrunk(name):
    old, new, kind, stakes = MISTAKES[name]
    assert old in PLUGIN
    result = check_one(write("mine.py", PLUGIN.replace(old, new)))
    assert kind in kinds(result)
    (message,) = (each.message for each in result.findings if each.kind == kind)
    shown = literal_eval(re.search(r"pots_pay\((\[.*?\])", message)[1])
    assert sorted(shown) == stakes if stakes else len(shown) <= 5


@pytest.mark.slow
def test_the_scaffold_passes_and_races_the_reference():
    assert cli("new", "pots", "mine").returncode == 0
    results = testbed.bench("./mine", "pots.plain", settings=QUICK)
    assert results.passed
    assert {each.name for each in results.timings} == {"pots.mine", "pots.plain", "pots.idle"}
