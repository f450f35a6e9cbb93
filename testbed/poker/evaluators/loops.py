"""The timed loops that every adapter has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from testbed.poker.rules.hands import Hands


class Loop(NamedTuple):
    """A timed loop. `run` returns the sum of the values."""

    run: Callable[[], int]
    #: Whether it goes through a batch hook.
    batch: bool = False
    #: The sum wraps at this many bits, which are at least as many as a value has. None: never.
    checksum_bits: int | None = None

    def sums_to(self, checksum: int, right: int) -> bool:
        error = checksum - right
        return not (error % 2**self.checksum_bits if self.checksum_bits else error)


class Transfer(Protocol):
    """Sending one pass's hands to another process, and fetching their values."""

    def around(self) -> AbstractContextManager[object]:
        """The block is the pass itself."""

    def seconds_of_work(self, seconds: float) -> float:
        """The time outside the block that counts, given the `seconds` inside it."""


class CallLoop(NamedTuple):
    """A timed loop over a function. Its values may not be numbers, so they are kept, not summed."""

    #: A row of cards for each call.
    calls: Hands
    hand_count: int
    run: Callable[[], None]
    #: Afterwards, this gives what each call returned.
    returned: Callable[[], Any]
    transfer: Transfer | None = None
    batch: bool = False


class Loops(ABC):
    """The timed loops, one for each workload. Each is prepared before the clock starts."""

    #: The number of cards in each of the heads that `enumerate` takes.
    head_size: int
    #: `enumerate` is sampled if all of it would take more seconds than this.
    complete_within: float
    #: The workloads that the evaluator takes no part in.
    left_out: Collection[str] = ()

    @abstractmethod
    def deal(self, hands: Hands) -> Loop | CallLoop:
        """Build each hand from its cards, and evaluate it."""

    @abstractmethod
    def prebuilt(self, hands: Hands) -> Loop | CallLoop:
        """Evaluate hands that were built beforehand."""

    @abstractmethod
    def enumerate(self, heads: Hands) -> Loop | CallLoop:
        """Build each head once, and evaluate every hand that completes it."""

    @abstractmethod
    def showdown(self, tables: Hands) -> Loop | CallLoop:
        """Build each board once, and evaluate it with each player's hole cards."""

    @abstractmethod
    def latency(self, hands: Hands) -> Loop | CallLoop:
        """As `deal`, but no hand is started before the last one's value is known."""

    @abstractmethod
    def call(self, hands: Hands) -> Loop | CallLoop:
        """As `prebuilt`, with one call from Python for each hand."""

    def split_by_hook(self) -> dict[str, Callable[[Hands], Loop]]:
        """The loops for `Loader.split_by_hook`, if there are hooks. None uses a batch hook.

        Only "evaluate" and "together" have values to sum.
        """
        return {}
