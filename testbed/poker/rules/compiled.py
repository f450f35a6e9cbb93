"""The C for dealing and for the oracle, `c_src/rules.c`. Without it, NumPy gives the same results.

Only checking and timing repay the second that it takes to compile, so it is used only in a process
that has called `load`. It is called through ctypes, because cffi would first have to parse C.
"""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from testbed.model.findings import Fault
from testbed.native import C_SRC
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.util.errors import MachineError, Unavailable

_SPARE_BYTES = 64

#: None until `load` has succeeded.
library: ctypes.CDLL | None = None


@cache
def load() -> None:
    """Compile it unless the cache has it. If that cannot be done, NumPy goes on doing the work."""
    from testbed.native.library import build_own_library

    global library
    with suppress(Unavailable, MachineError, Fault, OSError):
        library = ctypes.CDLL(str(build_own_library(C_SRC / "rules.c")))
        library.card_total.restype = ctypes.c_uint64


def call(function: str, *arguments: int | Array) -> Any:
    """Each parameter in C is a size or a pointer. The arrays must be contiguous."""
    words = [each if isinstance(each, int) else each.ctypes.data for each in arguments]
    return getattr(library, function)(*map(ctypes.c_size_t, words))


def rows_to_fill(count: int, width: int) -> Hands:
    """An array that has spare bytes after its end, since the C copies rows as whole words."""
    return np.empty(count * width + _SPARE_BYTES, np.uint8)[: count * width].reshape(count, width)


def with_spare_bytes(rows: Hands) -> Hands:
    copy = rows_to_fill(*rows.shape)
    copy[:] = rows
    return copy


def take(table: Array, classes: Array) -> Array:
    """`table.take(classes)`, for which NumPy would first widen each class to 64 bits."""
    if not library or table.dtype.hasobject or table.itemsize not in (4, 8):
        return table.take(classes)
    found = np.empty(len(classes), table.dtype)
    call("take", np.ascontiguousarray(table), table.itemsize, classes, len(classes), found)
    return found


class Lookup:
    """One of the oracle's functions in C, with the lookup tables that it reads."""

    def __init__(self, function: str, tables: Sequence[Array]) -> None:
        self._function = function
        # No real hand leads to an entry of -1. As 0, it keeps any other row inside the tables.
        self._tables = [np.ascontiguousarray(np.maximum(each, 0), np.uint16) for each in tables]
        self._addresses = np.array([each.ctypes.data for each in self._tables], np.uintp)

    def classes(self, hands: Hands) -> Array:
        classes, hands = np.empty(len(hands), np.uint16), np.ascontiguousarray(hands, np.uint8)
        call(self._function, self._addresses, hands, *hands.shape, classes)
        return classes
