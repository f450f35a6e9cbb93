"""Evaluators with planted mistakes, in forms that are quick to check.

`Planted` is a function of whole arrays of hands. `by_case` puts many mistakes in one C header.
"""

from types import SimpleNamespace

import numpy as np

from support import QUICK
from testbed import Settings
from testbed.loading.selection import select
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

    timed = conventions = None


def check_here(plugin, variant=()):
    """The quick check without a worker. The plugin must not crash, or depend on being new."""
    (entrant,) = select([plugin], Settings(variant=variant))
    suite, loaded, _ = entrant.source.load()
    return suite.check(loaded, QUICK)


# With this in a header and `read_case()` in its init, one build serves many tests.
READS_CASE = """
    #include <stdlib.h>
    static unsigned long long the_case;
    static int read_case(void) { return the_case = strtoull(getenv("CASE"), NULL, 0), 0; }
"""


def by_case(cases, part, usual, cast=""):
    """A C expression: the `part` of the case that the variable CASE numbers, or else `usual`."""
    own = {number: case[part] for number, case in enumerate(cases) if part in case}
    choices = "".join(f"the_case == {number} ? {cast}({code}) : " for number, code in own.items())
    return f"({choices}{cast}({usual}))"
