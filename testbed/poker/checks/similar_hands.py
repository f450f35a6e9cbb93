"""Pairs of hands that differ in one part, such as two players' hands on one board.

They find two kinds of mistake that unrelated hands miss. A function that compares may take a
shortcut when its two hands look alike. And a cache whose key leaves out part of a hand is wrong
only when it meets two hands that differ in just that part. The two hands of a pair are in
neighbouring rows, so that even a cache of the last hand meets them.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import SUITS
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    Classes,
    Hands,
    are_distinct,
    distinct,
    some_of_each,
)
from testbed.poker.rules.variant import Variant

_TRIES_A_CATEGORY = 1000


def every_kind_of_pair(
    variant: Variant, rng: np.random.Generator, examples: Hands, pairs_a_kind: int
) -> Hands:
    """Pairs that are made from `examples`, with each of the changes, in every category."""
    oracle = variant.oracle
    categories = oracle.category_of_class[oracle.classes(examples)]
    groups = (np.flatnonzero(categories == each) for each in distinct(categories))
    rows = np.concatenate([rng.choice(group, _TRIES_A_CATEGORY) for group in groups])
    hands, parts = variant.play.shuffled(examples[rows], rng), []
    for changed in _changes(variant, rng, hands):
        kept = _is_another_hand(hands, changed)
        parts.append(pairs_of_each_kind(variant, hands[kept], changed[kept], pairs_a_kind))
    return np.vstack(parts)


def pairs_of_each_kind(variant: Variant, first: Hands, second: Hands, most: int) -> Hands:
    """Some of these pairs for each two categories, and within one for each card that can decide."""
    oracle = variant.oracle
    classes = oracle.classes(first), oracle.classes(second)
    categories = [oracle.category_of_class[each] for each in classes]
    deciding = _deciding_place(variant, *classes) * np.equal(*categories)
    rows = some_of_each((*categories, deciding), most)
    return np.hstack([first[rows], second[rows]]).reshape(-1, variant.cards)


def with_similar_hands(variant: Variant, rng: np.random.Generator, hands: Hands) -> Hands:
    """A pair for most of these hands, with one of the changes at random."""
    changes = np.array(list(_changes(variant, rng, hands)))
    changed = changes[rng.integers(len(changes), size=len(hands)), np.arange(len(hands))]
    return np.hstack([hands, changed])[_is_another_hand(hands, changed)].reshape(-1, variant.cards)


def _changes(variant: Variant, rng: np.random.Generator, hands: Hands) -> Iterator[Hands]:
    """The hands after each kind of change. A row may come out the same, or with a card twice."""
    columns, board = np.arange(variant.cards), variant.board_size
    suits = NEXT_SUIT * rng.integers(len(SUITS), size=hands.shape, dtype=np.uint8)
    faces = rng.integers(variant.faces.start, variant.faces.stop, hands.shape, dtype=np.uint8)
    own_faces = hands % NEXT_SUIT
    one_card = columns == rng.integers(variant.cards, size=(len(hands), 1))
    for part in (one_card, columns >= board, *([columns < board] if board else [])):
        for others in (own_faces + suits, hands - own_faces + faces, faces + suits):
            yield np.where(part, others, hands)
    if board:  # the same cards, but a hole card and a card of the board change places
        swapped, rows = hands.copy(), np.arange(len(hands))
        of_board, of_hole = rng.integers([0, board], [board, variant.cards], (len(hands), 2)).T
        swapped[rows, of_board], swapped[rows, of_hole] = (
            hands[rows, of_hole],
            hands[rows, of_board],
        )
        yield swapped


def _is_another_hand(hands: Hands, changed: Hands) -> NDArray[np.bool_]:
    return np.asarray(are_distinct(changed) & (changed != hands).any(axis=1))


def _deciding_place(variant: Variant, first: Classes, second: Classes) -> NDArray[Any]:
    """How many of the playing cards have the same faces before one differs. For a tie, all five."""
    faces = variant.oracle.faces_of_class
    return np.asarray(np.logical_and.accumulate(faces[first] == faces[second], axis=1).sum(axis=1))
