"""HSH: additive keys and a perfect hash that stays in cache, in OMPEval's family.

A card is a number and a hand is their sum. Suit counters in the sum flag a flush, which is looked
up by its faces. Any other hand's face key is hashed into a table of 128 KB.
"""

import testbed
from testbed.poker import Header

plugin = Header(
    testbed.C_SRC / "evaluators" / "HSH_eval.h",
    summary="Adds up card keys, and looks the sum up in a small hash table",
    revision="1",
    variants=("holdem",),
)
