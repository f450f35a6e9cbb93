"""Of four cards, any that have different faces and suits may play, as in badugi."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product

from testbed.model.cards import DECK, FACES, SUITS, Card, face_of, suit_of
from testbed.poker.rules.best_hand import Faces
from testbed.poker.rules.compiled import Lookup
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    Classes,
    Hands,
    card_faces,
    combinations_of,
    face_combinations,
)
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.poker.rules.oracle import Oracle
from testbed.poker.rules.play import Play


class DifferentFacesAndSuits(Play):
    def choices(self, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        for size in range(1, len(cards) + 1):
            for some in combinations(cards, size):
                if len({*map(face_of, some)}) == len({*map(suit_of, some)}) == size:
                    yield some

    def playable_faces(self) -> Iterable[Faces]:
        return (some for n in range(1, self.cards + 1) for some in combinations(self.faces, n))

    def problem(self) -> str:
        if self.cards == self.hole_cards == len(SUITS):
            return ""
        return "to play different faces and suits, cards and hole_cards must both be 4"

    @cached_property
    def oracle(self) -> Oracle:
        return _Oracle(self)

    def chosen_hands(self, rng: np.random.Generator) -> list[Array]:
        """Each combination of faces, with every choice of which cards share a suit."""
        every = product(range(len(SUITS)), repeat=self.cards)
        patterns = np.array(sorted({tuple(map(suits.index, suits)) for suits in every}))
        faces = np.repeat(face_combinations(self.faces, self.cards), len(patterns), axis=0)
        names = rng.permuted(np.tile(np.arange(len(SUITS)), (len(faces), 1)), axis=1)
        suits = np.take_along_axis(names, np.resize(patterns, faces.shape), axis=1)
        hands = np.sort(faces + NEXT_SUIT * suits)
        return [hands.compress((np.diff(hands) > 0).all(axis=1), axis=0)]


class _Oracle(Oracle):
    def _block_classes(self, hands: Hands) -> Classes:
        """Each card is added to every set of the cards before it. A pair has class 0 already."""
        best = np.zeros(len(hands), dtype=np.uint16)
        # A set is its size, the number of its faces, and a bit for each of its suits.
        sets = [(0, np.zeros(len(hands), dtype=np.intp), np.zeros(len(hands), dtype=np.uint8))]
        for cards in hands.T:
            face, suit = card_faces(cards), np.uint8(1) << cards // NEXT_SUIT
            for size, old_numbers, old_suits in sets[:]:
                numbers = self._with_face[size].take(old_numbers * len(FACES) + face)
                sets.append((size + 1, numbers, suits := old_suits | suit))
                may_play = np.bitwise_count(suits) == size + 1
                np.maximum(best, self._unsuited_class[size + 1].take(numbers) * may_play, out=best)
        return best

    def _lookup_in_c(self, size: int) -> Lookup | None:
        if size < len(SUITS):
            return None
        return Lookup("any_four", [self._numpy_classes(combinations_of(DECK, size))])

    def classes_when_playing(self, playing: Hands) -> Classes:
        classes = self.classes(playing)
        classes[self.cards_played[classes] < playing.shape[1]] = 0
        return classes
