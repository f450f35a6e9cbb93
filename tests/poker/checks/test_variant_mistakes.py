"""The classic mistakes of each variant. The quick check must catch them all, and name them."""

from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np
import pytest

from planted import Planted, right
from support import QUICK, kinds
from testbed.model.findings import finding_lines
from testbed.poker import Rank, Strength, high_hand
from testbed.poker.checks.quick import QuickCheck
from testbed.poker.checks.shards import check_shard
from testbed.poker.rules import ranking
from testbed.poker.rules.ranking import ACE, NINE, NO_LOW
from testbed.poker.rules.variants import variant_named


@cache
def findings(variant, values):
    return QuickCheck(Planted(variant, values), QUICK).result().findings


def plays(other, sign=1, columns=slice(None)):
    return lambda variant, hands: sign * right(variant_named(other), hands[:, columns])


def ranks_by(function):
    return lambda variant, hands: right(replace(variant, ranking=function), hands)


def changed(usual, change):
    """`change(strength, faces, suited)` gives another strength, or None to keep the usual one."""

    def function(faces, suited):
        strength = usual(faces, suited)
        return change(strength, faces, suited) or strength

    return ranks_by(function)


def chooses(allowed, only_for=None):
    """Omaha, where `allowed(hole)` says which hole cards, by their places from 0, may play."""

    def values(variant, hands):
        oracle, best = variant.oracle, np.zeros(len(hands), dtype=np.int64)
        for five in combinations(range(variant.cards), 5):
            if allowed([place - 5 for place in five if place >= 5]):
                classes = oracle.classes_when_playing(hands[:, five])
                counts = True if only_for is None else oracle.rank_of_class[classes] == only_for
                best = np.maximum(best, classes * counts)
        return best if only_for is None else np.maximum(best, right(variant, hands))

    return values


def from_the_lowest_card_up(strength, faces, suited):
    if strength.rank == Rank.HIGH_CARD:
        return strength._replace(order=(strength.order[0], *strength.order[:0:-1]))
    return None


def ace_is_high(usual):
    def function(faces, suited):
        return usual(tuple((face - 1) % 13 for face in faces), suited)._replace(faces=faces)

    return ranks_by(function)


def no_ace_low_straight(strength, faces, suited):
    if strength.rank in (Rank.STRAIGHT, Rank.STRAIGHT_FLUSH) and strength.faces[-1] == ACE:
        rank = Rank.FLUSH if suited else Rank.HIGH_CARD
        place = Rank.FULL_HOUSE if suited and NINE in faces else rank  # where short deck has it
        return Strength((place, *faces[::-1]), rank, faces[::-1])
    return None


def ace_tops_its_low_straight(strength, faces, suited):
    if strength.rank in (Rank.STRAIGHT, Rank.STRAIGHT_FLUSH):
        return strength._replace(order=(strength.order[0], *faces[::-1]))
    return None


def nine_qualifies(faces, suited):
    low = ranking.ace_to_five_low(faces, suited)
    return low if low.rank == Rank.HIGH_CARD and low.faces[0] <= NINE else NO_LOW


def straights_are_no_low(strength, faces, suited):
    return NO_LOW if high_hand(faces, False).rank == Rank.STRAIGHT else None


def aces_are_the_worst_pair(strength, faces, suited):
    if strength.rank == Rank.PAIR and strength.faces[0] == ACE:
        return strength._replace(order=(strength.order[0], -13, -13, *strength.order[3:]))
    return None


def badugi_by(choose):
    def values(variant, hands):
        rules = variant.play
        return np.array(
            [rules.class_of_order[rules.strength(choose(h)).order] for h in hands.tolist()]
        )

    return values


