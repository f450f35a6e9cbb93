"""xiapl: in C++. It takes given hands, or in hold'em two weighted ranges; but no dead cards."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import testbed
from testbed.games import DECK, Card, card_name
from testbed_equity.calculators.peers.base import Peer
from testbed_equity.rules import Z_FOR_95_PERCENT, Matchup, Range, Tally


class XiaPL(Peer):
    package, variants = "xiapl", ("holdem", "omaha")

    @testbed.hookimpl
    def equity_count(self, matchup: Matchup) -> Tally | None:
        from xiapl.simulation import SimulationOptions

        return _tally(matchup, SimulationOptions.exact())

    @testbed.hookimpl
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        from xiapl.simulation import SimulationOptions

        return _tally(matchup, SimulationOptions.mc_seeded(trials, seed))

    @testbed.hookimpl
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        if trials or all(hands and len(hands) == 1 for hands in matchup.ranges):
            return 5e-8 * (trials or matchup.most_cases) * len(matchup.ranges)
        return 1e-9 * matchup.most_cases


def _tally(matchup: Matchup, options: Any) -> Tally | None:
    from xiapl import simulation

    options.threads, board = 1, _set_of(matchup.board)
    if matchup.dead:
        return None
    if all(hands and len(hands) == 1 for hands in matchup.ranges):
        game = simulation.GameType.Plo if matchup.variant == "omaha" else simulation.GameType.Holdem
        holes = [_set_of(hand) for hands in matchup.ranges for hand in hands or ()]
        players = simulation.calculate_equity(holes, board, options, game=game).players
        margins = [Z_FOR_95_PERCENT * player.std_error for player in players]
        return Tally([player.equity for player in players], margins=margins)
    if len(matchup.ranges) > 2 or matchup.variant != "holdem":
        return None
    mode = simulation.RangeEquityMode.AggregateOnly
    hero, villain = map(_range, matchup.ranges)
    found = simulation.calculate_range_equity(hero, villain, board, options, mode)
    equities = [found.hero_aggregate_equity, found.villain_aggregate_equity]
    return Tally(equities, margins=[Z_FOR_95_PERCENT * found.aggregate_std_error] * 2)


def _range(hands: Range | None) -> Any:
    from xiapl import range as ranges
    from xiapl.simulation import GameType

    if not hands:
        return ranges.Range.all()
    combos = [ranges.Combo() for _ in hands]
    for combo, (hand, weight) in zip(combos, hands.items(), strict=True):
        combo.mask, combo.weight = _set_of(hand), weight
    return ranges.Range(combos, GameType.Holdem)


def _set_of(cards: Iterable[Card]) -> int:
    return sum(_bits()[card] for card in cards)


@cache
def _bits() -> list[int]:
    from xiapl import card

    return [1 << card.Card.from_string(card_name(number)).id for number in DECK]
