"""The ways in which a board is laid out, each reduced to a list of piles that are still text.

A board may be fc-solve's text, with a pile on each line; a picture, with its columns hanging down;
or JSON. board_text.py reads the cards in the piles, and checks that they make a position.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from testbed import InputError, parse_cards
from testbed.games import card_name, lines_of, located
from testbed_eightoff.rules import CELLS, COLUMNS, RANK

DEALT_ROWS, DEALT_TO_CELLS = 6, 4

_WORD = re.compile(r"[^\s,;\"']+")
_HEADING = re.compile(r"(?i)(?:(found(?:ation)?s?)|(?:free ?)?cells?|fc)\s*:(.*)")
_COLUMN_LABEL = re.compile(r"(?i)(?:(?:column|col|pile)\.? ?)?(\d)\s*[:.)](.*)")
# fc-solve prints each cell at the right of four characters, and an empty one as four spaces.
_CELL_WIDTH = 4
_PADDED_CELLS = re.compile(r"(?: {4}|  \w\w| 10\w)+")
_FC_SOLVE_START, _FC_SOLVE_END_OF_BOARD = "-=-=", "===="


@dataclass(frozen=True)
class Pile:
    """`where` is for messages, as "line 3". `column` counts from 0, if the layout tells it."""

    kind: Literal["foundations", "cells", "column"]
    words: Sequence[str]
    where: str
    column: int | None = None


def piles_of(text: str, place: str) -> list[Pile]:
    """The piles of the first board in the text. Errors start with `place`."""
    if text.lstrip().startswith("{"):
        return _from_json(json_object(text, place), place)
    lines = [line.partition("#")[0].rstrip().expandtabs() for line in text.splitlines()]
    lines = list(takewhile(lambda line: not line.startswith(_FC_SOLVE_END_OF_BOARD), lines))
    for index, line in enumerate(lines):
        if line.split() == ["columns", *COLUMNS]:
            return _above_our_picture(lines[:index], place) + _hanging(lines, index, place)
        if line.split() == ["--"] * len(COLUMNS) and lines[0].startswith(_FC_SOLVE_START):
            return _above_fc_solves_picture(lines[:index]) + _hanging(lines, index, place)
    return _from_lines(lines, place)


def json_object(text: str, place: str) -> dict[str, Any]:
    """Parse a text that starts with a brace. Errors start with `place`."""
    try:
        return dict(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"{place}, line {error.lineno}: bad JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{place}: its JSON is nested too deeply, or has a huge number") from None


def _from_lines(lines: Sequence[str], place: str) -> list[Pile]:
    headed: list[Pile] = []
    columns: dict[int, Pile] = {}  # by line
    last_heading, are_marked = 0, False
    for number, line in lines_of("\n".join(lines)):
        line, where = line.strip("\"',; "), f"line {number}"
        if heading := _HEADING.fullmatch(line):
            last_heading = number
            if heading[1]:
                headed.append(Pile("foundations", _WORD.findall(heading[2]), where))
            else:
                headed.append(Pile("cells", _cells(heading[2]), where))
        elif label := _COLUMN_LABEL.fullmatch(line):
            columns[number] = Pile("column", _WORD.findall(label[2]), where, int(label[1]) - 1)
            are_marked = True
        elif not line.startswith(_FC_SOLVE_START):
            columns[number] = Pile("column", _WORD.findall(line.removeprefix(":")), where)
            are_marked |= line.startswith(":")

    if not any(pile.kind == "cells" for pile in headed) and (row := _unlabelled_cells(columns)):
        headed.append(replace(columns.pop(row), kind="cells"))
    if not are_marked and _are_rows(list(columns.values()), place):
        across = zip(*(pile.words for pile in columns.values()), strict=True)
        return headed + [Pile("column", cards, f"column {n}") for n, cards in enumerate(across, 1)]

    # To fc-solve a blank line is an empty column. So it is here, if the board has room.
    between = range(last_heading + 1, max(columns, default=0))
    blank = {n: Pile("column", (), f"line {n}") for n in between if not lines[n - 1]}
    has_labels = any(pile.column is not None for pile in columns.values())
    if len(columns) + len(blank) <= len(COLUMNS) and not has_labels:
        columns |= blank
    return headed + [columns[number] for number in sorted(columns)]


def _cells(text: str) -> list[str]:
    if not _PADDED_CELLS.fullmatch(text) or len(text) > _CELL_WIDTH * len(CELLS):
        return _WORD.findall(text)
    starts = range(0, len(text), _CELL_WIDTH)
    return [text[start : start + _CELL_WIDTH].strip() or "-" for start in starts]


def _unlabelled_cells(columns: dict[int, Pile]) -> int | None:
    """The first or last line, if it has four cards and the other lines are a whole deal."""
    sizes = [sum(word != "-" for word in pile.words) for pile in columns.values()]
    in_columns, in_rows = [DEALT_ROWS] * len(COLUMNS), [len(COLUMNS)] * DEALT_ROWS
    if sizes in ([DEALT_TO_CELLS, *in_columns], [DEALT_TO_CELLS, *in_rows]):
        return min(columns)
    return max(columns) if sizes == [*in_columns, DEALT_TO_CELLS] else None


def _are_rows(piles: Sequence[Pile], place: str) -> bool:
    sizes, rows = [len(pile.words) for pile in piles], [len(COLUMNS)] * DEALT_ROWS
    if sizes == [*rows, DEALT_TO_CELLS]:
        raise InputError(
            f"{place}, {piles[-1].where}: these four cards could be the cells, or the last row of "
            "a FreeCell deal. If they are the cells, start the line with Freecells:"
        )
    return sizes == rows


def _above_our_picture(lines: Sequence[str], place: str) -> list[Pile]:
    piles, previous_title = [], ""
    for number, line in lines_of("\n".join(lines)):
        title, *words = line.split()
        if title == "foundations":
            with located(place, number):
                home = _foundations([word for word in words if word != "--"])
            piles.append(Pile("foundations", home, f"line {number}"))
        elif previous_title == "cells":  # that line has the cells' letters, and this their cards
            piles.append(Pile("cells", line.split(), f"line {number}"))
        previous_title = title
    return piles


def _above_fc_solves_picture(lines: Sequence[str]) -> list[Pile]:
    """fc-solve prints two rows of four cells, each over dashes.

    The foundations follow the first row.
    """
    rows = [index - 1 for index, line in enumerate(lines) if line.startswith("--- ")]
    if not rows:
        return []
    width, where = _CELL_WIDTH * len(CELLS) // 2, f"line {rows[0] + 1}"
    cells = "".join(f" {lines[row]}"[:width].ljust(width) for row in rows)
    home = lines[rows[0]][width:].split()
    return [Pile("foundations", home, where), Pile("cells", _cells(cells), where)]


def _hanging(lines: Sequence[str], heading: int, place: str) -> list[Pile]:
    """The columns of a picture. Each card lies under one of the last eight words of its heading."""
    marks = list(re.finditer(r"\S+", lines[heading]))[-len(COLUMNS) :]
    column_at = {offset: n for n, mark in enumerate(marks) for offset in range(*mark.span())}
    columns: list[list[str]] = [[] for _ in COLUMNS]
    rows = takewhile(bool, lines[heading + 1 :])
    for depth, row in enumerate(rows):
        cards = list(re.finditer(r"\S+", row))
        for nth, card in enumerate(cards):
            # A full row needs no alignment. Otherwise a ten may stick out on the left.
            column = nth if len(cards) == len(COLUMNS) else column_at.get(card.end() - 2)
            if column is None or len(columns[column]) != depth:
                number = heading + 2 + depth
                said = f"{card[0][:20]!r} is not a card that hangs from a column"
                raise InputError(f"{place}, line {number}: {said}")
            columns[column].append(card[0])
    return [Pile("column", cards, f"column {n}") for n, cards in enumerate(columns, start=1)]


def _from_json(board: dict[str, Any], place: str) -> list[Pile]:
    """Read our JSON, or that of the solver Solvitaire, where columns are "tableau piles"."""
    columns = board.get("columns", board.get("tableau piles"))
    if not isinstance(columns, list):
        raise InputError(f'{place}: a board in JSON needs "columns", a list of lists of cards')

    def words(cards: object, where: str) -> list[str]:
        if not isinstance(cards, list) or not all(isinstance(c, str | None) for c in cards):
            raise InputError(f'{place}: {where} must be a list of cards, such as ["As", "Td"]')
        return [card or "-" for card in cards]

    home = words(board.get("foundations", []), '"foundations"')
    with located(f'{place}, "foundations"'):
        home = _foundations([word for word in home if word != "-"])
    return [
        Pile("foundations", home, '"foundations"'),
        Pile("cells", words(board.get("cells", []), '"cells"'), '"cells"'),
        *(Pile("column", words(c, f"column {n}"), f"column {n}") for n, c in enumerate(columns, 1)),
    ]


def _foundations(cards: Sequence[str]) -> list[str]:
    """The highest of these cards in each suit, written as fc-solve writes a foundation."""
    names = map(card_name, sorted(parse_cards(cards), key=RANK.__getitem__))
    return list({suit: f"{suit}-{face}" for face, suit in map(tuple, names)}.values())
