"""Shlomi Fish's Freecell Solver, through its library, in its fastest setting that is complete."""

import ctypes.util
import sys
import time
from functools import cache
from typing import Any

import testbed
from testbed import games
from testbed_eightoff import CELLS, COLUMNS, Limits, Move, Outcome, Position

_SETTING = "-g eight_off -l eo -ni -to 01ABCDE -sp r:tf"
_DECLARATIONS = """
    typedef struct { int num_moves; uint32_t *moves; } sequence;
    void *freecell_solver_user_alloc(void);
    int freecell_solver_user_cmd_line_parse_args_with_file_nesting_count(
        void *, int, char **, int, char **, void *, void *, char **, int *, int, char *);
    void freecell_solver_user_limit_iterations_long(void *, intptr_t);
    int freecell_solver_user_solve_board(void *, const char *);
    int freecell_solver_user_resume_solution(void *);
    int freecell_solver_user_get_moves_left(void *);
    int freecell_solver_user_get_moves_sequence(void *, sequence *);
    void freecell_solver_user_recycle(void *);
"""
_SOLVED, _UNSOLVABLE, _SUSPENDED = 0, 1, 5  # of fc_solve_solve_process_ret_t
_BYTES_PER_POSITION = 500  # that it visits; it stores a few for each
_POSITIONS_PER_CLOCK_READING = 100_000
_NAMES = {None: "-"} | {card: games.card_name(card).upper() for card in games.DECK}
# By the type of an fcs_move_t: the places that its source and its destination count through.
_PLACES = [
    *((COLUMNS, COLUMNS), (COLUMNS, CELLS), (CELLS, COLUMNS), (CELLS, CELLS)),
    *((COLUMNS, "hhhh"), (CELLS, "hhhh")),
]


@testbed.hookimpl
def eightoff_info() -> testbed.PluginInfo:
    package = "fc-solve (on Debian: apt install freecell-solver-bin)"
    return testbed.PluginInfo(
        "fcsolve",
        summary=f"Freecell Solver, run as fc-solve {_SETTING}",
        language="C",
        unavailable="" if _path() else f"install {package}",
        installation=package,
        revision="1",
    )


@testbed.hookimpl
def eightoff_solve(position: Position, limits: Limits) -> Outcome:
    ffi, library, solver = _instance()
    most = min(limits.positions or sys.maxsize, (limits.memory_mb << 20) // _BYTES_PER_POSITION)
    deadline = time.monotonic() + (limits.seconds or float("inf"))
    library.freecell_solver_user_recycle(solver)
    allowed = min(most, _POSITIONS_PER_CLOCK_READING)
    library.freecell_solver_user_limit_iterations_long(solver, allowed)
    status = library.freecell_solver_user_solve_board(solver, _text(position))
    while status == _SUSPENDED and allowed < most and time.monotonic() < deadline:
        games.alive()
        allowed = min(most, allowed + _POSITIONS_PER_CLOCK_READING)
        library.freecell_solver_user_limit_iterations_long(solver, allowed)
        status = library.freecell_solver_user_resume_solution(solver)
    if status != _SOLVED:
        return Outcome("unsolvable" if status == _UNSOLVABLE else "gave_up")

    found = ffi.new("sequence *")
    library.freecell_solver_user_get_moves_left(solver)  # which has it work the moves out
    library.freecell_solver_user_get_moves_sequence(solver, found)
    moves = list(map(_move, ffi.unpack(found.moves, found.num_moves)))
    _process_library().free(found.moves)
    return Outcome("solved", moves)


def _text(position: Position) -> bytes:
    home = [
        f"{suit}-{'0A23456789TJQK'[n]}"
        for suit, n in zip("CDHS", position.foundations, strict=True)
    ]
    cells, *columns = (
        " ".join(map(_NAMES.__getitem__, pile)) for pile in (position.cells, *position.columns)
    )
    return (
        "\n: ".join([f"Foundations: {' '.join(home)}\nFreecells: {cells}", *columns]).encode()
        + b"\n"
    )


@cache
def _move(packed: int) -> Move:
    kind, source, destination, cards = packed.to_bytes(4, sys.byteorder)
    sources, destinations = _PLACES[kind]
    move = sources[source] + destinations[destination]
    return f"{move}v{cards:x}" if sources == destinations == COLUMNS else move


@cache
def _path() -> str | None:
    return ctypes.util.find_library("freecell-solver")


@cache
def _process_library() -> Any:
    """The process's own symbols, whose `free` matches the `malloc` that fc-solve calls.

    A `free` that is looked up in fc-solve's library is tcmalloc's, if that was linked with it.
    """
    import cffi

    ffi = cffi.FFI()
    ffi.cdef("void free(void *);")
    return ffi.dlopen(None)


@cache
def _instance() -> tuple[Any, Any, Any]:
    import cffi

    ffi = cffi.FFI()
    ffi.cdef(_DECLARATIONS)
    library: Any = ffi.dlopen(_path())
    solver = library.freecell_solver_user_alloc()
    words = [ffi.new("char[]", word.encode()) for word in _SETTING.split()]
    refused = library.freecell_solver_user_cmd_line_parse_args_with_file_nesting_count(
        *(solver, len(words), words, 0, [ffi.NULL], ffi.NULL, ffi.NULL),
        *(ffi.new("char **"), ffi.new("int *"), -1, ffi.NULL),
    )
    if refused:
        presets = "on Debian its presets come with freecell-solver-bin"
        raise games.Unavailable(f"fc-solve refuses the setting {_SETTING}; {presets}")
    return ffi, library, solver
