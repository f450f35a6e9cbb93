"""What the checks and the workloads need from an evaluator, however it is written."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.poker.evaluators.batch_hooks import BatchHook
from testbed.poker.evaluators.loops import Loops
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant

# Of any integer type; or objects, such as integers of over 64 bits, which have `==`, `<` and `>`.
Values: TypeAlias = NDArray[Any]

#: In what decode gives, the place of a card that does not play.
NO_CARD = -1
# To touch its tables, an evaluator that may be slow gets ten parts of 100 hands, or fewer parts.
_PARTS_TO_TOUCH_TABLES, _SECONDS_TO_TOUCH_TABLES = 10, 0.2


@dataclass(frozen=True)
class Copier:
    """The ability to copy a partly built hand. An evaluator has it if it has addcard."""

    #: As `Adapter.values`, but each is a copy of its head with the tail added, evaluated twice.
    values: Callable[[Hands], Values]
    #: As `Adapter.values`, but neighbouring rows with one head may be built from copies of it.
    values_in_runs: Callable[[Hands], Values]
    #: Whether `values` also detects a write outside the hand, and so is worth trying on every hand.
    guards_memory: bool = False


@dataclass(frozen=True)
class Ranker:
    """The hooks rank and ranktran. Without ranktran, the evaluator's ranks are the testbed's."""

    rank: Callable[[int], int]
    ranktran: Callable[[int], int] | None

    def ranks(self, hands: Hands, values: Values) -> NDArray[np.int64]:
        """For each hand's value, what rank gives, and what ranktran makes of that.

        The second is 0 if the first is outside 0..9.
        """
        current_case = heartbeat.current().current_case("ranking", hands[0].tolist())
        ranks, ranktran = [], self.ranktran or int
        for current_case[:], value in zip(rows_of(hands), values.tolist(), strict=True):
            own = self.rank(value)
            ranks.append((own, ranktran(own) if own in range(10) else 0))
        return np.array(ranks)


@dataclass(frozen=True)
class Decoder:
    """The hook decode."""

    #: For each hand, six numbers: the rank that decode gives, its cards, and NO_CARD to fill.
    decodings: Callable[[Hands], NDArray[np.int64]]
    #: A C header's decode may give the rank alone.
    gives_cards: bool = True


class Adapter(ABC):
    """One evaluator, playing one variant. Use it only inside `started`."""

    loops: Loops

    # The optional abilities.
    batch_hooks: Sequence[BatchHook] = ()
    copier: Copier | None = None
    ranker: Ranker | None = None
    decoder: Decoder | None = None
    #: Set if the evaluator only compares hands, in which case its values cannot be shown. For each
    #: row of two hands, this gives 1 if the first is the greater, -1 if the second is, or else 0.
    comparator: Callable[[Hands], Values] | None = None

    cleanup_activity = "running cleanup"

    def __init__(self, name: str, lower_wins: bool, variant: Variant) -> None:
        self.name, self.lower_wins, self.variant = name, lower_wins, variant
        #: Facts for the report.
        self.details: dict[str, str] = {}

    def init(self) -> object:
        """Returns 0 for success."""
        return 0

    def cleanup(self) -> None:
        return

    @abstractmethod
    def values(self, hands: Hands) -> Values:
        """The value of each row. With hooks: addcard for each of its cards, and then evaluate."""

    def touch_tables(self, hands: Hands) -> None:
        """Evaluate enough of these to bring the lookup tables into memory. Keep nothing."""
        for part in parts_to_touch_tables(hands):
            self.values(part)

    def signs(self, first: Values, second: Values) -> NDArray[np.int8]:
        """For each two values, 1 if the first is larger, -1 if it is smaller, or else 0."""
        return np.asarray((first > second).astype(np.int8) - (first < second))

    def ties(self, first: Values, second: Values) -> NDArray[np.bool_]:
        """`first == second`, but quick even if comparing takes a call of the evaluator."""
        return np.asarray(
            self.signs(first, second) == 0 if first.dtype == object else first == second
        )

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


def as_array(values: Sequence[int]) -> Values:
    try:
        return np.array(values, dtype=np.int64)
    except OverflowError:
        return np.array(values, dtype=object)


def rows_of(hands: Hands) -> list[bytes]:
    rows: list[bytes] = np.ascontiguousarray(hands).view(f"V{hands.shape[1]}").ravel().tolist()
    return rows


def parts_to_touch_tables(hands: Hands) -> Iterator[Hands]:
    """The clock starts after the first part, which may have had to build the tables."""
    first, *others = np.split(hands[: 100 * _PARTS_TO_TOUCH_TABLES], _PARTS_TO_TOUCH_TABLES)
    yield first
    deadline = time.monotonic() + _SECONDS_TO_TOUCH_TABLES
    yield from takewhile(lambda _: time.monotonic() < deadline, others)
