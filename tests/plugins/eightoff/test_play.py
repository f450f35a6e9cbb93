import random
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import cli, cli_json, refused, write
from testbed import InputError
from testbed.games import card_name
from testbed_eightoff import Limits, format_board, numbered_deal, parse_board
from testbed_eightoff.cli import display
from testbed_eightoff.cli.replies import parse_move
from testbed_eightoff.cli.transcripts import Game, continued, parse_game
from testbed_eightoff.rules import COLUMNS
from testbed_eightoff.solvers import search

ENDING = parse_board("""
    Foundations: C-7 D-K H-J S-T
    Freecells: QS - - TC
    KS JS
    KH QC JC
    QH KC
    8C
    :
    :
    :
    9C
""")


def play(*arguments, typed=""):
    done = cli("eightoff", "play", *arguments, stdin=typed.replace("; ", "\n") + "\n")
    assert done.returncode == 0, done.stderr
    return done.stdout


def saved(name):
    return parse_game(Path(name).read_text(), name)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("Js", "1h"),
        ("J♠ to cell", "1b"),
        ("jack of spades home", "1h"),
        ("10c", "d2"),
        ("Tc on Jc", "d2"),
        ("Kc 6", "36"),
        ("Qc", "23v2"),
        ("Qc Kc", "23v2"),
        ("1b", "1b"),
        ("1 -> K", "1k"),
        ("column 1 to cell b", "1b"),
        ("d", "d2"),
        ("3c", "3c"),  # the three of clubs is home, so this is two places
    ],
)
def test_a_move_is_typed_by_card_or_by_place(typed, move):
    assert parse_move(typed, ENDING) == move


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("8c", "Type `4 h` to move the card, or `8 c` to move from column 8"),
        ("Ks", "Ks is under Js"),
        ("Qc cell", "Qc is under Jc"),
        ("5d", "5d is already home; and read as two places, column 5 is empty"),
        ("Qs", "no column takes Qs"),
        ("Js Qs", "Qs is not the exposed card of a column"),
        ("Js from column 2 to cell b", "Js is in column 1"),
        ("1 a", "cell a already holds Qs"),
        ("Js away", "'away' is not a place or a card"),
        ("hnit", "'hnit' is not a move or a command"),
    ],
)
def test_a_refusal_gives_its_reason(typed, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_move(typed, ENDING)


def test_every_move_can_be_typed_as_it_is_printed():
    rng, position = random.Random(1), numbered_deal(3)
    for _ in range(40):
        for move in (moves := list(position.moves())):
            words, _ = next(display.steps(position, [move]))
            assert parse_move(words, position) == parse_move(" ".join(move), position) == move
        position = position.after(rng.choice(moves)) if moves else numbered_deal(4)


def test_a_game_is_played_to_its_end():
    board = write("board.txt", format_board(ENDING))
    assert "You won, in 12 moves." in play(board, typed="oops; help; Kc; auto")


def test_a_hint_can_be_typed_back():
    hint = re.search(r"Move .*", play("--deal", 617, typed="hint"))[0]
    play("--deal", 617, "--save", "game.txt", typed=hint)
    assert len(saved("game.txt").moves) == 1
    assert cli_json("eightoff", "hint", "game.txt")["verdict"] == "solved"


def test_a_game_is_saved_after_every_move_and_resumed():
    play("--deal", 1, typed="1b; save my game.txt; 2 d; 3f; undo")
    assert saved("my game.txt").moves == ["1b", "2d"]
    assert "from 1 to 2" in play("--resume", "my game.txt", typed="undo 3; undo 2; 8b")
    assert saved("my game.txt").moves == ["8b"]
    assert "1 legal move," in cli("eightoff", "verify", "my game.txt").stdout
    rest = cli_json("eightoff", "solve", "my game.txt")["moves"]
    assert numbered_deal(1).after("8b", *rest).won


def test_a_game_that_is_left_unsaved_is_printed_for_resuming():
    printed = play("--deal", 1, typed="1b; 2 d; quit").partition("# This game is not saved")
    write("game.txt", printed[1] + printed[2])
    assert "not saved" not in play("--resume", "game.txt", typed="3f")
    assert saved("game.txt").moves == ["1b", "2d", "3f"]


def test_no_other_file_is_overwritten():
    notes = write("notes.txt", "mine")
    assert "already exists" in play("--deal", 1, typed="save notes.txt")
    assert "already exists" in refused("eightoff", "play", "--save", notes)
    assert "line 1" in refused("eightoff", "play", "--resume", notes)
    assert notes.read_text() == "mine"
    board = write("board.txt", format_board(ENDING))
    assert "not a saved game" in refused("eightoff", "play", "--resume", board)


def test_an_illegal_move_in_a_saved_game_is_named():
    game = write("game.txt", format_board(numbered_deal(1)) + "\nMoves: 1b\n2b\n")
    assert "line 11: move 2 (2b) is illegal" in refused("eightoff", "play", "--resume", game)


def test_the_player_is_told_when_the_game_is_lost():
    rng, position, moves = random.Random(1), numbered_deal(1), []
    while search.eightoff_solve(position, Limits()).verdict == "solved":
        moves.append(rng.choice(list(position.moves())))
        position = position.after(moves[-1])
    said = play("--deal", 1, typed="; ".join([*map(" ".join, moves), "undo"]))
    before, _, after = said.partition("can no longer be won. Type `undo`")
    assert (before.count("Moved "), "can be won again" in after) == (len(moves), True)
    assert "cannot be won, even from its start" in play("--deal", 465)


def test_winnable_passes_over_a_lost_deal():
    done = cli("eightoff", "deal", 465, "--winnable")
    assert (parse_board(done.stdout), "deal 466" in done.stderr) == (numbered_deal(466), True)
    drawn = cli("eightoff", "deal", "--winnable")
    seed = re.search(r"--seed (\d+)", drawn.stderr)[1]
    assert cli("eightoff", "deal", "--winnable", "--seed", seed).stdout == drawn.stdout


def test_a_saved_game_with_a_mistyped_card_is_blamed_for_just_that():
    play("--deal", 1, "--save", "game.txt", typed="1b")
    write("game.txt", Path("game.txt").read_text().replace("QS", "QX"))
    message = cli("eightoff", "verify", "game.txt").stderr
    assert ("'QX'" in message, "does not start" in message) == (True, False)


@pytest.mark.parametrize(
    ("typed", "moves"),
    [("7d", []), ("7d; no; yes", []), ("7d; board; yes", []), ("7d; yes", ["7d"]), ("7 d", ["7d"])],
)
def test_a_buried_card_is_not_played_as_two_places_unasked(typed, moves):
    said = play("--deal", 1, "--save", "game.txt", typed=typed)
    assert saved("game.txt").moves == moves
    assert ("Did you mean from column 7 to cell d?" in said) == typed.startswith("7d")


@settings(max_examples=30)
@given(st.randoms(use_true_random=False))
def test_the_name_of_a_card_in_play_never_moves_another_card(rng):
    position = numbered_deal(rng.randint(1, 100))
    for _ in range(rng.randrange(20)):
        position = position.after(*rng.sample(moves := list(position.moves()), bool(moves)))
    for card in {*chain(*position.columns, position.cells)} - {None}:
        for typed in (card_name(card), card_name(card)[::-1]):
            with suppress(InputError):
                source = parse_move(typed, position)[0]
                piles = dict(zip(COLUMNS, position.columns, strict=True))
                assert card in piles.get(source, [position.exposed()[source]])


@pytest.mark.parametrize(
    "moves",
    [
        "Moves:\n1b 2d  # first\n\n# then\n3f # last",
        "moves: 1b, 2d # first\n# then\n  3f\n# last\n",
        "Moves:  # first\n1. 6s from column 1 to cell b # then\n2d 3f  # last\n",
        'Moves:\n{"moves": ["1b", "2d", "3f"], "note": "# first # then # last"}\n',
    ],
)
@pytest.mark.parametrize("kept", range(4))
@pytest.mark.parametrize("added", [[], ["4k"]])
def test_comments_stay_whatever_is_undone_or_added(moves, kept, added):
    text = f"# Friday\n{format_board(numbered_deal(1))}  # ugh\n{moves}"
    game = Game(numbered_deal(1), ["1b", "2d", "3f"][:kept] + added)
    edited = continued(text, game)
    assert parse_game(edited, "") == game
    assert re.findall(r"# ([a-zF]+)", edited) == ["Friday", "ugh", "first", "then", "last"]
