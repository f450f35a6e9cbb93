"""The classes of a whole array of hands, as fast as this machine allows."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from testbed.core import log
from testbed.core.cards import DECK, checked_cards
from testbed.core.errors import InputError, Unavailable
from testbed.core.findings import Fault
from testbed.core.forks import no_fork
from testbed.native import C_SRC
from testbed.native.library import Unit, build_library, ffi_for
from testbed.poker.rules.oracle import card_sets, oracle_for
from testbed.poker.rules.variants import HOLDEM

_ROWS_AT_ONCE = 1 << 14  # where rows have to be copied, the copy stays in cache


def evaluate(hands: ArrayLike) -> NDArray[np.int16]:
    """The class, from 1 to 7462 with the larger winning, of each row of 5 to 7 cards 0..51.

    Takes any integer dtype and memory layout, and releases the GIL. Raises InputError, naming the
    first bad row, for a number outside 0..51 or a card twice in a row. Without a C compiler it
    gives the same answers through NumPy.

    >>> evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]]).tolist()
    [7462, 1]
    """
    rows = _as_rows(hands)
    with no_fork:
        kernel = _kernel()
    classes = np.empty(len(rows), dtype=np.int16)
    c_can_read_it = rows.flags.c_contiguous and rows.flags.aligned and rows.dtype.isnative
    step = max(len(rows), 1) if kernel and c_can_read_it else _ROWS_AT_ONCE
    for start in range(0, len(rows), step):
        part = rows[start : start + step]
        part = part if c_can_read_it else _packed(part)
        if kernel:
            done = kernel(part, classes[start:])
            if done < len(part):
                _require_cards(part[done : done + _ROWS_AT_ONCE], start + done)
                raise InputError("the array was changed while it was being evaluated")
        else:
            _require_cards(part, start)
            classes[start : start + step] = oracle_for(HOLDEM).classes(part.astype(np.uint8))
    return classes


def _as_rows(hands: ArrayLike) -> NDArray[Any]:
    try:
        rows = np.asarray(hands)
    except ValueError:
        raise InputError("hands must all have the same number of cards") from None
    if rows.ndim != 2 or not 5 <= rows.shape[1] <= 7:
        raise InputError(f"hands must have the shape (N, 5), (N, 6) or (N, 7), not {rows.shape}")
    if rows.dtype.kind not in "iu":
        raise InputError(f"hands must be integers 0..51, not {rows.dtype}")
    return rows


def _packed(rows: NDArray[Any]) -> NDArray[Any]:
    """Column by column, since NumPy's own copy would start a new inner loop for every row."""
    packed = np.empty(rows.shape, rows.dtype.newbyteorder("="))
    for column in range(rows.shape[1]):
        packed[:, column] = rows[:, column]
    return packed


def _require_cards(rows: NDArray[Any], first: int) -> None:
    outside = ((rows < 0) | (rows > DECK[-1])).any(axis=1)
    # Adding a card's bit twice carries, which leaves fewer bits than cards.
    held = np.bitwise_count(card_sets(rows.clip(0, DECK[-1]).astype(np.uint8)))
    for row in np.flatnonzero(outside | (held != rows.shape[1])):
        try:
            checked_cards(rows[row].tolist())
        except InputError as error:
            raise InputError(f"row {first + row}: {error}") from None


@cache
def _kernel() -> Any:
    """A function of rows and an array for their classes. It returns how many rows were valid."""
    try:
        path = build_library("classify", [Unit(C_SRC / "classify.c", "C")])
    except (Unavailable, Fault) as reason:
        log.warning("testbed.poker.evaluate is using NumPy, which is slower: %s", reason)
        for size in (5, 6, 7):  # making the oracle's tables takes locks, so it must happen here
            oracle_for(HOLDEM).classes(np.arange(size, dtype=np.uint8)[None])
        return None
    ffi = ffi_for(
        "void classify_init(void); size_t classify(const void *, int, size_t, int, void *);"
    )
    library: Any = ffi.dlopen(str(path))
    library.classify_init()
    return lambda rows, out: library.classify(
        ffi.from_buffer(rows), rows.itemsize, *rows.shape, ffi.from_buffer(out)
    )
