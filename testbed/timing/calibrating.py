"""Watching one long loop over random cases, to learn how an entrant must be timed.

A round is far shorter than the loop that a user would write. To give the same figure, it must come
after the entrant's speed has settled, and it must hold its share of the entrant's pauses. And its
turns must be long enough that the entrant's tables are in the processor's caches.
"""

import math
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from statistics import median
from timeit import timeit
from typing import NamedTuple

from testbed.model.suite import Task, Workload
from testbed.timing.disturbances import reference_seconds
from testbed.timing.passes import Pass, lead_in, random_pass

#: The lengths that a turn may have, as multiples of the shortest.
STRETCHES = (1, 4, 16)
_TRIES_AT_REFILLING = 9
# Other entrants' turns take the place of about so many bytes in the caches, and so many seconds.
_BYTES_BETWEEN_TURNS, _SECONDS_BETWEEN_TURNS = 2**23, 0.003

_LONGEST_SECONDS = 15.0
# An entrant has settled once it is no slower than at the end, and no faster, by these factors.
_SETTLED_WITHIN, _SLOWING_DOWN = 1.05, 1.2
# Other programs that share the caches can keep it this much slower. So that counts as settled too,
# unless it has gained by the second factor over the last two windows.
_DRIFT_WITHIN, _LEAST_GAIN = 1.15, 1.03
# Passes are judged in windows. Each is this share of all before it, or else the smallest.
_WINDOW_SHARE, _SMALLEST_WINDOW = 0.5, 3
# A warm-up has up to so many passes more than it is seen to need.
_CHEAP_PASSES = 80
# A pass that takes so many times as long as usual has a pause. Other programs alone can double it.
_PAUSE_FACTOR = 4
# Pauses that make up less of the time than this need no longer rounds.
_LEAST_SHARE_OF_PAUSES = 0.05
# In seconds. The machine itself now and then causes a shorter one.
_SHORTEST_LONE_PAUSE = 0.03


class Observation(NamedTuple):
    """One pass of the loop."""

    #: The items that were asked for. A bulk case may hold a few more.
    items: int
    seconds_per_item: float
    #: The time of a fixed piece of work just afterwards, which shows how busy the machine was.
    reference_seconds: float


class _Pause(NamedTuple):
    seconds: float
    #: Of the pass that had it.
    number: int
    items_before: int


