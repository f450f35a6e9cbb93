"""The hooks of a suite, and the PET hooks of a poker evaluator, each with its contract.

PET is the Poker Evaluator Testbed, an earlier project in C, whose interface the evaluators' hooks
follow. A game declares the hooks of its solvers itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

from testbed.model.hooks import hookspec
from testbed.model.plugin import PluginInfo

if TYPE_CHECKING:
    import click
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from testbed.model.suite import Suite


class HostHooks:
    """The hooks of a module in the entry-point group `testbed.suites`."""

    @hookspec
    def testbed_commands(self) -> Sequence[click.Command]:
        """The suite's own commands. `--help` calls this, so keep slow imports out of it."""

    @hookspec
    def testbed_suite(self) -> Suite:
        """The suite: its entrants' hooks, its check and its workloads."""


@dataclass(frozen=True)
class EvaluatorInfo(PluginInfo):
    """A PluginInfo, with two more facts about a poker evaluator.

    A new hand is a list of `hand_size` zeros. Give 0 to start from an empty list, and append the
    cards to it. `lower_wins` declares that smaller values beat larger ones.
    """

    hand_size: int
    _: KW_ONLY
    lower_wins: bool = False


class PetHooks:
    """The hooks of a poker evaluator, in the order in which they are called."""

    @hookspec
    def pet_info(self) -> EvaluatorInfo:
        """Name the evaluator. Called before `pet_init`, and by `list`, so it must be quick."""

    @hookspec
    def pet_init(self, variant: str) -> int:
        """Optional. Build tables; return 0 on success. May be called again after `pet_cleanup`.

        `variant` is the name of the variant to play. A hook that has no use for it leaves it out.
        """

    @hookspec
    def pet_makecard(self, card: int) -> Any:
        """Turn a card 0..51 into the evaluator's own card. Called outside timed loops.

        It is called only for the cards that the variant's deck has.
        """

    @hookspec
    def pet_addcard(self, hand: list[Any], card: Any) -> None:
        """Add one of the evaluator's cards to `hand`, which starts as `[0] * hand_size`.

        Called once for each card: seven times in hold'em. The cards come in any order, except that
        in Omaha the board comes before the hole cards. Hands that share their first cards are
        made by `hand.copy()`, so keep nothing mutable inside a hand or outside it.
        """

    @hookspec
    def pet_evaluate(self, hand: list[Any]) -> int:
        """The value of a whole hand: any integer, the same for hands that tie.

        The better hand must have the larger value. May be called more than once on the same hand.
        """

    @hookspec
    def pet_evaluate_batch(self, hands: NDArray[np.int64]) -> ArrayLike:
        """Optional. What `pet_evaluate` would give for each row of an array of 0..51.

        A row is a hand's cards, as `pet_addcard` would get them. There are N rows, from 0 up, with
        no limit. The array is C-contiguous, and its address may be any multiple of 8. Return N
        integers, as an array or a list.
        """

    @hookspec
    def pet_evaluate_tables(self, tables: NDArray[np.int64]) -> ArrayLike:
        """Optional. What `pet_evaluate` would give for each player at each table, in that order.

        A table is a row of: its number of players, from 1 up; the board; and the hole cards of
        each seat. There are nine seats, or as many as the deck has cards for. The players have the
        first seats, and two of them may hold the same card. An empty seat holds any numbers from 0
        to 255, and gets no value. The rest is as for `pet_evaluate_batch`. It is never called in a
        variant that has no board.
        """

    @hookspec
    def pet_rank(self, value: int) -> int:
        """Optional. The evaluator's own number, 0..9, for a value's rank: pair, flush and so on."""

    @hookspec
    def pet_ranktran(self, rank: int) -> int:
        """Optional. That number as a `testbed.poker.Rank`: 1 high card ... 9 straight flush.

        Without this hook, `pet_rank` must give a `Rank` itself.
        """

    @hookspec
    def pet_decode(self, hand: list[Any], value: int) -> tuple[int, Sequence[int]]:
        """Optional. The `Rank` of an evaluated hand, and the cards that play, as 0..51.

        Those are five, except that badugi has one to four, and a hand with no low has none.
        """

    @hookspec
    def pet_cleanup(self) -> None:
        """Optional. Free what `pet_init` took. Runs after every successful `pet_init`."""
