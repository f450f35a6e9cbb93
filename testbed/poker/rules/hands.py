"""Hands as rows of a NumPy array."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, TypeAlias

from testbed.model.cards import FACES, SUITS
from testbed.poker.rules.lazy_numpy import Array, np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Hands: TypeAlias = NDArray[np.uint8]  # one hand a row
    Classes: TypeAlias = NDArray[np.uint16]
    Indexes: TypeAlias = NDArray[np.intp]
else:
    Hands = Classes = Indexes = Array

#: Add this to a card to get the same face in the next suit.
NEXT_SUIT = len(FACES)
#: In a set of cards, each suit has a field of one bit for each face. That field is its pattern.
PATTERN_COUNT = 1 << len(FACES)


def card_faces(cards: Array) -> Array:
    """`cards % 13`, which NumPy computes several times more slowly."""
    return np.asarray(cards - cards // NEXT_SUIT * NEXT_SUIT)


def card_sets(hands: Hands) -> Array:
    """Each hand as an integer with one bit for each card."""
    total = np.zeros(len(hands), dtype=np.int64)
    for cards in hands.T:
        total += np.int64(1) << cards
    return total


def are_distinct(hands: Hands) -> Array:
    """Whether each row has no card twice. If it has, adding up its cards' bits carries one."""
    return np.asarray(np.bitwise_count(card_sets(hands)) == hands.shape[1])


def suit_patterns(hands: Hands) -> Iterator[Array]:
    held = card_sets(hands)
    return (held >> len(FACES) * suit & PATTERN_COUNT - 1 for suit in range(len(SUITS)))


def distinct(numbers: Array) -> Indexes:
    """`np.unique` for small natural numbers. It is quicker, and needs no import of `numpy.ma`."""
    return np.flatnonzero(np.bincount(numbers))


def some_of_each(kinds: Sequence[Array], most: int) -> Indexes:
    """The first `most` rows of each kind. Rows are of one kind if they agree in every array."""
    rows = np.lexsort(kinds)
    in_order = np.array(kinds)[:, rows]
    is_kept = np.ones(len(rows), dtype=np.bool_)
    is_kept[most:] = (in_order[:, most:] != in_order[:, :-most]).any(axis=0)
    return rows[is_kept]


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


def as_rows(rows: Iterable[Sequence[int]], width: int) -> Array:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, width)


def face_combinations(faces: range, size: int) -> Array:
    """Every `size` faces that a deck has cards for, each row in rising order."""
    every = as_rows(combinations_with_replacement(faces, size), size)
    has_five_alike = (every[:, len(SUITS) :] == every[:, : -len(SUITS)]).any(axis=1)
    return every.compress(~has_five_alike, axis=0)
