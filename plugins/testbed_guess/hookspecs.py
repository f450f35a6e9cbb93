"""What a GuessMyCards solver is asked."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from testbed import PluginInfo
from testbed.games import Card, hookspec
from testbed_guess.rules import Round

if TYPE_CHECKING:
    from testbed_guess.hands import Hands


class GuessHooks:
    @hookspec
    def guess_info(self) -> PluginInfo:
        """Name the solver."""

    @hookspec
    def guess_choose(
        self, cards: int, rounds: Sequence[Round], remaining: "Hands"
    ) -> Iterable[Card]:
        """The next guess: `cards` distinct cards, which need not be a possible answer.

        `remaining` has the hands that fit `rounds`, whose guesses may be somebody else's. The same
        rounds must always get the same guess: games that begin with the same rounds share the
        solver's guesses, so each is computed once. Seed any randomness from the rounds.
        """

    @hookspec
    def guess_most_cards(self) -> int:
        """Optional: the largest hand that the solver plays. It is never given a larger one."""
