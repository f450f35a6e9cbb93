"""EV7: eval7, bit masks in Cython."""

from importlib import import_module

import testbed
from testbed_evaluators.peers.base import Peer

_HAND_TYPES = (
    *("High Card", "Pair", "Two Pair", "Trips", "Straight"),
    *("Flush", "Full House", "Quads", "Straight Flush"),
)


class Eval7(Peer):
    name, package = "EV7", "eval7"
    variants = ("holdem", "six", "five")

    @testbed.hookimpl
    def pet_init(self) -> int:
        self._module = import_module(self.package)
        self._evaluate = self._module.evaluate
        return 0

    @testbed.hookimpl
    def pet_makecard(self, card: int) -> object:
        return self._module.Card(testbed.format_cards([card]))

    @testbed.hookimpl
    def pet_evaluate(self, hand: list[object]) -> int:
        value: int = self._evaluate(hand)
        return value

    @testbed.hookimpl
    def pet_rank(self, value: int) -> int:
        return 1 + _HAND_TYPES.index(self._module.handtype(value))
