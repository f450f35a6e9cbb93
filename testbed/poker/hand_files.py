"""Finding the text of each hand in a file: a plain list, or a table with a header."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from testbed.core import log
from testbed.core.cards import cards_in, spells_cards, tokens
from testbed.core.errors import InputError
from testbed.core.files import file_name, read_text

_LIMIT_MB = 16
_CARD_TITLE = re.compile(
    r"(poker|seven)?(hand|card|c|hole|holecard|pocket|board|community|flop|turn|river)s?\d*"
)
_BOARD_TITLE = re.compile("board|community|flop|turn|river", re.IGNORECASE)
_HOLE_TITLE = re.compile("hole|pocket", re.IGNORECASE)


class Line(NamedTuple):
    place: str
    text: str


def hand_lines(path: Path, *, board_apart: bool) -> list[Line]:
    """One hand a line. After a header row, only the columns with titles like `cards` are read.

    With `board_apart`, a row that has columns for the board becomes `HOLE on BOARD`.
    """
    name = file_name(path)
    numbered = enumerate(re.split(r"\r\n|\r|\n", read_text(path, limit_mb=_LIMIT_MB)), start=1)
    lines = [Line(f"{name}, line {n}", text) for n, text in numbered if _has_content(text)]
    if lines and re.fullmatch("sep=.", lines[0].text):  # a spreadsheet's note of its separator
        del lines[0]
    if lines and _is_header(lines[0].text):
        lines = _card_columns(lines[0], lines[1:], board_apart)
    if not lines:
        raise InputError(f"{name} holds no hands")
    return [Line(line.place, _uncommented(line.text)) for line in lines]


def _uncommented(text: str) -> str:
    return text.partition("#")[0]


def _has_content(text: str) -> bool:
    """`#1,As Ks...` is a table's row with a number, and not a comment."""
    return bool(tokens(_uncommented(text)) or re.match(r"#\d+[,;\t]", text))


def _holds_cards(cell: str) -> bool:
    return bool(tokens(cell)) and all(map(spells_cards, tokens(cell)))


def _names_cards(title: str) -> bool:
    return bool(_CARD_TITLE.fullmatch(re.sub(r"[\W_]", "", title.lower())))


def _is_header(text: str) -> bool:
    """It must name cards and hold none, so that a mistyped first hand is never taken for one."""
    words = tokens(_uncommented(text))
    titles = [word for word in words if len(word) > 2 or word.lower() == "c1"]
    return any(map(_names_cards, titles)) and not any(map(spells_cards, words))


def _card_columns(header: Line, lines: list[Line], board_apart: bool) -> list[Line]:
    """The lines under a header, cut down to the columns that hold the hand."""
    delimiter = max(",;\t", key=header.text.count)
    titles = [title.strip() for title in _cells(header, delimiter)]
    rows = [_cells(line, delimiter) for line in lines]
    kept = [column for column, title in enumerate(titles) if _names_cards(title)]

    def is_a_label(column: int) -> bool:
        """A column called `hand` may only number or name the hands."""
        cells = (row[column] for row in rows if column < len(row))
        return titles[column].lower().startswith("hand") and not any(map(_holds_cards, cells))

    kept = [column for column in kept if not is_a_label(column)] or kept
    others = [column for column in range(len(titles)) if column not in kept]
    board = _board_columns(header, titles, kept) if board_apart else []
    unread = ", ".join(titles[column] or f"column {column + 1}" for column in others if kept)
    log.warning("%s is taken as a header.%s", header.place, unread and f" Not read: {unread}.")
    if not unread and not board:
        return lines

    def hand_in(line: Line, row: list[str]) -> Line:
        if tokens(_uncommented(" ".join(row[len(titles) :]))):
            raise InputError(
                f"{line.place} has {len(row)} columns, and the header {len(titles)}. "
                f"Put quotes round a hand that holds {delimiter!r}"
            )
        row += [""] * (len(titles) - len(row))
        text = " ".join(row[column] for column in kept if column not in board)
        if board:
            text += f" on {' '.join(row[column] for column in board)}"
        # Another column may repeat cards of the hand, such as its best five, but not add to them.
        for column in others:
            if titles[column] == "plugin":  # of `check --failures`; a name such as AH is no card
                continue
            if _holds_cards(row[column]) and not cards_in(row[column]) <= cards_in(text):
                raise InputError(
                    f"{line.place}: the column {titles[column]!r} holds cards too. Call it "
                    "`cards` if they are part of the hand, or else remove it"
                )
        return Line(line.place, text)

    return [hand_in(line, row) for line, row in zip(lines, rows, strict=True)]


def _board_columns(header: Line, titles: list[str], kept: list[int]) -> list[int]:
    """Those that say so; or else, if some say that they are the hole cards, all the others."""
    if any(_HOLE_TITLE.search(title) and _BOARD_TITLE.search(title) for title in titles):
        raise InputError(f"{header.place}: put a comma between the hole cards and the board")
    hole = [column for column in kept if _HOLE_TITLE.search(titles[column])]
    board = [column for column in kept if _BOARD_TITLE.search(titles[column])]
    return board or [column for column in kept if hole and column not in hole]


def _cells(line: Line, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{line.place}: {error}") from None
