"""The oracle for hands of five to seven cards, of which any five may play.

Without a flush only the faces matter, and with one only the faces of the flush suit, so two small
tables cover every hand. A hand of more than five cards is worth the best of the hands that are one
card shorter.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, SUITS, face_of, suit_of
from testbed.poker.rules.hands import Classes, Hands, Indexes, combinations_of, suit_patterns
from testbed.poker.rules.oracle.base import Oracle
from testbed.poker.rules.variant import Variant

_BLOCK = 1 << 16


class _Tails(NamedTuple):
    """Every way to fill a hand below its two highest cards, in the order of `combinations_of`."""

    #: The places in the deck of every two highest cards.
    tops: list[list[int]]
    #: The first two columns are left for those two cards.
    hands: Hands
    #: The number of each tail's combination of faces.
    faces: Indexes
    #: `flushes[suit][n]`: the rows that make a flush with n more of the suit, and their patterns.
    flushes: list[list[tuple[Indexes, Indexes]]]


class AnyFiveOracle(Oracle):
    def __init__(self, variant: Variant) -> None:
        super().__init__(variant, most_faces=variant.cards)
        for size in range(5, variant.cards):
            longer = self._with_a_spare_face(self._unsuited_class[size], size)
            self._unsuited_class[size + 1] = longer
        #: The best class within one suit, by its pattern; 0 for fewer than five cards.
        self._flush_class = self._with_spare_suited_cards(self._suited_class)

    def _block_classes(self, hands: Hands) -> Classes:
        if hands.shape[1] == 5:  # here a flush may count against a hand
            return self.classes_when_playing(hands)
        best = self._unsuited_class[hands.shape[1]].take(self.face_numbers(hands))
        for pattern in suit_patterns(hands):
            np.maximum(best, self._flush_class.take(pattern), out=best)
        return best

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: NDArray[Any] | None = None
    ) -> Iterator[tuple[Hands, NDArray[Any]]]:
        """A hand is its two highest cards and a tail. What a tail contributes is found once."""
        size, deck, tails = self._variant.cards, self._variant.deck, self._tails
        labels = np.arange(len(self.rank_of_class)) if by_class is None else by_class
        for places in tails.tops[shard::shards]:
            first, second = top = [deck[place] for place in places]
            with_first = self._with_face[size - 2][:, face_of(first)]
            with_both = self._with_face[size - 1][with_first, face_of(second)]
            unsuited = self._unsuited_class[size][with_both]
            unsuited_labels, count = labels[unsuited], comb(places[1], size - 2)
            for start in range(0, count, _BLOCK):
                block = slice(start, min(start + _BLOCK, count))
                hands, faces = tails.hands[block], tails.faces[block]
                hands[:, 0], hands[:, 1] = top
                found = unsuited_labels.take(faces, mode="wrap")  # the mode only saves a check
                for rows, flush in self._flushes(top, block):
                    best = flush if size == 5 else np.maximum(unsuited[faces[rows]], flush)
                    found[rows] = labels[best]
                yield hands, found

    def _flushes(self, top: Sequence[int], block: slice) -> Iterator[tuple[Indexes, Classes]]:
        """For each suit, the rows of the block that make a flush with `top`, and its class."""
        for suit, by_count in enumerate(self._tails.flushes):
            held = [1 << face_of(card) for card in top if suit_of(card) == suit]
            rows, patterns = by_count[len(held)]
            inside = slice(*rows.searchsorted([block.start, block.stop]))
            yield rows[inside] - block.start, self._flush_class[patterns[inside] | sum(held)]

    @cached_property
    def _tails(self) -> _Tails:
        deck, size = self._variant.deck[:-2], self._variant.cards - 2

        def with_face(numbers: Indexes, card: int, held: int) -> Indexes:
            return self._with_face[held][:, face_of(card)].take(numbers)

        faces = _fold_combinations(deck, size, np.zeros(1, np.intp), with_face)
        flushes = []
        for suit in range(len(SUITS)):
            bit = [(suit_of(card) == suit) << face_of(card) for card in DECK]
            patterns = _fold_combinations(
                deck, size, np.zeros(1, np.uint16), lambda held, card, _, bit=bit: held | bit[card]
            )
            lengths = np.bitwise_count(patterns)
            by_count = [np.flatnonzero(lengths >= 5 - more) for more in range(3)]
            flushes.append([(rows, patterns[rows].astype(np.intp)) for rows in by_count])
        tops = combinations_of(range(len(deck) + 2), 2).tolist()
        return _Tails(tops, combinations_of(deck, size, blank_columns=2), faces, flushes)


def _fold_combinations(
    deck: Sequence[int], size: int, empty: NDArray[Any], add: Callable[..., NDArray[Any]]
) -> NDArray[Any]:
    """A value for each row of `combinations_of(deck, size)`, without making those rows.

    `add(values, card, held)` gives the values of some hands of `held` cards after one more.
    """
    values = empty
    for held in range(size):
        places = range(held, len(deck))
        values = np.concatenate([add(values[: comb(n, held)], deck[n], held) for n in places])
    return values
