"""Evaluators that get one rule wrong, named after the last column of tricky-hands.csv.

Each takes a hand and its true rank and five faces, and returns the rank and faces that it gives
instead, or None where it is right. `caught_as` is the finding that must explain it.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from planted import Planted
from testbed.poker import Rank
from testbed.poker.evaluators.adapter import Ranker, rows_of
from testbed_evaluators import tab

FAULTS = {}
WHEEL = [3, 2, 1, 0, 12]


def fault(caught_as):
    def register(function):
        FAULTS[function.__name__] = function, caught_as
        return function

    return register


@dataclass
class Hand:
    cards: bytes
    rank: int
    five: list
    right: int

    @cached_property
    def faces(self):
        return sorted((card % 13 for card in self.cards), reverse=True)

    @cached_property
    def suited(self):
        """The faces of the longest suit."""
        suits = ([c % 13 for c in self.cards if c // 13 == suit] for suit in range(4))
        return sorted(max(suits, key=len), reverse=True)

    def held(self, copies):
        return [face for face in dict.fromkeys(self.faces) if self.faces.count(face) == copies]

    def others(self, *made):
        return [face for face in self.faces if face not in made]


def runs(faces):
    """Every straight in these faces, the best first."""
    every = ([(top - step) % 13 for step in range(5)] for top in range(12, 2, -1))
    return [run for run in every if set(run) <= set(faces)]


@fault("rank")
def wheel_missed(hand):
    if (hand.rank, hand.five) == (Rank.STRAIGHT, WHEEL):
        return Rank.HIGH_CARD, hand.faces[:5]


@fault("rank")
def steel_wheel_category(hand):
    if (hand.rank, hand.five) == (Rank.STRAIGHT_FLUSH, WHEEL):
        return Rank.FLUSH, hand.suited[:5]


@fault("false_tie")
def flush_top_card_only(hand):
    if hand.rank == Rank.FLUSH:
        return hand.rank, hand.five[:1]


@fault("order")
def flush_weighted_sum(hand):
    if hand.rank == Rank.FLUSH:
        return hand.rank, divmod(sum(face * (5 - n) for n, face in enumerate(hand.five)), 16)


@fault("split_tie")
def three_pairs_kicker(hand):
    if hand.rank == Rank.TWO_PAIR and len(hand.held(2)) == 3:
        return hand.rank, hand.five[:4] + hand.held(2)[2:]


@fault("split_tie")
def full_house_two_pairs(hand):
    if hand.rank == Rank.FULL_HOUSE and len(hand.held(2)) == 2:
        return hand.rank, hand.five[:3] + hand.held(2)[1:] * 2


@fault("rank")
def trips_as_full_house(hand):
    if hand.rank == Rank.THREE_OF_A_KIND:
        return Rank.FULL_HOUSE, hand.five[:1] * 5


@fault("rank")
def straight_plus_flush(hand):
    if hand.rank == Rank.FLUSH and runs(hand.faces):
        return Rank.STRAIGHT_FLUSH, runs(hand.faces)[0]


@fault("rank")
def straight_flush_hidden(hand):
    if hand.rank == Rank.STRAIGHT_FLUSH and not runs(hand.suited[:5]):
        return Rank.FLUSH, hand.suited[:5]


@fault("false_tie")
def quads_kicker(hand):
    if hand.rank == Rank.FOUR_OF_A_KIND:
        return hand.rank, hand.five[:4]


@fault("false_tie")
def pair_kicker_ignored(hand):
    if hand.rank == Rank.PAIR:
        return hand.rank, hand.five[:4]


@fault("split_tie")
def sixth_card_plays(hand):
    if hand.rank == Rank.FLUSH:
        return hand.rank, hand.suited[:6]


@fault("reversed")
def direction_inverted(hand):
    return hand.rank, hand.five, -1


@fault("split_tie")
def wheel_vs_six_high(hand):
    if hand.rank == Rank.STRAIGHT and WHEEL in runs(hand.faces):
        return hand.rank, WHEEL


@fault("rank")
def steel_wheel_under_straight(hand):
    if (hand.rank, hand.five) == (Rank.STRAIGHT_FLUSH, WHEEL) and 4 in hand.faces:
        return Rank.STRAIGHT, runs(hand.faces)[0]


@fault("rank")
def no_wraparound(hand):
    if hand.rank < Rank.STRAIGHT and {10, 11, 12, 0, 1} <= set(hand.faces):
        return Rank.STRAIGHT, [1, 0, 12, 11, 10]


@fault("rank")
def two_trips(hand):
    if hand.rank == Rank.FULL_HOUSE and not hand.held(2):
        return Rank.THREE_OF_A_KIND, hand.five[:3] + hand.others(hand.five[0])[:2]


@fault("split_tie")
def quads_pair_higher_kicker(hand):
    if hand.rank == Rank.FOUR_OF_A_KIND and hand.held(2):
        return hand.rank, hand.five[:4] + hand.held(2)


@fault("rank")
def quads_plus_trips(hand):
    if hand.rank == Rank.FOUR_OF_A_KIND and hand.held(3):
        return Rank.FULL_HOUSE, hand.held(3) * 3 + hand.five[:2]


@fault("split_tie")
def six_card_flush(hand):
    if hand.rank == Rank.FLUSH:
        return hand.rank, hand.suited[-5:]


@fault("split_tie")
def seven_card_straight(hand):
    if hand.rank == Rank.STRAIGHT and len(runs(hand.faces)) == 3:
        return hand.rank, runs(hand.faces)[-1]


@fault("split_tie")
def seven_card_sf(hand):
    if hand.rank == Rank.STRAIGHT_FLUSH and len(runs(hand.suited)) == 3:
        return hand.rank, runs(hand.suited)[-1]


@fault("rank")
def straight_with_trips(hand):
    if hand.rank == Rank.STRAIGHT and hand.held(3):
        return Rank.THREE_OF_A_KIND, hand.held(3) * 3 + hand.others(*hand.held(3))[:2]


@fault("rank")
def flush_with_trips(hand):
    if hand.rank == Rank.FLUSH and hand.held(3):
        return Rank.THREE_OF_A_KIND, hand.held(3) * 3 + hand.others(*hand.held(3))[:2]


def packed(rank, faces, sign=1):
    return sign * (rank << 24 | sum(face << 20 - 4 * place for place, face in enumerate(faces)))


@cache
def unpacked(value):
    """The rank and the five faces in one of TAB's values, and the two as `packed` gives them."""
    true = value >> 20, [value >> shift & 15 for shift in (16, 12, 8, 4, 0)]
    return *true, packed(*true)


@cache
def keys():
    tab.pet_init()
    return [tab.pet_makecard(card) for card in range(52)]


@cache
def hand_of(cards):
    """Every flaw meets the same hands, so what is true of each is found only once."""
    return Hand(cards, *unpacked(tab.pet_evaluate([sum(map(keys().__getitem__, cards))])))


class Flawed(Planted):
    """A right evaluator, but for one of the faults above."""

    ranker = Ranker(lambda value: abs(value) >> 24, None)

    def __init__(self, flaw):
        super().__init__("holdem", lambda _, hands: np.array([*map(self.value, rows_of(hands))]))
        self.flaw = flaw

    def value(self, cards):
        wrong = self.flaw(hand := hand_of(cards))
        return packed(*wrong) if wrong else hand.right
