"""Exact equity.

In c_src/games/equity, count.c explains the method for hold'em and short deck, and omaha.c the
method for Omaha.
"""

import math
from collections import Counter
from collections.abc import Iterable
from operator import add

from testbed.games import DECK, Card, face_of, suit_of
from testbed_equity.calculators.tuned import native
from testbed_equity.rules import FULL_BOARD, Matchup, Tally

#: A board allows a flush if it has this many cards of a suit.
_SUITED = 3

# Seconds in Omaha, on one core of an AMD Zen 5. The last two are for each player.
_FOR_A_CALL = 2e-4
_FOR_A_DEAL = 2e-7
_FOR_A_BOARD = 2e-8
_FOR_A_RANDOM_HAND = 7e-9


def count(matchup: Matchup, part: int = 0, parts: int = 1) -> Tally:
    """Count every case, or one part of them. The counts are exact integers if every weight is 1.

    If no deal is possible, the cases and equities are 0.
    """
    return (_count_omaha if matchup.rules.is_omaha else _count_holdem)(matchup, part, parts)


def seconds(matchup: Matchup) -> float:
    """About how long `count` takes on a recent CPU. The estimate is the same at every call."""
    return _omaha_seconds(matchup) if matchup.rules.is_omaha else _holdem_seconds(matchup)


def _count_holdem(matchup: Matchup, part: int, parts: int) -> Tally:
    result = native.library("count", matchup.variant).count_cases(
        *native.c_arguments(matchup), part, parts
    )
    if result.out_of_memory:
        raise MemoryError("not enough memory to count the matchup's cases")
    players = len(matchup.ranges)
    counts = list(result.counts[0 : 1 + 2 * players])
    if not result.weighted:
        counts = list(map(add, map(int, counts), result.remainders))
    wins, ties = counts[1 : 1 + players], counts[1 + players :]
    return Tally(list(result.equities[0:players]), counts[0], wins, ties)


def _holdem_seconds(matchup: Matchup) -> float:
    estimate: float = native.library("count", matchup.variant).count_seconds(
        *native.c_arguments(matchup)
    )
    if estimate < 0:
        raise MemoryError("not enough memory to estimate the time of a count")
    return estimate


def _count_omaha(matchup: Matchup, part: int, parts: int) -> Tally:
    counts, weighted = native.new_splits("uint64_t"), native.new_splits("double")
    c = native.library("omaha", matchup.variant)
    c.omaha_count(*native.c_arguments(matchup), part, parts, counts, weighted)
    shares = native.shares_of(weighted if matchup.is_weighted else counts, len(matchup.ranges))
    return native.tally_of(shares)


def _omaha_seconds(matchup: Matchup) -> float:
    """The estimate follows the steps of the C code, and counts them."""
    hole = matchup.rules.hole_cards
    players, randoms = len(matchup.ranges), matchup.ranges.count(None)
    deck = set(matchup.live_cards)
    if len(deck) < FULL_BOARD - len(matchup.board) + players * hole:
        return _FOR_A_CALL
    deals, deck = _deals_and_typical_deck(matchup, deck, hole)
    missing = FULL_BOARD - len(matchup.board)

    each_deal = _FOR_A_DEAL
    for suit in (*range(4), None):
        suited = sum(suit_of(card) == suit for card in deck)
        piles = list(Counter(face_of(card) for card in deck if suit_of(card) != suit).values())
        fewest = 0 if suit is None else _SUITED - sum(suit_of(c) == suit for c in matchup.board)
        boards = sum(
            math.comb(suited, taken) * _choices(piles, missing - taken)
            for taken in range(max(0, fewest), missing + 1)
        )
        random_hands = 0.0
        for dealt in range(randoms):
            left = 1 - (missing + dealt * hole) / len(deck)
            random_hands = max(1, random_hands) * _choices([1] * suited + piles, hole, left)
        each_deal += boards * players * (_FOR_A_BOARD + random_hands * _FOR_A_RANDOM_HAND)
    return _FOR_A_CALL + deals * each_deal


def _deals_and_typical_deck(
    matchup: Matchup, deck: set[Card], hole: int
) -> tuple[float, set[Card]]:
    """About how many ways there are to deal from the ranges, and the cards that one may leave."""
    ranges = sorted((each for each in matchup.ranges if each), key=len)
    deals, unknown = 1.0, 0
    for hands in ranges:
        free = [hand for hand in hands if deck.issuperset(hand)]
        deals *= len(free) * math.comb(len(deck) - unknown, hole) / math.comb(len(deck), hole)
        if len(free) == 1 and not unknown:
            deck = deck.difference(free[0])
        else:
            unknown += hole
    # A stride that is prime to 52 scatters the cards over faces and suits.
    return deals, set(sorted(deck, key=lambda card: card * 7 % len(DECK))[unknown:])


def _choices(piles: Iterable[int], cards: int, left: float = 1) -> float:
    """In how many ways, on average, so many cards can be taken from piles of cards that are alike.

    Each card is still in its pile with a chance of `left`.
    """
    ways = [1.0] + [0.0] * cards
    for size in piles:
        exactly = [math.comb(size, n) * left**n * (1 - left) ** (size - n) for n in range(size + 1)]
        at_least = [sum(exactly[n:]) for n in range(size + 1)]
        ways = [
            sum(at_least[n] * ways[total - n] for n in range(min(size, total) + 1))
            for total in range(cards + 1)
        ]
    return ways[cards]
