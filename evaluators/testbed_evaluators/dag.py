"""DAG: one state transition a card, in the family of the Two Plus Two evaluator.

Each card moves the hand to its next state by one look-up in a table of 127 MB, and the seventh
gives the class. The table is generated once and cached with a checksum.
"""

import testbed
from testbed.poker import Header

plugin = Header(
    testbed.C_SRC / "evaluators" / "DAG_eval.h",
    summary="A state machine: one look-up for each card, in a table of 127 MB",
    revision="1",
    variants=("holdem",),
)
