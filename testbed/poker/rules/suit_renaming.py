"""Renaming the suits, as in swapping hearts and spades. That never changes a hand's class."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import permutations

import numpy as np

from testbed.model.cards import SUITS, Card, face_of, suit_of
from testbed.poker.rules.hands import NEXT_SUIT, Hands, combinations_of, suit_patterns
from testbed.poker.rules.variant import Variant, board_size
from testbed.util.run_cache import once_per_run

#: The new suit for each of the four.
Renaming = tuple[int, ...]


@cache
@once_per_run
def boards_up_to_renaming(variant: Variant) -> Hands:
    """One of each set of boards that renamings turn into each other.

    It is the one whose suits' patterns never rise. Checkpoints count these boards in this order,
    so it must never change.
    """
    boards = combinations_of(variant.deck, board_size(variant))
    clubs, diamonds, hearts, spades = suit_patterns(boards)
    return boards.compress((clubs >= diamonds) & (diamonds >= hearts) & (hearts >= spades), axis=0)


def renamings_of(board: Sequence[Card]) -> list[Renaming]:
    """One renaming for each different board that this one can become."""
    by_result = {
        frozenset((renaming[suit_of(card)], face_of(card)) for card in board): renaming
        for renaming in permutations(range(len(SUITS)))
    }
    return list(by_result.values())


def renamed(hands: Hands, renamings: Iterable[Renaming]) -> Iterator[Hands]:
    """The hands under each renaming in turn. The array is reused from one to the next.

    Looking each card up in a table would take longer than a fast evaluator does. So a renaming is
    packed into a byte, two bits for each suit, and a multiplication moves a card's two to the top.
    """
    suits = hands // NEXT_SUIT
    faces, shifts = hands - suits * NEXT_SUIT, np.uint8(64) >> suits + suits
    result = np.empty_like(hands)
    for renaming in renamings:
        np.multiply(shifts, sum(new << 2 * old for old, new in enumerate(renaming)), out=result)
        result //= 64
        result *= NEXT_SUIT
        result += faces
        yield result
