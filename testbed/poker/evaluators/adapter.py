"""What the checks and the workloads need from an evaluator, however it is written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.poker.evaluators.loops import Loops
from testbed.poker.evaluators.tables import tables_of_hands, takes_tables, value_count
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.text import counted

# Of any integer type; or objects, such as integers of over 64 bits, which have `==`, `<` and `>`.
Values: TypeAlias = NDArray[Any]

BATCH_ROWS = 4096
_LARGE_BATCH_ROWS = 16_384  # with fewer, Python's calls are much of a fast evaluator's check
#: For an evaluator that may be slow.
HANDS_TO_TOUCH_TABLES = 1000
#: In what decode gives, the place of a card that does not play.
NO_CARD = -1
#: In bytes. An address that is a multiple of this suits every vector instruction.
ALIGNMENT = 64


class Offsets(NamedTuple):
    """How many bytes past a multiple of ALIGNMENT a batch hook's input and output start."""

    input: int = 0
    output: int = 0


ALIGNED = Offsets()


class Adapter(ABC):
    """One evaluator, playing one variant. Use it only inside `started`."""

    name: str
    lower_wins: bool
    variant: Variant
    #: Facts for the report.
    details: dict[str, str]
    loops: Loops

    #: Whether a hand is built a card at a time, and so can be copied.
    has_hooks = True
    #: Whether the evaluator only compares two hands. Its values then cannot be shown.
    compares = False
    #: The batch hooks that the evaluator has, by the names that its author knows.
    batch_hooks: tuple[str, ...] = ()
    has_rank = has_ranktran = decodes_rank = decodes_cards = False
    #: Whether `values_from_copies` also detects writes outside the hand.
    guards_memory = False
    #: Whether a batch hook may be compiled again for each new size of batch, as under JAX's `jit`.
    may_compile_each_size = False
    cleanup_activity = "running cleanup"

    @abstractmethod
    def init(self) -> object: ...

    @abstractmethod
    def cleanup(self) -> None: ...

    @abstractmethod
    def values(self, hands: Hands) -> Values:
        """The value of each row. With hooks: addcard for each of its cards, and then evaluate."""

    @abstractmethod
    def touch_tables(self, hands: Hands) -> None:
        """Evaluate enough of these to bring the evaluator's tables into memory. Keep nothing."""

    def values_in_runs(self, hands: Hands) -> Values:
        """As `values`, but a run of rows with one head may all be built from copies of it."""
        return self.values(hands)

    def signs(self, first: Values, second: Values) -> NDArray[np.int8]:
        """For each two values, 1 if the first is larger, -1 if it is smaller, or else 0."""
        return np.asarray((first > second).astype(np.int8) - (first < second))

    def ties(self, first: Values, second: Values) -> NDArray[np.bool_]:
        """`first == second`, but quick even if comparing takes a call of the evaluator."""
        return np.asarray(
            self.signs(first, second) == 0 if first.dtype == object else first == second
        )

    # These six are called only if the attributes above say that the evaluator has what they need.

    def values_from_copies(self, hands: Hands) -> Values:
        """As `values`, but each is a copy of its head with the tail added, evaluated twice."""
        raise NotImplementedError

    def call_batch_hook(self, hook: str, rows: Hands, offsets: Offsets) -> Values:
        """The values from one call of a batch hook. The checks call it through `one_batch`."""
        raise NotImplementedError

    def smallest_offsets(self, hook: str) -> Offsets:
        """The types of the hook's input and output allow any multiples of these."""
        raise NotImplementedError

    def rank(self, value: int) -> int:
        raise NotImplementedError

    def ranktran(self, rank: int) -> int:
        """Without that hook, the evaluator's ranks are the testbed's."""
        raise NotImplementedError

    def decodings(self, hands: Hands) -> NDArray[np.int64]:
        """For each row, six numbers: the rank that decode gives, its cards, and NO_CARD to fill."""
        raise NotImplementedError

    @contextmanager
    def started(self, *, again: bool = False) -> Iterator[None]:
        """Run init. If that succeeds, run cleanup at the end, whatever happens in between."""
        heartbeat.doing("running init again after cleanup" if again else "running init")
        try:
            status = self.init()
        except Fault:
            raise
        except Exception as error:
            what = f"{self.name} raised {type(error).__name__}: {error}"
            raise heartbeat.fault("init", what) from None
        if isinstance(status, bool) or status != 0:
            what = f"{self.name} returned {status!r:.60}, where 0 means success,"
            raise heartbeat.fault("init", what)
        try:
            yield
        except BaseException:
            with suppress(Exception):  # the first fault is the one to report
                self.cleanup()
            raise
        heartbeat.doing(self.cleanup_activity)
        self.cleanup()

    def one_batch(self, hook: str, rows: Hands, offsets: Offsets = ALIGNED) -> Values:
        """The values from one call of a batch hook, on its hands or tables. There may be none."""
        activity = f"running {hook} {batch_in_words(hook, len(rows), offsets)}"
        if len(rows):
            is_batch = len(rows) > 1 or value_count(hook, rows) > 1 or offsets != ALIGNED
            first = rows[0, 1 : 1 + self.variant.cards] if takes_tables(hook) else rows[0]
            heartbeat.current().current_case(f"{activity} on", first.tolist(), batch=is_batch)
        else:
            heartbeat.doing(activity)
        return self.call_batch_hook(hook, rows, offsets)

    def batch_values(self, hook: str, hands: Hands) -> Values:
        """The values from a batch hook, in calls of a convenient size."""
        count, size = len(hands), _LARGE_BATCH_ROWS
        if heartbeat.current().single_cases:
            size = 1
        elif self.may_compile_each_size:  # the last batch is filled up with repeats
            size = BATCH_ROWS
            hands = np.resize(hands, (count + -count % size, hands.shape[1]))
        batches = (hands[start : start + size] for start in range(0, len(hands), size))
        if takes_tables(hook):
            batches = (tables_of_hands(self.variant, batch) for batch in batches)
        return np.concatenate([self.one_batch(hook, batch) for batch in batches])[:count]

    def ranks(self, hands: Hands, values: Values) -> NDArray[np.int64]:
        """For each hand's value, what rank gives, and what ranktran makes of that.

        The second is 0 if the first is outside 0..9.
        """
        current_case = heartbeat.current().current_case("ranking", hands[0].tolist())
        ranks = []
        for current_case[:], value in zip(rows_of(hands), values.tolist(), strict=True):
            own = self.rank(value)
            ranks.append((own, self.ranktran(own) if own in range(10) else 0))
        return np.array(ranks)


def as_array(values: Sequence[int]) -> Values:
    try:
        return np.array(values, dtype=np.int64)
    except OverflowError:
        return np.array(values, dtype=object)


def aligned_bytes(size: int, offset: int = 0) -> NDArray[np.uint8]:
    """Zeros that start `offset` bytes past a multiple of ALIGNMENT."""
    spare = np.zeros(size + ALIGNMENT, dtype=np.uint8)
    return spare[(offset - spare.ctypes.data) % ALIGNMENT :][:size]


def batch_in_words(hook: str, count: int, offsets: Offsets) -> str:
    """`(9 hands; input 1 byte past a 64-byte boundary)`."""
    moved = [f"{side} {counted(n, 'byte')}" for side, n in offsets._asdict().items() if n]
    where = f"; {' and '.join(moved)} past a {ALIGNMENT}-byte boundary" if moved else ""
    return f"({counted(count, 'table' if takes_tables(hook) else 'hand')}{where})"


def rows_of(hands: Hands) -> list[bytes]:
    rows: list[bytes] = np.ascontiguousarray(hands).view(f"V{hands.shape[1]}").ravel().tolist()
    return rows
