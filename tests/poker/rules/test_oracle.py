"""The rules and the oracle, against the published counts and each other."""

from collections import Counter

import numpy as np
import pytest

from support import TRICKY
from testbed import parse_cards
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import card_sets, combinations_of
from testbed.poker.rules.variants import HOLDEM

RULES, ORACLE = HOLDEM.play, HOLDEM.oracle

# From high card up to the straight flush.
CLASSES = [1277, 2860, 858, 858, 10, 1277, 156, 156, 10]
CLASSES_OF_SEVEN = [407, 1470, 763, 575, 10, 1277, 156, 156, 10]
FIVE_CARD_HANDS = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]
SEVEN_CARD_HANDS = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]


def by_rank(per_class):
    return np.bincount(ORACLE.rank_of_class, per_class).astype(int)[1:].tolist()


def test_the_number_of_classes():
    counted = Counter(each.rank for each in set(RULES.strengths))
    assert [counted[rank] for rank in range(1, 10)] == CLASSES


def test_all_five_card_hands():
    per_class = np.bincount(ORACLE.classes(combinations_of(range(52), 5)))
    assert by_rank(per_class) == FIVE_CARD_HANDS
    assert (per_class[1], per_class[7462]) == (4**5 - 4, 4)


def test_all_seven_card_hands():
    per_class, card_total = 0, 0
    for hands, classes in ORACLE.every_hand():
        per_class += np.bincount(classes, minlength=7463)
        card_total += int(hands.sum(dtype=np.uint32))
        assert (hands[::997, :-1] > hands[::997, 1:]).all()
        assert (ORACLE.classes(hands[::997]) == classes[::997]).all()
    assert by_rank(per_class) == SEVEN_CARD_HANDS
    assert by_rank(per_class > 0) == CLASSES_OF_SEVEN
    assert card_total == 133_784_560 * 7 * 51 // 2


@pytest.mark.parametrize("size", [5, 6, 7])
def test_the_tables_say_what_the_rules_say(size):
    hands = np.vstack(
        [quick_hands(HOLDEM, 3)[0][::23, :size], deal(HOLDEM, np.random.default_rng(3), 1000, size)]
    )
    by_the_rules = [RULES.class_of(hand) for hand in hands.tolist()]
    assert ORACLE.classes(hands).tolist() == by_the_rules


@pytest.mark.parametrize("row", TRICKY, ids=lambda row: row["kind"])
def test_tricky_hands(row):
    best = RULES.best_cards(parse_cards(row["cards"]))
    assert RULES.strength(best).rank.name.lower() == row["category"]
    assert (
        RULES.class_of(best) == RULES.class_of(parse_cards(row["best_five"])) == int(row["class"])
    )


@pytest.mark.parametrize("seed", [0, 1])
def test_the_quick_hands_cover_what_they_claim(seed):
    hands = quick_hands(HOLDEM, seed)[0]
    held = card_sets(hands)
    assert (np.bitwise_count(held) == 7).all()
    assert len(set(ORACLE.classes(hands).tolist())) == 4824

    suits = [held >> 13 * suit & 0x1FFF for suit in range(4)]
    assert [len(set(suit[np.bitwise_count(suit) >= 5].tolist())) for suit in suits] == [4719] * 4
    unsuited = np.max([np.bitwise_count(suit) for suit in suits], axis=0) < 5
    assert len(np.unique(np.sort(hands[unsuited] % 13), axis=0)) == 49205
