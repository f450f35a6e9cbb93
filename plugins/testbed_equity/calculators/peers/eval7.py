"""eval7: one hand against one range, without weights or dead cards."""

import random
from typing import Any

import testbed
from testbed.games import card_name
from testbed_equity.calculators.peers.base import Peer
from testbed_equity.rules import FULL_BOARD, Matchup, Tally


class Eval7(Peer):
    package, variants = "eval7", ("holdem",)

    @testbed.hookimpl
    def equity_count(self, matchup: Matchup) -> Tally | None:
        import eval7

        # Before the river it raises no error, but it never deals the rest of the board.
        if len(matchup.board) < FULL_BOARD or not (arguments := _arguments(matchup)):
            return None
        equity = eval7.py_hand_vs_range_exact(*arguments)
        return Tally([equity, 1 - equity])

    @testbed.hookimpl
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        import eval7.xorshift_rand

        if not (arguments := _arguments(matchup)):
            return None
        # It takes the range's hands in turn from the first, so their order would be a bias.
        rng = random.Random(seed)
        rng.shuffle(arguments[1])
        eval7.xorshift_rand.seed(rng.getrandbits(63) + 1)
        equity = eval7.py_hand_vs_range_monte_carlo(*arguments, trials)
        return Tally([equity, 1 - equity])

    @testbed.hookimpl
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        return 1e-3 + 2e-7 * (trials or 0)


def _arguments(matchup: Matchup) -> tuple[list[Any], list[Any], list[Any]] | None:
    import eval7

    first, _, *others = matchup.ranges
    if others or not first or len(first) > 1 or matchup.dead or matchup.is_weighted:
        return None
    cards = [eval7.Card(card_name(card)) for card in range(52)]
    villain = [((cards[one], cards[other]), 1.0) for one, other in matchup.hands_of(1)]
    return [cards[c] for c in next(iter(first))], villain, [cards[c] for c in matchup.board]
