"""The Omaha hands that patterns match, found for all hands at once.

A range may stand for millions of hands, which the parser's dicts could not hold. But hands that no
word of the range tells apart have the same fate. So the parser works on one hand of each such
class, and the weights that it finds are then given to the whole classes.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, reduce
from itertools import combinations, permutations, product
from math import comb
from typing import NamedTuple

import numpy as np

from testbed import InputError
from testbed.games import DECK
from testbed_equity.hand_array import Array, HandArray, combinations_of
from testbed_equity.ranges.patterns import (
    FACE_VARIABLES,
    SUIT_VARIABLES,
    SUITS,
    Condition,
    Pattern,
)
from testbed_equity.rules import FACES, Hand

#: A word's meaning: a hand must meet all of these.
Conditions = tuple[Condition, ...]


class _Hands(NamedTuple):
    """Every hand of one size. With its cards in order of face, a hand is a row of each table."""

    cards: Array
    face_table: Array
    suit_table: Array
    face_rows: Array
    suit_rows: Array


class Classes:
    """The classes of hands that the words of one range make. A hand that it names is a class."""

    def __init__(
        self, words: Iterable[Conditions], named: Collection[Hand], size: int, most: int
    ) -> None:
        self._size, self._matches = size, dict[Conditions, Array]()
        self._classes, count = np.zeros(comb(len(DECK), size), np.int32), 1
        for word in words:
            matches = _meets(word, size)
            self._matches[word] = np.packbits(matches)
            count = self._renumber(2 * self._classes + matches, 2 * count)
            if count > most:
                raise InputError(f"its patterns tell more than {most:,} kinds of hands apart")
        if named:
            self._classes[_numbers_of(np.array([*named]))] = count + np.arange(len(named))
            count = self._renumber(self._classes, count + len(named))
        self._examples = np.empty(count, np.int64)  # the number of a hand in each class
        self._examples[self._classes] = np.arange(len(self._classes))
        self._hands = [*map(tuple, _every_hand(size).cards[self._examples].tolist())]

    def _renumber(self, classes: Array, bound: int) -> int:
        is_used = np.zeros(bound, bool)
        is_used[classes] = True
        self._classes = (is_used.cumsum(dtype=np.int32) - 1).take(classes)
        return int(is_used.sum())

    def hands_of(self, word: Conditions) -> list[Hand]:
        """The hand that stands for each class that the word matches."""
        matches = np.unpackbits(self._matches[word])[self._examples]
        return [self._hands[number] for number in np.flatnonzero(matches).tolist()]

    def expanded(self, weights: Mapping[Hand, float]) -> HandArray:
        each = np.array([weights.get(hand, 0.0) for hand in self._hands]).take(self._classes)
        return HandArray(_every_hand(self._size).cards, each).where(each > 0)


def _meets(word: Conditions, size: int) -> Array:
    meets = np.ones(comb(len(DECK), size), bool)
    for patterns, is_negated in word:
        # The patterns of one condition differ only in their faces.
        by_faces = reduce(np.bitwise_or, (_fitting_faces(each, size) for each in patterns))
        by_suits, hands = _fitting_suits(patterns[0], size), _every_hand(size)
        found = np.zeros(len(meets), bool)
        for faces, suits in zip(by_faces, by_suits, strict=True):
            found |= faces.take(hands.face_rows) & suits.take(hands.suit_rows) != 0
        meets &= found != is_negated
    return meets


def _fitting_faces(pattern: Pattern, size: int) -> Array:
    wanted = [slot.face for slot in pattern]
    return _fitting(wanted, _every_hand(size).face_table, FACES, FACE_VARIABLES)


def _fitting_suits(pattern: Pattern, size: int) -> Array:
    wanted = [slot.suit or SUITS for slot in pattern]
    return _fitting(wanted, _every_hand(size).suit_table, SUITS, SUIT_VARIABLES)


def _fitting(wanted: list[str], table: Array, names: str, variables: str) -> Array:
    """For each row of faces or of suits, a bit for each way to give its cards to a pattern's slots.

    The bit is set if they fit. A hand matches if its faces and its suits fit in the same way. The
    result has the shape (words of 64 bits, rows).
    """
    ways = np.array([*permutations(range(table.shape[1]), len(wanted))])
    given = [table[:, places] for places in ways.T]
    fits = np.ones(given[0].shape, bool)
    for each, values in zip(wanted, given, strict=True):
        if each not in variables and each != names:
            fits &= np.array([name in each for name in names])[values]
    for (one, these), (other, those) in combinations(zip(wanted, given, strict=True), 2):
        if len(one) == len(other) == 1 and (one in variables or other in variables):
            fits &= (these == those) == (one == other)
    padded = np.pad(fits, ((0, 0), (0, -len(ways) % 64)))
    return np.ascontiguousarray(np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64).T)


@cache
def _every_hand(size: int) -> _Hands:
    cards = combinations_of(len(DECK), size)
    by_face = np.sort(cards % len(FACES) * len(SUITS) + cards // len(FACES), axis=1).T
    # Raising the nth face by n makes a list of faces that may repeat into one that does not.
    rising = (by_face // len(SUITS)).T + np.arange(size, dtype=np.uint8)
    most = len(FACES) + size - 1
    suit_rows = reduce(
        lambda rows, suits: len(SUITS) * rows + suits, by_face % len(SUITS), np.int16(0)
    )
    return _Hands(
        cards,
        combinations_of(most, size) - np.arange(size, dtype=np.uint8),
        np.array([*product(range(len(SUITS)), repeat=size)], np.uint8),
        _numbers_of(rising, most).astype(np.intp),
        np.asarray(suit_rows, np.intp),
    )


def _numbers_of(rows: Array, count: int = len(DECK)) -> Array:
    """The place of each row in `combinations_of(count, size)`."""
    size = rows.shape[1]
    numbers = np.full(len(rows), comb(count, size) - 1, np.int32)
    for place in range(size):
        later = [comb(count - 1 - number, size - place) for number in range(count)]
        numbers -= np.array(later, np.int32).take(rows[:, place])
    return numbers
