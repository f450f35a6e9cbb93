"""The calls into c_src/games/eightoff.c, which has both `search` and `shortest`."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import testbed
from testbed import games
from testbed_eightoff import CELLS, COLUMNS, Limits, Outcome, Position
from testbed_eightoff.hookspecs import Verdict
from testbed_eightoff.rules import HOME

_VERDICTS: tuple[Verdict, ...] = ("solved", "unsolvable", "gave_up")
_NO_PROOF = -1
#: The moves, by their codes in table.h.
_MOVES = tuple(a + (HOME if a == b else b) for a in COLUMNS + CELLS for b in COLUMNS + CELLS)
_PYTHON_FUNCTIONS = (
    *("PySequence_Tuple", "PyTuple_Size", "PyTuple_GetItem", "PyLong_AsLong", "PyFloat_AsDouble"),
    *("PyLong_FromLong", "PyTuple_New", "PyTuple_SetItem", "PyTuple_Pack", "PyErr_Occurred"),
    *("Py_IncRef", "Py_DecRef"),
)


def solve(position: Position, limits: Limits, proof_positions: int = _NO_PROOF) -> Outcome:
    """Once there is a win, the search for the shortest visits up to `proof_positions`."""
    fields = _function()(
        position.columns,
        position.cells,
        limits.positions,
        limits.seconds,
        limits.memory_mb,
        limits.shorten,
        proof_positions,
    )
    if fields is None:
        raise testbed.InputError("a position has 8 columns and 8 cells, of different cards 0 to 51")
    return Outcome(*fields)


@cache
def _function() -> Callable[..., tuple[Any, ...] | None]:
    ffi, library = games.load_c(testbed.C_SRC / "games" / "eightoff.c")
    # Ctrl-C surfaces in the callback, where cffi would print it. The host then ends the worker.
    alive = ffi.callback("void(void)", games.alive, onerror=lambda *_: None)
    python = ctypes.pythonapi
    parts = [ctypes.cast(python[name], ctypes.c_void_p).value for name in _PYTHON_FUNCTIONS]
    parts += [int(ffi.cast("uintptr_t", alive)), *map(id, (None, *_VERDICTS, *_MOVES))]
    new = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    # The function holds its `self`, which keeps the library loaded and the callback alive.
    function: Callable[..., tuple[Any, ...] | None] = new(("PyCFunction_NewEx", python))(
        library.eightoff_method(parts), (library, alive), None
    )
    return function
