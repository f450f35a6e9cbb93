"""The calls into c_src/games/eightoff.c, which has both `search` and `shortest`."""

import ctypes
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import testbed
from testbed import games
from testbed_eightoff import CELLS, COLUMNS, Limits, Move, Outcome, Position
from testbed_eightoff.hookspecs import Verdict
from testbed_eightoff.rules import HOME

_VERDICTS: tuple[Verdict, ...] = ("solved", "unsolvable", "gave_up")
_NO_PROOF = -1
#: The moves, by their codes in table.h.
_MOVES = tuple(a + (HOME if a == b else b) for a in COLUMNS + CELLS for b in COLUMNS + CELLS)
_PYTHON_FUNCTIONS = (
    *("PySequence_Size", "PySequence_GetItem", "PyLong_AsLong"),
    *("PyTuple_New", "PyTuple_SetItem", "Py_IncRef", "Py_DecRef"),
)


def solve(position: Position, limits: Limits, proof_positions: int = _NO_PROOF) -> Outcome:
    """Once there is a win, the search for the shortest visits up to `proof_positions`."""
    function, call, address = _prepared(limits, proof_positions)
    if (moves := function(position.columns, position.cells, address)) is None:
        raise testbed.InputError("a position has 8 columns and 8 cells, of different cards 0 to 51")
    verdict = _VERDICTS[call.verdict]
    has_bound = proof_positions != _NO_PROOF and verdict == "solved"
    return Outcome(verdict, moves, call.lower_bound if has_bound else None)


@lru_cache(maxsize=1)
def _prepared(
    limits: Limits, proof_positions: int
) -> tuple[Callable[..., tuple[Move, ...] | None], Any, int]:
    ffi, function, python, alive = _library()
    most, seconds = limits.positions or 2**32 - 1, limits.seconds or float("inf")
    in_c = [most, seconds, limits.memory_mb << 20, limits.shorten, alive]
    call = ffi.new("eightoff_call *", [python, in_c, proof_positions])
    return function, call, int(ffi.cast("uintptr_t", call))


@cache
def _library() -> tuple[Any, Any, Any, Any]:
    ffi, library = games.load_c(testbed.C_SRC / "games" / "eightoff.c")
    # Unlike cffi, PYFUNCTYPE passes objects, and holds on to the GIL.
    signature = ctypes.PYFUNCTYPE(*[ctypes.py_object] * 3, ctypes.c_void_p)
    function = signature(int(ffi.cast("uintptr_t", library.eightoff_solve)))
    function.library = library  # type: ignore[attr-defined]  # which keeps it loaded
    addresses = [ctypes.cast(ctypes.pythonapi[n], ctypes.c_void_p).value for n in _PYTHON_FUNCTIONS]
    python = ffi.new("uintptr_t[]", [*addresses, id(None), *map(id, _MOVES)])
    # Ctrl-C surfaces in the callback, where cffi would print it. The host then ends the worker.
    return ffi, function, python, ffi.callback("void(void)", games.alive, onerror=lambda *_: None)
