"""Hands that are mostly of a few faces or suits, such as nine hearts, or two fours of a kind.

These overflow a counter, fall off the end of a table, or meet a shortcut that was written with
ordinary hands in mind.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import FACES, SUITS
from testbed.poker.rules.hands import Hands, are_distinct, distinct, some_of_each
from testbed.poker.rules.variant import Variant

_HANDS_A_SHAPE = 2


def every_shape(variant: Variant, rng: np.random.Generator) -> Hands:
    """A hand's shape is how many cards of each suit it has, on the board and in the hole.

    The suits' names do not count. The same goes for its faces. Each shape that is met is kept with
    each category that it is met with.
    """
    hands, oracle = lopsided_hands(variant, rng, variant.play.lopsided_tries), variant.oracle
    categories = oracle.category_of_class[oracle.classes(hands)]
    shapes = (_shapes(variant, part, rng) for part in np.divmod(hands, len(FACES)))
    kept = [some_of_each((shape, categories), _HANDS_A_SHAPE) for shape in shapes]
    return hands[distinct(np.concatenate(kept))]


def lopsided_hands(variant: Variant, rng: np.random.Generator, tries: int) -> Hands:
    """At most `tries` hands, each made of runs of cards that share a suit, or else a face.

    Each hand draws its own chance that a run goes on, so that runs of every length are common.
    """
    size, faces = (tries, variant.cards), np.array(variant.faces, dtype=np.uint8)
    starts_a_run = rng.random(size) > np.sqrt(rng.random((tries, 1)))
    starts = np.maximum.accumulate(starts_a_run * np.arange(variant.cards), axis=1)
    steps = np.arange(variant.cards) - starts
    # Within a run, the faces or the suits come from a shuffled list, so that they all differ.
    suit_orders = rng.permuted(np.tile(np.arange(len(SUITS), dtype=np.uint8), (tries, 1)), axis=1)
    face_orders = rng.permuted(np.tile(faces, (tries, 1)), axis=1)

    def along_a_run(orders: Hands, moves: NDArray[Any]) -> Hands:
        firsts = np.take_along_axis(rng.integers(orders.shape[1], size=size), starts, axis=1)
        return np.take_along_axis(orders, (firsts + moves) % orders.shape[1], axis=1)

    shares_a_suit = rng.random((tries, 1)) < 0.4
    face_moves = np.where(shares_a_suit, steps, steps // len(SUITS))
    suits = along_a_run(suit_orders, steps * ~shares_a_suit)
    hands = along_a_run(face_orders, face_moves) + len(FACES) * suits
    is_shuffled = rng.random((tries, 1)) < 0.5  # the others keep whole runs in the board or hole
    hands = np.where(is_shuffled, rng.permuted(hands, axis=1), hands)
    return hands.compress(are_distinct(hands), axis=0)


def _shapes(variant: Variant, kinds: Hands, rng: np.random.Generator) -> NDArray[Any]:
    """A number for each shape. `kinds` has the suit of each card of each hand, or its face."""
    counts = np.zeros((len(kinds), len(FACES)), dtype=np.uint8)
    for place, kind in enumerate(kinds.T):  # the board counts in one digit, and the hole in another
        counts[np.arange(len(kinds)), kind] += 16 if place < variant.board_size else 1
    return np.asarray(rng.integers(2**56, size=256)[counts].sum(axis=1))
