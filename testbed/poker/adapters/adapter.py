"""What the checks and the workloads need from an evaluator, however it is written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.core import heartbeat
from testbed.poker.adapters.loops import Loops
from testbed.poker.rules.oracle import Hands
from testbed.poker.rules.variants import Variant

# Of any integer type; or Python integers, for values that need more than 64 bits.
Values: TypeAlias = NDArray[Any]

BATCH_ROWS = 4096
#: When hands share their first cards (the head), this many are added to each (the tail).
TAIL_CARDS = 3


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
