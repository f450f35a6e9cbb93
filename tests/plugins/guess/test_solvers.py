import json
import random
import sys
from functools import cache
from importlib import import_module
from math import log

import pytest

from support import ROOT, cli_json
from testbed import games
from testbed.games import LoadedPlugin
from testbed_guess import Hands, Round, book_making, feedback, strategy
from testbed_guess.refereeing import next_guess, play, remaining, walk
from testbed_guess.rules import as_hand

BOOK = json.loads((ROOT / "plugins/testbed_guess/book.json").read_text())


def solver(name):
    return LoadedPlugin(
        name, {"choose": import_module(f"testbed_guess.solvers.{name}").guess_choose}
    )


def after(answer, *guesses):
    return tuple(Round(as_hand(guess), feedback(answer, guess)) for guess in guesses)


@pytest.mark.parametrize(("cards", "total"), [(1, 180), (2, 4697)])
def test_best_is_optimal_for_one_and_two_cards(cards, total):
    proved = cli_json("guess", "bound", "--cards", cards)
    assert proved == {"lower_bound": total, "optimal": True, "recorded": total}
    score = cli_json("guess", "score", "--cards", cards, "--jobs=1")
    assert (score["total"], score["optimal"]) == (total, True)


def test_best_for_three_cards():
    score = cli_json("guess", "score", "--cards", 3, "--jobs=1")
    assert (score["answers"], score["optimal"]) == (22100, True)
    assert score["lower_bound"] == score["total"] == 85365


@pytest.mark.slow
def test_best_for_four_cards():
    score = cli_json("guess", "score", "--cards", 4)
    assert score["answers"] == sum(score["distribution"].values()) == 270725
    assert (score["total"], score["worst"]) == (1_122_751, 6)


@pytest.mark.slow
def test_the_bound_for_four_cards_is_the_one_in_the_book():
    proved = cli_json("guess", "bound", "--cards", 4)
    assert proved == {"lower_bound": 1_051_837, "optimal": False, "recorded": 1_051_837}


def first_by_rank(cards, rounds, remaining):
    return min(remaining, key=lambda hand: [(card % 13, card) for card in hand])


@pytest.mark.parametrize(("cards", "total"), [(1, 374), (2, 11880)])
def test_the_first_hand_in_order_of_rank_takes_the_known_totals(cards, total):
    walked = walk(LoadedPlugin("by rank", {"choose": first_by_rank}), (), Hands.every(cards))
    assert sum(taken for _, taken in walked) == total


@pytest.mark.parametrize(
    ("name", "cards"), [("first", 1), ("expected", 2), ("entropy", 2), ("best", 2)]
)
def test_walking_the_tree_equals_real_play(name, cards):
    walked = dict(walk(solver(name), (), Hands.every(cards)))
    assert len(walked) == len(Hands.every(cards))
    for hand in random.Random(1).sample(list(walked), 40):
        assert len(play(solver(name), hand)) == walked[hand]


@pytest.mark.parametrize("answer", ["2c 9h 9s", "2c 2d Qh As"])
def test_a_branch_of_a_larger_tree_equals_real_play(answer):
    best = solver("best")
    first = play(best, as_hand(answer))[:1]
    walked = dict(walk(best, first, remaining(len(first[0].guess), first)))
    for hand in random.Random(1).sample(list(walked), 12):
        assert len(play(best, hand)) == walked[hand]


def test_the_proof_agrees_with_a_search_that_prunes_nothing():
    singles = [(card,) for card in range(52)]
    told = {(hand, guess): feedback(hand, guess) for hand in singles for guess in singles}

    @cache
    def least(hands):
        totals = []
        for guess in singles:
            parts = {}
            for hand in hands:
                parts.setdefault(told[hand, guess], []).append(hand)
            if len(parts) > 1 or hands == (guess,):
                rest = (tuple(part) for part in parts.values() if part != [guess])
                totals.append(len(hands) + sum(map(least, rest)))
        return min(totals)

    assert least(tuple(singles)) == strategy.lower_bound(1)
    for guess in ("2c", "5h", "As"):
        for each, part in Hands.every(1).split(guess).items():
            proved = strategy.choose([Round(as_hand(guess), each)], part, strategy.PROOF)[1]
            assert proved == least(tuple(part))


@pytest.mark.parametrize("cards", [1, 2])
def test_the_plain_bound_is_below_the_optimum(cards):
    assert 2 * len(Hands.every(cards)) < strategy.quick_bound(Hands.every(cards))
    assert strategy.quick_bound(Hands.every(cards)) <= BOOK[str(cards)]["lower_bound"]


def test_entropy_takes_the_most_telling_of_all_guesses():
    rounds = after("3c 9h", "5c Td")
    left = remaining(2, rounds)

    def doubt(guess):
        return sum(size * log(size) for size in left.part_sizes(guess))

    chosen = next_guess(solver("entropy"), 2, rounds)
    assert doubt(chosen) == pytest.approx(min(map(doubt, Hands.every(2))), abs=1e-3)


@pytest.mark.parametrize("name", ["first", "expected", "entropy", "best"])
@pytest.mark.parametrize("answer", ["2c 7d 7h Ks As", "2c 3c 7d 7h Ks As"])
def test_five_and_six_cards_are_found(name, answer):
    """The games share a first round, since it takes long to sift every hand by its feedback."""
    hand = as_hand(answer)
    assert len(next_guess(solver(name), len(hand), ())) == len(hand)
    first = after(answer, as_hand("3d 5h 8s Tc Qd Kh")[: len(hand)])
    assert play(solver(name), hand, first)[-1].guess == hand


def test_the_book_is_what_the_search_gives():
    for cards in (1, 2):
        assert book_making.first_moves(cards) == BOOK[str(cards)]
    assert strategy.lower_bound(3) <= BOOK["3"]["lower_bound"]
    for page in (BOOK["3"], BOOK["4"]):
        opening = as_hand(page["openings"]["best"])
        parts = Hands.every(len(opening)).split(opening)
        assert len(page["replies"]) == len(parts) - 1
        told, part = min(parts.items(), key=lambda item: abs(len(item[1]) - 60))
        assert book_making.reply(Round(opening, told), part)[0] == page["replies"][str(told)]


def test_ctrl_c_inside_the_search_prints_no_traceback(monkeypatch):
    def interrupted():
        calls.append(1)
        raise KeyboardInterrupt

    calls, printed = [], []
    monkeypatch.setattr(games, "alive", interrupted)
    monkeypatch.setattr(sys, "unraisablehook", printed.append)
    strategy._library.__wrapped__()[2]()
    assert (calls, printed) == ([1], [])
