"""Random hands, as an array."""

import operator
import secrets

from testbed.poker.rules import compiled
from testbed.poker.rules.dealing import deal_series
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, variant_named
from testbed.util.errors import InputError
from testbed.util.system import no_fork

_MOST_HANDS = 2**32  # a row's random bits come from its number, which has 32 bits


def deal(n: int, *, variant: str | Variant = HOLDEM.name, seed: int | None = None) -> Hands:
    """`n` random hands, as the rows of a `uint8` array that is ready for `evaluate`.

    Each row is dealt from a whole deck. With a `seed`, the rows are the same on every machine, and
    a longer array starts with the rows of a shorter one. Without, each call gives new hands.

    >>> deal(1000, variant="omaha", seed=1).shape
    (1000, 9)
    """
    if not hasattr(n, "__index__") or not 0 <= n <= _MOST_HANDS:
        raise InputError(f"n must be an integer from 0 to {_MOST_HANDS:,}, not {n!r:.60}")
    if seed is not None and (not hasattr(seed, "__index__") or seed < 0):
        raise InputError(f"seed must be an integer of 0 or more, not {seed!r:.60}")
    with no_fork:
        variant = variant_named(variant)
        compiled.load()
    key = secrets.randbits(128) if seed is None else operator.index(seed)
    return deal_series(variant, [key], operator.index(n))
