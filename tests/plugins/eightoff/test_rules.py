import random
from collections import Counter

import pytest

from support import DATA
from testbed import InputError
from testbed_eightoff import IllegalMove, numbered_deal, parse_board, random_deal
from testbed_eightoff.rules import CELLS, COLUMNS, HOME, replay

ENDING = parse_board("""
    Foundations: C-9 D-K H-J S-T
    Freecells: QS - TC
    KS JS
    KH QC JC
    QH KC
""")


@pytest.mark.parametrize("number", [1, 465, 617])
def test_numbered_deals_are_fc_solves(number):
    assert numbered_deal(number) == parse_board((DATA / f"eightoff-deal-{number}.txt").read_text())


@pytest.mark.parametrize("number", [0, -1, 32001])
def test_other_numbers_are_refused(number):
    with pytest.raises(InputError, match="1 to 32000"):
        numbered_deal(number)


def test_shuffles_are_repeatable_and_uniform():
    assert random_deal(5, 9) == random_deal(5, 9) != random_deal(6, 9)
    seen = Counter(random_deal(1, number).columns[3][5] for number in range(1, 5201))
    assert sum((count - 100) ** 2 / 100 for count in seen.values()) < 88  # chi-squared, p = 0.001


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("1h 1h", "Ks is not the next card of its foundation"),
        ("1a", "cell a already holds Qs"),
        ("14", "only a king may fill an empty column, not Js"),
        ("12", "Js does not go on Jc"),
        ("5b", "column 5 is empty"),
        ("b1", "cell b is empty"),
        ("h1", "a foundation gives nothing back"),
        ("1z", "a move is a source"),
        ("23v3", "Kh does not go on Kc"),
        ("23v4", "column 2 does not have 4 cards"),
        ("1b 1d 3e 3f ag c2 ga 2c 2g 2k 2h", "Kh is not the next"),
    ],
)
def test_the_first_illegal_move_is_named(moves, reason):
    with pytest.raises(IllegalMove, match=reason) as caught:
        ENDING.after(*moves.split())
    assert caught.value.number == len(moves.split())


@pytest.mark.parametrize("run", ["23", "23v2"])
def test_a_run_is_shorthand_for_single_cards(run):
    assert replay(ENDING, [run])[1] == ["2b", "23", "b3"]


def test_a_run_needs_its_cells():
    full = parse_board("""
        Foundations: C-T D-5 H-K S-K
        Freecells: 6D 7D 8D 9D TD JD QD KD
        QC JC
        KC
    """)
    with pytest.raises(IllegalMove, match="a run of 2 needs 1 free cells, not 0"):
        full.after("12")


def test_the_moves_offered_are_the_ones_that_the_referee_allows():
    rng, position = random.Random(3), numbered_deal(3)
    for _ in range(150):
        allowed = set()
        for move in (a + b for a in COLUMNS + CELLS for b in COLUMNS + CELLS + HOME if a != b):
            try:
                after, singles = replay(position, [move])
            except IllegalMove:
                continue
            if len(singles) == 1:
                allowed.add(after.shape)
        offered = list(position.moves())
        assert {position.after(m).shape for m in offered} | {position.shape} == allowed | {
            position.shape
        }
        position = (
            position.after(rng.choice(offered)) if offered else random_deal(rng.randrange(99))
        )
