import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest

from testbed import InputError
from testbed_eightoff import Limits, Position, numbered_deal, parse_board, random_deal
from testbed_eightoff.checks import small_position
from testbed_eightoff.refereeing import Puzzle, verify_outcome
from testbed_eightoff.solvers import fcsolve, greedy, plain, search

# Of deals 1..10000, by fc-solve and Solvitaire alike.
UNSOLVABLE = [465, 644, 2344, 3183, 3540, 3827, 4191, 5344, 5727, 6611, 6724, 7568, 7636, 7999]
UNSOLVABLE += [8489, 9718]

needs_fcsolve = pytest.mark.skipif(bool(fcsolve.eightoff_info().unavailable), reason="no fc-solve")


def refereed(solver, position, **limits):
    outcome = solver.eightoff_solve(position, Limits(**limits))
    return verify_outcome(solver.__name__, Puzzle("this", position, True), outcome)[0]


def mid_game(rng):
    position = random_deal(rng.randrange(10**9))
    for _ in range(rng.randrange(60)):
        if moves := list(position.moves()):
            position = position.after(rng.choice(moves))
    return position


def test_search_decides_ten_thousand_deals_as_published():
    outcomes = {number: refereed(search, numbered_deal(number)) for number in range(1, 10_001)}
    lost = {number: o.verdict for number, o in outcomes.items() if o.verdict != "solved"}
    assert lost == dict.fromkeys(UNSOLVABLE, "unsolvable")
    assert fmean(len(o.moves) for o in outcomes.values() if o.verdict == "solved") < 100


@pytest.mark.parametrize(("make", "count"), [(small_position, 400), (mid_game, 100)])
def test_the_pruning_changes_no_verdict(make, count):
    rng, verdicts = random.Random(2), Counter()
    for position in (make(rng) for _ in range(count)):
        found = refereed(search, position).verdict
        # A win has been replayed, so it needs no second opinion. A few serve to test `plain`.
        if found != "solved" or verdicts["solved"] < count / 20:
            expected = refereed(plain, position, positions=1000).verdict
            assert expected in (found, "gave_up")
            verdicts[expected] += 1
    assert verdicts["solved"] >= count / 20
    assert verdicts["unsolvable"] >= count / 10


@needs_fcsolve
def test_fc_solve_agrees():
    rng = random.Random(4)
    positions = [make(rng) for make in (small_position, mid_game) for _ in range(1000)]
    for position in [*positions, *map(numbered_deal, [*range(1, 300), *UNSOLVABLE])]:
        assert (
            refereed(fcsolve, position).verdict == refereed(search, position).verdict != "gave_up"
        )


@pytest.mark.parametrize("solver", [search, plain, pytest.param(fcsolve, marks=needs_fcsolve)])
def test_a_limit_on_positions_is_never_a_proof(solver):
    for number in (1, 465):
        assert refereed(solver, numbered_deal(number), positions=5).verdict == "gave_up"


HARD = random_deal(1, 14541)  # it takes over 20,000 positions


def test_limits_on_time_and_memory_are_never_a_proof():
    assert refereed(search, HARD).verdict != "gave_up"
    assert refereed(search, HARD, seconds=1e-9).verdict == "gave_up"
    assert refereed(search, HARD, memory_mb=1).verdict == "gave_up"
    assert refereed(plain, HARD, seconds=1e-9).verdict == "gave_up"


def test_more_searches_give_shorter_solutions():
    deals = [numbered_deal(number) for number in range(1, 21)]
    lengths = [[len(refereed(search, d, shorten=n).moves) for n in (0, 50)] for d in deals]
    assert all(short <= first for first, short in lengths)
    assert fmean(first - short for first, short in lengths) > 5


def test_greedy_plays_as_well_as_its_document_says():
    ends = [(deal := numbered_deal(n)).after(*greedy.play(deal)) for n in range(1, 1001)]
    assert fmean(end.won for end in ends) == pytest.approx(0.294, abs=0.035)
    assert fmean(end.score for end in ends) == pytest.approx(21.6, abs=1.6)
    assert refereed(greedy, numbered_deal(465)).verdict == "gave_up"


BOARD = parse_board("""
    Foundations: C-8 D-8 H-8 S-8
    Freecells: KH TS 9S
    9C JS
    9D KD
    KS TH
    QD 9H QH JH
    JD KC TD TC QC
    JC
    QS
""")


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        (greedy.to_foundations, ["ch"]),
        (greedy.dig_for_a_foundation_card, ["1d", "2d", "4d"]),
        (greedy.column_king_to_empty_column, ["28"]),
        (greedy.cell_king_to_empty_column, ["a8"]),
        (greedy.cell_card_to_column, ["b1"]),
        (greedy.head_to_head, ["17", "34", "65"]),
        (greedy.uncover_a_king, ["3d"]),
        (greedy.uncover_a_card_that_fits, ["5d"]),
        (greedy.empty_a_column, ["6d", "7d"]),
    ],
)
def test_each_greedy_rule(rule, moves):
    assert list(rule(BOARD)) == moves


@pytest.mark.parametrize("first", [(52,), (-1,), (0, 0), ("As",), (1 << 70,), 7])
def test_search_refuses_what_is_no_position(first):
    with pytest.raises((InputError, TypeError, OverflowError)):
        search.eightoff_solve(Position((first, *[()] * 7), (None,) * 8), Limits())


def test_search_gives_each_thread_its_own_verdict():
    deals, limits = [numbered_deal(number) for number in range(1, 2001)], Limits(positions=120)
    alone = [search.eightoff_solve(deal, limits) for deal in deals]
    assert {outcome.verdict for outcome in alone} >= {"solved", "gave_up"}
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(search.eightoff_solve, deals, [limits] * len(deals))) == alone
    finally:
        sys.setswitchinterval(usual)


def test_search_keeps_no_reference_to_what_it_takes_or_gives():
    deal = numbered_deal(1)
    first = search.eightoff_solve(deal, Limits())
    objects = deal.columns, deal.columns[0], deal.cells, first.moves[0], first.verdict
    before = list(map(sys.getrefcount, objects))
    for _ in range(100):
        search.eightoff_solve(deal, Limits())
    assert list(map(sys.getrefcount, objects)) == before


def test_search_keeps_no_reference_to_the_position_or_the_moves():
    position = numbered_deal(1)
    move = search.eightoff_solve(position, Limits()).moves[0]
    before = sys.getrefcount(move), sys.getrefcount(position.columns[0])
    for _ in range(10):
        search.eightoff_solve(position, Limits())
    after = sys.getrefcount(move), sys.getrefcount(position.columns[0])
    assert after == before
