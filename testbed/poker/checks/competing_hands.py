"""Hands in which two categories compete, such as a straight flush and four of a kind in Omaha.

An evaluator that tests the categories in the wrong order, or that takes the first of two hands of
one category, is wrong only on such a hand. Some pairs of categories meet once in a million deals,
so the hands are built: two sets of five faces that have some faces in common are given suits, and
are put in two choices of places that have as many places in common. The two choices may also be
two players', on one board.
"""

from functools import cache
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, FACES, SUITS
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.dealing import second_players_places
from testbed.poker.rules.hands import NEXT_SUIT, Hands, Indexes, are_distinct, some_of_each
from testbed.poker.rules.variant import Variant

_SUIT_ORDERS = np.array(list(permutations(range(len(SUITS)))), dtype=np.uint8)
_ORDERS_WITH_CLUBS_FIRST = len(_SUIT_ORDERS) // len(SUITS)  # they come first
_TRIES_FOR_TWO_CATEGORIES, _HANDS_FOR_TWO_CATEGORIES = 150, 12


def has_competing_hands(variant: Variant) -> bool:
    """Whether a hand has more than one choice of five cards."""
    return variant.cards > MOST_PLAYING


def every_two_categories(variant: Variant, rng: np.random.Generator) -> Hands:
    """Some hands for each two categories that can meet, and each number of cards that they share.

    A category also meets itself, as in a hand with two straights.
    """
    oracle, parts = variant.oracle, []
    tries = _TRIES_FOR_TWO_CATEGORIES * len(oracle.categories) ** 2
    for overlap in _overlaps(variant):
        hands, places = _built(variant, rng, overlap, tries)
        rows = np.arange(len(hands))[:, None]
        choices = (places[:, :MOST_PLAYING], np.delete(places, range(overlap.size, 5), axis=1))
        worse, better = np.sort([oracle.classes_when_playing(hands[rows, c]) for c in choices], 0)
        # Where a third choice beats both, a wrong choice between these two does not show.
        is_decisive = (better == oracle.classes(hands)) & (worse < better)
        kinds = (oracle.category_of_class[worse], oracle.category_of_class[better], is_decisive)
        parts.append(hands[some_of_each(kinds, _HANDS_FOR_TWO_CATEGORIES)])
    return np.vstack(parts)


