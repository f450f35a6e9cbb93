"""Evaluators that are a function of whole arrays of hands, so that checking one takes no time."""

from types import SimpleNamespace

import numpy as np

from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.convention import Convention
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.rules.variants import variant_named


def right(variant, hands):
    return variant.oracle.classes(hands).astype(np.int64)


class Planted(Adapter):
    """Its values come from `values(variant, hands)`."""

    def __init__(self, variant, values):
        super().__init__("XYZ", False, variant_named(variant))
        self._values = values

    def values(self, hands):
        return self._values(self.variant, hands).astype(np.int64)


class PlantedComparator(FunctionAdapter):
    """Its answers come from `compare(variant, first_hands, second_hands)`."""

    def __init__(self, variant, compare):
        about = SimpleNamespace(name="XYZ", lower_wins=False, convention=Convention(compares=True))
        super().__init__(about, variant_named(variant))
        self._compare = compare

    def call(self, calls):
        return self._compare(self.variant, *np.hsplit(calls, 2)).tolist()

    timed = None
