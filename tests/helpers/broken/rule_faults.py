"""Evaluators that get one rule wrong, named after the last column of tricky-hands.csv.

Each takes a hand that has one of the fault's `ranks`, and returns the rank and faces that it gives
instead, or None where it is right. `caught_as` is the finding that must explain it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from planted import Planted, right
from testbed.poker import Rank
from testbed.poker.evaluators.adapter import Ranker
from testbed.poker.rules.variants import HOLDEM

FAULTS = {}
STRAIGHTS = [[(top - step) % 13 for step in range(5)] for top in range(12, 2, -1)]
WHEEL = STRAIGHTS[-1]


def packed(rank, faces, sign=1):
    return sign * (rank << 24 | sum(face << 20 - 4 * place for place, face in enumerate(faces)))


@cache
def value_of_class():
    return np.array([packed(each.rank, each.faces) for each in HOLDEM.play.strengths])


class Flawed(Planted):
    """A right evaluator, but for what `flaw` says of the hands that have these `ranks`."""

    ranker = Ranker(lambda value: abs(value) >> 24, None)

    def __init__(self, flaw, ranks):
        super().__init__("holdem", self._flawed_values)
        self._flaw, self._ranks = flaw, ranks

    def _flawed_values(self, variant, hands):
        classes, strengths = right(variant, hands), variant.play.strengths
        values = value_of_class()[classes]
        rows = np.flatnonzero(np.isin(variant.oracle.rank_of_class[classes], self._ranks))
        for row, cards, n in zip(rows, hands[rows].tolist(), classes[rows].tolist(), strict=True):
            if wrong := self._flaw(Hand(cards, strengths[n].rank, list(strengths[n].faces))):
                values[row] = packed(*wrong)
        return values


def fault(caught_as, *ranks):
    def register(function):
        FAULTS[function.__name__] = Flawed(function, ranks), caught_as
        return function

    return register


@dataclass
class Hand:
    cards: list
    rank: int
    five: list

    @property
    def faces(self):
        return sorted((card % 13 for card in self.cards), reverse=True)

    @property
    def suited(self):
        """The faces of the longest suit."""
        suits = ([c % 13 for c in self.cards if c // 13 == suit] for suit in range(4))
        return sorted(max(suits, key=len), reverse=True)

    def held(self, copies):
        faces = self.faces
        return [face for face in dict.fromkeys(faces) if faces.count(face) == copies]

    def others(self, *made):
        return [face for face in self.faces if face not in made]


def runs(faces):
    """Every straight in these faces, the best first."""
    held = set(faces)
    return [run for run in STRAIGHTS if held.issuperset(run)]


@fault("rank", Rank.STRAIGHT)
def wheel_missed(hand):
    if hand.five == WHEEL:
        return Rank.HIGH_CARD, hand.faces[:5]


@fault("rank", Rank.STRAIGHT_FLUSH)
def steel_wheel_category(hand):
    if hand.five == WHEEL:
        return Rank.FLUSH, hand.suited[:5]


@fault("false_tie", Rank.FLUSH)
def flush_top_card_only(hand):
    return hand.rank, hand.five[:1]


@fault("order", Rank.FLUSH)
def flush_weighted_sum(hand):
    return hand.rank, divmod(sum(face * (5 - n) for n, face in enumerate(hand.five)), 16)


@fault("split_tie", Rank.TWO_PAIR)
def three_pairs_kicker(hand):
    if len(hand.held(2)) == 3:
        return hand.rank, hand.five[:4] + hand.held(2)[2:]


@fault("split_tie", Rank.FULL_HOUSE)
def full_house_two_pairs(hand):
    if len(hand.held(2)) == 2:
        return hand.rank, hand.five[:3] + hand.held(2)[1:] * 2


@fault("rank", Rank.THREE_OF_A_KIND)
def trips_as_full_house(hand):
    return Rank.FULL_HOUSE, hand.five[:1] * 5


@fault("rank", Rank.FLUSH)
def straight_plus_flush(hand):
    if runs(hand.faces):
        return Rank.STRAIGHT_FLUSH, runs(hand.faces)[0]


@fault("rank", Rank.STRAIGHT_FLUSH)
def straight_flush_hidden(hand):
    if not runs(hand.suited[:5]):
        return Rank.FLUSH, hand.suited[:5]


@fault("false_tie", Rank.FOUR_OF_A_KIND)
def quads_kicker(hand):
    return hand.rank, hand.five[:4]


@fault("false_tie", Rank.PAIR)
def pair_kicker_ignored(hand):
    return hand.rank, hand.five[:4]


@fault("split_tie", Rank.FLUSH)
def sixth_card_plays(hand):
    return hand.rank, hand.suited[:6]


@fault("reversed", *Rank)
def direction_inverted(hand):
    return hand.rank, hand.five, -1


@fault("split_tie", Rank.STRAIGHT)
def wheel_vs_six_high(hand):
    if WHEEL in runs(hand.faces):
        return hand.rank, WHEEL


@fault("rank", Rank.STRAIGHT_FLUSH)
def steel_wheel_under_straight(hand):
    if hand.five == WHEEL and 4 in hand.faces:
        return Rank.STRAIGHT, runs(hand.faces)[0]


@fault("rank", *(rank for rank in Rank if rank < Rank.STRAIGHT))
def no_wraparound(hand):
    if {10, 11, 12, 0, 1} <= set(hand.faces):
        return Rank.STRAIGHT, [1, 0, 12, 11, 10]


@fault("rank", Rank.FULL_HOUSE)
def two_trips(hand):
    if not hand.held(2):
        return Rank.THREE_OF_A_KIND, hand.five[:3] + hand.others(hand.five[0])[:2]


@fault("split_tie", Rank.FOUR_OF_A_KIND)
def quads_pair_higher_kicker(hand):
    if hand.held(2):
        return hand.rank, hand.five[:4] + hand.held(2)


@fault("rank", Rank.FOUR_OF_A_KIND)
def quads_plus_trips(hand):
    if hand.held(3):
        return Rank.FULL_HOUSE, hand.held(3) * 3 + hand.five[:2]


@fault("split_tie", Rank.FLUSH)
def six_card_flush(hand):
    return hand.rank, hand.suited[-5:]


@fault("split_tie", Rank.STRAIGHT)
def seven_card_straight(hand):
    if len(runs(hand.faces)) == 3:
        return hand.rank, runs(hand.faces)[-1]


@fault("split_tie", Rank.STRAIGHT_FLUSH)
def seven_card_sf(hand):
    if len(runs(hand.suited)) == 3:
        return hand.rank, runs(hand.suited)[-1]


@fault("rank", Rank.STRAIGHT)
def straight_with_trips(hand):
    if hand.held(3):
        return Rank.THREE_OF_A_KIND, hand.held(3) * 3 + hand.others(*hand.held(3))[:2]


@fault("rank", Rank.FLUSH)
def flush_with_trips(hand):
    if hand.held(3):
        return Rank.THREE_OF_A_KIND, hand.held(3) * 3 + hand.others(*hand.held(3))[:2]
