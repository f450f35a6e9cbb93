from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import slow
from testbed import InputError
from testbed_guess import Hands, Round, feedback, strategy
from testbed_guess.cli.replies import parse_feedback, read_line
from testbed_guess.hands import mask_of
from testbed_guess.rules import as_hand
from testbed_guess.strategy import EXPECTED, Effort


def hands(size):
    return st.sets(st.integers(0, 51), min_size=size, max_size=size)


@pytest.mark.parametrize(
    ("answer", "guess", "told"),
    [
        ("3♣,4♥", "4♥,3♣", (2, 0, 2, 0, 2)),
        ("3♣,4♥", "3♣,3♥", (1, 0, 1, 1, 2)),
        ("3♦,3♠", "3♣,3♥", (0, 0, 2, 0, 0)),
        ("3♣,4♥", "2♥,3♥", (0, 0, 1, 1, 1)),
        ("A♣,2♣", "3♣,4♥", (0, 1, 0, 1, 1)),
        ("9s 5c 3s 2s", "3s 2c 9d 5s", (1, 0, 4, 0, 3)),
    ],
)
def test_the_published_examples(answer, guess, told):
    assert feedback(answer, guess) == told


def test_feedback_takes_any_size_but_only_equal_ones():
    assert feedback(range(52), range(52)) == (52, 0, 52, 0, 52)
    assert feedback(range(13), range(13, 26)) == (0, 0, 13, 0, 0)
    for answer, guess in (("3c 4h", "3c"), ("3c 4h", "3c 3c"), ("", "")):
        with pytest.raises(InputError):
            feedback(answer, guess)


@pytest.mark.parametrize(("size", "share"), [(1, 0), slow(2, 0), slow(2, 1)])
def test_fast_feedback_is_the_plain_one_for_every_pair(size, share):
    every = Hands.every(size)
    assert [set(hand) for hand in every] == list(map(set, combinations(range(52), size)))
    for guess in list(every)[share::size]:
        parts = every.split(guess)
        assert sum(map(len, parts.values())) == len(every)
        assert all(feedback(hand, guess) == told for told, part in parts.items() for hand in part)


@given(st.integers(3, 6).flatmap(lambda n: st.tuples(hands(n), st.lists(hands(n), min_size=1))))
def test_fast_feedback_is_the_plain_one_for_larger_hands(case):
    guess, answers = case
    some = Hands(len(guess), np.array([mask_of(hand) for hand in answers], dtype=np.uint64))
    told = feedback(answers[0], guess)
    assert list(some.fitting(guess, told)) == [
        as_hand(hand) for hand in answers if feedback(hand, guess) == told
    ]


@pytest.mark.parametrize(
    "game",
    [
        ["3c 9h", "5c Td"],
        ["3c 9h 9s", "5c 7d Tc"],
        ["2c 2d 9s As", "5c 7c 9d Jd", "2h 3h Kd Ks"],
        ["2c 2d 2h 9s As", "5c 7c 9d Jd Qh", "2h 3h 9d Kd Ks", "2c 4c 9s Js Ah"],
    ],
)
def test_the_c_splits_hands_as_the_rules_do(game):
    answer, *guesses = map(as_hand, game)
    rounds = [Round(guess, feedback(answer, guess)) for guess in guesses]
    left = Hands.every(len(answer))
    for each in rounds:
        left = left.fitting(*each)
    remainders = {hand: sum(left.part_sizes(hand) ** 2) for hand in left}
    chosen, _ = strategy.choose(rounds, left, Effort(EXPECTED))
    assert remainders[chosen] == min(remainders.values()) < max(remainders.values())


@pytest.mark.parametrize(
    "text", ["1,0,1,1,2", "1 0 1 1 2", "(1,0,1,1,2)", "[1, 0, 1, 1, 2]", "10112"]
)
def test_feedback_as_people_type_it(text):
    assert parse_feedback(text, 2) == (1, 0, 1, 1, 2)


@pytest.mark.parametrize(
    "text", ["1,0,1,1", "1,0,1,1,2,0", "1,0,1,1,3", "1,0,-1,1,2", "10,1,1,2", "x"]
)
def test_mistyped_feedback(text):
    with pytest.raises(InputError):
        parse_feedback(text, 2)


IN_WORDS = "(1 correct, 0 lower, 1 same rank, 1 higher, 2 same suit)"


@pytest.mark.parametrize(
    ("text", "has_guess", "has_feedback"),
    [
        ("Try 3c Th.", True, False),
        ("Guess 2: 3c Th? ", True, False),
        ("The hand was 3c Th.", True, False),
        ("Your hand is 3c Th, found in 4 guesses.", True, False),
        ("Their hand is 3c Th, found in 1 guess.", True, False),
        ("c3 h10", True, False),
        ("C3 H10 1 0 1 1 2", True, True),
        ("3♣,10♥ (1,0,1,1,2)", True, True),
        ("Guess 2: 3c Th? 10112", True, True),
        ("Guess 2: 3c Th. Their feedback? 1 0 1 1 2", True, True),
        ("12. 3c Th  1,0,1,1,2  1,304 hands fit", True, True),
        (f"  2. 3c Th: 1,0,1,1,2  {IN_WORDS}", True, True),
        (f"  1,0,1,1,2  {IN_WORDS}", False, True),
        (IN_WORDS, False, True),
        ('{ "feedback": [ 1, 0, 1, 1, 2 ] }', False, True),
    ],
)
def test_a_line_as_the_game_prints_it(text, has_guess, has_feedback):
    guess, told = read_line(text, 2)
    assert guess == (as_hand("3c Th") if has_guess else None)
    assert told == ((1, 0, 1, 1, 2) if has_feedback else None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"0,0,1,1,2 {IN_WORDS}", "but the words say 1,0,1,1,2"),
        ("3c Th 1,0,1,1", "five numbers"),
        ("1,0,-1,1,2", "five numbers"),
        ("3c 1,0,1,1,2", "must have 2 cards"),
        ('{"rounds": []}', "one round"),
        ("1 " * 600, "one round at a time"),
    ],
)
def test_a_line_that_is_no_round(text, message):
    with pytest.raises(InputError, match=message):
        read_line(text, 2)
