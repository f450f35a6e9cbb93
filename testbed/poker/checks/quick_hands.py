"""The hands of the quick check. Random hands alone would miss the rare classes."""

from functools import cache

import numpy as np

from testbed.poker.checks.competing_hands import (
    competing_players,
    every_two_categories,
    has_competing_hands,
)
from testbed.poker.checks.lopsided_hands import every_shape
from testbed.poker.checks.similar_hands import every_kind_of_pair, pairs_of_each_kind
from testbed.poker.rules.dealing import deal, deal_opponents
from testbed.poker.rules.hands import (
    Classes,
    Hands,
)
from testbed.poker.rules.variant import Variant
from testbed.util.run_cache import once_per_run

# Around the widths of vectors, for a batch hook that takes one head with many tails.
_SHARED_HEAD_RUNS = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 300)
_PAIRS_A_KIND, _COMPARISONS_A_KIND, _SHOWDOWNS_A_KIND = 2, 12, 40


@cache
@once_per_run
def quick_hands(variant: Variant, seed: int) -> tuple[Hands, Classes]:
    """The hands, and their true classes."""
    rng = np.random.default_rng([seed, *b"quick"])
    kinds = [*variant.play.chosen_hands(rng), every_shape(variant, rng)]
    if has_competing_hands(variant):
        kinds.append(every_two_categories(variant, rng))
    chosen = np.vstack(kinds).astype(np.uint8)
    chosen = variant.play.shuffled(rng.permutation(chosen), rng)
    similar = every_kind_of_pair(variant, rng, chosen, _PAIRS_A_KIND)
    at_random = deal_opponents(variant, rng, variant.play.random_hand_count // 2)
    hands = np.vstack([chosen, similar, at_random, *_shared_heads(variant, rng)])
    return hands, variant.oracle.classes(hands)


def pairs_to_compare(variant: Variant, rng: np.random.Generator, examples: Hands) -> Hands:
    """More hands, two by two, for an evaluator whose comparison may be wrong for some pairs."""
    pairs = [every_kind_of_pair(variant, rng, examples, _COMPARISONS_A_KIND)]
    if variant.board_size:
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


def _shared_heads(variant: Variant, rng: np.random.Generator) -> list[Hands]:
    decks, runs = deal(variant, rng, len(_SHARED_HEAD_RUNS), len(variant.deck)), []
    tail = variant.play.tail_size
    for length, deck in zip(_SHARED_HEAD_RUNS, decks, strict=True):
        heads, rest = np.hsplit(np.tile(deck, (length, 1)), [variant.cards - tail])
        runs.append(np.hstack([heads, rng.permuted(rest, axis=1)[:, :tail]]))
    return runs
