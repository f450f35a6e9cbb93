"""Exact equity.

In c_src/games/equity, count.c explains the method for hold'em and short deck. Omaha is counted deal
by deal, as omaha.c explains, or by `sweeping` if that is quicker.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import product
from operator import add, mul
from typing import Any

from testbed.games import DECK, Card, face_of, suit_of
from testbed_equity.calculators.tuned import native, sweeping
from testbed_equity.rules import (
    FULL_BOARD,
    MOST_COMBOS_APART,
    MOST_PLAYERS,
    Matchup,
    Tally,
    is_array,
    without_cards,
)

#: A board allows a flush if it has this many cards of a suit.
_SUITED = 3

# Seconds in Omaha, on one core of an AMD Zen 5. The last two are for each player.
_FOR_A_CALL = 2e-4
_FOR_A_DEAL = 2e-7
_FOR_A_BOARD = 2e-8
_FOR_A_RANDOM_HAND = 7e-9
#: How many times as long a count of hold'em takes with each breakdown.
_SLOWER_BY = {"": 1, "combo": 1.5, "category": 8}
#: A job that counts deal by deal has parts of about so many seconds. Its checkpoint must go on by
#: the same method, even if it was begun by a release that could not sweep.
_PART_SECONDS = 0.9, 2.2

#: Any number of players can split half of this pot evenly, so sums of chips are exact.
_POT = 2 * math.lcm(*range(1, MOST_PLAYERS + 1))
_SIDE = MOST_PLAYERS + 1  # of matchup.h's `splits`


def count(matchup: Matchup, part: int = 0, parts: int = 1) -> Tally:
    """Count every case, or one part of them. The counts are exact integers if every weight is 1.

    If no deal is possible, the cases and equities are 0.
    """
    if not matchup.rules.is_omaha:
        return _count_holdem(matchup, part, parts)
    if (swept := sweeping.seconds(matchup)) < math.inf:
        by_deals = _omaha_seconds(matchup)
        may_be_old = parts > 1 and not matchup.by and not any(map(is_array, matchup.ranges))
        is_cut_for_deals = may_be_old and _PART_SECONDS[0] < by_deals / parts < _PART_SECONDS[1]
        if swept < by_deals and not is_cut_for_deals:
            return sweeping.count(matchup, part, parts)
    return _count_omaha(matchup, part, parts)


def seconds(matchup: Matchup) -> float:
    """About how long `count` takes on a recent CPU. The estimate is the same at every call."""
    if not matchup.rules.is_omaha:
        return _holdem_seconds(matchup) * _SLOWER_BY[matchup.by]
    return min(_omaha_seconds(matchup), sweeping.seconds(matchup))


def _count_holdem(matchup: Matchup, part: int, parts: int) -> Tally:
    if matchup.by:
        _, c = native.library("count", matchup.variant, counts_categories=matchup.by == "category")
        listed, sums = native.with_hands_listed(matchup), native.Breakdown(matchup)
        result = c.count_cases_by(*native.c_arguments(listed), part, parts, *sums.c_arguments)
    else:
        _, c = native.library("count", matchup.variant)
        result = c.count_cases(*native.c_arguments(matchup), part, parts)
    if result.out_of_memory:
        raise MemoryError("not enough memory to count the matchup's cases")
    players = len(matchup.ranges)
    counts = list(result.counts[0 : 1 + 2 * players])
    if not result.weighted:
        counts = list(map(add, map(int, counts), result.remainders))
    wins, ties = counts[1 : 1 + players], counts[1 + players :]
    breakdown = sums.sums() if matchup.by else None
    return Tally(list(result.equities[0:players]), counts[0], wins, ties, None, breakdown)


def _holdem_seconds(matchup: Matchup) -> float:
    _, c = native.library("count", matchup.variant)
    estimate: float = c.count_seconds(*native.c_arguments(matchup))
    if estimate < 0:
        raise MemoryError("not enough memory to estimate the time of a count")
    return estimate


def _count_omaha(matchup: Matchup, part: int, parts: int) -> Tally:
    size, breakdown = MOST_PLAYERS * _SIDE * _SIDE, native.Breakdown(matchup)
    ffi, c = native.library("omaha", matchup.variant)
    counts, weighted = (ffi.new(kind, size) for kind in ("uint64_t[]", "double[]"))
    c.omaha_count(
        *native.c_arguments(_as_it_is_dealt(matchup)),
        *(part, parts, counts, weighted),
        *breakdown.c_arguments,
    )
    shares = _cases_by_chips(weighted if matchup.is_weighted else counts, len(matchup.ranges))
    cases = sum(shares[0].values())
    return Tally(
        [sum(map(mul, each, each.values())) / (_POT * cases or 1) for each in shares],
        cases,
        wins=[each[_POT] for each in shares],
        ties=[sum(count for chips, count in each.items() if 0 < chips < _POT) for each in shares],
        breakdown=breakdown.sums(),
    )


def _as_it_is_dealt(matchup: Matchup) -> Matchup:
    """omaha.c does not tell a random hand's suits apart, so to give its combos it needs a list."""
    every = math.comb(len(matchup.live_cards), matchup.rules.hole_cards)
    is_listed = matchup.by == "combo" and every <= MOST_COMBOS_APART
    return native.with_hands_listed(matchup) if is_listed else matchup


def _cases_by_chips(splits: Any, players: int) -> list[Counter[int]]:
    """Each player's cases, by the chips that the player takes from a pot of `_POT`."""
    shares: list[Counter[int]] = [Counter() for _ in range(players)]
    # By the number of players who split a half of the pot, where 0 means that this one lost it.
    chips = [0, *(_POT // 2 // winners for winners in range(1, players + 1))]
    for player, high, low in product(range(players), range(players + 1), range(players + 1)):
        if cases := splits[(player * _SIDE + high) * _SIDE + low]:
            shares[player][chips[high] + chips[low]] += cases
    return shares


def _omaha_seconds(matchup: Matchup) -> float:
    """The estimate follows the steps of the C code, and counts them."""
    matchup = _as_it_is_dealt(matchup)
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
        free = without_cards(hands, set(DECK) - deck)
        deals *= len(free) * math.comb(len(deck) - unknown, hole) / math.comb(len(deck), hole)
        if len(free) == 1 and not unknown:
            deck = deck.difference(*free)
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
