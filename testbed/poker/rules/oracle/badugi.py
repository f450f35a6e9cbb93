"""The oracle for four cards, of which any that have different faces and suits may play."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import FACES
from testbed.poker.rules.hands import FACE_OF, Classes, Hands, combinations_of
from testbed.poker.rules.oracle.base import Oracle
from testbed.poker.rules.variant import Variant


class BadugiOracle(Oracle):
    def __init__(self, variant: Variant) -> None:
        super().__init__(variant, most_faces=variant.cards)

    def _block_classes(self, hands: Hands) -> Classes:
        """Each card is added to every set of the cards before it. A pair has class 0 already."""
        best = np.zeros(len(hands), dtype=np.uint16)
        # A set is its size, the number of its faces, and a bit for each of its suits.
        sets = [(0, np.zeros(len(hands), dtype=np.intp), np.zeros(len(hands), dtype=np.uint8))]
        for cards in hands.T:
            face, suit = FACE_OF.take(cards), np.uint8(1) << cards // len(FACES)
            for size, numbers, suits in sets[:]:
                numbers, suits = (
                    self._with_face[size].take(numbers * len(FACES) + face),
                    suits | suit,
                )
                sets.append((size + 1, numbers, suits))
                may_play = np.bitwise_count(suits) == size + 1
                np.maximum(best, self._unsuited_class[size + 1].take(numbers) * may_play, out=best)
        return best

    def classes_when_playing(self, playing: Hands) -> Classes:
        classes = self.classes(playing)
        classes[self.cards_played[classes] < playing.shape[1]] = 0
        return classes

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: NDArray[Any] | None = None
    ) -> Iterator[tuple[Hands, NDArray[Any]]]:
        if len(hands := np.array_split(self._all_hands, shards)[shard]):
            classes = self.classes(hands)
            yield hands, classes if by_class is None else by_class[classes]

    @cached_property
    def _all_hands(self) -> Hands:
        return combinations_of(self._variant.deck, self._variant.cards)
