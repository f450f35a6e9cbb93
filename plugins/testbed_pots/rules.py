"""The rules for paying a table, written to be verified by eye."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from testbed import poker

#: Cards by name, such as `("As", "Td")`.
Cards: TypeAlias = Sequence[str]


class Pot(NamedTuple):
    """The main pot or a side pot. `players` may win it, and are named by their seats from 0."""

    chips: int
    players: list[int]
    winners: list[int]


@dataclass(frozen=True)
class Table:
    """The chips that each player put in, each one's hole cards or None for a fold, and the board.

    A player who folded put in less than the largest stake of those who stayed.
    """

    stakes: Sequence[int]
    hands: Sequence[Cards | None]
    board: Cards

    @cached_property
    def pots(self) -> list[Pot]:
        """The main pot comes first. A bet that nobody called is a last pot with one player.

        From each other player, a player can win only as much as they put in themselves. So each
        different stake among those who stayed ends a pot. A player who folded ends none.
        """
        stayed = {seat: hand for seat, hand in enumerate(self.hands) if hand}
        judged = poker.judge(*stayed.values(), board=self.board)
        strength = {seat: each.hand_class for seat, each in zip(stayed, judged, strict=True)}
        pots, below = [], 0
        for level in sorted({self.stakes[seat] for seat in stayed}):
            chips = sum(min(stake, level) - min(stake, below) for stake in self.stakes)
            players = [seat for seat in stayed if self.stakes[seat] >= level]
            best = max(strength[seat] for seat in players)
            pots.append(Pot(chips, players, [seat for seat in players if strength[seat] == best]))
            below = level
        return pots

    def payouts(self) -> list[int]:
        """One right answer. Any winner may get a pot's odd chips, and here the first seats do."""
        paid = [0] * len(self.stakes)
        for pot in self.pots:
            share, odd_chips = divmod(pot.chips, len(pot.winners))
            for number, seat in enumerate(pot.winners):
                paid[seat] += share + (number < odd_chips)
        return paid
