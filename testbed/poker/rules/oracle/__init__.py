"""The true class of any hand, fast: a variant's rules, tabulated with NumPy.

There is one oracle for each rule about which cards may play. Read `base.py` first.
"""

from functools import cache

from testbed.poker.rules.oracle.any_five import AnyFiveOracle
from testbed.poker.rules.oracle.badugi import BadugiOracle
from testbed.poker.rules.oracle.base import Oracle
from testbed.poker.rules.oracle.omaha import OmahaOracle
from testbed.poker.rules.variant import Variant


@cache
def oracle_for(variant: Variant) -> Oracle:
    match variant.plays:
        case "any five":
            return AnyFiveOracle(variant)
        case "two hole cards":
            return OmahaOracle(variant)
        case "different faces and suits":
            return BadugiOracle(variant)
