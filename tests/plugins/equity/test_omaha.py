"""The tuned calculator's exact equity in Omaha."""

import math
import random
from dataclasses import replace

import pytest

from brute_force_equity import HOLE_CARDS, brute_force, matchup_of
from testbed_equity.calculators.tuned.counting import count, seconds
from testbed_equity.rules import FULL_BOARD, Matchup, Tally

#: Decks in which flushes, straight flushes, full houses, lows and ties are all common.
DECKS = [
    range(52),
    range(26),
    [card for card in range(52) if card % 13 in (12, 0, 1, 2, 3, 6)],
    [card for card in range(52) if card < 13 or card % 13 in (12, 0, 1, 2)],
]


def small_matchup(variant, seed):
    """Given hands, short ranges and random hands, with at most three cards to spare."""
    rng = random.Random(f"{variant} {seed}")
    hole, deck = HOLE_CARDS[variant], rng.choice(DECKS)
    players = rng.randint(2, min(4, (len(deck) - FULL_BOARD) // hole))
    live = rng.sample(deck, min(len(deck), FULL_BOARD + players * hole + rng.randint(0, 3)))
    known = rng.choice([0, 3, 4, 5])
    board, rest = live[:known], live[known:]
    weights = rng.choice([[1], [1, 0.5, 1e-6]])
    ranges = []
    for player in range(players):
        hands = [rest[player * hole : (player + 1) * hole]]
        hands += [rng.sample(rest, hole) for _ in range(rng.choice([0, 0, 4]))]
        ranges.append({tuple(sorted(hand)): rng.choice(weights) for hand in hands})
    if known and rng.random() < 0.5:
        ranges[rng.randrange(players)] = None
    dead = [card for card in range(52) if card not in live]
    return Matchup(tuple(ranges), tuple(board), tuple(dead), variant)


def assert_agrees_with_brute_force(matchup):
    found, right = count(matchup), brute_force(matchup)
    assert right.cases
    for field in ("cases", "wins", "ties", "equities"):
        assert getattr(found, field) == pytest.approx(getattr(right, field), rel=1e-11, abs=0)


@pytest.mark.parametrize("variant", HOLE_CARDS)
def test_it_agrees_with_brute_force(variant):
    for seed in range(20):
        assert_agrees_with_brute_force(small_matchup(variant, seed))


@pytest.mark.parametrize(
    ("ranges", "board", "spare"),
    [
        (["random", "random"], "2s3s7d8h", "AsAh4s4d5s5c2dKsKh"),
        (["random", "As2d9c9h", "random"], "3s4s8dKsKd", "Ah2s2h5s5d9sQs9d3h"),
        (["As2s3d4d", "random"], "", "5s6s7s5d6d8d5h5cKsKh"),
    ],
)
def test_random_hands_agree_with_brute_force(ranges, board, spare):
    matchup = matchup_of(*ranges, board=board, spare=spare, variant="omaha-hilo")
    assert_agrees_with_brute_force(matchup)


def test_nine_players_agree_with_brute_force():
    deck = random.Random(1).sample(range(52), 52)
    ranges = tuple({tuple(sorted(deck[4 * seat : 4 * seat + 4])): 1} for seat in range(9))
    assert_agrees_with_brute_force(Matchup(ranges, variant="omaha-hilo"))


def test_a_case_that_a_public_calculator_got_wrong():
    """https://github.com/siavashg87/poker-odds-calc/issues/8"""
    matchup = matchup_of("5dQsQc7d", "KdKhAdKs", board="2d5cQhJs", variant="omaha")
    assert count(matchup) == Tally([0.875, 0.125], 40, [35, 5], [0, 0])


@pytest.mark.parametrize(
    ("other", "board", "cases"),
    [
        ("JcTc9d8d", "", math.comb(44, 5)),
        ("random", "Ks7h2h", math.comb(45, 4) * math.comb(41, 2)),
    ],
)
def test_a_full_deck_gives_every_case_as_an_int(other, board, cases):
    tally = count(matchup_of("AsAhKdQh", other, board=board, variant="omaha"))
    assert tally.cases == cases == sum(tally.wins) + tally.ties[0]
    assert {type(each) for each in (tally.cases, *tally.wins, *tally.ties)} == {int}


@pytest.mark.parametrize(
    "matchup",
    [
        matchup_of("AsAhKsKh", "AsAdQsQh,KhKdQsQh", variant="omaha"),
        matchup_of("AsAhKsKh", "random", board="2c3c4c", spare="5c6c7c8c9c", variant="omaha"),
    ],
)
def test_no_possible_deal_gives_no_cases(matchup):
    assert count(matchup) == Tally([0.0, 0.0], 0, [0, 0], [0, 0])
    assert seconds(matchup) < 0.01


def test_the_estimate_grows_with_the_work():
    flop = matchup_of("AsAhKdQh", "random", board="Ks7h2h", variant="omaha")
    in_order = [
        replace(flop, board=(*flop.board, 0, 1)),
        flop,
        replace(flop, board=()),
        replace(flop, board=(), ranges=(None, None)),
        replace(flop, board=(), ranges=(None,) * 9),
    ]
    estimates = [seconds(each) for each in in_order]
    assert estimates == sorted(set(estimates))
