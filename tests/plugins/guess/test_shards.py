"""How `guess score` is cut into shards, and that the cut changes no score."""

import shutil
from math import comb
from pathlib import Path

import pytest

from long_jobs import shards_done
from support import cli, cli_json, refused, write
from testbed import Settings
from testbed.games import Fault, LoadedPlugin, Shards
from testbed_guess import Hands, scoring
from testbed_guess.refereeing import FEEDBACK_SHARDS, walk, walk_range
from testbed_guess.rules import MOST_CARDS

#: The first release wrote it, and was stopped after 62 shards. Never regenerate it.
RELEASED = Path(__file__).with_name("score-four-cards-format-1.json")
SCORE = ["guess", "score", "--cards=4", "--solver=expected", "--checkpoint=saved.json", "--jobs=1"]


def first_hand(asked):
    def choose(cards, rounds, remaining):
        asked.append(rounds)
        return remaining[0]

    return LoadedPlugin("first", {"choose": choose})


@pytest.mark.parametrize(("cards", "size"), [(1, 1), (2, 7), (2, 21)])
def test_the_ranges_make_up_the_whole_walk(cards, size):
    solver, every = first_hand([]), Hands.every(cards)
    shards = Shards(range(len(every)), size)
    joined = [each for places in shards for each in walk_range(solver, every[0], places)]
    assert joined == list(walk(solver, (), every))


def test_a_range_costs_only_its_own_guesses_however_large_its_feedback():
    asked = []
    assert len(list(walk_range(first_hand(asked), (0, 1, 2, 3), range(100_000, 100_050)))) == 50
    assert len(asked) < 70


@pytest.mark.parametrize("cards", range(4, MOST_CARDS + 1))
def test_large_hands_have_more_shards_than_an_old_checkpoint(cards):
    assert len(Shards(range(comb(52, cards)), scoring._ANSWERS_A_SHARD[cards])) > FEEDBACK_SHARDS


def test_both_kinds_of_shard_give_one_score(monkeypatch):
    by_feedback = scoring.score("expected", 2, Settings(jobs=1))
    monkeypatch.setitem(scoring._ANSWERS_A_SHARD, 2, 15)
    for _ in ("to begin", "to resume"):
        settings = Settings(jobs=2, checkpoint=Path("saved.json"))
        assert scoring.score("expected", 2, settings) == by_feedback
    assert shards_done("saved.json") == 89


def test_a_solver_that_differs_between_shards_gets_no_score(monkeypatch):
    fickle = """
        import itertools, testbed

        calls = itertools.count()  # it is steady through the trial games that precede a score

        @testbed.hookimpl
        def guess_info():
            return testbed.PluginInfo("mine")

        @testbed.hookimpl
        def guess_choose(cards, rounds, remaining):
            return remaining[max(0, next(calls) - 100) % len(remaining) if rounds else 0]
    """
    monkeypatch.setitem(scoring._ANSWERS_A_SHARD, 2, 15)
    with pytest.raises(Fault, match="different guesses after the same rounds"):
        scoring.score(str(write("mine.py", fickle)), 2, Settings(jobs=1))


def test_a_released_checkpoint_of_four_cards_keeps_its_shards():
    shutil.copy(RELEASED, "saved.json")
    assert "after 62 of 64 shards" in cli(*SCORE).stderr
    score = cli_json(*SCORE)  # from format 2, this time
    assert (score["answers"], score["total"]) == (270_725, 1_158_317)


@pytest.mark.parametrize("text", ["\n", "[]", "{}", '{"testbed_checkpoint": 2}'])
def test_a_file_that_is_no_checkpoint_is_still_refused(text):
    write("saved.json", text)
    assert "is not a checkpoint" in refused(*SCORE)
    assert Path("saved.json").read_text() == text
