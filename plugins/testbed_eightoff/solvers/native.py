"""The calls into c_src/games/eightoff.c, which has both `search` and `shortest`."""

from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

import testbed
from testbed import games
from testbed_eightoff import CELLS, COLUMNS, Limits, Move, Outcome, Position
from testbed_eightoff.hookspecs import Verdict
from testbed_eightoff.rules import HOME

_VERDICTS: tuple[Verdict, ...] = ("solved", "unsolvable", "gave_up")
_END = 255  # of a pile
_CELL = {None: bytes([_END])} | {card: bytes([card, _END]) for card in games.DECK}
#: The moves, by their codes in eightoff.h. Looking one up is quicker than making its string.
_MOVES = tuple(a + (HOME if a == b else b) for a in COLUMNS + CELLS for b in COLUMNS + CELLS)


def solve(position: Position, limits: Limits) -> Outcome:
    _, library, moves, codes = _library()
    verdict = library.eightoff_solve(_board(position), _in_c(limits), moves)
    return Outcome(_VERDICTS[verdict], _decoded(codes[: moves.count]))


def shortest(position: Position, limits: Limits, positions: int) -> Outcome:
    """`positions` limits the search for a shorter win, once there is a first."""
    ffi, library, moves, codes = _library()
    bound = ffi.new("int *")
    code = library.eightoff_shortest(_board(position), _in_c(limits), positions, moves, bound)
    lower_bound = bound[0] if code == library.EIGHTOFF_SOLVED else None
    return Outcome(_VERDICTS[code], _decoded(codes[: moves.count]), lower_bound)


def _board(position: Position) -> bytes:
    """Spelt out, since loops here would cost several percent of a typical search."""
    c1, c2, c3, c4, c5, c6, c7, c8 = position.columns
    columns = [*c1, _END, *c2, _END, *c3, _END, *c4, _END]
    columns += [*c5, _END, *c6, _END, *c7, _END, *c8, _END]
    return bytes(columns) + b"".join(itemgetter(*position.cells)(_CELL))


def _decoded(codes: bytes) -> tuple[Move, ...]:
    if len(codes) < 2:  # for which itemgetter gives no tuple
        return tuple(_MOVES[code] for code in codes)
    moves: tuple[Move, ...] = itemgetter(*codes)(_MOVES)
    return moves


@cache
def _library() -> tuple[Any, Any, Any, Any]:
    ffi, library = games.load_c(testbed.C_SRC / "games" / "eightoff.c")
    moves = ffi.new("eightoff_moves *")
    return ffi, library, moves, ffi.buffer(moves.codes)


@lru_cache(maxsize=1)
def _in_c(limits: Limits) -> Any:
    most, seconds = limits.positions or 2**32 - 1, limits.seconds or float("inf")
    fields = [most, seconds, limits.memory_mb << 20, limits.shorten, _alive()]
    return _library()[0].new("eightoff_limits *", fields)


@cache
def _alive() -> Any:
    # Ctrl-C surfaces in the callback, where cffi would print it. The host then ends the worker.
    return _library()[0].callback("void(void)", games.alive, onerror=lambda *_: None)
