"""The hands of the quick check. Random hands alone would miss the rare classes."""

from collections.abc import Callable
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, SUITS
from testbed.poker.checks import omaha_hands
from testbed.poker.checks.competing_hands import (
    competing_players,
    every_two_categories,
    has_competing_hands,
)
from testbed.poker.checks.lopsided_hands import every_shape
from testbed.poker.checks.similar_hands import every_kind_of_pair, pairs_of_each_kind
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.dealing import deal, deal_opponents, tail_size
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    Classes,
    Hands,
    as_rows,
    face_combinations,
    shuffled,
)
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.variant import Variant, board_size, is_like_omaha
from testbed.util.run_cache import once_per_run

# Around the widths of vectors, for a batch hook that takes one head with many tails.
_SHARED_HEAD_RUNS = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 300)
_PAIRS_A_KIND, _COMPARISONS_A_KIND, _SHOWDOWNS_A_KIND = 2, 12, 40


@cache
@once_per_run
def quick_hands(variant: Variant, seed: int) -> tuple[Hands, Classes]:
    """The hands, and their true classes."""
    rng = np.random.default_rng([seed, *b"quick"])
    kinds: list[Callable[[Variant, np.random.Generator], NDArray[Any]]]
    match variant.plays:
        case "any five":
            kinds = [_every_combination_of_faces, _every_flush, _straight_flushes]
        case "two hole cards":
            kinds = [omaha_hands.every_class, omaha_hands.every_board, omaha_hands.traps]
        case "different faces and suits":
            kinds = [_every_pattern_of_suits]
    kinds.append(every_shape)
    if has_competing_hands(variant):
        kinds.append(every_two_categories)
    chosen = np.vstack([kind(variant, rng) for kind in kinds]).astype(np.uint8)
    chosen = shuffled(variant, rng.permutation(chosen), rng)
    similar = every_kind_of_pair(variant, rng, chosen, _PAIRS_A_KIND)
    at_random = deal_opponents(variant, rng, _random_count(variant) // 2)
    hands = np.vstack([chosen, similar, at_random, *_shared_heads(variant, rng)])
    return hands, oracle_for(variant).classes(hands)


def pairs_to_compare(variant: Variant, rng: np.random.Generator, examples: Hands) -> Hands:
    """More hands, two by two, for an evaluator whose comparison may be wrong for some pairs."""
    pairs = [every_kind_of_pair(variant, rng, examples, _COMPARISONS_A_KIND)]
    if board_size(variant):
        players = competing_players(variant, rng)
        pairs.append(pairs_of_each_kind(variant, *players, _SHOWDOWNS_A_KIND))
    return np.vstack(pairs)


@cache
def one_hand_per_class(variant: Variant, seed: int) -> Hands:
    """Row n is a hand of class n. It is all zeros if no hand of the variant has that class."""
    hands, classes = quick_hands(variant, seed)
    table = np.zeros((classes.max() + 1, variant.cards), dtype=np.uint8)
    table[classes] = hands
    return table


def _random_count(variant: Variant) -> int:
    """A plain evaluator tries up to 150 sets of five for a hand of Omaha, so that has fewer."""
    return 3000 if is_like_omaha(variant) else 20_000


def _every_combination_of_faces(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Suits go round in turn, so equal faces get different ones and no suit gets five."""
    faces: NDArray[np.int64] = face_combinations(variant, variant.cards)
    orders = rng.permuted(np.tile(np.arange(len(SUITS)), (len(faces), 1)), axis=1)
    faces += NEXT_SUIT * orders[:, np.arange(variant.cards) % len(SUITS)]
    return faces


def _every_flush(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Every five or more faces in each suit, filled up at random from the other suits."""
    other_suits, parts = variant.deck[len(variant.faces) :], []
    for length in range(5, variant.cards + 1):
        faces = as_rows(combinations(variant.faces, length), length)
        for suit in range(len(SUITS)):
            others = rng.permuted(np.tile(other_suits, (len(faces), 1)), axis=1)
            hands = np.hstack([faces, others[:, : variant.cards - length]])
            parts.append((hands + NEXT_SUIT * suit) % len(DECK))
    return np.vstack(parts)


def _straight_flushes(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each with all choices of further faces in other suits, which may make a higher straight."""
    rows = [
        [*strength.faces, *(NEXT_SUIT * suit + face for suit, face in enumerate(more, start=1))]
        for strength in rules_of(variant).strengths
        if strength.rank == Rank.STRAIGHT_FLUSH
        for more in combinations_with_replacement(variant.faces, variant.cards - 5)
    ]
    suits = rng.integers(len(SUITS), size=(len(rows), 1))
    return np.asarray((as_rows(rows, variant.cards) + NEXT_SUIT * suits) % len(DECK))


def _every_pattern_of_suits(variant: Variant, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each combination of faces, with every choice of which cards share a suit."""
    every = product(range(len(SUITS)), repeat=variant.cards)
    patterns = np.array(sorted({tuple(map(suits.index, suits)) for suits in every}))
    faces = np.repeat(face_combinations(variant, variant.cards), len(patterns), axis=0)
    names = rng.permuted(np.tile(np.arange(len(SUITS)), (len(faces), 1)), axis=1)
    suits = np.take_along_axis(names, np.resize(patterns, faces.shape), axis=1)
    hands: NDArray[np.int64] = np.sort(faces + NEXT_SUIT * suits)
    return hands.compress((np.diff(hands) > 0).all(axis=1), axis=0)


def _shared_heads(variant: Variant, rng: np.random.Generator) -> list[Hands]:
    decks, runs = deal(variant, rng, len(_SHARED_HEAD_RUNS), len(variant.deck)), []
    tail = tail_size(variant)
    for length, deck in zip(_SHARED_HEAD_RUNS, decks, strict=True):
        heads, rest = np.hsplit(np.tile(deck, (length, 1)), [variant.cards - tail])
        runs.append(np.hstack([heads, rng.permuted(rest, axis=1)[:, :tail]]))
    return runs
