"""Verifying what a timed loop returns: the sum of its values, or the values themselves.

The check has shown that a class has one value, so one hand of each gives them all.
"""

from functools import cache
from typing import Any

import numpy as np

from testbed.model.cards import Card
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.evaluators.loops import CallLoop
from testbed.poker.rules.hands import Indexes
from testbed.poker.workloads.inputs import Sample


def total_value(sample: Sample, adapter: Adapter, seed: int) -> int:
    present = np.flatnonzero(sample.hands_per_class)
    values, counts = _values_of(present, adapter, seed), sample.hands_per_class[present].tolist()
    return sum(value * count for value, count in zip(values, counts, strict=True))


def wrong_call(loop: CallLoop, adapter: Adapter, seed: int) -> tuple[tuple[Card, ...], ...]:
    """The hand or hands of the first call that was answered wrongly. There are none if none was."""
    assert isinstance(adapter, FunctionAdapter)
    given = adapter.understood(loop.calls, loop.returned)
    hands = loop.calls.reshape(len(given), -1, adapter.variant.cards)
    first, *second = (adapter.variant.oracle.classes(each) for each in hands.swapaxes(0, 1))
    if adapter.comparator:
        right = np.sign(first.astype(int) - second[0]) * (-1 if adapter.lower_wins else 1)
    else:
        present = np.flatnonzero(np.bincount(first))
        by_class = np.zeros(present[-1] + 1, dtype=object)
        by_class[present] = _values_of(present, adapter, seed)
        right = by_class[first]
    wrong = np.flatnonzero(given != right)
    return tuple(map(tuple, hands[wrong[0]].tolist())) if len(wrong) else ()


def _values_of(classes: Indexes, adapter: Adapter, seed: int) -> list[Any]:
    known = _values_by_class(adapter)
    if new := [each for each in classes.tolist() if each not in known]:
        values = adapter.values(one_hand_per_class(adapter.variant, seed)[new])
        known.update(zip(new, values.tolist(), strict=True))
    return [known[each] for each in classes.tolist()]


@cache
def _values_by_class(adapter: Adapter) -> dict[int, Any]:
    """Filled as classes turn up, since a slow evaluator would take seconds over them all."""
    return {}