def competing_hands(variant: Variant, rng: np.random.Generator, tries: int) -> Hands:
    """At most `tries` such hands. A rare category is tried as often as a common one."""
    overlaps = _overlaps(variant)
    return np.vstack([_built(variant, rng, each, tries // len(overlaps))[0] for each in overlaps])


def competing_players(variant: Variant, rng: np.random.Generator) -> tuple[Hands, Hands]:
    """Two players' hands on one board, for each two categories that can meet there."""
    tries = _TRIES_FOR_TWO_CATEGORIES * len(variant.oracle.categories) ** 2
    overlaps = _overlaps(variant, two_players=True)
    deals = np.vstack([_built(variant, rng, each, tries)[0] for each in overlaps])
    return deals[:, : variant.cards], deals[:, second_players_places(variant)]


class _Overlap(NamedTuple):
    """What is needed to build hands in which two choices of five share `size` cards."""

    size: int
    #: How many cards are dealt, for one player or for two.
    cards: int
    #: A row for each two such choices: the places of the shared cards, of the rest of the first
    #: choice, and of the rest of the second.
    places: Indexes
    #: Every five faces that may play, once for each choice of the shared faces, which come first.
    faces: NDArray[np.uint8]
    is_suited: NDArray[np.bool_]
    #: The rows of `faces` are sorted by this: their category, and then their shared faces.
    keys: NDArray[np.int64]

    @property
    def keys_a_category(self) -> int:
        return int(len(FACES) ** self.size)


@cache
def _overlaps(variant: Variant, *, two_players: bool = False) -> list[_Overlap]:
    rules, oracle = variant.play, variant.oracle
    places: dict[int, list[list[int]]] = {}
    first = range(variant.cards)
    second = second_players_places(variant) if two_players else first
    for one, other in product(map(set, rules.choices(first)), map(set, rules.choices(second))):
        if two_players or one != other:
            row = [*one & other, *one - other, *other - one]
            places.setdefault(len(one & other), []).append(row)

    suited = rules.flushes
    fives = np.array([*rules.unsuited, *suited], dtype=np.uint8)
    classes = [rules.class_of_order[s.order] for s in (*rules.unsuited.values(), *suited.values())]
    overlaps = []
    for size in sorted(places):
        orders = [[*some, *{*range(5)} - {*some}] for some in combinations(range(5), size)]
        faces = fives[:, orders].reshape(-1, 5)
        five = np.repeat(np.arange(len(fives)), len(orders))
        digits = (oracle.category_of_class[classes][five], *faces[:, :size].T)
        keys = np.ravel_multi_index(digits, (len(oracle.categories), *[len(FACES)] * size))
        rows = np.argsort(keys, kind="stable")
        is_suited = five[rows] >= len(rules.unsuited)
        layout = size, second[-1] + 1, np.array(places[size])
        overlaps.append(_Overlap(*layout, faces[rows], is_suited, keys[rows]))
    return overlaps


def _built(
    variant: Variant, rng: np.random.Generator, overlap: _Overlap, tries: int
) -> tuple[Hands, Indexes]:
    """The hands, and for each its row of `overlap.places`. A try that cannot work is left out."""
    first, second = _two_that_overlap(variant, rng, overlap, tries)
    parts = (overlap.faces[first, : overlap.size], overlap.faces[first, overlap.size :])
    shuffled = [rng.permuted(p, axis=1) for p in (*parts, overlap.faces[second, overlap.size :])]
    faces = np.hstack(shuffled)
    is_in_flush = np.where(
        np.arange(faces.shape[1]) < MOST_PLAYING,
        overlap.is_suited[first, None],
        overlap.is_suited[second, None],
    )
    places = rng.choice(overlap.places, len(faces))
    hands = rng.choice(np.array(variant.deck, dtype=np.uint8), (len(faces), overlap.cards))
    np.put_along_axis(hands, places, _with_suits(faces, is_in_flush, rng), axis=1)
    is_a_hand = are_distinct(hands)
    return hands[is_a_hand], places[is_a_hand]


def _two_that_overlap(
    variant: Variant, rng: np.random.Generator, overlap: _Overlap, tries: int
) -> tuple[Indexes, Indexes]:
    """Rows of `overlap.faces` of two random categories, with the same shared faces.

    If just one is suited, it is the first.
    """
    keys, width = overlap.keys, overlap.keys_a_category
    starts = keys.searchsorted(width * np.arange(len(variant.oracle.categories) + 1))
    one, other = rng.choice(np.flatnonzero(np.diff(starts)), (2, tries))
    first = rng.integers(starts[one], starts[one + 1])
    wanted = other * width + keys[first] % width
    low, high = keys.searchsorted(wanted), keys.searchsorted(wanted, side="right")
    found = low < high
    first, second = first[found], rng.integers(low[found], high[found])
    swaps = overlap.is_suited[second]
    return np.where(swaps, second, first), np.where(swaps, first, second)


def _with_suits(faces: NDArray[Any], is_in_flush: NDArray[Any], rng: np.random.Generator) -> Hands:
    """The copies of a face take the suits in a random order. A flush takes the first copies."""
    rows = np.arange(len(faces))
    orders = rng.integers(len(_SUIT_ORDERS), size=(len(faces), len(FACES)), dtype=np.uint8)
    orders[np.nonzero(is_in_flush)[0], faces[is_in_flush]] %= _ORDERS_WITH_CLUBS_FIRST
    copies, suits = np.zeros_like(orders), np.empty_like(faces)
    for column, face in enumerate(faces.T):
        suits[:, column] = _SUIT_ORDERS[orders[rows, face], copies[rows, face] % len(SUITS)]
        copies[rows, face] += 1
    suits += rng.integers(len(SUITS), size=(len(faces), 1), dtype=np.uint8)
    cards: Hands = (faces + NEXT_SUIT * suits) % len(DECK)
    return cards
