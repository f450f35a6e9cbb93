"""The oracle for hands in which exactly two hole cards play, with three of the board.

Such a hand is worth the best of its pairs of hole cards. Without a flush, a pair's class depends
only on its faces and the board's. A flush needs three of the board, so only one suit can make one,
and then only the faces in that suit matter. So two tables cover every hand.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import FACES
from testbed.poker.rules.hands import (
    FACE_OF,
    PATTERNS,
    Classes,
    Hands,
    Indexes,
    combinations_of,
    suit_patterns,
)
from testbed.poker.rules.oracle.base import Oracle
from testbed.poker.rules.suit_renaming import boards_up_to_renaming
from testbed.poker.rules.variant import FLOP, FULL_BOARD, Variant

_OTHER_SUIT = len(FACES)  # in place of the face of a card that cannot be part of the flush
_BLOCK = 1 << 16


class OmahaOracle(Oracle):
    def __init__(self, variant: Variant) -> None:
        super().__init__(variant, most_faces=FULL_BOARD)
        #: `unsuited_pairs[size][number of the board's faces, first face, second face]`.
        self.unsuited_pairs = {FLOP: self._unsuited_flops()}
        for size in range(FLOP, FULL_BOARD):
            self.unsuited_pairs[size + 1] = self._with_a_spare_face(self.unsuited_pairs[size], size)
        #: `[the board's pattern in the pair's suit, first face, second face]`.
        self._suited_pairs = self._with_spare_suited_cards(self._suited_flops())

    @property
    def shards(self) -> int:  # type: ignore[override]
        return len(boards_up_to_renaming(self._variant))

    def _block_classes(self, hands: Hands) -> Classes:
        return self._classes(*np.hsplit(hands, [-self._variant.hole_cards]))

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: NDArray[Any] | None = None
    ) -> Iterator[tuple[Hands, NDArray[Any]]]:
        """Of boards that differ only in the names of their suits, just one is dealt."""
        for board in boards_up_to_renaming(self._variant)[shard::shards]:
            rest = np.setdiff1d(self._variant.deck, board).astype(np.uint8)
            pairs = np.stack(np.meshgrid(rest, rest), axis=-1).reshape(-1, 2)
            pair_classes = self._classes(np.tile(board, (len(pairs), 1)), pairs)
            for start in range(0, self._hole_places.shape[1], _BLOCK):
                places = self._hole_places[:, start : start + _BLOCK]
                hands = np.empty((places.shape[1], self._variant.cards), dtype=np.uint8)
                for column, cards in enumerate([*board, *rest.take(places)]):
                    hands[:, column] = cards
                best = np.zeros(len(hands), dtype=np.uint16)
                for first, second in combinations(places, 2):
                    np.maximum(
                        best, pair_classes.take(first * np.uint16(len(rest)) + second), out=best
                    )
                yield hands, best if by_class is None else by_class.take(best)

    def _classes(self, boards: Hands, holes: Hands) -> Classes:
        faces, unsuited = FACE_OF.take(holes.T), self.unsuited_pairs[boards.shape[1]]
        best = _best_pair(unsuited, self.face_numbers(boards), faces)
        for suit, pattern in enumerate(suit_patterns(boards)):
            rows = np.flatnonzero(np.bitwise_count(pattern) >= FLOP)
            suited = np.where(holes[rows].T // len(FACES) == suit, faces[:, rows], _OTHER_SUIT)
            flush = _best_pair(self._suited_pairs, pattern[rows], suited)
            best[rows] = np.maximum(best[rows], flush)
        return best

    def _unsuited_flops(self) -> Classes:
        with_one = self._with_face[FLOP]
        with_two = self._with_face[FLOP + 1][with_one]
        exists = (with_one[..., None] >= 0) & (with_two >= 0)
        return np.where(exists, self._unsuited_class[5][with_two], 0).astype(np.uint16)

    def _suited_flops(self) -> Classes:
        bit = np.append(1 << np.arange(len(FACES)), 0)  # the last is for _OTHER_SUIT
        flops = PATTERNS[np.bitwise_count(PATTERNS) == FLOP]
        table = np.zeros((len(PATTERNS), len(bit), len(bit)), dtype=np.uint16)
        table[flops] = self._suited_class[flops[:, None, None] | bit[:, None] | bit]
        return table

    @cached_property
    def _hole_places(self) -> Hands:
        """A column for each way to take the hole cards from those that the board leaves."""
        rest = range(len(self._variant.deck) - FULL_BOARD)
        return np.ascontiguousarray(combinations_of(rest, self._variant.hole_cards).T)


def _best_pair(table: Classes, boards: Indexes, faces: Indexes) -> Classes:
    """The best `table[board, one face, another]` of each hand, whose faces are a column."""
    best, width = np.zeros(len(boards), dtype=np.uint16), table.shape[-1]
    for place, first in enumerate(faces):
        start = (boards * width + first) * width
        for second in faces[:place]:
            np.maximum(best, table.take(start + second), out=best)
    return best
