"""PRM: prime products, after Cactus Kev.

Each face is a prime, so the product of five faces names them whatever their order. Two
dictionaries, for suited and unsuited cards, give the class of each product. A hand's best five are
found by dividing its whole product by each choice of cards to leave out.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod

import testbed
from testbed.poker import Rank

PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)

_unsuited: dict[int, int] = {}
_suited: dict[int, int] = {}
_rank_of_class: dict[int, Rank] = {}


def _rising(count: int, without: Sequence[int] = ()) -> list[tuple[int, ...]]:
    """Every `count` different primes, from the weakest set of faces to the strongest."""
    return list(combinations([p for p in reversed(PRIMES) if p not in without], count))[::-1]


def _grouped(copies: int, groups: int, kickers: int, kicker_copies: int = 1) -> Iterator[int]:
    for made in _rising(groups):
        for rest in _rising(kickers, without=made):
            yield prod(made) ** copies * prod(rest) ** kicker_copies


def _products_by_rank() -> dict[Rank, Sequence[int]]:
    """The product of every class, weakest first."""
    ace_low = (PRIMES[-1], *PRIMES)
    straights = [prod(ace_low[low : low + 5]) for low in range(10)]
    unconnected = [product for product in map(prod, _rising(5)) if product not in straights]
    return {
        Rank.HIGH_CARD: unconnected,
        Rank.PAIR: list(_grouped(copies=2, groups=1, kickers=3)),
        Rank.TWO_PAIR: list(_grouped(copies=2, groups=2, kickers=1)),
        Rank.THREE_OF_A_KIND: list(_grouped(copies=3, groups=1, kickers=2)),
        Rank.STRAIGHT: straights,
        Rank.FLUSH: unconnected,
        Rank.FULL_HOUSE: list(_grouped(copies=3, groups=1, kickers=1, kicker_copies=2)),
        Rank.FOUR_OF_A_KIND: list(_grouped(copies=4, groups=1, kickers=1)),
        Rank.STRAIGHT_FLUSH: straights,
    }


def _contenders(hand: list[int]) -> tuple[list[int], dict[int, int]]:
    """The cards that can play and their table. Five of a suit beat anything else in the hand."""
    suits = [card // 13 for card in hand]
    for suit in range(4):
        if suits.count(suit) >= 5:
            return [card for card in hand if card // 13 == suit], _suited
    return hand, _unsuited


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "Multiplies a prime for each face, and looks the product up"
    return testbed.EvaluatorInfo(
        "PRM", hand_size=0, summary=summary, revision="1", variants=("holdem", "six", "five")
    )


@testbed.hookimpl
def pet_init() -> int:
    number = 0
    for rank, products in _products_by_rank().items():
        table = _suited if rank in (Rank.FLUSH, Rank.STRAIGHT_FLUSH) else _unsuited
        for product in products:
            number += 1
            table[product] = number
            _rank_of_class[number] = rank
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    return card


@testbed.hookimpl
def pet_addcard(hand: list[int], card: int) -> None:
    hand.append(card)


@testbed.hookimpl
def pet_evaluate(hand: list[int]) -> int:
    cards, table = _contenders(hand)
    primes = [PRIMES[card % 13] for card in cards]
    whole = prod(primes)
    return max([table[whole // prod(out)] for out in combinations(primes, len(primes) - 5)])


@testbed.hookimpl
def pet_rank(value: int) -> int:
    return _rank_of_class[value]


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return rank


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Sequence[int]]:
    cards, table = _contenders(hand)
    fives = combinations(cards, 5)
    return pet_rank(value), next(
        f for f in fives if table[prod(PRIMES[c % 13] for c in f)] == value
    )


@testbed.hookimpl
def pet_cleanup() -> None:
    for table in (_unsuited, _suited, _rank_of_class):
        table.clear()
