import json
import random
import shutil
from pathlib import Path

import pytest

import testbed
import testbed_guess
from support import QUICK, check_one, cli, cli_json, kinds, refused, write
from testbed.games import LoadedPlugin
from testbed_guess import book_making, checks, feedback

SOLVER = """
import os, testbed

@testbed.hookimpl
def guess_info():
    return testbed.PluginInfo("mine")

@testbed.hookimpl
def guess_most_cards():
    return {most}

@testbed.hookimpl
def guess_choose(cards, rounds, remaining):
    return {choice}
"""


def solver(choice, most=3):
    return write("mine.py", SOLVER.format(choice=choice, most=most))


def talk(*arguments, lines):
    done = cli("guess", *arguments, stdin="".join(f"{line}\n" for line in lines))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_feedback():
    assert cli("guess", "feedback", "3♣,4♥", "3c 3H").stdout == "1,0,1,1,2\n"
    assert cli_json("guess", "feedback", "3c4h", "3c3h") == {"feedback": [1, 0, 1, 1, 2]}


def test_solve_shows_each_round_and_what_remains():
    rounds = cli_json("guess", "solve", "3c", "4h", "Ks")["rounds"]
    assert rounds[-1] == {"guess": ["3c", "4h", "Ks"], "feedback": [3, 0, 3, 0, 3], "remaining": 1}
    assert all(r["feedback"] == list(feedback("3c 4h Ks", " ".join(r["guess"]))) for r in rounds)
    lines = cli("guess", "solve", "3c 4h Ks").stdout.splitlines()
    assert (len(lines), lines[-1].split()[-1]) == (len(rounds), "right")
    assert lines[0].endswith(f"{rounds[0]['remaining']} hands fit")


def test_only_a_proved_total_is_called_optimal():
    assert "That is optimal" in cli("guess", "score", "--cards", 1, "--jobs=1").stdout
    text = cli("guess", "score", "--cards", 2, "--solver", "first", "--jobs=1").stdout
    assert "10,181 guesses for 1,326 answers" in text
    assert text.endswith("No strategy takes fewer than 4,697.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve 2c3c4c5c6c7c8c", "1 to 6 cards, not 7"),
        ("score --cards 0", "1 to 6 cards, not 0"),
        ("assist --cards 30", "1 to 6 cards, not 30"),
        ("play --cards 53", "1 to 52 cards"),
        ("bound --cards 5", "1 to 4 cards"),
        ("feedback 3c4h 3c", "must have 2 cards"),
        ("solve 3c 3c", "duplicate card 3c"),
        ("solve 3c --solver bset", "Did you mean best?"),
    ],
)
def test_bad_usage(arguments, message):
    assert message in refused("guess", *arguments.split())


def test_play_forgives_typos_and_gives_hints():
    hand = testbed.format_cards(random.Random(5).sample(range(52), 2))
    text = talk("play", "--seed", 5, lines=["2c", "2c 2x", "", "2c 2d", "hint", hand])
    assert text.count("Sorry") == 2
    assert str(feedback(hand, "2c 2d")) in text
    assert "Try " in text
    assert text.endswith("Right, in 2 guesses.\n")


def test_play_referees_hands_too_large_for_hints():
    text = talk("play", "--cards", 8, lines=["2c3c4c5c6c7c8c9c", "hint"])
    assert "same suit)" in text
    assert "Sorry: solvers play 1 to 6 cards" in text
    assert "The hand was" in text


def test_assist_finds_the_hand_through_a_typo_and_an_undo():
    told = [each.feedback for each in testbed_guess.solve("3c Jh")]
    typed = ["1,2", "undo", "2,2,2,2,2", "0,0,0,2,0", "undo", *map(tuple, told)]
    text = talk("assist", lines=typed)
    assert "give five numbers" in text
    assert "no such earlier round" in text
    assert "no hand gives 2,2,2,2,2" in text
    assert text.endswith(f"Your hand is 3c Jh, found in {len(told)} guesses.\n")


def test_assist_says_whose_cards_are_guessed():
    assert talk("assist", lines=[]).startswith("You hold 2 cards, and I guess YOUR hand.")
    assert "guesses at THEIR hand" in talk("assist", "--seat=guesser", lines=[])


def test_a_guesser_may_ignore_the_suggestions():
    def told(guess):
        return feedback("3c Jh", guess)

    typed = [f"2c 9d {told('2c 9d')}", "As Ah 0,0,0,2,0", "4s Qs", told("4s Qs"), "Jh 3c", "right"]
    text = talk("assist", "--seat=guesser", lines=typed)
    assert "no hand gives 0,0,0,2,0" in text
    assert "Guess 2: 4s Qs. Their feedback?" in text
    assert text.endswith("Their hand is 3c Jh, found in 3 guesses.\n")


