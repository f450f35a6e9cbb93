"""PHE: phevaluator, a perfect hash in C."""

from bisect import bisect_left

import testbed
from testbed_evaluators.peers.base import Peer

# The package has no ranks. These are its last values of the straight flush, four of a kind...
_LAST_VALUES = (10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462)
# It has functions for five and six hole cards too, but its wheels leave out their tables.
_FUNCTIONS = {
    "holdem": "evaluate_7cards",
    "six": "evaluate_6cards",
    "five": "evaluate_5cards",
    "omaha": "evaluate_omaha_cards",
}


class PHEvaluator(Peer):
    name, package, lower_wins = "PHE", "phevaluator", True
    variants = tuple(_FUNCTIONS)

    @testbed.hookimpl
    def pet_init(self, variant: str = "holdem") -> int:
        import phevaluator

        self._evaluate = getattr(phevaluator, _FUNCTIONS[variant])
        return 0

    @testbed.hookimpl
    def pet_makecard(self, card: int) -> int:
        return 4 * (card % 13) + card // 13

    @testbed.hookimpl
    def pet_evaluate(self, hand: list[int]) -> int:
        value: int = self._evaluate(*hand)
        return value

    @testbed.hookimpl
    def pet_rank(self, value: int) -> int:
        return 9 - bisect_left(_LAST_VALUES, value)
