"""VEC: many hands at once, with AVX-512, AVX2, NEON or portable vectors, and no tables.

Each 16-bit lane holds one suit of one hand. Logic on the four suits finds the groups, shifts find
the straight, and every rank is worked out in every lane, so there is no branch to mispredict.
Razz, stud-low and badugi have shorter kernels of their own, over the same lanes.
"""

import testbed
from testbed.poker import Header

plugin = Header(
    testbed.C_SRC / "evaluators" / "VEC_eval.h",
    summary="Vector (SIMD) instructions on many hands at once, with no tables",
    revision="1",
    variants=(
        "holdem",
        "six",
        "five",
        "short-deck",
        "short-deck-trips",
        "razz",
        "stud-low",
        "deuce-seven",
        "badugi",
    ),
)
