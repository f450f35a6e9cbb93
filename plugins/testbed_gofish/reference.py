"""The engine to which the check holds all others. It goes by Hall's theorem, and makes no world.

A card in a hand is known, or it is a blank, which may be of any suit that its holder has never
denied having. A world gives each unplaced card of each suit to one blank. By Hall's theorem that
can be done exactly if, for every set of suits, the blanks that may be of those suits are at least
as many as their unplaced cards. Twelve suits make only 4,096 sets, so all are tried.

It is a second opinion on the built-in engines, so it must share no code with them.
"""

from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from testbed_gofish.facts import FOUR, Bounds, Engine, Fact, Gives, Lacks

MOST_PLAYERS_COUNTED = 5


class Hand(NamedTuple):
    known: tuple[int, ...]  # by suit
    blanks: int
    allowed: int  # the suits that a blank may be of. In any set of suits, bit n stands for suit n


def begin(players: int) -> tuple[Hand, ...]:
    return (Hand(known=(0,) * players, blanks=FOUR, allowed=2**players - 1),) * players


def observe(before: tuple[Hand, ...], fact: Fact) -> tuple[Hand, ...] | None:
    hands, hand, suit = list(before), before[fact.player], fact.suit
    if isinstance(fact, Lacks):
        if hand.known[suit]:
            return None
        hand = hand._replace(allowed=hand.allowed & ~(1 << suit))
    elif not hand.known[suit]:  # then one of the blanks is of this suit
        if not (hand.blanks and hand.allowed & 1 << suit and _unplaced(before)[suit]):
            return None
        hand = _with(hand, suit, 1)._replace(blanks=hand.blanks - 1)
    if isinstance(fact, Gives):
        hand, hands[fact.to] = _with(hand, suit, -1), _with(hands[fact.to], suit, 1)
    hands[fact.player] = hand
    return tuple(hands) if _surplus(tuple(hands)).min() >= 0 else None


@lru_cache(maxsize=4096)
def bounds(hands: tuple[Hand, ...]) -> Bounds:
    # No hand has more than four blanks, so a set with four to spare limits nothing.
    sets = np.flatnonzero(_surplus(hands) < FOUR)
    surplus, unplaced = _surplus(hands)[sets], _unplaced(hands)

    # The arrays below are indexed by hand, suit and set.
    known, blanks, allowed = (np.array(each) for each in zip(*hands, strict=True))
    blanks, allowed, suit = blanks[:, None], allowed[:, None], 1 << np.arange(len(hands))
    shared = (allowed & sets)[:, None, :]

    def least_surplus(among: NDArray[np.bool_]) -> NDArray[np.int_]:
        lowest = np.where(among, surplus, FOUR).min(axis=2, initial=FOUR)
        return np.asarray(np.minimum(blanks, lowest))

    # A set that a hand's blanks can serve by this suit alone needs all that it cannot spare.
    least = blanks - least_surplus(shared == suit[:, None])
    # A blank of this suit is lost to each set that counted on it and lacks the suit.
    most = np.minimum(unplaced, least_surplus((shared != 0) & (sets & suit[:, None] == 0)))
    pairs = np.stack([known + (allowed & suit != 0) * each for each in (least, most)], axis=2)
    return tuple(tuple(map(tuple, hand)) for hand in pairs.tolist())


def worlds(hands: tuple[Hand, ...]) -> int | None:
    if len(hands) > MOST_PLAYERS_COUNTED:
        return None
    return _ways(_unplaced(hands), tuple((hand.blanks, hand.allowed) for hand in hands))


ENGINE = Engine(begin, observe, bounds, worlds)


@lru_cache(maxsize=256)
def _surplus(hands: tuple[Hand, ...]) -> NDArray[np.int_]:
    """For each set of suits: the blanks that may be of them, less their unplaced cards."""
    sets = np.arange(2 ** len(hands))
    blanks = sum(hand.blanks * (sets & hand.allowed != 0) for hand in hands)
    cards = sum(count * (sets >> suit & 1) for suit, count in enumerate(_unplaced(hands)))
    return np.subtract(blanks, cards)


@lru_cache(maxsize=4096)
def _ways(unplaced: tuple[int, ...], hands: tuple[tuple[int, int], ...]) -> int:
    """The ways to fill hands of (blanks, allowed): share out suit 0, and renumber the others."""
    if not unplaced:
        return 1
    takers = [player for player, (blanks, allowed) in enumerate(hands) if blanks and allowed & 1]
    ways = 0
    for share in combinations_with_replacement(takers, unplaced[0]):
        left = [
            (blanks - share.count(p), allowed >> 1) for p, (blanks, allowed) in enumerate(hands)
        ]
        if all(blanks >= 0 for blanks, _ in left):
            ways += _ways(unplaced[1:], tuple(sorted(left)))  # sorted, for the cache's sake
    return ways


def _unplaced(hands: tuple[Hand, ...]) -> tuple[int, ...]:
    return tuple(FOUR - sum(known) for known in zip(*(hand.known for hand in hands), strict=True))


def _with(hand: Hand, suit: int, cards: int) -> Hand:
    known = list(hand.known)
    known[suit] += cards
    return hand._replace(known=tuple(known))
