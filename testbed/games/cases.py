"""Helpers for going through a game's cases: judging them, splitting them, and counting wins."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding, by_kind

Case = TypeVar("Case")
Result = TypeVar("Result")

_LONGEST_WAIT = 10  # times the CPU time that is allowed
_FEWEST_SHARDS = 64  # so that a small job still keeps every core busy
_Z_FOR_95_PERCENT = 1.9599639845400536  # the normal distribution's 97.5th percentile


def examine(cases: Sequence[Case], judge: Callable[[Case], object]) -> list[Finding]:
    """Call `judge` on every case, showing progress.

    Of the Faults that it raises, the result has the first of each kind, with a count of that kind.
    """
    found: list[Finding] = []
    for done, case in enumerate(cases):
        heartbeat.current().fraction_done = done / len(cases)
        heartbeat.doing(f"working on case {done + 1:,} of {len(cases):,}")
        try:
            judge(case)
        except Fault as fault:
            found = by_kind([*found, fault.finding])
            if fault.finding.kind == "compile":  # each later case would run the compiler again
                break
    heartbeat.doing("running")
    return found


def within(seconds: float, results: Iterable[Result], *, step: int = 1) -> list[Result]:
    """As many results as come in that much CPU time, rounded up to a multiple of `step`."""
    deadline, kept = time.process_time() + seconds, []
    # A solver that waits for another process uses hardly any CPU time of its own.
    latest = time.monotonic() + _LONGEST_WAIT * seconds
    for result in results:
        kept.append(result)
        if len(kept) % step == 0 and (time.process_time() > deadline or time.monotonic() > latest):
            break
    return kept


@dataclass(frozen=True)
class Shards:
    """`numbers` cut into ranges of at most `largest`, in the same way for any number of workers."""

    numbers: range
    largest: int

    def __len__(self) -> int:
        return math.ceil(len(self.numbers) / self._size)

    def __getitem__(self, shard: int) -> range:
        first = range(0, len(self.numbers), self._size)[shard]
        return self.numbers[first : first + self._size]

    @property
    def _size(self) -> int:
        return max(1, min(self.largest, math.ceil(len(self.numbers) / _FEWEST_SHARDS)))


def wilson_interval(won: int, played: int) -> tuple[float, float]:
    """A 95% interval for a win rate. Unlike the normal interval, it stays sound close to 100%."""
    z = _Z_FOR_95_PERCENT
    middle = (won + z * z / 2) / (played + z * z)
    reach = z * math.sqrt(won * (played - won) / played + z * z / 4) / (played + z * z)
    return max(0.0, middle - reach), min(1.0, middle + reach)
