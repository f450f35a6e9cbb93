"""The timed loops that every adapter has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from testbed.poker.rules.oracle import Hands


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
