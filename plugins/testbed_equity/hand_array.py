"""A range that is kept in arrays. One word of an Omaha range can stand for two million hands."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from math import comb
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from testbed.games import Card

Array: TypeAlias = NDArray[Any]


class HandArray(Mapping[tuple[Card, ...], float]):
    """`cards` has a row for each hand, in rising order. None of the arrays can be changed."""

    def __init__(self, cards: Array, weights: Array) -> None:
        self.cards, self.weights = cards, weights
        cards.flags.writeable = weights.flags.writeable = False

    @classmethod
    def of(cls, hands: Mapping[tuple[Card, ...], float]) -> "HandArray":
        if isinstance(hands, HandArray):
            return hands
        return cls(np.array([*hands], np.uint8), np.array([*hands.values()], float))

    @classmethod
    def every_hand(cls, deck: Sequence[Card], size: int) -> Self:
        cards = np.array(deck, np.uint8)[combinations_of(len(deck), size)]
        return cls(cards, np.ones(len(cards)))

    @cached_property
    def sets(self) -> Array:
        """Each hand as an integer with one bit for each card."""
        return card_sets(self.cards)

    def where(self, kept: Array) -> Self:
        return self if kept.all() else type(self)(self.cards[kept], self.weights[kept])

    def without(self, cards: Iterable[Card]) -> Self:
        """The hands that have none of these cards."""
        return self.where(self.sets & np.uint64(sum(1 << card for card in cards)) == 0)

    def fewest_of(self, cards: Iterable[Card]) -> int:
        """How many of these cards every hand has at least."""
        return int(np.bitwise_count(self.sets & np.uint64(sum(1 << card for card in cards))).min())

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[tuple[Card, ...]]:
        for start in range(0, len(self), 4096):
            yield from map(tuple, self.cards[start : start + 4096].tolist())

    def __getitem__(self, hand: tuple[Card, ...]) -> float:
        return self._as_a_dict[hand]

    @cached_property
    def _as_a_dict(self) -> dict[tuple[Card, ...], float]:
        return dict(zip(self, self.weights.tolist(), strict=True))

    def __repr__(self) -> str:
        """Checkpoints know a range by this."""
        digest = hashlib.sha256(self.cards.tobytes() + self.weights.astype("<f8").tobytes())
        return f"HandArray({digest.hexdigest()})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cards, self.weights)


def card_sets(cards: Array) -> Array:
    """For the cards along the last axis, an integer with one bit for each."""
    sets = np.zeros(cards.shape[:-1], np.uint64)
    for place in range(cards.shape[-1]):
        sets |= np.uint64(1) << cards[..., place]
    return sets


@cache
def combinations_of(count: int, size: int) -> Array:
    """`combinations(range(count), size)` as rows. There may be millions, so NumPy makes them."""
    if size == 0:
        return np.zeros((1, 0), np.uint8)
    shorter = combinations_of(count, size - 1)
    # The shorter rows are in order, so those that lie wholly above a number are the last ones.
    above = (shorter[len(shorter) - comb(count - 1 - n, size - 1) :] for n in range(count))
    return np.vstack([np.insert(rows, 0, first, axis=1) for first, rows in enumerate(above)])
