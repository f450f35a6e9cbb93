"""OMA: Omaha, high with four to six hole cards, and low.

A batch is worked out in SIMD lanes, by logic on masks of the board's and the hole's faces, without
trying each pair of hole cards. One hand is the best of its pairs, from a table for its board.
"""

import testbed
from testbed.poker import Header

plugin = Header(
    testbed.C_SRC / "evaluators" / "OMA_eval.h",
    summary="Omaha: vector (SIMD) instructions for a batch, and tables for one hand",
    revision="1",
    variants=("omaha", "omaha5", "omaha6", "omaha-low", "omaha5-low"),
)
