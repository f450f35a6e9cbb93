"""Moves as text: solutions and saved games.

A solution is read as the testbed or fc-solve prints it: in notation, in sentences or in JSON. A
saved game is the board at its start, a line `Moves:`, and the moves in notation.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from testbed import InputError
from testbed.games import lines_of, located
from testbed_eightoff.board_layouts import json_object
from testbed_eightoff.board_text import format_board, parse_board
from testbed_eightoff.cli import display
from testbed_eightoff.rules import CELLS, COLUMNS, HOME, IllegalMove, Move, Position

MOST_MOVES = 10_000
#: In a saved game, this comes between the board and the moves.
MOVES_HEADING = re.compile(r"(?i)(?<![^\r\n])[ \t]*moves[ \t]*:")

# What is printed around the moves: rules, boards in fc-solve's text, statistics and verdicts.
_NOT_MOVES = re.compile(
    r"[-=]{4}|:|(foundations|freecells):|this (game|scan) |total number |i could not "
    r"|iterations count |solved in |gave up, |unsolvable: |the game is already won"
)
# A row of a picture of a board can look like moves, since 8c is also a card. So a picture is told
# by its first line, which has the foundations. Ours ends at a blank line; fc-solve's has some.
_OUR_PICTURE = re.compile(r"foundations\s")
_FC_SOLVE_PICTURE = re.compile(r"(?!found).*h-\w+ +c-\w+ +d-")
_IN_PICTURE = re.compile(r"(cells|columns)\s.*|(\s*(-+|(10|[2-9tjqka])[cdhs])(?!\S))+")
_OUR_SENTENCE = re.compile(
    rf"(?:\d+\. |move |then )?\w+ from (?:column|cell) ([{COLUMNS}{CELLS}]) to "
    rf"(?:(?:column|cell) ([{COLUMNS}{CELLS}])|foundation)(?: \(\w\w\)\.)?"
)
_FC_SOLVE_SENTENCE = re.compile(
    r"move (?:a|(\d\d?)) cards? from (stack|freecell) ([0-7]) to "
    r"(?:(stack|freecell) ([0-7])|the foundations)"
)
_MOVE = re.compile(rf"[{COLUMNS}{CELLS}{HOME}]{{2}}|[{COLUMNS}]{{2}}v[1-9a-d]")
_END_OF_BOARD = "=" * 20
_PLACES = {"stack": COLUMNS, "freecell": CELLS}


def parse_solution(text: str, place: str) -> list[tuple[int, Move]]:
    """Each move with the number of its line. In JSON, every move counts as being on line 1."""
    moves: list[tuple[int, Move]] = []
    if heading := MOVES_HEADING.search(text):
        text = "\n" * len(text[: heading.start()].splitlines()) + text[heading.end() :]
    lines = _from_json(text, place) if text.lstrip().startswith("{") else _without_pictures(text)
    for number, line in lines:
        with located(place, number):
            moves += [(number, move) for move in _moves(line)]
            if len(moves) > MOST_MOVES:
                raise InputError(f"a solution may have at most {MOST_MOVES:,} moves")
    if not moves and text.count(_END_OF_BOARD) > 1:
        raise InputError(f"{place} has boards but no moves; run fc-solve with -m, or with -sam")
    return moves


def _from_json(text: str, place: str) -> list[tuple[int, str]]:
    document = json_object(text, place)
    moves = document.get("moves", document.get("plan"))
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError(f'{place}: a solution in JSON needs "moves", a list such as ["1a", "2h"]')
    return [(1, move.lower()) for move in moves]


def _without_pictures(text: str) -> Iterator[tuple[int, str]]:
    last_row, has_gaps = None, False
    for number, line in lines_of(text.lower()):
        if _OUR_PICTURE.match(line) or _FC_SOLVE_PICTURE.match(line):
            last_row, has_gaps = number, not _OUR_PICTURE.match(line)
        elif last_row and (has_gaps or number == last_row + 1) and _IN_PICTURE.fullmatch(line):
            last_row = number
        else:
            last_row = None
            yield number, " ".join(line.split())


def _moves(line: str) -> list[Move]:
    if _NOT_MOVES.match(line):
        return []
    if said := _OUR_SENTENCE.fullmatch(line):
        return [said[1] + (said[2] or HOME)]
    if said := _FC_SOLVE_SENTENCE.fullmatch(line):
        count, source, start, destination, end = said.groups()
        move = _PLACES[source][int(start)] + (_PLACES[destination][int(end)] if end else HOME)
        return [f"{move}v{int(count or 1):x}" if source == destination == "stack" else move]
    tokens = re.findall(r"[^\s,;\"'\[\]]+", line.removeprefix("move:"))
    for token in tokens:
        if not _MOVE.fullmatch(token):
            raise InputError(
                f"{token[:20]!r} is not a move: write a source (1-8, a-g, k) and then a "
                "destination (those, or h), such as 1a. `solve --notation` and `fc-solve -m` "
                "print solutions that can be read"
            )
    return tokens


@dataclass(frozen=True)
class Game:
    start: Position
    moves: Sequence[Move] = ()

    @property
    def position(self) -> Position:
        return self.start.after(*self.moves)


def format_game(game: Game) -> str:
    return f"{format_board(game.start)}\nMoves:\n{display.notation(game.moves)}".rstrip() + "\n"


def continued(text: str, game: Game) -> str:
    """The text of a saved game, brought up to `game` with its comments kept. It may be empty."""
    if not (heading := MOVES_HEADING.search(text)):
        return format_game(game)
    written = parse_solution(text, "")
    if [move for _, move in written] == list(game.moves):
        return text
    same = 0
    while same < min(len(written), len(game.moves)) and written[same][1] == game.moves[same]:
        same += 1
    board, lines = text[: heading.end()], text[heading.end() :].splitlines() or [""]
    rows = dict(enumerate(lines, start=len(board.splitlines())))
    for number in rows.keys() & {line for line, _ in written[same:]}:  # with moves taken back
        kept = " ".join(move for line, move in written[:same] if line == number)
        _, mark, comment = rows[number].partition("#")
        rows[number] = f"{kept}  {mark}{comment}".strip()
        if number == len(board.splitlines()):
            rows[number] = f" {rows[number]}".rstrip()  # it follows the heading
        elif not rows[number]:
            del rows[number]

    def followed_by(lines: Iterable[str], moves: Sequence[Move]) -> str:
        return board + "\n".join([*lines, *display.notation(moves).splitlines()]) + "\n"

    edited = followed_by(rows.values(), game.moves[same:])
    with suppress(InputError):
        if [move for _, move in parse_solution(edited, "")] == list(game.moves):
            return edited
    # Moves cannot be added after JSON, or after some pictures of a board. That becomes a comment.
    return followed_by(["", *(f"# {line}" for line in lines if line)], game.moves)


def parse_start(text: str, place: str) -> Position:
    """The board of a saved game before its moves, or else any board."""
    return parse_board(MOVES_HEADING.split(text, maxsplit=1)[0], place)


def parse_game(text: str, place: str) -> Game:
    """A board alone is a game with no moves yet."""
    start = parse_start(text, place)
    written = parse_solution(text, place) if MOVES_HEADING.search(text) else []
    moves = [move for _, move in written]
    try:
        start.after(*moves)
    except IllegalMove as illegal:
        with located(place, written[illegal.number - 1][0]):
            raise
    return Game(start, moves)
