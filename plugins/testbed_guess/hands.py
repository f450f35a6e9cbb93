"""Many hands at once, with NumPy: the fast feedback, which the tests hold to the plain one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import comb
from typing import Self, overload

import numpy as np
from numpy.typing import NDArray

from testbed.games import DECK, Card, face_of, suit_of
from testbed_guess.rules import Feedback, Hand, as_hand, require_playable

_ONE_SUIT = (1 << 13) - 1
_IN_EVERY_SUIT = sum(1 << 13 * suit for suit in range(4))
_BLOCK = 1 << 15  # so that the passes over a block stay in cache


class Hands(Sequence[Hand]):
    """Hands of `size` cards. It is a sequence of tuples of cards, so `random.sample` takes it.

    `masks` is a read-only array of them, in which bit n stands for card n.
    """

    def __init__(self, size: int, masks: NDArray[np.uint64]) -> None:
        self.size, self.masks = size, masks
        masks.flags.writeable = False

    @classmethod
    def every(cls, size: int) -> Self:
        """All hands of `size` cards, in the order of `itertools.combinations`."""
        return cls(require_playable(size), _every_mask(size))

    def __len__(self) -> int:
        return len(self.masks)

    @overload
    def __getitem__(self, index: int) -> Hand: ...
    @overload
    def __getitem__(self, index: slice) -> "Hands": ...
    def __getitem__(self, index: int | slice) -> "Hand | Hands":
        if isinstance(index, slice):
            return Hands(self.size, np.ascontiguousarray(self.masks[index]))
        return hand_of(int(self.masks[index]))

    def __iter__(self) -> Iterator[Hand]:
        return (hand_of(int(mask)) for mask in self.masks)

    def fitting(self, guess: Iterable[Card], feedback: Iterable[int]) -> "Hands":
        """The hands that give this feedback to this guess."""
        numbers = list(feedback)
        possible = len(numbers) == 5 and all(0 <= number <= self.size for number in numbers)
        wanted = sum(n << 3 * place for place, n in enumerate(numbers)) if possible else 1 << 15
        return Hands(self.size, self.masks[self._codes(guess) == wanted])

    def part_sizes(self, guess: Iterable[Card]) -> NDArray[np.intp]:
        """How many hands give each feedback that any gives."""
        return np.unique(self._codes(guess), return_counts=True)[1]

    def split(self, guess: Iterable[Card]) -> dict[Feedback, "Hands"]:
        """The hands by their feedback to a guess, each part in the same order as here."""
        codes = self._codes(guess)
        order = np.argsort(codes, kind="stable")
        found, starts = np.unique(codes[order], return_index=True)
        parts = zip(found.tolist(), np.split(self.masks[order], starts[1:]), strict=False)
        return {_feedback(code): Hands(self.size, masks) for code, masks in parts}

    def _codes(self, guess: Iterable[Card]) -> NDArray[np.uint16]:
        """Each feedback as five fields of three bits."""
        cards = as_hand(guess, self.size)
        faces, suits = Counter(map(face_of, cards)), Counter(map(suit_of, cards))
        below, up_to_highest = (1 << min(faces)) - 1, (2 << max(faces)) - 1
        # Each term counts a hand's cards among some, up to a limit, into one of the fields.
        terms = [
            (mask_of(cards), self.size, 0),
            (below * _IN_EVERY_SUIT, self.size, 1),
            *((_IN_EVERY_SUIT << face, held, 2) for face, held in faces.items()),
            ((_ONE_SUIT - up_to_highest) * _IN_EVERY_SUIT, self.size, 3),
            *((_ONE_SUIT << 13 * suit, held, 4) for suit, held in suits.items()),
        ]
        among, limits, fields = np.array(terms, dtype=np.uint64).T[:, :, None]
        limits, scales = limits.astype(np.uint8), (8**fields).astype(np.uint16)
        codes = np.empty(len(self), dtype=np.uint16)
        for start in range(0, len(self), _BLOCK):
            counts = np.minimum(
                np.bitwise_count(among & self.masks[start : start + _BLOCK]), limits
            )
            (counts * scales).sum(axis=0, out=codes[start : start + _BLOCK])
        return codes


def mask_of(cards: Iterable[Card]) -> int:
    return sum(1 << card for card in cards)


def hand_of(mask: int) -> Hand:
    cards = []
    while mask:
        cards.append(mask.bit_length() - 1)
        mask ^= 1 << cards[-1]
    return as_hand(cards)


@cache
def _feedback(code: int) -> Feedback:
    return Feedback(*(code >> 3 * place & 7 for place in range(5)))


@cache
def _every_mask(size: int) -> NDArray[np.uint64]:
    if size == 0:
        return np.zeros(1, dtype=np.uint64)
    shorter = _every_mask(size - 1)
    above = [shorter[len(shorter) - comb(len(DECK) - 1 - lowest, size - 1) :] for lowest in DECK]
    return np.concatenate([rest | np.uint64(1 << lowest) for lowest, rest in enumerate(above)])
