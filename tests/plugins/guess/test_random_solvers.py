"""Solvers that use random numbers: seeded, scored with an interval, and still held to the rules."""

from fractions import Fraction
from functools import cache
from pathlib import Path
from random import choice

import pytest

import testbed
from support import QUICK, cli, cli_json, kinds, refused, write
from testbed.games import Fault, LoadedPlugin
from testbed_guess import Hands, checks, feedback, scoring
from testbed_guess.randomness import unless_random
from testbed_guess.refereeing import play, play_twice
from testbed_guess.suite import GuessMyCards

SOLVER = """
import random, numpy, testbed

own, own_numpy = random.Random(), numpy.random.default_rng()

@testbed.hookimpl
def guess_info():
    return testbed.PluginInfo("mine")

@testbed.hookimpl
def guess_choose(cards, rounds, remaining):
    return {}
"""
LUCKY = "random.choice(remaining)"


def score_with(*, cards=1, jobs=1):
    return ["guess", "score", f"--cards={cards}", "--games=100", f"--jobs={jobs}", "--solver"]


SCORE = score_with()


def solver(guess):
    return write("mine.py", SOLVER.format(guess))


def plugin(choose):
    return LoadedPlugin("mine", {"choose": lambda cards, rounds, remaining: choose(remaining)})


def loaded_here(guess):
    exec(SOLVER.format(guess), names := {})
    return LoadedPlugin("mine", {"choose": names["guess_choose"]})


BY_EACH_GENERATOR = [
    "random.sample(remaining[:9], 1)[0]",
    "remaining[numpy.random.randint(len(remaining))]",
    "own.choice(remaining)",
    "own_numpy.choice(remaining)",
]


@pytest.mark.parametrize("guess", BY_EACH_GENERATOR)
def test_each_generator_is_seeded_and_its_use_is_noticed(guess):
    mine = loaded_here(guess)
    play_twice(mine, (20, 40), (), seed=3)
    assert unless_random(mine, lambda: play(mine, (20, 40)), 3) is None


def test_the_seed_decides_the_estimate():
    mine = solver(f"random.choice([{', '.join(BY_EACH_GENERATOR)}])")
    score = cli_json(*SCORE, mine, "--seed=3")
    assert "interval" in score
    assert cli_json(*score_with(jobs=2), mine, "--seed=3") == score


@pytest.mark.parametrize(
    "guess",
    [
        "remaining[0] if rounds else remaining[random.randrange(2)]",
        "random.choice(remaining) if len(rounds) == 2 else remaining[0]",
    ],
)
def test_one_random_guess_makes_the_score_an_estimate(guess):
    score = cli_json(*SCORE, solver(guess), "--seed=3")
    assert (sum(score["distribution"].values()), score["optimal"]) == (100, False)
    assert score["interval"][0] < score["mean"] < score["interval"][1]


told = cache(feedback)


@cache
def expected_total(hands):
    """Of one card, for guesses that are drawn evenly from the hands that fit."""
    later = 0
    for guess in hands:
        parts = {}
        for hand in set(hands) - {guess}:
            parts.setdefault(told(hand, guess), set()).add(hand)
        later += sum(expected_total(frozenset(part)) for part in parts.values())
    return len(hands) + Fraction(later, len(hands))


@pytest.mark.slow
def test_the_interval_holds_the_true_mean_as_often_as_it_says(monkeypatch):
    def in_this_process(game, solvers, function, cards, cut, seed, **_):
        return function([plugin(choice)], 0, cards, [cut.numbers], seed)

    monkeypatch.setattr(scoring.games, "map_shards", in_this_process)
    truth = expected_total(frozenset(Hands.every(1))) / 52
    found = [scoring.estimate("", 1, 100, testbed.Settings(seed=seed)) for seed in range(40)]
    intervals = [each["interval"] for each in found]
    assert sum(low < truth < high for low, high in intervals) >= 35
    assert all(high - low < 0.8 for low, high in intervals)


def test_random_numbers_that_change_nothing_leave_the_score_exact():
    exact = cli_json(*SCORE, "first")
    for guess in (
        "random.seed(len(rounds)) or remaining[random.randrange(1)]",
        "min(random.sample(remaining, len(remaining)))",
    ):
        assert cli_json(*SCORE, solver(guess)) == exact


def test_an_estimate_resumes_although_it_began_as_an_exact_score():
    late = solver("random.choice(remaining) if rounds and rounds[0].feedback[4] else remaining[0]")
    first = cli(*SCORE, late, "--checkpoint=saved.json")
    assert "from 100 games with seed 1" in first.stdout
    again = cli(*SCORE, late, "--checkpoint=saved.json")
    assert (again.stdout, "after 50 of 50 shards" in again.stderr) == (first.stdout, True)
    saved = Path("saved.json").read_text()
    assert "another seed" in refused(*SCORE, late, "--checkpoint=saved.json", "--seed=2")
    assert Path("saved.json").read_text() == saved


@pytest.mark.parametrize(
    ("guess", "kind"),
    [
        ("random.Random().choice(remaining) if rounds else remaining[0]", "unrepeatable"),
        ("[52] if random.random() < 0.02 else random.choice(remaining)", "illegal_guess"),
        ("random.sample(range(26), cards)", "unfinished"),
    ],
)
def test_a_wrong_one_is_still_caught(guess, kind):
    assert kinds(checks.check(loaded_here(guess), QUICK)) == [kind]
    done = cli(*score_with(cards=2), solver(guess))
    assert (done.returncode, done.stdout, f"[{kind}]" in done.stderr) == (1, "", True)


def test_solve_and_assist_follow_the_seed():
    def shown(*arguments, seed):
        return cli("guess", *arguments, "--solver", solver(LUCKY), "--seed", seed, stdin="").stdout

    for command in (["solve", "3c 4h"], ["assist"]):
        assert shown(*command, seed=1) == shown(*command, seed=1) != shown(*command, seed=2)


@pytest.mark.usefixtures("brief_rounds")
def test_it_passes_the_check_and_is_timed():
    results = testbed.run(solver(LUCKY), settings=testbed.Settings(workloads=["two-cards"]))
    (timing,) = results.timings
    assert 3.8 < timing.quality.figures[0].value < 4.6


def test_only_seeded_randomness_excuses_another_guess_under_the_clock():
    def time_one_game(choose, between=lambda: None):
        task = GuessMyCards().task(plugin(choose), "two-cards", 1)
        game = task.case(0)
        between()
        task.verify(game, task.attempt(game))

    time_one_game(choice)
    places = [0]
    with pytest.raises(Fault, match="another time"):
        time_one_game(lambda hands: hands[places[-1]], lambda: places.append(-1))
    sizes = [9999]
    with pytest.raises(Fault, match="another time"):
        time_one_game(lambda hands: choice(hands[: sizes[-1]]), lambda: sizes.append(1))
