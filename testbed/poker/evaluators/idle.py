"""Poker's baselines. They evaluate nothing, so their times are the cost of the loops themselves.

Their value is the sum of the card numbers: the cards still have to be read, and the checksum can
still be verified.
"""

from testbed.hookspecs import EvaluatorInfo
from testbed.model.hooks import hookimpl
from testbed.native import C_SRC
from testbed.poker.evaluators.opening import Header

NUL = Header(C_SRC / "driver" / "NUL_eval.h", summary="Does nothing: the cost of the C loops")


class Nothing:
    @hookimpl
    def pet_info(self) -> EvaluatorInfo:
        return EvaluatorInfo("NOP", 1, summary="Does nothing: the cost of the Python loops")

    @hookimpl
    def pet_addcard(self, hand: list[int], card: int) -> None:
        hand[0] += card

    @hookimpl
    def pet_evaluate(self, hand: list[int]) -> int:
        return hand[0]

    pet_makecard = hookimpl(lambda self, card: card)


NOP = Nothing()
