"""BIT: bit operations on suit masks, with no tables.

A hand is a mask of faces for each suit. ANDs and ORs of the four give the faces held once, twice,
three and four times; shifts find straights and a bit count finds flushes.
"""

import testbed
from testbed.poker import Header

plugin = Header(
    testbed.C_SRC / "evaluators" / "BIT_eval.h",
    summary="Bit operations on a mask for each suit, with no tables",
    revision="1",
    variants=("holdem",),
)