def lowest_first(hand, conflict=lambda a, b: a % 13 == b % 13 or a // 13 == b // 13):
    kept = []
    for card in sorted(hand, key=lambda card: ((card + 1) % 13, card)):
        if not any(conflict(card, other) for other in kept):
            kept.append(card)
    return kept


SHORT, TRIPS = ranking.short_deck_high, ranking.short_deck_trips_high
RAZZ, LOW = ranking.ace_to_five_low, ranking.eight_or_better_low
# The variant, the mistake, and words that one of its findings must have.
MISTAKES = {
    "ties the lowest hands": ("five", lambda v, h: right(v, h).clip(5), "calls them a tie"),
    "misses the wheel": ("five", changed(high_hand, no_ace_low_straight), "A-2-3-4-5"),
    "wheel is ace-high": ("five", changed(high_hand, ace_tops_its_low_straight), "A-2-3-4-5"),
    "is lowball": ("five", plays("deuce-seven"), "wrong for five but right for deuce-seven"),
    "ignores the sixth card": ("six", plays("five", columns=slice(5)), "must not matter"),
    "is short deck": ("holdem", lambda v, h: right(replace(v, ranking=SHORT), h), "for short-deck"),
    "any five of nine": ("omaha", chooses(lambda hole: True), "uses three hole cards"),
    "three from the hole": ("omaha", chooses(lambda hole: len(hole) == 3), "uses three hole cards"),
    "ignores the river": ("omaha", lambda v, h: right(v, np.delete(h, 4, 1)), "within the board"),
    "is Omaha": (
        "holdem",
        lambda v, h: right(replace(v, plays="two hole cards"), h),
        "use --variant omaha",
    ),
    "at most two": ("omaha", chooses(lambda hole: len(hole) <= 2), "uses no hole cards"),
    "at least two": ("omaha", chooses(lambda hole: len(hole) >= 2), "uses four hole cards"),
    **{
        f"{rank.name} with one": (
            "omaha",
            chooses(lambda hole: len(hole) == 1, rank),
            "uses one hole card, and Omaha needs exactly two",
        )
        for rank in (Rank.STRAIGHT, Rank.FLUSH, Rank.FULL_HOUSE, Rank.STRAIGHT_FLUSH)
    },
    "quads on the board": (
        "omaha",
        chooses(lambda hole: len(hole) == 1, Rank.FOUR_OF_A_KIND),
        "as four of a kind",
    ),
    "hole cards first": ("omaha", lambda v, h: right(v, np.roll(h, 5, 1)), "the board comes first"),
    "skips a pair": (
        "omaha",
        chooses(lambda hole: len(hole) == 2 and hole != [0, 3]),
        "within the hole cards",
    ),
    "no flushes": ("omaha", ranks_by(lambda faces, _: high_hand(faces, False)), "a flush beats"),
    "only four of five": ("omaha5", plays("omaha", columns=slice(9)), "first four hole cards"),
    "only five of six": ("omaha6", plays("omaha5", columns=slice(10)), "first five hole cards"),
    "flush with one of six": (
        "omaha6",
        chooses(lambda hole: len(hole) == 1, Rank.FLUSH),
        "uses one hole card",
    ),
    "is high": ("omaha-low", plays("omaha"), "wrong for omaha-low but right for omaha"),
    "any five low cards": ("omaha-low", chooses(lambda hole: True), "uses one hole card"),
    "nine qualifies": ("omaha-low", ranks_by(nine_qualifies), "Each is no low"),
    "ace is no low card": ("omaha-low", ace_is_high(LOW), "in omaha-low"),
    "straights spoil a low": ("omaha-low", changed(LOW, straights_are_no_low), "no low"),
    "low from the bottom": ("omaha-low", changed(LOW, from_the_lowest_card_up), "prefers"),
    "no low wins": ("omaha-low", lambda v, h: (right(v, h) - 1) % 57, "beats no low"),
    "is hold'em": ("short-deck", plays("holdem"), "wrong for short-deck but right for holdem"),
    "trips rule": ("short-deck", plays("short-deck-trips"), "right for short-deck-trips"),
    "misses A-6-7-8-9": ("short-deck", changed(SHORT, no_ace_low_straight), "A-6-7-8-9"),
    "A-6-7-8-9 is ace-high": ("short-deck", changed(SHORT, ace_tops_its_low_straight), "A-6-7-8-9"),
    "full house over flush": (
        "short-deck",
        changed(SHORT, lambda s, *_: s._replace(order=(s.rank, *s.order[1:]))),
        "a flush beats a full house in short-deck",
    ),
    "straights rule": ("short-deck-trips", plays("short-deck"), "right for short-deck,"),
    "trips misses A-6-7-8-9": ("short-deck-trips", changed(TRIPS, no_ace_low_straight), "A-6-7"),
    "hold'em reversed": ("razz", plays("holdem", -1), "exactly the reverse order of holdem"),
    "razz ace is high": ("razz", ace_is_high(RAZZ), "in razz"),
    "aces are the worst pair": ("razz", changed(RAZZ, aces_are_the_worst_pair), "its ace beats"),
    "razz from the bottom": ("razz", changed(RAZZ, from_the_lowest_card_up), "prefers"),
    "ties paired hands": ("razz", lambda v, h: right(v, h).clip(4888), "calls them a tie"),
    "wheel is a straight": ("deuce-seven", plays("five", -1), "so A-2-3-4-5 is no straight"),
    "is ace to five": ("deuce-seven", ranks_by(RAZZ), "in deuce-seven"),
    "flushes do not count": (
        "deuce-seven",
        ranks_by(lambda faces, _: ranking.deuce_to_seven_low(faces, False)),
        "(flush",
    ),
    "badugi ace is high": ("badugi", ace_is_high(ranking.badugi_low), "in badugi"),
    "badugi from the bottom": (
        "badugi",
        changed(ranking.badugi_low, from_the_lowest_card_up),
        "prefers",
    ),
    "takes the lowest card first": ("badugi", badugi_by(lowest_first), "three-card hand"),
    "ignores suits": (
        "badugi",
        badugi_by(partial(lowest_first, conflict=lambda a, b: a % 13 == b % 13)),
        "-card hand",
    ),
}


@pytest.mark.parametrize("name", dict.fromkeys(variant for variant, _, _ in MISTAKES.values()))
def test_without_a_mistake_there_is_no_finding(name):
    assert findings(name, right) == []


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_classic_mistake_is_caught_and_named(mistake):
    name, values, words = MISTAKES[mistake]
    messages = [finding.message for finding in findings(name, values)]
    assert any(words in message for message in messages), messages


def test_a_flush_with_one_hole_card_is_one_finding_with_hands_that_show_it():
    values = MISTAKES["FLUSH with one"][1]
    (finding,) = findings("omaha", values)
    assert (finding.kind, finding.group) == ("hole_cards", "one hole card")
    hands, variant = np.array([*finding.hands, *finding.failing], np.uint8), variant_named("omaha")
    assert (values(variant, hands) > right(variant, hands)).all()


@pytest.mark.parametrize(
    "mistake", ["no flushes", "skips a pair", "ignores the river", "nine qualifies"]
)
def test_another_mistake_is_not_blamed_on_the_hole_cards_or_on_the_variant(mistake):
    assert not {each.kind for each in findings(*MISTAKES[mistake][:2])} & {"hole_cards", "variant"}


def test_a_short_line_shows_which_cards_are_the_board():
    lines = finding_lines(
        findings(*MISTAKES["no flushes"][:2]) + findings(*MISTAKES["at most two"][:2])
    )
    short = [line for line in lines if not line.endswith(".")]
    assert short
    assert all(" on " in line for line in short)


def test_a_mistake_about_hole_cards_does_not_hide_another():
    def values(variant, hands):
        return MISTAKES["FLUSH with one"][1](variant, hands).clip(None, 7461)

    assert kinds(QuickCheck(Planted("omaha", values), QUICK).result()) == [
        "hole_cards",
        "false_tie",
    ]


def test_only_the_whole_exhaustive_check_is_sure_to_meet_one_deal_in_one_order_of_suits():
    variant, shard = variant_named("omaha"), 70_001
    deal = next(variant.oracle.every_hand(shard, variant.oracle.shards))[0][5]
    deal = (deal + 13) % 52

    def values(variant, hands):
        is_it = np.isin(hands[:, 5], deal[5:])
        is_it[is_it] = (np.sort(hands[is_it]) == np.sort(deal)).all(axis=1)
        return right(variant, hands) * ~is_it

    (finding,) = check_shard(Planted("omaha", values), shard, 1, up_to_suits=False)
    assert (finding.count, sorted(deal)) == (1, sorted(finding.failing[0]))
    assert check_shard(Planted("omaha", values), shard, 1, up_to_suits=True) == []
