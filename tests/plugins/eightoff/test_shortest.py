import random

import pytest

from support import cli, cli_json
from testbed.games import DECK
from testbed_eightoff import RANK, Limits, Position, numbered_deal, parse_board
from testbed_eightoff.refereeing import Puzzle, verify_outcome
from testbed_eightoff.rules import HOME, SUIT
from testbed_eightoff.solvers import shortest


def refereed(position, **limits):
    outcome = shortest.eightoff_solve(position, Limits(**limits))
    return verify_outcome("shortest", Puzzle("this", position, True), outcome)[0]


def fewest_moves(start, moves_of=Position.moves):
    """By breadth-first search, or None if there is no win."""
    layer, seen, depth = [start], {start.shape}, 0
    while layer and not any(position.won for position in layer):
        reached = (position.after(move) for position in layer for move in moves_of(position))
        new = {shape: each for each in reached if (shape := each.shape) not in seen}
        layer = list(new.values())
        seen |= new.keys()
        depth += 1
    return depth if layer else None


def home_first(position):
    moves = list(position.moves())
    return [move for move in moves if move[1] == HOME][:1] or moves


def ending(rng, cards_left, cells_full, columns_used):
    """The high cards are in the cells and the low ones deep, so that there is digging to do."""
    home = [13] * 4
    suits = rng.sample(range(4), rng.randint(2, 4))
    for _ in range(cards_left):
        home[rng.choice([suit for suit in suits if home[suit]])] -= 1
    cards = [card for card in DECK if RANK[card] > home[SUIT[card]]]
    cards.sort(key=lambda card: RANK[card] - home[SUIT[card]] + rng.uniform(0, 5))
    cells = [cards.pop() if cell < cells_full else None for cell in range(8)]
    columns = [[] for _ in range(8)]
    for place, card in enumerate(cards):
        columns[place % columns_used].append(card)
    return Position(tuple(map(tuple, columns)), tuple(cells), tuple(home))


@pytest.mark.parametrize(
    ("moves_of", "positions", "cards", "cells"),
    [(Position.moves, 12, 6, (0, 1)), (home_first, 20, 15, (7, 8))],
)
def test_breadth_first_search_finds_the_same_length(moves_of, positions, cards, cells):
    rng, detours = random.Random(1), set()
    for _ in range(positions):
        position = ending(rng, cards, rng.randint(*cells), rng.randint(1, 3))
        outcome, fewest = refereed(position), fewest_moves(position, moves_of)
        assert outcome.lower_bound == fewest
        if fewest:
            assert len(outcome.moves) == fewest
            detours.add(fewest - cards)
    assert len(detours) >= 3


# Their lengths come from a separate A* over single moves. Breadth-first search would take too long.
MUST_FREE_A_CELL = """
    Foundations: C-8 D-6 H-8 S-6
    Freecells: QH TD JC TC QC QS TS KC
    KD KS QD
    8S JD TH
    7D 9H JH
    KH 9C 9D
    7S JS
    9S 8D
"""
MUST_PASS_OVER_A_PARENT = """
    Foundations: C-6 D-8 H-7 S-4
    Freecells: TS QD QC QH 9C - 9H JH
    5S KH 9S TC JD
    KS 8H JS KD TD
    KC 6S QS 9D JC
    8C 8S 7C 7S TH
"""


@pytest.mark.parametrize(
    ("board", "fewest"),
    [(MUST_FREE_A_CELL, 27), (MUST_PASS_OVER_A_PARENT, 32)],
    ids=["cell", "parent"],
)
def test_no_kind_of_step_can_be_pruned(board, fewest):
    outcome = refereed(parse_board(board))
    assert len(outcome.moves) == outcome.lower_bound == fewest


@pytest.mark.parametrize("number", [2, 3])
def test_no_move_shortens_a_win_by_more_than_itself(number):
    position = numbered_deal(number)
    best = refereed(position, seconds=60).moves
    for played in range(0, 40, 8):
        here = position.after(*best[:played])
        bounds = [refereed(here.after(move), seconds=60).lower_bound for move in here.moves()]
        assert 1 + min(filter(None, bounds)) == len(best) - played


@pytest.mark.parametrize("limits", [{"positions": 300}, {"seconds": 1e-9}, {}])
def test_a_limit_leaves_a_win_and_a_true_bound(limits):
    outcome = refereed(numbered_deal(1), **limits)
    assert 52 < outcome.lower_bound < 83 <= len(outcome.moves)


def test_a_full_cache_changes_no_answer():
    small, large = (refereed(numbered_deal(14), seconds=60, memory_mb=mb) for mb in (1, 512))
    assert small == large


def test_solve_says_whether_the_win_is_proved_shortest():
    solve = ("eightoff", "solve", "--shortest", "--deal")
    proved, lost = cli_json(*solve, 14), cli_json(*solve, 465)
    assert (proved["shortest"], proved["lower_bound"], len(proved["moves"])) == (True, 73, 73)
    assert (lost["verdict"], lost["shortest"], lost["lower_bound"]) == ("unsolvable", False, None)
    printed = cli(*solve, 1, "--max-positions", 300).stdout
    assert "Not proved shortest: a win takes at least" in printed
    assert cli_json("eightoff", "verify", "-", stdin=printed)["valid"]


def test_a_survey_counts_the_lengths_that_are_proved():
    survey = ("eightoff", "survey", "--jobs", 1, "--solver", "shortest", "--deals")
    result = cli_json(*survey, "1-14")
    assert sum(result["shortest"].values()) + len(result["unproved"]) == 14
    assert 1 in result["unproved"]
    assert "fewest moves" in cli(*survey, "13-14").stdout
