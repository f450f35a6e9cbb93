"""A batch hook, which evaluates many hands in one call, and the arrays that it is given.

evaluate_tables takes poker tables, and the other batch hooks take hands. A table is a row of: the
number of players, the board, and the hole cards of each seat.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.poker.rules.dealing import tables_of_hands
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.text import counted

BATCH_ROWS = 4096
_LARGE_BATCH_ROWS = 65_536  # with fewer, Python's calls are much of a fast evaluator's check
#: In bytes. An address that is a multiple of this suits every vector instruction.
ALIGNMENT = 64


class Offsets(NamedTuple):
    """How many bytes past a multiple of ALIGNMENT a batch hook's input and output start."""

    input: int = 0
    output: int = 0


ALIGNED = Offsets()


@dataclass(frozen=True)
class BatchHook:
    #: As its author knows it: `evaluate_batch` in C, and `pet_evaluate_batch` in Python.
    name: str
    variant: Variant
    #: Calls the hook once. It is given the rows, how many values are due, and the offsets.
    call: Callable[[Hands, int, Offsets], NDArray[Any]]
    #: The types of the hook's input and output allow any multiples of these.
    smallest_offsets: Offsets
    #: Whether the hook may be compiled again for each new size of batch, as under JAX's `jit`.
    may_compile_each_size: bool = False

    @property
    def takes_tables(self) -> bool:
        return self.name.endswith("evaluate_tables")

    def value_count(self, rows: Hands) -> int:
        """How many values the hook must give for these rows."""
        return int(rows[:, 0].sum()) if self.takes_tables else len(rows)

    def in_words(self, rows: int, offsets: Offsets) -> str:
        """`(9 hands; input 1 byte past a 64-byte boundary)`."""
        moved = [f"{side} {counted(n, 'byte')}" for side, n in offsets._asdict().items() if n]
        where = f"; {' and '.join(moved)} past a {ALIGNMENT}-byte boundary" if moved else ""
        return f"({counted(rows, 'table' if self.takes_tables else 'hand')}{where})"

    def one_batch(self, rows: Hands, offsets: Offsets = ALIGNED) -> NDArray[Any]:
        """The values from one call of the hook, on its hands or tables. There may be none."""
        activity = f"running {self.name} {self.in_words(len(rows), offsets)}"
        count = self.value_count(rows)
        if len(rows):
            is_batch = len(rows) > 1 or count > 1 or offsets != ALIGNED
            first = rows[0, 1 : 1 + self.variant.cards] if self.takes_tables else rows[0]
            heartbeat.current().current_case(f"{activity} on", first.tolist(), batch=is_batch)
        else:
            heartbeat.doing(activity)
        return self.call(rows, count, offsets)

    def values(self, hands: Hands) -> NDArray[Any]:
        """The value of each hand, from calls of a convenient size."""
        count, size = len(hands), _LARGE_BATCH_ROWS
        if heartbeat.current().single_cases:
            size = 1
        elif self.may_compile_each_size:  # the last batch is filled up with repeats
            size = BATCH_ROWS
            hands = np.resize(hands, (count + -count % size, hands.shape[1]))
        batches = (hands[start : start + size] for start in range(0, len(hands), size))
        if self.takes_tables:
            batches = (tables_of_hands(self.variant, batch) for batch in batches)
        first, *more = map(self.one_batch, batches)
        return (np.concatenate([first, *more]) if more else first)[:count]


def aligned_bytes(size: int, offset: int = 0) -> NDArray[np.uint8]:
    """Zeros that start `offset` bytes past a multiple of ALIGNMENT."""
    spare = np.zeros(size + ALIGNMENT, dtype=np.uint8)
    return spare[(offset - spare.ctypes.data) % ALIGNMENT :][:size]
