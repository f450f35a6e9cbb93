"""What the checks and the workloads need from an evaluator, however it is written."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.core import heartbeat
from testbed.poker.rules.oracle import Hands
from testbed.poker.rules.variants import Variant

# Of any integer type; or Python integers, for values that need more than 64 bits.
Values: TypeAlias = NDArray[Any]

BATCH_ROWS = 4096
#: When hands share their first cards (the head), this many are added to each (the tail).
TAIL_CARDS = 3


class Loop(NamedTuple):
    """A timed loop. `run` returns the sum of the values, exact in the low `checksum_bits`."""

    run: Callable[[], int]
    #: Whether it goes through a batch hook.
    batch: bool = False
    checksum_bits: int = 64


class Loops(ABC):
    """The timed loops, one for each workload. Each is prepared before the clock starts."""

    #: The number of cards in each of the heads that `enumerate` takes.
    head_size: int
    #: A workload is sampled if all of it would take more seconds than this.
    complete_within: float

    @abstractmethod
    def deal(self, hands: Hands) -> Loop:
        """Build each hand from its cards, and evaluate it."""

    @abstractmethod
    def prebuilt(self, hands: Hands) -> Loop:
        """Evaluate hands that were built beforehand."""

    @abstractmethod
    def enumerate(self, heads: Hands) -> Loop:
        """Build each head once, and evaluate every hand that completes it."""

    @abstractmethod
    def showdown(self, tables: Hands) -> Loop:
        """Build each board once, and evaluate it with each player's hole cards."""

    @abstractmethod
    def latency(self, hands: Hands) -> Loop:
        """As `deal`, but no hand is started before the last one's value is known."""

    @abstractmethod
    def call(self, hands: Hands) -> Loop:
        """As `prebuilt`, with one call from Python for each hand."""


class Adapter(ABC):
    """One evaluator, playing one variant. Use it only inside `started`."""

    name: str
    lower_wins: bool
    variant: Variant
    #: The batch hooks that the evaluator has, by the names that its author knows.
    batch_hooks: tuple[str, ...]
    decodes_rank: bool
    decodes_cards: bool
    #: Whether `values_from_copies` also detects writes outside the hand.
    guards_memory: bool
    #: Facts for the report.
    details: dict[str, str]
    loops: Loops

    @abstractmethod
    def init(self) -> object: ...

    @abstractmethod
    def cleanup(self) -> None: ...

    @abstractmethod
    def values(self, hands: Hands) -> Values:
        """For each row: addcard for each of its cards, and then evaluate."""

    @abstractmethod
    def values_from_copies(self, hands: Hands) -> Values:
        """The same, but each hand is a copy of its head with the tail added, evaluated twice."""

    @abstractmethod
    def batch_values(self, hook: str, hands: Hands, size: int = BATCH_ROWS) -> Values:
        """The same through a batch hook, with `size` hands in each call."""

    @abstractmethod
    def rank(self, value: int) -> int: ...

    @abstractmethod
    def ranktran(self, rank: int) -> int: ...

    @abstractmethod
    def decodings(self, hands: Hands) -> NDArray[np.int64]:
        """For each row, six numbers: the rank that decode gives, and then its five cards."""

    @abstractmethod
    def touch_tables(self, hands: Hands) -> None:
        """Evaluate enough of these to bring the evaluator's tables into memory. Keep nothing."""

    @contextmanager
    def started(self, *, again: bool = False) -> Iterator[None]:
        """Run init. If that succeeds, run cleanup at the end, whatever happens in between."""
        heartbeat.doing("running init again after cleanup" if again else "running init")
        try:
            status = self.init()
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
        heartbeat.doing("running cleanup")
        self.cleanup()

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


def rows_of(hands: Hands) -> Iterator[bytes]:
    data, width = hands.tobytes(), hands.shape[1]
    return (data[start : start + width] for start in range(0, len(data), width))
