"""The hands of the quick check. Random hands alone would miss the rare classes."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from testbed.core.cards import DECK, FACES, SUITS
from testbed.core.run_cache import once_per_run
from testbed.poker.adapters.adapter import TAIL_CARDS
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.oracle import Classes, Hands, oracle_for
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.variants import Variant

RANDOM_HANDS = 20_000
# Around the widths of vectors, for a batch hook that takes one head with many tails.
_SHARED_HEAD_RUNS = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 300)
_NEXT_SUIT = len(FACES)  # add this to a card to get the same face in the next suit


@cache
@once_per_run
def quick_hands(variant: Variant, seed: int) -> tuple[Hands, Classes]:
    """The hands, and their true classes."""
    rng = np.random.default_rng([seed, *b"quick"])
    kinds = (_every_combination_of_faces, _every_flush, _straight_flushes)
    chosen = np.vstack([kind(variant, rng) for kind in kinds]).astype(np.uint8)
    shuffled = rng.permuted(rng.permutation(chosen), axis=1)
    hands = np.vstack([shuffled, deal(variant, rng, RANDOM_HANDS), *_shared_heads(variant, rng)])
    return hands, oracle_for(variant).classes(hands)


@cache
def one_hand_per_class(variant: Variant, seed: int) -> Hands:
    """Row n is a hand of class n. It is all zeros if no hand of the variant has that class."""
    hands, classes = quick_hands(variant, seed)
    table = np.zeros((classes.max() + 1, variant.cards), dtype=np.uint8)
    table[classes] = hands
    return table


def _every_combination_of_faces(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Suits go round in turn, so equal faces get different ones and no suit gets five."""
    every = _array(combinations_with_replacement(variant.faces, variant.cards), variant.cards)
    has_five_alike = (every[:, len(SUITS) :] == every[:, : -len(SUITS)]).any(axis=1)
    faces: NDArray[np.int64] = every[~has_five_alike]
    orders = rng.permuted(np.tile(np.arange(len(SUITS)), (len(faces), 1)), axis=1)
    faces += _NEXT_SUIT * orders[:, np.arange(variant.cards) % len(SUITS)]
    return faces


def _every_flush(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Every five or more faces in each suit, filled up at random from the other suits."""
    other_suits, parts = variant.deck[len(variant.faces) :], []
    for length in range(5, variant.cards + 1):
        faces = _array(combinations(variant.faces, length), length)
        for suit in range(len(SUITS)):
            others = rng.permuted(np.tile(other_suits, (len(faces), 1)), axis=1)
            hands = np.hstack([faces, others[:, : variant.cards - length]])
            parts.append((hands + _NEXT_SUIT * suit) % len(DECK))
    return np.vstack(parts)


def _straight_flushes(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each with all choices of further faces in other suits, which may make a higher straight."""
    rows = [
        [*strength.faces, *(_NEXT_SUIT * suit + face for suit, face in enumerate(more, start=1))]
        for strength in variant.strengths
        if strength.rank == Rank.STRAIGHT_FLUSH
        for more in combinations_with_replacement(variant.faces, variant.cards - 5)
    ]
    suits = rng.integers(len(SUITS), size=(len(rows), 1))
    return (_array(rows, variant.cards) + _NEXT_SUIT * suits) % len(DECK)


def _shared_heads(variant: Variant, rng: np.random.Generator) -> list[Hands]:
    decks, runs = deal(variant, rng, len(_SHARED_HEAD_RUNS), len(variant.deck)), []
    for length, deck in zip(_SHARED_HEAD_RUNS, decks, strict=True):
        heads, rest = np.hsplit(np.tile(deck, (length, 1)), [variant.cards - TAIL_CARDS])
        runs.append(np.hstack([heads, rng.permuted(rest, axis=1)[:, :TAIL_CARDS]]))
    return runs


def _array(rows: Iterable[Sequence[int]], width: int) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, width)
