"""The count of parts for 256 guesses at once, against the plain rules on all 270,725 guesses."""

import random
from functools import cache
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from testbed import games
from testbed.jobs.migrations import revisions_for
from testbed_guess import Hands, Round, feedback, strategy
from testbed_guess.refereeing import remaining
from testbed_guess.rules import as_hand
from testbed_guess.strategy import EXPECTED, Effort


@cache
def every_guess():
    """Each guess's cards, and how many it has of each face and of each suit."""
    cards = np.array(list(combinations(range(52), 4)), np.int8).T
    faces, suits = cards % 13, cards // 13
    by_face = [(faces == face).sum(0) for face in range(13)]
    by_suit = [(suits == suit).sum(0) for suit in range(4)]
    return cards, faces.min(0), faces.max(0), by_face, by_suit


def feedbacks(hand):
    cards, lowest, highest, by_face, by_suit = every_guess()
    faces, suits = [card % 13 for card in hand], [card // 13 for card in hand]
    numbers = [
        sum((cards == card).any(0) for card in hand),
        sum(face < lowest for face in faces),
        sum(np.minimum(by_face[face], faces.count(face)) for face in {*faces}),
        sum(face > highest for face in faces),
        sum(np.minimum(by_suit[suit], suits.count(suit)) for suit in {*suits}),
    ]
    return sum(5**place * number for place, number in enumerate(numbers)).astype(np.int16)


def position(seed):
    """Random rounds, until 6 to 60 hands fit."""
    rng = random.Random(seed)
    while True:
        answer, rounds = rng.sample(range(52), 4), ()
        while len(hands := remaining(4, rounds)) > 60:
            guess = as_hand(rng.sample(range(52), 4))
            rounds += (Round(guess, feedback(answer, guess)),)
        if len(hands) >= 6:
            return rounds, hands


@pytest.mark.parametrize("seed", range(5))
def test_the_best_guess_and_the_most_parts_are_those_of_brute_force(seed):
    rounds, hands = position(seed)
    told = np.array([feedbacks(hand) for hand in hands])

    squares = sum((told == row).sum(0, np.int16) for row in told)
    wins = (told == 4 + 4 * 25 + 4 * 625).any(0)
    guess, _ = strategy.choose(rounds, hands, Effort(EXPECTED, climbers=1, few_hands=60))
    assert (hands.part_sizes(guess) ** 2).sum() - (guess in list(hands)) == (squares - wins).min()

    most = 1 + (np.diff(np.sort(told, axis=0), axis=0) != 0).sum(0).max()
    # A guess that was made already leaves these hands as one part.
    bound = strategy.bound_after(rounds[0].guess, hands)
    assert bound == len(hands) + 3 * len(hands) - most - 1
    assert bound <= strategy.total_after(rounds, hands, guess, strategy.FEW_OF_FOUR) + len(hands)


def test_a_bound_that_stops_early_is_never_the_higher():
    every, opening = Hands.every(4), as_hand("5c 7d 9d Tc")
    whole = strategy.bound_after(opening, every)
    assert 1_045_000 <= strategy.bound_after(opening, every, enough=1_045_000) < whole
    assert strategy.recorded_bound(4) <= whole


@pytest.mark.parametrize(
    ("parameters", "revision"),
    [({"opening": (3, 18, 8)}, "1"), ({"cards": 3}, "1"), ({"opening": (3, 18, 20, 8)}, "2")],
)
def test_only_four_card_checkpoints_of_the_first_best_are_outdated(parameters, revision):
    job = SimpleNamespace(identity={"parameters": parameters})
    plugins = SimpleNamespace(sources=[SimpleNamespace(label="guess.best")], revisions=["2"])
    assert revisions_for(job, plugins) == [revision]


def test_playing_out_a_guess_shows_a_sign_of_life_however_quick_it_is(monkeypatch):
    rounds, hands = position(0)
    strategy.shortlist(rounds, hands, strategy.FEW_OF_FOUR)  # the callback keeps the real `alive`
    beats = []
    monkeypatch.setattr(games, "alive", lambda: beats.append(1))
    strategy.total_after(rounds, hands, hands[0], strategy.FEW_OF_FOUR)
    assert beats


def test_best_plays_out_fewer_guesses_only_once_a_person_has_left_its_book():
    answer, other = as_hand([0, 14, 28, 42]), as_hand([1, 2, 3, 4])
    rounds = []
    while guess := strategy.book_move("best", 4, rounds):
        rounds.append(Round(guess, feedback(answer, guess)))
    strayed = Round(other, feedback(answer, other))

    games_so_far = [[], rounds, [*rounds, strayed], [rounds[0], strayed], [strayed]]
    assert [strategy.has_left_book(4, each) for each in games_so_far] == [False] * 3 + [True] * 2
    hands = Hands.every(4)[:300]
    own, quick = strategy.look_ahead(hands), strategy.look_ahead(hands, left_book=True)
    assert all(less.width < more.width for less, more in zip(quick, own, strict=True))
