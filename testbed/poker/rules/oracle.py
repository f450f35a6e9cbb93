"""The true class of any hand, fast: a variant's rules, tabulated with NumPy.

Without a flush only the faces matter, and with one only the faces of the flush suit, so two small
tables cover every hand. Their five-card entries come from the rules. A longer hand is worth the
best of the hands that are one card shorter.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.core.cards import DECK, FACES, SUITS, face_of, suit_of
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.variants import Variant

Hands: TypeAlias = NDArray[np.uint8]  # one hand a row
Classes: TypeAlias = NDArray[np.uint16]
Indexes: TypeAlias = NDArray[np.intp]

_FACE_OF = np.array([face_of(card) for card in DECK])
# In a set of cards, each suit has a field of one bit for each face. That field is its pattern.
_CARD_BIT = 1 << np.arange(len(DECK), dtype=np.int64)
_PATTERNS = np.arange(1 << len(FACES))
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


class Oracle:
    """The combinations of faces of each size are numbered, and the tables are indexed by that."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        #: Indexed by class, so the first entry is unused.
        self.rank_of_class = np.array([Rank.INVALID, *(s.rank for s in variant.strengths)])
        #: `_with_face[size][number, face]` is the number of that combination with one more card.
        self._with_face = _combination_steps(variant)
        self._unsuited_class = self._unsuited_tables()
        self._flush_class = self._flush_table()

    def classes(self, hands: Hands) -> Classes:
        """The class of each row, which has from five cards to as many as the variant deals."""
        best = self._unsuited_class[hands.shape[1]].take(self._face_numbers(hands))
        for pattern in _suit_patterns(card_sets(hands)):
            np.maximum(best, self._flush_class.take(pattern), out=best)
        return best

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: NDArray[Any] | None = None
    ) -> Iterator[tuple[Hands, NDArray[Any]]]:
        """One shard of all the hands, in blocks, with the class of each or its entry in `by_class`.

        A hand is its two highest cards and a tail of lower ones. What a tail contributes is worked
        out once. The array of hands is reused from one block to the next.
        """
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
                    found[rows] = labels[np.maximum(unsuited[faces[rows]], flush)]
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

    def _face_numbers(self, hands: NDArray[Any]) -> Indexes:
        numbers = np.zeros(len(hands), dtype=np.intp)
        for step, cards in zip(self._with_face, hands.T, strict=False):
            numbers = step.take(numbers * len(FACES) + _FACE_OF.take(cards))
        return numbers

    def _unsuited_tables(self) -> dict[int, Classes]:
        """For each size from five up, the best class of each combination of faces."""
        variant = self._variant
        best = {5: np.zeros(len(variant.unsuited), dtype=np.uint16)}
        numbers = self._face_numbers(np.array(list(variant.unsuited)))  # faces are the first suit
        best[5][numbers] = [variant.class_of_strength[each] for each in variant.unsuited.values()]
        for size in range(5, variant.cards):
            step = self._with_face[size]
            best[size + 1] = np.zeros(step.max() + 1, dtype=np.uint16)
            shorter, face = np.nonzero(step >= 0)
            np.maximum.at(best[size + 1], step[shorter, face], best[size][shorter])
        return best

    def _flush_table(self) -> Classes:
        """The best class within one suit, by its pattern; 0 for fewer than five cards."""
        best = np.zeros(len(_PATTERNS), dtype=np.uint16)
        for faces, strength in self._variant.suited.items():
            best[sum(1 << face for face in faces)] = self._variant.class_of_strength[strength]
        for face in self._variant.faces:
            best = np.maximum(best, best[_PATTERNS & ~(1 << face)])
        return best


@cache
def oracle_for(variant: Variant) -> Oracle:
    return Oracle(variant)


def card_sets(hands: Hands) -> NDArray[np.int64]:
    """Each hand as an integer with one bit for each card."""
    total = np.zeros(len(hands), dtype=np.int64)
    for cards in hands.T:
        total += _CARD_BIT.take(cards)
    return total


def combinations_of(deck: Sequence[int], size: int, *, blank_columns: int = 0) -> Hands:
    """Every `size` cards of `deck`, later cards first in each row.

    The first `comb(n, size)` rows are the combinations of the deck's first `n` cards.
    """
    rows = np.zeros((comb(len(deck), size), blank_columns + size), dtype=np.uint8)
    if size:
        shorter = combinations_of(deck[:-1], size - 1)
        for place, card in enumerate(deck):
            block = rows[comb(place, size) : comb(place + 1, size), blank_columns:]
            block[:, 0], block[:, 1:] = card, shorter[: len(block)]
    return rows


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


def _combination_steps(variant: Variant) -> list[Indexes]:
    """An entry is -1 where there is no such card to add. No real hand leads to one."""
    digit = (len(SUITS) + 1) ** np.arange(len(FACES))  # a key counts each face in one digit
    in_deck = np.isin(np.arange(len(FACES)), variant.faces)
    keys, steps = np.zeros((1, 1), dtype=np.int64), []
    for _ in range(variant.cards):
        possible = in_deck & (keys // digit % (len(SUITS) + 1) < len(SUITS))
        step = np.full(possible.shape, -1, dtype=np.intp)
        longer, step[possible] = np.unique((keys + digit)[possible], return_inverse=True)
        keys = longer[:, None]
        steps.append(step)
    return steps


def _suit_patterns(held: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    return (held >> len(FACES) * suit & _PATTERNS[-1] for suit in range(len(SUITS)))
