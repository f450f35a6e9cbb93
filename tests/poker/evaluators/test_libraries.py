"""Libraries as they are: their own cards, objects as results, arrays, and advice that runs."""

import re
import shlex
from pathlib import Path

import pytest

import testbed
from support import (
    QUICK,
    check_one,
    cli,
    only_finding,
    python_function,
    refused,
    slow,
    write,
)

LIBRARY = """
from typing import NamedTuple

class Card:
    made = 0

    def __init__(self, name):
        self.number = NUMBERS[name]
        Card.made += 1

class Result:
    def __init__(self, score):
        self.category, self.name, self._score = score >> 20, "a hand", score

    def get_score(self):
        return self._score

class Evaluator:
    def __init__(self, cards):
        self.cards = cards

    def evaluate(self, hand):
        assert len(hand) == self.cards and Card.made % 52 == 0
        return by_numbers(card.number for card in hand)

of_cards = lambda hand: by_numbers(card.number for card in hand)
pair = lambda face, suit: 13 * (suit - 1) + face - 2
of_pairs = lambda hand: by_numbers(13 * suit + face for face, suit in hand)
as_object = lambda hand: Result(right(hand))
as_dict = lambda hand: {"name": "a hand", "best": {"score": right(hand)}, "low": -right(hand)}
as_pair = lambda hand: (Result(0), right(hand))
category = lambda hand: right(hand) >> 20
category_object = lambda hand: {"category": right(hand) >> 20, "name": "a hand"}

def five(hand):
    from testbed.poker import judge
    a, b, c, d, e = hand
    return judge(hand)[0].hand_class
"""
ARRAYS = """
import numpy as np
from testbed.poker import evaluate

sizes = set()

def score(hands):
    sizes.add(hands.shape)
    assert len(sizes) == 1
    values = evaluate(hands)
    hands[:] = 0
    return CHANGED
"""


def library(function):
    return f"{python_function(LIBRARY)}:{function}"


def arrays(changed="values"):
    return f"{write('arrays.py', ARRAYS.replace('CHANGED', changed))}:score"


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("Evaluator(7).evaluate", {"make_card": "Card"}),
        slow("of_cards", {"make_card": "mine.py:Card"}),
        slow("by_numbers", {"make_card": "pair", "cards": "(10, 4)"}),
        slow("of_pairs", {"cards": "8,3"}),
        ("as_object", {"value": "get_score"}),
        slow("as_dict", {"value": "best.score"}),
        slow("as_pair", {"value": "1"}),
    ],
)
def test_a_library_enters_with_no_glue(function, options):
    assert check_one(library(function), **options).passed


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        ("of_cards", "--make-card Card"),
        ("as_object", "--value get_score"),
        slow("as_dict", "--value low --lower-wins"),
        slow("five", "--variant five"),
    ],
)
def test_the_advice_is_a_whole_command(function, advice):
    message = only_finding(library(function)).message
    command = re.search("Try `testbed (.*)`", message)[1]
    assert command == f"check mine.py:{function} {advice}"


@pytest.mark.slow
def test_the_advised_command_passes():
    command = re.search("Try `testbed (.*)`", only_finding(arrays()).message)[1]
    assert command.endswith("--takes array")
    assert cli(*shlex.split(command), "--quick").returncode == 0


def test_the_advised_paths_start_at_the_current_folder(monkeypatch):
    keys = f'function = "{library("of_cards")}"\nmake_card = "mine.py:Card"\ntakes = "arguments"'
    write("own.toml", keys)
    monkeypatch.chdir(write("other/notes.txt", "").parent)
    advice = "check ../own.toml --make-card ../mine.py:Card --takes list`"
    assert advice in only_finding("../own.toml").message


def test_an_object_with_no_fitting_field_has_its_fields_listed():
    assert "could be category, but" in only_finding(library("category_object")).message


def test_a_missing_field_is_named_beside_those_that_there_are():
    message = only_finding(library("as_object"), value="score").message
    assert "has no score, but has category and get_score" in message
    assert "--value get_score" in message


def test_giving_only_the_category_is_one_finding():
    assert only_finding(library("category")).kind == "category_only"


@pytest.mark.parametrize(
    "changed", ["values", slow("values / 8"), slow("[(v,) * (1 + v % 2) for v in values.tolist()]")]
)
def test_an_array_function_meets_one_size(changed):
    assert check_one(arrays(changed), takes="array").passed


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ("values[1:]", "the shape (4095,) for 4096 hands"),
        slow("np.where(values == 7462, 7461, values)", "calls them a tie"),
        slow("np.append(values[:-1], 1)", "score"),
    ],
)
def test_a_wrong_array_function_fails(changed, words):
    result = check_one(arrays(changed), takes="array")
    assert not result.passed
    assert words in " ".join(each.message for each in result.findings)


@pytest.mark.slow
def test_each_kind_is_timed_and_verified(brief_rounds):
    write("own.toml", f'function = "{library("of_cards")}"\nmake_card = "Card"')
    write("field.toml", f'function = "{library("as_dict")}"\nvalue = "best.score"')
    write("array.toml", f'function = "{arrays()}"\ntakes = "array"')
    results = testbed.bench(*sorted(Path().glob("*.toml")), settings=QUICK)
    assert results.passed
    of_arrays = [each for each in results.timings if each.name == "score"]
    assert {each.workload for each in of_arrays} == {"deal", "random", "enumerate", "showdown"}
    assert all(each.batch for each in of_arrays)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--value a[0]", "value must be a name"),
        ("--winners flags --compares", "cannot be used together"),
        ("--winners flags --lower-wins", "cannot be used together"),
        ("--takes array --compares", "cannot be used together"),
        ("--make-card nowhere.py:Card", "there is no file"),
    ],
)
def test_bad_options_are_refused(options, message):
    assert message in refused("check", library("right"), *options.split())


def test_a_card_maker_that_fails_is_blamed_with_its_card():
    finding = only_finding(library("of_cards"), make_card="Card", cards="10S")
    assert "while making the card '2C' with Card" in finding.message
