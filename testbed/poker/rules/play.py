"""What the testbed asks about a way to play. Each file in `plays` has one subclass of `Play`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from math import comb
from typing import NamedTuple

from testbed.model.cards import Card, format_cards
from testbed.poker.rules.best_hand import MOST_PLAYING, Places, Rules
from testbed.poker.rules.hands import Hands, Indexes
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.poker.rules.oracle import Oracle


class IllegalChoices(NamedTuple):
    """Sets of five cards that may not play, all for one reason."""

    places: list[Places]
    #: As in "one hole card".
    name: str
    #: As in "uses one hole card, and Omaha needs exactly two".
    reason: str
    advice_for_a_function: str = ""


class Misreading(NamedTuple):
    """A likely mistake: to take the cards at these `places`, and judge them by another `play`."""

    play: Play
    places: Sequence[int]
    #: What a finding says after the evaluator's name.
    words: str
    advice_for_a_function: str = ""


class Play(Rules):
    """A subclass must define `choices`, `problem` and `chosen_hands`.

    The rest suits a way to play in which a card counts the same on the board as in the hole.
    Where that is not so, start from `FixedHoleCards`.
    """

    #: Whether it matters which of a hand's cards are the board.
    board_is_apart = False
    #: What a finding says must not matter, where `{}` is "the cards" or "addcard calls".
    order_in_words = "The order of {}"
    #: How many random hands the quick check has, and how many tries it makes at lopsided ones.
    random_hand_count, lopsided_tries = 20_000, 20_000

    @abstractmethod
    def problem(self) -> str:
        """Why the numbers of cards and hole cards do not suit this way to play, or else ""."""

    @abstractmethod
    def chosen_hands(self, rng: np.random.Generator) -> list[Array]:
        """Hands for the quick check. They must include one of each class that any deal has."""

    @cached_property
    def oracle(self) -> Oracle:
        return Oracle(self)

    @property
    def parts(self) -> list[range]:
        """The runs of places in a hand. Within each run, the order of the cards does not matter."""
        return [range(self.cards)]

    @property
    def hand_count(self) -> int:
        """How many different hands can be dealt."""
        count = 1
        for part in self.parts:
            count *= comb(len(self.deck) - part.start, len(part))
        return count

    @property
    def hand_sizes(self) -> range:
        """How many cards a hand may have when it is judged, which may be before all are dealt."""
        return range(min(MOST_PLAYING, self.cards), self.cards + 1)

    @property
    def tail_size(self) -> int:
        """When hands share their first cards (the head), this many are added to each (the tail)."""
        return 3

    def written(self, cards: Sequence[Card]) -> str:
        """A hand's cards, as messages show them."""
        return format_cards(cards)

    def illegal_choices(self) -> list[IllegalChoices]:
        """The sets of five that an evaluator may let play by mistake."""
        return []

    def misreadings(self) -> Iterator[Misreading]:
        """Other rules that a wrong evaluator may follow, beyond those of the other variants."""
        return iter(())

    def rearranged(self, hands: Hands, arrange: Callable[[Hands], Hands]) -> Hands:
        """The same hands, with the cards of each part in another order."""
        return np.concatenate([arrange(hands[..., p.start : p.stop]) for p in self.parts], axis=-1)

    def shuffled(self, hands: Hands, rng: np.random.Generator) -> Hands:
        """The same hands, each with its cards in a random order."""
        return self.rearranged(hands, lambda part: rng.permuted(part, axis=1))

    def every_order(self) -> Indexes:
        """A row of places for every order of each part, while the other parts stay as they are."""
        return np.array(
            [
                (*range(part.start), *order, *range(part.stop, self.cards))
                for part in self.parts
                for order in permutations(part)
            ]
        )
