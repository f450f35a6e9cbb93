"""A poker variant as data: how many cards are dealt, from which deck, and how five are ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement
from math import comb

from testbed.core.cards import DECK, FACES, Card, face_of, suit_of
from testbed.poker.rules.ranking import Strength, high_hand

#: A player's own cards, which come last in a hand. The others are the board.
HOLE_CARDS = 2


@dataclass(frozen=True)
class Variant:
    """A hand is `cards` cards, from 5 to 7, and is worth its best five.

    The deck has each of `faces` in four suits. `ranking(faces, suited)` gives the strength of five
    cards, and is never lower for suited cards than for the same faces unsuited.

    The hands that tie with each other make up a class. Classes are numbered from 1, the weakest.
    """

    name: str
    cards: int
    ranking: Callable[[tuple[int, ...], bool], Strength] = field(repr=False)
    faces: range = range(len(FACES))

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(card for card in DECK if face_of(card) in self.faces)

    @property
    def hand_count(self) -> int:
        return comb(len(self.deck), self.cards)

    def strength(self, five: Sequence[Card]) -> Strength:
        suited = len({suit_of(card) for card in five}) == 1
        return self._cached_ranking(tuple(sorted(map(face_of, five))), suited)

    def best_five(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """The five cards that play, in the order in which they decide."""
        return self.in_deciding_order(max(combinations(cards, 5), key=self.strength))

    def best_strength(self, cards: Sequence[Card]) -> Strength:
        return self.strength(self.best_five(cards))

    def in_deciding_order(self, five: Sequence[Card]) -> tuple[Card, ...]:
        faces = self.strength(five).faces
        return tuple(sorted(five, key=lambda card: (faces.index(face_of(card)), card)))

    def class_of(self, five: Sequence[Card]) -> int:
        return self.class_of_strength[self.strength(five)]

    def strength_of_class(self, number: int) -> Strength:
        return self.strengths[number - 1]

    @cached_property
    def strengths(self) -> tuple[Strength, ...]:
        """The strength of every class, weakest first."""
        return tuple(sorted({*self.unsuited.values(), *self.suited.values()}))

    @cached_property
    def class_of_strength(self) -> dict[Strength, int]:
        return {strength: number for number, strength in enumerate(self.strengths, start=1)}

    @cached_property
    def unsuited(self) -> dict[tuple[int, ...], Strength]:
        """The strength of every five faces, when they are not all of one suit."""
        every = combinations_with_replacement(self.faces, 5)
        return {faces: self.ranking(faces, False) for faces in every if faces[0] != faces[4]}

    @cached_property
    def suited(self) -> dict[tuple[int, ...], Strength]:
        return {faces: self.ranking(faces, True) for faces in combinations(self.faces, 5)}

    @cached_property
    def _cached_ranking(self) -> Callable[[tuple[int, ...], bool], Strength]:
        return cache(self.ranking)


HOLDEM = Variant("holdem", cards=7, ranking=high_hand)
