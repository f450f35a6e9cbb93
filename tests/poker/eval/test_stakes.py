"""`eval --stakes` pays a table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import cli, cli_json, refused, write
from testbed import InputError
from testbed.poker import judge
from testbed.poker.library.pots import deciding_variants

TABLE = ["--board", "Kd 9s 5c 2h 2d", "AsKs", "KhQh", "9d8d"]
STUD = ["--variant=stud-hilo", "6s5h6dAs4h7sJc", "Ac7d3h6c2d2cKh"]
# The first two split the main pot, the second scoops the next, and the others split the last.
BIG_O = ["KsKhQdQcJh", "As2s9d9cTh", "Ad4dJsTcTd", "8c8sQsJdJc"]


def payouts(*arguments):
    return [hand["payout"] for hand in cli_json("eval", *arguments)]


@pytest.mark.parametrize(
    ("arguments", "stakes", "expected"),
    [
        (TABLE, "20,50,50", [60, 60, 0]),
        (TABLE, " 20, 50 80", [60, 60, 30]),
        (TABLE, "0,0,0", [0, 0, 0]),
        (STUD, "5,5", [5, 5]),
        (["--variant=omaha5-hilo", "--board=3c6h8dKd9s", *BIG_O], "5,10,20,20", [10, 25, 10, 10]),
        (["--variant=stud-low", "KsKdQsQdJsJd9s", "KcKhQcQhJcJh9c"], "3,7", [3, 7]),
    ],
)
def test_the_payouts(arguments, stakes, expected):
    assert payouts(*arguments, "--stakes", stakes) == expected


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_what_it_prints_is_read_back(form):
    printed = cli("eval", *TABLE, "--stakes=20,50,80", *form).stdout
    assert payouts("--file", write("table.txt", printed), "--stakes=20,50,80") == [60, 60, 30]


@pytest.mark.parametrize(
    ("arguments", "stakes", "message"),
    [
        (TABLE, "20,-5,50", "'-5' is not a whole number"),
        (TABLE, "20,0.5,50", "'0.5' is not a whole number"),
        (TABLE, "20,1,000", "no commas inside a number"),
        (TABLE, "", "'' is not a whole number"),
        (TABLE, "20,50", "2 stakes for 3 players"),
        (["AsKs on 2c3c4c", "AdKd on 2h3h4h"], "1,1", "not all in one pot"),
        ([*STUD[:2], "As7d3h6c2d2cKh"], "1,1", "both hold As"),
    ],
)
def test_bad_stakes_are_refused(arguments, stakes, message):
    assert message in refused("eval", *arguments, "--stakes", stakes)


@pytest.mark.parametrize("stake", [-1, 0.5, "3", True])
def test_judge_refuses_them_too(stake):
    with pytest.raises(InputError, match="a whole number of chips"):
        judge("AsKs", "KhQh", board="Kd9s5c", stakes=[1, stake])


@given(st.sampled_from(["holdem", "omaha-hilo", "stud-hilo", "stud-low"]), st.data())
def test_no_chip_is_lost_and_nobody_wins_more_than_they_covered(game, data):
    variant = deciding_variants(game)[0]
    stakes = data.draw(st.lists(st.integers(0, 9), min_size=2, max_size=6))
    deck, size = data.draw(st.permutations(variant.deck)), variant.hole_cards
    holes = [deck[size * seat :][:size] for seat in range(len(stakes))]
    board = deck[-5:] if variant.board_size else None
    paid = [each.payout for each in judge(*holes, board=board, variant=game, stakes=stakes)]
    assert sum(paid) == sum(stakes)
    for own, chips in zip(stakes, paid, strict=True):
        assert 0 <= chips <= sum(min(own, other) for other in stakes)
