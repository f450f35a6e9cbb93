"""PKK: pokerkit, a general poker library in pure Python, and the one peer that decodes."""

from collections.abc import Sequence
from typing import Any

import testbed
from testbed.poker import Rank
from testbed_evaluators.peers.base import Peer

# In its short deck a straight beats three of a kind, so it does not play short-deck-trips.
_HAND_TYPES = {
    "holdem": "StandardHighHand",
    "six": "StandardHighHand",
    "five": "StandardHighHand",
    "omaha": "OmahaHoldemHand",
    "omaha5": "OmahaHoldemHand",
    "omaha6": "OmahaHoldemHand",
    "omaha-low": "OmahaEightOrBetterLowHand",
    "omaha5-low": "OmahaEightOrBetterLowHand",
    "short-deck": "ShortDeckHoldemHand",
    "razz": "RegularLowHand",
    "stud-low": "EightOrBetterLowHand",
    "deuce-seven": "StandardLowHand",
    "badugi": "BadugiHand",
}
# A low's value is minus its index, and there are 56 lows.
_NO_LOW = -56


class PokerKit(Peer):
    name, package = "PKK", "pokerkit"
    variants = tuple(_HAND_TYPES)

    @testbed.hookimpl
    def pet_init(self, variant: str = "holdem") -> int:
        import pokerkit

        self._hand_type = getattr(pokerkit, _HAND_TYPES[variant])
        self._omaha = variant.startswith("omaha")
        self._deck = list(pokerkit.Card.parse(testbed.format_cards(range(52))))
        self._labels: dict[int, Any] = {}
        return 0

    @testbed.hookimpl
    def pet_makecard(self, card: int) -> object:
        return self._deck[card]

    @testbed.hookimpl
    def pet_evaluate(self, hand: list[object]) -> int:
        if (best := self._best(hand)) is None:
            return _NO_LOW
        entry = best.entry
        value: int = -entry.index if best.low else entry.index
        # pokerkit has no public way from an index back to its label.
        self._labels[value] = entry.label
        return value

    @testbed.hookimpl
    def pet_rank(self, value: int) -> int:
        label = self._labels.get(value)
        return Rank[label.name.removeprefix("ONE_")] if label else Rank.INVALID

    @testbed.hookimpl
    def pet_decode(self, hand: list[object], value: int) -> tuple[int, Sequence[int]]:
        best = self._best(hand)
        return self.pet_rank(value), [self._deck.index(card) for card in best.cards] if best else []

    def _best(self, hand: list[object]) -> Any:
        hole, board = (hand[5:], hand[:5]) if self._omaha else (hand, [])
        return self._hand_type.from_game_or_none(hole, board)
