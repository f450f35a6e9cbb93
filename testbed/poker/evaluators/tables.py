"""Tables, as the batch hook evaluate_tables takes them.

A table is a row of: the number of players, the board, and the hole cards of each seat.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from testbed.poker.rules.dealing import seats
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant, board_size


def takes_tables(hook: str) -> bool:
    """The other batch hooks take hands."""
    return hook.removeprefix("pet_") == "evaluate_tables"


def value_count(hook: str, rows: Hands) -> int:
    """How many values the hook must give for these rows."""
    return int(rows[:, 0].sum()) if takes_tables(hook) else len(rows)


def tables_of_hands(variant: Variant, hands: Hands) -> Hands:
    """The same hands in the same order. Neighbours with one board share a table until it is full.

    The empty seats hold the hole cards of the hands that follow.
    """
    count, board, hole = len(hands), board_size(variant), variant.hole_cards
    most, cards = seats(variant), np.append(hands, np.zeros(8, dtype=np.uint8))
    boards = _items(cards, count, "<u8", variant.cards) & np.uint64(256**board - 1)
    starts = np.flatnonzero(np.append(True, boards[1:] != boards[:-1]))
    needed = (np.diff(starts, append=count) + most - 1) // most  # tables, for each run of a board
    firsts = np.repeat(starts - most * (needed.cumsum() - needed), needed)
    firsts += most * np.arange(len(firsts))  # the first hand of each table

    holes = np.zeros(count + most, dtype=f"V{hole}")
    holes[:count] = _items(cards[board:], count, holes.dtype, variant.cards)
    tables = np.empty(len(firsts), dtype=f"u1, V{board}, V{most * hole}")
    tables["f0"] = np.diff(firsts, append=count)
    tables["f1"] = _items(cards, count, f"V{board}", variant.cards)[firsts]
    tables["f2"] = _items(holes, count, f"V{most * hole}", hole)[firsts]
    return tables.view(np.uint8).reshape(len(firsts), -1)


def _items(memory: NDArray[Any], count: int, dtype: DTypeLike, stride: int) -> NDArray[Any]:
    """An item every `stride` bytes. NumPy handles these far faster than short rows of bytes."""
    return np.ndarray(count, dtype, memory, strides=stride)
