"""What all the oracles share: the class of the cards that play, which comes from the rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import FACES, SUITS
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.hands import FACE_OF, PATTERNS, Classes, Hands, Indexes, suit_patterns
from testbed.poker.rules.variant import Variant

_HANDS_PER_BLOCK = 1 << 14


class Oracle(ABC):
    """The combinations of faces of each size are numbered, and the tables are indexed by that."""

    #: Of the exhaustive check. For seven cards, a shard has about 370,000 hands: a few ms in C, and
    #: a minute at the slowest. Checkpoints count shards, so the hands in each must never change.
    shards = 360

    def __init__(self, variant: Variant, most_faces: int) -> None:
        self._variant, rules = variant, rules_of(variant)
        #: The variant's categories, weakest first.
        self.categories = list(dict.fromkeys(each.category for each in rules.strengths))
        # These three are indexed by class.
        self.rank_of_class = np.array([each.rank for each in rules.strengths])
        self.category_of_class = np.array(
            [self.categories.index(each.category) for each in rules.strengths]
        )
        self.cards_played = np.array([len(each.faces) for each in rules.strengths])

        #: `_with_face[size][number, face]` is the number of that combination with one more card.
        self._with_face = _combination_steps(variant, most_faces)
        #: `_unsuited_class[size][number]`, for each number of cards that may play.
        self._unsuited_class: dict[int, Classes] = {}
        for size in {*map(len, rules.unsuited)}:
            faces = [each for each in rules.unsuited if len(each) == size]
            self._unsuited_class[size] = table = self._blank_table(size)
            classes = [rules.class_of_order[rules.unsuited[each].order] for each in faces]
            table[self.face_numbers(np.array(faces))] = classes  # faces are cards of the first suit
        #: The class of five cards of one suit, by their pattern.
        self._suited_class = np.zeros(len(PATTERNS), dtype=np.uint16)
        for five, strength in rules.suited.items():
            pattern = sum(1 << face for face in five)
            self._suited_class[pattern] = rules.class_of_order[strength.order]

    def classes(self, hands: Hands) -> Classes:
        """The class of each row, which has any of the variant's `hand_sizes`."""
        blocks = np.split(hands, range(_HANDS_PER_BLOCK, len(hands), _HANDS_PER_BLOCK))
        return np.concatenate([self._block_classes(block) for block in blocks])

    @abstractmethod
    def _block_classes(self, hands: Hands) -> Classes:
        """The same, for so few rows that the arrays stay in the processor's cache."""

    @abstractmethod
    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: NDArray[Any] | None = None
    ) -> Iterator[tuple[Hands, NDArray[Any]]]:
        """One shard of all the hands, in blocks, with the class of each or its entry in `by_class`.

        The array of hands may be reused from one block to the next.
        """

    def classes_when_playing(self, playing: Hands) -> Classes:
        """The class that each row has if those are the cards that play."""
        classes = self._unsuited_class[5].take(self.face_numbers(playing))
        for pattern in suit_patterns(playing):
            suited = np.flatnonzero(np.bitwise_count(pattern) == 5)
            classes[suited] = self._suited_class[pattern[suited]]
        return classes

    def face_numbers(self, hands: NDArray[Any]) -> Indexes:
        numbers = np.zeros(len(hands), dtype=np.intp)
        for step, cards in zip(self._with_face, hands.T, strict=False):
            numbers = step.take(numbers * len(FACES) + FACE_OF.take(cards))
        return numbers

    def _blank_table(self, size: int, *more_axes: int) -> Classes:
        return np.zeros((self._with_face[size - 1].max() + 1, *more_axes), dtype=np.uint16)

    def _with_a_spare_face(self, table: Classes, size: int) -> Classes:
        """From a table for `size` faces, that for one more: the best with any one left out."""
        step, longer = self._with_face[size], self._blank_table(size + 1, *table.shape[1:])
        for numbers in step.T:
            shorter = np.flatnonzero(numbers >= 0)
            longer[numbers[shorter]] = np.maximum(longer[numbers[shorter]], table[shorter])
        return longer

    def _with_spare_suited_cards(self, table: Classes) -> Classes:
        """From a table by pattern, the best that any part of each pattern has."""
        for face in self._variant.faces:
            table = np.maximum(table, table[PATTERNS & ~(1 << face)])
        return table


def _combination_steps(variant: Variant, most_faces: int) -> list[Indexes]:
    """An entry is -1 where there is no such card to add. No real hand leads to one."""
    digit = (len(SUITS) + 1) ** np.arange(len(FACES))  # a key counts each face in one digit
    in_deck = np.isin(np.arange(len(FACES)), variant.faces)
    keys, steps = np.zeros((1, 1), dtype=np.int64), []
    for _ in range(most_faces):
        possible = in_deck & (keys // digit % (len(SUITS) + 1) < len(SUITS))
        step = np.full(possible.shape, -1, dtype=np.intp)
        longer, step[possible] = np.unique((keys + digit)[possible], return_inverse=True)
        keys = longer[:, None]
        steps.append(step)
    return steps
