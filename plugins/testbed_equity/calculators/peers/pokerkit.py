"""pokerkit: a sampler in pure Python, without weights."""

import math
import random

import testbed
from testbed_equity.calculators.peers.base import Peer
from testbed_equity.rules import FULL_BOARD, Matchup, Tally

_HAND_TYPES = {
    "holdem": ["StandardHighHand"],
    "short-deck": ["ShortDeckHoldemHand"],
    "omaha": ["OmahaHoldemHand"],
    "omaha5": ["OmahaHoldemHand"],
    "omaha6": ["OmahaHoldemHand"],
    "omaha-hilo": ["OmahaHoldemHand", "OmahaEightOrBetterLowHand"],
    "omaha5-hilo": ["OmahaHoldemHand", "OmahaEightOrBetterLowHand"],
}
#: Before it samples, it lists every deal of the ranges, with a deck for each.
_MOST_DEALS = 1000


class PokerKit(Peer):
    package, variants = "pokerkit", tuple(_HAND_TYPES)

    @testbed.hookimpl
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        import pokerkit

        deals = math.prod(len(hands) for hands in matchup.ranges if hands)
        if matchup.is_weighted or deals > _MOST_DEALS:
            return None
        cards = list(pokerkit.Card.parse(testbed.format_cards(range(52))))
        random.seed(seed)
        equities = pokerkit.calculate_equities(
            # It deals whatever cards a hand lacks.
            [[[cards[c] for c in hand] for hand in hands or [()]] for hands in matchup.ranges],
            [cards[card] for card in matchup.board],
            matchup.rules.hole_cards,
            FULL_BOARD,
            [cards[card] for card in matchup.live_cards],
            [getattr(pokerkit, name) for name in _HAND_TYPES[matchup.variant]],
            sample_count=trials,
        )
        return Tally(equities)

    @testbed.hookimpl
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        """pokerkit ranks every five cards that may play, one set at a time."""
        rules = matchup.rules
        sets = 10 * math.comb(rules.hole_cards, 2) if rules.is_omaha else 21
        return 1e-5 * (trials or 0) * len(matchup.ranges) * sets * len(_HAND_TYPES[matchup.variant])
