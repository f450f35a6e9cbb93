"""What a plugin of the suite `pots` is asked."""

from testbed import PluginInfo
from testbed.games import hookspec


class PotsHooks:
    @hookspec
    def pots_info(self) -> PluginInfo:
        """Name the plugin."""

    @hookspec
    def pots_pay(
        self, stakes: list[int], hands: list[list[str] | None], board: list[str]
    ) -> list[int]:
        """The chips that each of 2 to 9 players takes from the table, after a hand of hold'em.

        `stakes` are the chips that each put in. `hands` are their hole cards, such as
        `["As", "Td"]`, or None for a fold. `board` has five cards. A player who stayed put in at
        least one chip, and one who folded put in less than the most of those who stayed.

        The payouts add up to the stakes, so they include a bet that nobody called. Any winner may
        get a pot's odd chips.
        """
