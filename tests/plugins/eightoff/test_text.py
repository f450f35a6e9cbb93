import random
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import DATA, refused, write
from testbed import InputError
from testbed_eightoff import (
    Position,
    format_board,
    numbered_deal,
    parse_board,
    random_deal,
)
from testbed_eightoff.cli import display
from testbed_eightoff.cli.transcripts import parse_solution

CLEAN = (DATA / "eightoff-deal-1.txt").read_text()
ROWS = (DATA / "eightoff-in-rows.txt").read_text()


@pytest.mark.parametrize(
    "respelt",
    [
        CLEAN.lower(),
        CLEAN.replace("Freecells", "FC").replace("-", "*"),
        CLEAN.replace("T", "10").replace("A", "1"),
        "Founds: H-0 C-0\n" + CLEAN.replace("\n", "\n: ").removesuffix(": "),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", ", ").replace("\n", ",\r\n"),
        "# my deal\n\n" + CLEAN.replace("\n", "  # a note\n\n"),
        CLEAN.translate(str.maketrans("CDHS", "♣♦♥♠")),
        CLEAN.replace("6S - 9C - 2H - 6H -", " 6S      9C      2H      6H    "),
        CLEAN.removeprefix("Freecells: "),
        "\n".join([*CLEAN.splitlines()[1:], CLEAN.splitlines()[0]]),
    ],
)
def test_every_spelling_is_the_same_board(respelt):
    assert parse_board(respelt) == numbered_deal(1)


@pytest.mark.parametrize("name", ["in-rows.txt", "labelled.txt", "solvitaire.json"])
def test_other_layouts_are_read(name):
    board, deal = parse_board((DATA / f"eightoff-{name}").read_text()), numbered_deal(1)
    assert (board.columns, board.cells[:4]) == (deal.columns, deal.cells[::2])


def test_six_columns_of_eight_are_not_taken_for_rows():
    cards = sum(numbered_deal(1).columns, ())
    columns = (*(cards[start : start + 8] for start in range(0, 48, 8)), (), ())
    position = Position(columns, numbered_deal(1).cells)
    assert parse_board(format_board(position)) == position


def test_a_label_puts_a_column_in_its_place():
    board = parse_board("Foundations: H-K C-K D-Q S-Q\ncolumn 7: KS\n\n2) KD")
    assert [len(cards) for cards in board.columns] == [0, 1, 0, 0, 0, 0, 1, 0]


def test_a_blank_line_is_an_empty_column_where_there_is_room_for_one():
    board = parse_board("Foundations: H-K C-13 D-J S-10\nFC: JS\nKS QS\n\n:\nKD QD\n")
    assert [len(cards) for cards in board.columns] == [2, 0, 0, 2, 0, 0, 0, 0]
    assert board.foundations == (13, 11, 13, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("8D", "JD"), "line 4: Jd is repeated; it is on line 2"),
        (CLEAN.replace(" 8D", ""), "8d is missing; line 4 has only 5 cards"),
        (CLEAN.replace("9C", "-"), "9c is missing; see the cells on line 1"),
        (CLEAN.replace("8D", "8X"), "line 4: unknown card '8X'"),
        (CLEAN + ":\n", "line 10: this is a ninth column"),
        (CLEAN.replace("6H -", "6H - -"), "line 1: there are only 8 cells"),
        ("Foundations: H-A\n" + CLEAN, "line 9: Ah is also on its foundation, on line 1"),
        ("Foundations: H-14\n" + CLEAN, "line 1: 'H-14' is not a foundation"),
        ("Founds: H-0 H-0\n" + CLEAN, "line 1: the foundation H is given twice"),
        ("FC:\n" + CLEAN, "line 2: the cells were already given, on line 1"),
        (CLEAN.replace("8D", "1X"), "line 4: unknown card '1X'"),
        (CLEAN.replace("JD", "2: JD").replace("9H", "2: 9H"), "line 4: column 2 was already"),
        (CLEAN.replace("JD", "0: JD"), "line 2: columns are numbered 1 to 8, not 0"),
        (CLEAN.removeprefix("Freecells: 6S"), "Start the line of cells with Freecells:"),
        (ROWS.partition("\n")[2] + "6S 9C 2H 6H", "line 7: these four cards could be the cells"),
        (display.board(numbered_deal(1)).replace("8s  ", ""), "8s is missing"),
        (display.board(numbered_deal(1)).replace("8s  ", " "), "line 10: '8d' is not a card"),
        ('{"columns": [["As"], 5]}', "column 2 must be a list of cards"),
        ('{"columns":\n[', "line 2: bad JSON"),
        ("# nothing\n", "holds no cards"),
    ],
)
def test_a_bad_board_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_board(text)


@given(st.integers(0, 10**6), st.integers(0, 120))
def test_any_position_survives_being_printed(seed, length):
    rng, position = random.Random(seed), random_deal(seed)
    for _ in range(length):
        position = position.after(*rng.sample(moves := list(position.moves()), min(1, len(moves))))
    assert parse_board(format_board(position)) == position
    assert parse_board(display.board(position)) == position


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text("AH10:-*#\n ,FC♠\x00é", max_size=9))
def test_a_damaged_board_is_refused_or_still_holds_every_card(start, length, patch):
    with suppress(InputError):
        board = parse_board(CLEAN[:start] + patch + CLEAN[start + length :])
        held = [*sum(board.columns, ()), *(card for card in board.cells if card is not None)]
        assert (sorted(held), len(board.columns), len(board.cells)) == (list(range(52)), 8, 8)


@given(st.text("18ahkv2 ,\n#:Move-=", max_size=40))
def test_any_text_gives_moves_or_a_refusal(text):
    with suppress(InputError):
        assert all(move in text.lower() for _, move in parse_solution(text, "file"))


def test_fc_solves_sentences_and_notation_are_read():
    text = """-=-=-=-=-=-=-=-=-=-=-=-
        Move a card from stack 7 to freecell 7
        ====================
        Move 2 cards from stack 0 to stack 3
        Move a card from freecell 0 to the foundations
        Move: 26v2
        1A, b3
        This game is solveable."""
    moves = [(2, "8k"), (4, "14v2"), (5, "ah"), (6, "26v2"), (7, "1a"), (7, "b3")]
    assert parse_solution(text, "file") == moves


def test_moves_below_a_picture_are_not_taken_for_its_cards():
    text = display.board(numbered_deal(1)) + "\n\n8d\n"
    assert (parse_board(text), parse_solution(text, "file")) == (numbered_deal(1), [(12, "8d")])


def test_oversized_input_is_refused():
    assert "limit of 1 MB" in refused("eightoff", "solve", write("big.txt", CLEAN * 8000))
    long = write("long.txt", "1b b1\n" * 6000)
    assert "at most 10,000 moves" in refused("eightoff", "verify", "--deal", 1, long)
