"""Hands as rows of a NumPy array."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations_with_replacement
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, FACES, SUITS, face_of
from testbed.poker.rules.variant import Variant, board_size, is_like_omaha

Hands: TypeAlias = NDArray[np.uint8]  # one hand a row
Classes: TypeAlias = NDArray[np.uint16]
Indexes: TypeAlias = NDArray[np.intp]

FACE_OF = np.array([face_of(card) for card in DECK])
#: Add this to a card to get the same face in the next suit.
NEXT_SUIT = len(FACES)
#: In a set of cards, each suit has a field of one bit for each face. That field is its pattern.
PATTERNS = np.arange(1 << len(FACES))

_CARD_BIT = 1 << np.arange(len(DECK), dtype=np.int64)


def card_sets(hands: Hands) -> NDArray[np.int64]:
    """Each hand as an integer with one bit for each card."""
    total = np.zeros(len(hands), dtype=np.int64)
    for cards in hands.T:
        total += _CARD_BIT.take(cards)
    return total


def are_distinct(hands: Hands) -> NDArray[np.bool_]:
    """Whether each row has no card twice. If it has, adding up its cards' bits carries one."""
    return np.asarray(np.bitwise_count(card_sets(hands)) == hands.shape[1])


def suit_patterns(hands: Hands) -> Iterator[NDArray[np.int64]]:
    held = card_sets(hands)
    return (held >> len(FACES) * suit & PATTERNS[-1] for suit in range(len(SUITS)))


def rearranged(variant: Variant, hands: Hands, arrange: Callable[[Hands], Hands]) -> Hands:
    """The same hands with their cards in another order. A board that must come first stays so."""
    if not is_like_omaha(variant):
        return arrange(hands)
    return np.concatenate([*map(arrange, np.split(hands, [board_size(variant)], -1))], -1)


def shuffled(variant: Variant, hands: Hands, rng: np.random.Generator) -> Hands:
    """The same hands, each with its cards in a random order."""
    return rearranged(variant, hands, lambda part: rng.permuted(part, axis=1))


def some_of_each(kinds: Sequence[NDArray[Any]], most: int) -> Indexes:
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


def as_rows(rows: Iterable[Sequence[int]], width: int) -> NDArray[Any]:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, width)


def face_combinations(variant: Variant, size: int) -> NDArray[Any]:
    """Every `size` faces that the deck has cards for, each row in rising order."""
    every = as_rows(combinations_with_replacement(variant.faces, size), size)
    has_five_alike = (every[:, len(SUITS) :] == every[:, : -len(SUITS)]).any(axis=1)
    return every.compress(~has_five_alike, axis=0)