def test_assist_reads_the_rounds_that_solve_prints():
    solve = ["guess", "solve", "3c 4h Ks", "--solver=first"]
    for lines in (cli(*solve).stdout.splitlines(), [*map(json.dumps, cli_json(*solve)["rounds"])]):
        text = talk("assist", "--cards=3", lines=lines)
        assert "Sorry" not in text
        assert text.endswith(f"3c 4h Ks, found in {len(lines)} guesses.\n")


def test_assist_names_just_the_rounds_that_conflict():
    # `first` guesses 2c, 3d and 4d. The hand cannot be both a diamond and not one.
    typed = ["0 0 0 1 0", "0 0 0 1 1", "0 0 0 1 0", "undo 2"]
    text = talk("assist", "--cards", 1, "--solver", "first", lines=typed)
    assert "no hand fits rounds 2 and 3 together" in text
    assert "`undo 2`" in text
    assert text.endswith("Guess 2: 3d? \n")


@pytest.mark.parametrize(
    ("choice", "kind", "words"),
    [
        (lambda hands: hands[0] * 2, "illegal_guess", "duplicate card"),
        (lambda hands: hands[0][:2], "illegal_guess", "must have 3 cards"),
        (lambda hands: [52], "illegal_guess", "outside 0..51"),
        (lambda hands: None, "illegal_guess", "not a collection"),
        (lambda hands: range(hands.size), "unfinished", "has not found 2d"),
        (random.SystemRandom().choice, "unrepeatable", "another time"),
    ],
)
def test_the_check_catches_a_wrong_solver(choice, kind, words):
    hooks = {"choose": lambda cards, rounds, remaining: choice(remaining), "most_cards": lambda: 3}
    result = checks.check(LoadedPlugin("mine", hooks), QUICK)
    assert kinds(result) == [kind]
    assert words in result.findings[0].message


def test_the_check_says_where_a_solver_crashed():
    result = check_one(solver("os.abort()"))
    assert kinds(result) == ["crash"]
    assert "while choosing guess 1" in result.findings[0].message


def test_only_the_exhaustive_check_reaches_every_larger_hand():
    rare = solver("range(3) if len(remaining) == 1 and remaining[0] == (7, 8, 9) else remaining[0]")
    assert check_one(rare).passed
    assert kinds(check_one(rare, depth="exhaustive", jobs=1)) == ["unfinished"]


def test_a_solver_is_never_given_more_cards_than_it_plays():
    mine = solver("remaining[0]", most=1)
    assert check_one(mine).passed
    assert "plays at most 1 card" in refused("guess", "solve", "3c4h", "--solver", mine)


@pytest.mark.usefixtures("brief_rounds")
@pytest.mark.slow
def test_the_report_sets_guesses_against_time():
    settings = testbed.Settings(workloads=["two-cards"])
    results = testbed.run("guess.first", "guess.best", output="out", settings=settings)
    means = {t.name: t.quality.figures[0].value for t in results.timings if t.quality}
    assert means == pytest.approx({"guess.first": 10181 / 1326, "guess.best": 4697 / 1326})
    assert "Worst" in Path("out/README.md").read_text()
    assert "3.5422, against 7.6780 for guess.first" in Path("out/README.md").read_text()


def test_an_unfinished_game_names_the_hand_that_was_sought():
    assert "has not found As" in cli("guess", "solve", "As", "--solver", solver("[0]")).stderr


def test_help_and_a_failed_hint_leave_the_game_going():
    done = cli("guess", "play", "--solver", solver("1 / 0"), stdin="help\nhint\nquit\n")
    assert done.returncode == 0
    assert done.stdout.count("five numbers") == 2
    assert done.stdout.index("ZeroDivisionError") < done.stdout.index("The hand was")


@pytest.mark.parametrize("word", ["cats", "Hack", "SACK", "skip", "yes", "hitn", "7d hats"])
@pytest.mark.parametrize("command", ["play", "assist"])
def test_a_word_at_a_prompt_is_not_read_as_cards(command, word):
    said = cli("guess", command, "--seed=1", stdin=f"{word}\n").stdout
    assert f"{word.split()[-1]!r} is not a card or a command" in said
    assert "Guess 2" not in said


@pytest.mark.parametrize(
    "typed", ["tcqh", "Tc QH", "CT HQ", "cThQ", "ten of clubs, Queen of Hearts"]
)
def test_cards_in_letters_alone_are_still_cards(typed):
    assert "Right, in 1 guess." in cli("guess", "play", "--seed=1", stdin=f"{typed}\n").stdout


def test_the_book_replaces_only_a_book(monkeypatch):
    monkeypatch.setattr(book_making, "make", lambda sizes, settings: '{"1": {}}\n')
    shutil.copy(Path(book_making.__file__).with_name("book.json"), "book.json")
    assert cli("guess", "book", "book.json").returncode == 0
    assert json.loads(Path("book.json").read_text())["1"] == {}
    monkeypatch.setattr(book_making, "make", pytest.fail)
    assert "was not written by the testbed" in refused("guess", "book", write("mine.json", "{}"))
