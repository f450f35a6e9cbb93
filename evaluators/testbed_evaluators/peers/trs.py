"""TRS: treys, which scores every five-card hand by prime products in pure Python."""

import testbed
from testbed_evaluators.peers.base import Peer


class Treys(Peer):
    name, package, lower_wins = "TRS", "treys", True
    variants = ("holdem", "six", "five", "omaha", "omaha5", "omaha6")

    @testbed.hookimpl
    def pet_init(self, variant: str = "holdem") -> int:
        import treys

        self._new_card, self._omaha = treys.Card.new, variant.startswith("omaha")
        self._evaluator = treys.PLOEvaluator() if self._omaha else treys.Evaluator()
        return 0

    @testbed.hookimpl
    def pet_makecard(self, card: int) -> object:
        return self._new_card(testbed.format_cards([card]))

    @testbed.hookimpl
    def pet_evaluate(self, hand: list[int]) -> int:
        hole, board = (hand[5:], hand[:5]) if self._omaha else (hand, [])
        value: int = self._evaluator.evaluate(hole, board)
        return value

    @testbed.hookimpl
    def pet_rank(self, value: int) -> int:
        """treys counts from 1, the straight flush, to 9, and calls the royal flush 0."""
        return 10 - max(1, int(self._evaluator.get_rank_class(value)))
