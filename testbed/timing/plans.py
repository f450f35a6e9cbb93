"""What a round holds for one entrant, and making that the same for entrants of like speed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from testbed.model.suite import Workload
from testbed.timing.calibrating import STRETCHES
from testbed.timing.schedules import Schedule

#: Even if making its cases takes most of the time, an entrant that is quick gets so many turns.
FEWEST_TURNS = 4
_PAUSES_IN_A_ROUND, _MOST_TURNS_WITH_PAUSES = 2, 64
# Calibration may be wrong by almost this factor about the speed of an entrant.
_LIKE_SPEED = 2.5


@dataclass(frozen=True)
class Plan:
    """How one entrant runs one workload, the same in every round."""

    workload: Workload
    #: In a turn, if each is a new random draw. Otherwise in the whole round.
    items: int
    at_random: bool = False
    #: Whether the round's cases must be made by another process. See `solver_cases.py`.
    uses_solver: bool = False
    # The rest are only for random draws.
    turns: int = 1
    #: As in calibration. `items` does not show it, since a turn has a least and a greatest size.
    seconds_per_item: float = 1.0
    #: Whether its cases go to another process.
    is_sent: bool = False
    #: The size of each pass that comes before the first turn.
    warm_up: Sequence[int] = ()
    items_between_pauses: int = 0
    #: By this factor, `final_plans` makes the turns longer and fewer.
    stretch: int = 1
    #: From `refill_seconds`, for the entrant's later workloads.
    losses: Mapping[int, float] = field(default_factory=dict, compare=False)


def final_plans(plans: Sequence[Plan], schedule: Schedule) -> list[Plan]:
    """From several entrants' own plans for one workload. Those of like speed get the same plan.

    A longer turn or a longer warm-up makes an entrant a little faster in every round. No interval
    would show that, and two copies of one entrant would not tie. A program's turns are far longer
    than any other entrant needs, so programs share their plans only with each other.
    """
    drawn = sorted((each for each in plans if each.at_random), key=attrgetter("seconds_per_item"))
    kinds = ([each for each in drawn if each.is_sent == is_sent] for is_sent in (False, True))
    groups = [group for kind in kinds if kind for group in _of_like_speed(kind)]
    shared: dict[int, Plan] = {}
    for group in groups:
        shared |= dict.fromkeys(map(id, group), _for_all(group, schedule))
    return [shared.get(id(each), each) for each in plans]


def _of_like_speed(plans: Sequence[Plan]) -> list[Sequence[Plan]]:
    """Plans in order of speed, in groups. A cut is at the widest step, to keep twins together."""
    times = [each.seconds_per_item for each in plans]
    if times[-1] <= _LIKE_SPEED * times[0]:
        return [plans]
    cut = max(range(1, len(plans)), key=lambda n: times[n] / times[n - 1])
    return _of_like_speed(plans[:cut]) + _of_like_speed(plans[cut:])


def _for_all(group: Sequence[Plan], schedule: Schedule) -> Plan:
    items, size = _items_in_a_turn(group, schedule), group[0].workload.size
    warm_up = max((each.warm_up for each in group), key=sum)
    # A long warm-up would be wasted on a short round.
    in_a_round = max(min(each.items * each.turns for each in group), sum(warm_up) // 4)
    # A whole number of gaps has the same number of pauses, wherever it begins.
    if gap := max(each.items_between_pauses for each in group):
        in_a_round = gap * max(_PAUSES_IN_A_ROUND, round(in_a_round / gap))
        turns = max(min(in_a_round // items, _MOST_TURNS_WITH_PAUSES), math.ceil(in_a_round / size))
        items = math.ceil(in_a_round / turns)
    else:
        items = min(items, size)
        turns = max(round(in_a_round / items), min(FEWEST_TURNS, *(each.turns for each in group)))
    return replace(
        group[0], items=items, turns=turns, warm_up=warm_up, items_between_pauses=gap, stretch=1
    )


def _items_in_a_turn(group: Sequence[Plan], schedule: Schedule) -> int:
    items = max(each.items * each.stretch for each in group)
    least, most = min(each.stretch for each in group), max(each.stretch for each in group)
    # Two versions that both need long turns lose alike in shorter ones. That hardly moves their
    # ratio, and gives it a far narrower interval.
    if schedule.is_for_two_versions and least > 1 and most > STRETCHES[1]:
        return math.ceil(items / STRETCHES[1])
    return items
