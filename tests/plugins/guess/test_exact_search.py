"""The exact search, against brute force and against the values that another search proves."""

from functools import cache
from itertools import combinations

import pytest

from long_jobs import shards_done
from support import cli, cli_json, refused, slow
from testbed import InputError, Settings, parse_cards
from testbed_guess import Hands, Round, exact_search, feedback, proving, strategy
from testbed_guess.rules import as_hand

NO_LIMIT = 10**6


def brute_force(cards, deck):
    """The least total of each opening, by the plain rules, with no bound and no symmetry."""
    hands = [as_hand(hand) for hand in combinations(deck, cards)]
    told = {guess: {hand: feedback(hand, guess) for hand in hands} for guess in hands}

    def total(left, guess):
        parts = {}
        for hand in left:
            if hand != guess:
                parts.setdefault(told[guess][hand], []).append(hand)
        if any(len(part) == len(left) for part in parts.values()):
            return NO_LIMIT
        return len(left) + sum(least(tuple(part)) for part in parts.values())

    @cache
    def least(left):
        return min(total(left, guess) for guess in hands)

    return {opening: total(hands, opening) for opening in hands}


@pytest.mark.parametrize(
    ("cards", "deck"),
    [
        (1, "2c 3c 4c 5c 6c 7c 8c 9c Tc 2d 5d 5h"),
        (2, "2c 3c 4c 5c 6c 2d 3d 4d 5d 6d"),
        slow(3, "2c 2d 2h 2s 3c 3d 3h 3s"),
        slow(3, "2c 3c 4c 5c 6c 7c 8c 9c"),
        (3, "2c 2d 5c 5h 9s Jc Jd Ah"),
    ],
)
def test_every_opening_of_a_small_deck_agrees_with_brute_force(cards, deck):
    deck = parse_cards(deck)
    for opening, total in brute_force(cards, deck).items():
        for limit in (1, total - 3, total, total + 1, NO_LIMIT):
            assert exact_search.least_total(opening, limit, deck) == min(total, limit)


@pytest.mark.slow
def test_an_opening_of_two_cards_agrees_with_the_solvers_own_proof():
    guess, every = as_hand("6c Tc"), Hands.every(2)
    rounds = [(Round(guess, told), part) for told, part in every.split(guess).items()]
    later = [
        strategy.choose([each], part, strategy.PROOF)[1] for each, part in rounds if not each.won
    ]
    assert exact_search.least_total(guess, NO_LIMIT) == len(every) + sum(later)


@pytest.mark.parametrize(("cards", "count"), [(1, 13), (2, 169), (3, 1755)])
def test_the_searches_settle_every_opening_up_to_suits(cards, count):
    assert sum(exact_search.openings(cards).values()) == count


def test_an_opening_upside_down_has_the_same_total():
    def total(opening):
        return exact_search.least_total(as_hand(opening), NO_LIMIT)

    assert total("4c 9d") == total("7d Qc") != total("4c Td")


@pytest.mark.slow
def test_the_bound_for_three_cards_tells_its_own_proof_from_the_recorded_one():
    assert cli("guess", "bound", "--cards=3").stdout == (
        "No strategy takes fewer than 84,000 guesses. That was proved just now.\n"
        "`testbed guess search` takes far longer, and has proved 85,365.\n"
    )


@pytest.mark.slow
def test_the_search_does_not_rule_out_the_strategy_that_reaches_the_recorded_bound():
    """A search that pruned too much would rule out every opening, and so seem to prove anything."""
    optimum = strategy.recorded_bound(3)
    assert exact_search.least_total(strategy.book_move("best", 3, ()), optimum + 1) == optimum


@pytest.mark.parametrize(("cards", "openings", "total"), [(1, 13, 180), (2, 169, 4697)])
def test_the_search_proves_the_known_optimum(cards, openings, total):
    search = ["guess", "search", "--cards", cards, "--jobs=1"]
    assert cli(*search).stdout == (
        f"Searched {openings} of {openings} openings. "
        f"Ruled out: {openings}, which cannot beat {total:,} guesses.\nThe optimum is {total:,}.\n"
    )
    found = cli_json(*search, "--against", total + 9)
    assert (found["lower_bound"], found["better"][0]["total"]) == (total, total)
    assert found["optimal"]
    assert found["ruled_out"] < openings


def test_neither_a_sample_nor_a_total_that_nobody_reaches_is_called_optimal():
    part = cli_json("guess", "search", "--cards=1", "--sample=3", "--against=500", "--jobs=1")
    assert (len(part["better"]), part["lower_bound"], part["optimal"]) == (3, None, False)
    text = cli("guess", "search", "--cards=1", "--against=170", "--jobs=1").stdout
    assert text.endswith("No strategy takes fewer than 170.\n")
    assert "1 to 3 cards, not 4" in refused("guess", "search", "--cards=4")


def test_a_search_resumes_only_as_the_same_proof(monkeypatch):
    settings = Settings(jobs=1, checkpoint="saved.json")
    first = proving.search(1, 185, settings, sample=5)
    assert shards_done("saved.json") == 5
    assert proving.search(1, 185, settings, sample=5) == first
    for against, sample in ((186, 5), (185, 0)):
        with pytest.raises(InputError, match="a different job"):
            proving.search(1, against, settings, sample)
    monkeypatch.setattr(exact_search, "fingerprint", lambda: "other code")
    with pytest.raises(InputError, match="a different job"):
        proving.search(1, 185, settings, sample=5)