@dataclass(frozen=True)
class Calibration:
    passes: Sequence[Observation]
    #: The seconds that making and verifying the cases take for each item.
    overhead_per_item: float = 0.0

    @cached_property
    def usual_seconds_per_item(self) -> float:
        """Of the settled entrant on a quiet machine, apart from its pauses."""
        times = sorted(each.seconds_per_item for each in self._last_third)
        return times[len(times) // 4]

    @property
    def warm_up(self) -> Sequence[Observation]:
        """The passes until its speed has settled, and past a pause that comes only once."""
        lone_pause = self._lone_pause
        return self.passes[: lone_pause.number + 2 if lone_pause else self._passes_to_settle]

    @cached_property
    def _passes_to_settle(self) -> int:
        """Until well after the speed has been the final one for two windows in a row.

        A busy machine makes a window slow too. So a window is unsettled only if it also differs
        from the last passes when each is set against its reference.
        """

        def against_reference(passes: Sequence[Observation]) -> float:
            return median(each.seconds_per_item / each.reference_seconds for each in passes)

        start, unsettled, settled_windows, times = 1, 0, 0, [math.inf] * 2
        while settled_windows < 2 and (end := _end_of_window(start)) <= len(self.passes):
            window = self.passes[start:end]
            times.append(median(each.seconds_per_item for each in window))
            plain = times[-1] / self.usual_seconds_per_item
            ratios = plain, against_reference(window) / against_reference(self._last_third)
            has_stopped_gaining = start > _CHEAP_PASSES and times[-3] < _LEAST_GAIN * times[-1]
            within = _DRIFT_WITHIN if has_stopped_gaining else _SETTLED_WITHIN
            if min(ratios) <= within and max(ratios) >= 1 / _SLOWING_DOWN:
                settled_windows += 1
            else:
                unsettled, settled_windows = end, 0
            start = end
        # The last few percent of a gain are lost in the noise, and a few more passes cost little.
        return max(1, math.ceil(1.5 * unsettled) + min(_CHEAP_PASSES, len(self.passes) // 16))

    @property
    def items_between_pauses(self) -> int:
        """The mean, for the longest pauses that recur. It is 0 if there are none that matter."""
        if len(self._pauses) < 2 or self._lone_pause:
            return 0
        long = [each for each in self._pauses if each.seconds > self._pauses[1].seconds / 3]
        in_all = len(long) * median(each.seconds for each in long)  # one freak must not decide
        if in_all < _LEAST_SHARE_OF_PAUSES * self._seconds:
            return 0
        places = [each.items_before for each in long]
        return (max(places) - min(places)) // (len(places) - 1)

    @property
    def is_long_enough(self) -> bool:
        """Whether it has been settled for a while, and a lone pause has had time to recur."""
        lone_pause = self._lone_pause
        may_recur = lone_pause and lone_pause.seconds > 2 * _LEAST_SHARE_OF_PAUSES * self._seconds
        return self._passes_to_settle < 0.7 * len(self.passes) and not may_recur

    @property
    def _last_third(self) -> Sequence[Observation]:
        return self.passes[2 * len(self.passes) // 3 :]

    @property
    def _seconds(self) -> float:
        return sum(each.items * each.seconds_per_item for each in self.passes)

    @cached_property
    def _pauses(self) -> list[_Pause]:
        """Those that came after the speed had settled, the longest first."""
        usual, pauses, items = self.usual_seconds_per_item, [], 0
        for number, each in enumerate(self.passes):
            if number >= self._passes_to_settle and each.seconds_per_item > _PAUSE_FACTOR * usual:
                pauses.append(_Pause((each.seconds_per_item - usual) * each.items, number, items))
            items += each.items
        return sorted(pauses, reverse=True)

    @property
    def _lone_pause(self) -> _Pause | None:
        """One that is far longer than any other, as when a table is made on first use."""
        longest, second = [*(each.seconds for each in self._pauses), 0.0, 0.0][:2]
        return self._pauses[0] if longest > max(3 * second, _SHORTEST_LONE_PAUSE) else None


def calibrate(task: Task, workload: Workload, pass_seconds: float, seconds: float) -> Calibration:
    """Run passes for at least `seconds` on the clock, and until the entrant's speed is known."""
    passes, items, start = list[Observation](), items_for(task, workload, 0), time.monotonic()
    latest = deque[tuple[Pass, float]](maxlen=_SMALLEST_WINDOW)
    while True:
        began = time.monotonic()
        one = random_pass(task, workload, len(passes), items)
        seconds_per_item, now = _seconds_per_item(one), time.monotonic()
        passes.append(Observation(items, seconds_per_item, reference_seconds()))
        latest.append((one, now - began - seconds_per_item * one.items))
        if passes[1:] and now - start > seconds:
            if Calibration(passes).is_long_enough or now - start > _LONGEST_SECONDS:
                # The rounds verify every pass. Here, that is done only to learn how long it takes.
                overhead = min((s + timeit(p.verify, number=1)) / p.items for p, s in latest)
                return Calibration(passes, max(0.0, overhead))
            seconds = 1.2 * (now - start)
        quickest = min(each.seconds_per_item for each in passes[-_SMALLEST_WINDOW:])
        items = min(4 * items, items_for(task, workload, pass_seconds / quickest))


def refill_seconds(task: Task, workload: Workload, items: int, first_pass: int) -> dict[int, float]:
    """For a turn of `items` times each of the shorter STRETCHES, the seconds per item it loses.

    While an entrant waits for its turn, its lookup tables leave the processor's caches. In one long
    loop they would stay. So after such a wait, a pass of each length is run without a break, and
    the shorter ones are set against the last.
    """
    numbers, losses = count(first_pass), defaultdict[int, list[float]](list)
    sizes = {stretch: min(stretch * items, workload.size) for stretch in STRETCHES}
    other_memory = b"-" * _BYTES_BETWEEN_TURNS
    for _ in range(_TRIES_AT_REFILLING):
        passes = {s: random_pass(task, workload, next(numbers), n) for s, n in sizes.items()}
        time.sleep(_SECONDS_BETWEEN_TURNS)
        other_memory.find(0)
        if first := lead_in(task, workload, next(numbers), items):
            first.time()
        *shorter, longest = map(_seconds_per_item, passes.values())
        for stretch, seconds in zip(STRETCHES, shorter, strict=False):
            losses[stretch].append(seconds - longest)
    return {stretch: median(each) for stretch, each in losses.items()}


def items_for(task: Task, workload: Workload, wanted: float) -> int:
    """The nearest size that a pass may have."""
    return min(max(math.ceil(wanted), workload.smallest if task.bulk else 1, 1), workload.size)


def _seconds_per_item(one: Pass) -> float:
    return max(one.time().total / one.items, 1e-15)


def _end_of_window(start: int) -> int:
    return start + max(_SMALLEST_WINDOW, int(_WINDOW_SHARE * start))
