"""Verifying the sum of the values that a timed loop returns."""

from functools import cache

import numpy as np

from testbed.poker.adapters.adapter import Adapter
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.workloads.inputs import Sample


def total_value(sample: Sample, adapter: Adapter, seed: int) -> int:
    """The check has shown that a class has one value, so one hand of each gives them all."""
    present, known = np.flatnonzero(sample.hands_per_class), _values_by_class(adapter)
    classes, counts = present.tolist(), sample.hands_per_class[present].tolist()
    if new := [each for each in classes if each not in known]:
        values = adapter.values(one_hand_per_class(adapter.variant, seed)[new])
        known.update(zip(new, values.tolist(), strict=True))
    return sum(known[each] * count for each, count in zip(classes, counts, strict=True))


@cache
def _values_by_class(adapter: Adapter) -> dict[int, int]:
    """Filled as classes turn up, since a slow evaluator would take seconds over them all."""
    return {}
