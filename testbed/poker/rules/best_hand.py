"""A hand's best cards, strength and class, in plain Python. The oracle is tested on this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

from testbed.model.cards import DECK, FACES, Card, face_of, suit_of
from testbed.poker.rules.ranking import NO_LOW, Strength
from testbed.util.errors import InputError, exception_at

Faces: TypeAlias = tuple[int, ...]
#: Some of a hand's cards, by their places in the hand, from 0.
Places: TypeAlias = tuple[int, ...]

#: In no variant do more cards play.
MOST_PLAYING = 5

_FACE_OF = tuple(map(face_of, DECK)).__getitem__


@dataclass(frozen=True)
class Rules(ABC):
    """The fields are those of a `Variant`. A subclass says which of a hand's cards may play."""

    name: str
    cards: int
    hole_cards: int
    faces: range
    ranking: Callable[[Faces, bool], Strength]

    @abstractmethod
    def choices(self, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        """Every set of a hand's cards that may play."""

    def playable_faces(self) -> Iterable[Faces]:
        """The sorted faces of every set of cards that may play."""
        return (five for five in combinations_with_replacement(self.faces, 5) if five[0] != five[4])

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(card for card in DECK if face_of(card) in self.faces)

    @property
    def board_size(self) -> int:
        return self.cards - self.hole_cards

    def choice_places(self, size: int) -> list[Places]:
        """Every choice that any hand of `size` cards has."""
        # This hand has no face twice, and no suit twice in any four neighbouring cards.
        example = [place * (len(FACES) + 1) % len(DECK) for place in range(size)]
        return [tuple(map(example.index, choice)) for choice in self.choices(example)]

    def strength(self, playing: Sequence[Card]) -> Strength:
        # An Omaha hand has up to 150 choices, so this calls no Python function for each card.
        suited = len(playing) == 5 and suit_of(min(playing)) == suit_of(max(playing))
        return self._cached_ranking(tuple(sorted(map(_FACE_OF, playing))), suited)

    def best_strength(self, cards: Sequence[Card]) -> Strength:
        return max(map(self.strength, self.choices(cards)), key=lambda strength: strength.order)

    def best_cards(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """The cards that play, in the order in which they decide."""
        best = max(self.choices(cards), key=lambda playing: self.strength(playing).order)
        return self.in_deciding_order(best) if self.strength(best).order else ()

    def in_deciding_order(self, playing: Sequence[Card]) -> tuple[Card, ...]:
        faces = self.strength(playing).faces
        return tuple(sorted(playing, key=lambda card: (faces.index(face_of(card)), card)))

    def class_of(self, cards: Sequence[Card]) -> int:
        return self.class_of_order[self.best_strength(cards).order]

    @cached_property
    def strengths(self) -> tuple[Strength, ...]:
        """The strength of each class, by its number. The first is there even if no hand has it."""
        by_order = {NO_LOW.order: NO_LOW}
        for strength in (*self.unsuited.values(), *self.suited.values()):
            if strength.order and by_order.get(strength.order, strength).rank != strength.rank:
                raise InputError(f"in {self.name}, hands that tie have different ranks")
            by_order[strength.order] = strength
        if self.cards > 5 and any(s.order < self.unsuited[f].order for f, s in self.suited.items()):
            raise InputError(
                f"in {self.name}, suited cards may be weaker than the same faces "
                "unsuited. Only a variant of five cards can have such a ranking"
            )
        return tuple(by_order[order] for order in sorted(by_order))

    @cached_property
    def class_of_order(self) -> dict[tuple[int, ...], int]:
        return {strength.order: number for number, strength in enumerate(self.strengths)}

    @cached_property
    def unsuited(self) -> dict[Faces, Strength]:
        """The strength of all faces that may play, when they are not five of one suit."""
        return {faces: self._checked_ranking(faces, False) for faces in self.playable_faces()}

    @cached_property
    def suited(self) -> dict[Faces, Strength]:
        """The strength of every five cards of one suit, if they may play."""
        fives = (five for five in combinations(self.faces, 5) if five in self.unsuited)
        return {five: self._checked_ranking(five, True) for five in fives}

    @cached_property
    def flushes(self) -> dict[Faces, Strength]:
        """The part of `suited` in which the suit makes a difference."""
        return {five: each for five, each in self.suited.items() if each != self.unsuited[five]}

    @cached_property
    def _cached_ranking(self) -> Callable[[Faces, bool], Strength]:
        return cache(self._checked_ranking)

    def _checked_ranking(self, faces: Faces, suited: bool) -> Strength:
        """The ranking may come from another package, so its mistakes get a clear error."""
        try:
            strength = self.ranking(faces, suited)
        except Exception as error:
            problem = f"raised {exception_at(error)}"
        else:
            if isinstance(strength, Strength) and (
                not strength.order or sorted(strength.faces) == list(faces)
            ):
                return strength if strength.order else NO_LOW._replace(name=strength.category)
            problem = f"must return a Strength with those faces, not {strength!r:.80}"
        raise InputError(f"for the faces {faces}, the ranking of {self.name} {problem}")
