"""poker-equity: in Rust, for many variants, without weights."""

from collections.abc import Iterable
from typing import Any

import testbed
from testbed.games import DECK, Card, face_of, suit_of
from testbed_equity.calculators.peers.base import Peer
from testbed_equity.rules import Z_FOR_95_PERCENT, Matchup, Tally

_GAMES = {
    "holdem": "holdem",
    "short-deck": "short_deck",
    "omaha": "omaha",
    "omaha5": "omaha_five",
    "omaha6": "omaha_six",
    "omaha-hilo": "omaha_hi_lo",
    "omaha5-hilo": "omaha_five_hi_lo",
}


class PokerEquity(Peer):
    package, variants = "poker-equity", tuple(_GAMES)

    @testbed.hookimpl
    def equity_count(self, matchup: Matchup) -> Tally | None:
        import poker_equity

        # It gives None itself if there are too many cases.
        found = None if matchup.is_weighted else poker_equity.exact(*_arguments(matchup))
        return _tally(matchup, found) if found else None

    @testbed.hookimpl
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        import poker_equity

        if matchup.is_weighted:
            return None
        return _tally(matchup, poker_equity.chunk(*_arguments(matchup), trials, seed, threads=1))

    @testbed.hookimpl
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        cards = len(matchup.ranges) * matchup.rules.hole_cards
        return 5e-8 * (trials or matchup.most_cases) * cards


def _arguments(matchup: Matchup) -> tuple[Any, ...]:
    """Each card of a hand is given as the set of cards that it may be."""
    any_hand = [[_set_of(DECK)] * matchup.rules.hole_cards]
    ranges = [
        [[_set_of([card]) for card in hand] for hand in hands] if hands else any_hand
        for hands in matchup.ranges
    ]
    board = [_set_of([card]) for card in matchup.board]
    return _GAMES[matchup.variant], ranges, board, _set_of(matchup.dead)


def _set_of(cards: Iterable[Card]) -> int:
    return sum(1 << 4 * face_of(card) + suit_of(card) for card in cards)


def _tally(matchup: Matchup, found: dict[str, Any]) -> Tally:
    players, cases = found["players"], found["samples"]
    wins, ties = ([round(p[name] * cases) for p in players] for name in ("win", "tie"))
    return Tally(
        [player["equity"] for player in players],
        cases,
        wins,
        # With a low, its ties are not ours: they leave out a half of the pot that is won alone.
        None if matchup.rules.low else ties,
        [Z_FOR_95_PERCENT * player["std_error"] for player in players],
    )
