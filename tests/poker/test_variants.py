"""The oracle, the checks and the loops follow the variant. They assume no 7, 52 or 7,462."""

from itertools import combinations

import numpy as np
import pytest

from support import QUICK, c_evaluator, kinds, verified, write
from testbed.core.run_cache import one_run
from testbed.loading.paths import from_path
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import card_sets
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.ranking import high_hand
from testbed.poker.rules.variant import Variant, rules_of
from testbed.poker.suite import Poker

FIVE, SIX = Variant("five", 5, high_hand), Variant("six", 6, high_hand)
SMALL_DECK = Variant("nine-up", 7, high_hand, faces=range(7, 13))

# The published counts, from high card up to the straight flush.
SIX_CARD_HANDS = [6612900, 9730740, 2532816, 732160, 361620, 205792, 165984, 14664, 1844]

BY_THE_RULES = """
    import testbed
    from testbed import hookimpl
    from testbed.poker.rules.variants import HOLDEM
    from testbed.poker.rules.variant import rules_of

    RULES = rules_of(HOLDEM)
    pet_info = hookimpl(lambda: testbed.EvaluatorInfo("XYZ", hand_size=0))
    pet_makecard = hookimpl(lambda card: card)
    pet_addcard = hookimpl(lambda hand, card: hand.append(card))
    pet_evaluate = hookimpl(lambda hand: %s)
    pet_rank = hookimpl(lambda value: int(RULES.strengths[value].rank))
    pet_ranktran = hookimpl(lambda rank: rank)
"""

# BIT finds its kickers by dropping two cards, which is right only for seven.
BIT_FOR_ANY_SIZE = """
    static EquivClass any_size(const Card *hand) {
        static const int kickers[] = {0, 5, 3, 1, 2};
        EquivClass value = BIT_evaluate(hand);
        if (BIT_rank(value) > rThreeOfaKind)
            return value;
        unsigned rest = (*hand | *hand >> 16 | *hand >> 32 | *hand >> 48) & ~(value >> 13) & 0x1FFF;
        while (__builtin_popcount(rest) > kickers[BIT_rank(value)])
            rest = bit_drop_lowest(rest);
        return value >> 13 << 13 | rest;
    }
"""


def loaded(suite, path):
    return suite.load_plugin(from_path(path, QUICK.options).plugin(), QUICK.options)


def test_all_six_card_hands():
    oracle = oracle_for(SIX)
    per_class = sum(np.bincount(classes, minlength=7463) for _, classes in oracle.every_hand())
    assert np.bincount(oracle.rank_of_class, per_class)[1:].tolist() == SIX_CARD_HANDS


def test_a_small_deck_has_every_hand_once_in_its_true_class():
    blocks = [(h.copy(), c) for n in range(3) for h, c in oracle_for(SMALL_DECK).every_hand(n, 3)]
    hands, classes = (np.concatenate(part) for part in zip(*blocks, strict=True))
    every = np.array(list(combinations(SMALL_DECK.deck, 7)), dtype=np.uint8)
    assert sorted(card_sets(hands)) == sorted(card_sets(every))
    by_the_rules = [rules_of(SMALL_DECK).class_of(h) for h in hands[::401].tolist()]
    assert classes[::401].tolist() == by_the_rules
    assert set(deal(SMALL_DECK, np.random.default_rng(1), 100).flat) == set(SMALL_DECK.deck)


@pytest.mark.parametrize("variant", [FIVE, SIX, SMALL_DECK], ids=lambda variant: variant.name)
def test_a_c_evaluator_is_checked_and_timed(variant):
    suite = Poker(variant)
    plugin = loaded(suite, c_evaluator(BIT_FOR_ANY_SIZE, evaluate="any_size(h)"))
    with one_run():
        assert suite.check(plugin, QUICK).findings == []
        with suite.plugin_started(plugin):
            assert not any(suite.check_shard(plugin, shard, 1) for shard in range(0, 360, 7))
            for workload in suite.workloads:
                items = workload.size if workload.name == "enumerate" else 3000
                assert verified(suite.task(plugin, workload.name, 1), workload, items) >= items


def test_five_cards_reach_the_classes_that_seven_cannot():
    suite = Poker(FIVE)
    right = loaded(suite, write("right.py", BY_THE_RULES % "RULES.class_of(hand)"))
    result = suite.check(right, QUICK)
    assert (result.findings, "all 7,462 classes" in result.coverage) == ([], True)
    ties_the_lowest = write("wrong.py", BY_THE_RULES % "max(2, RULES.class_of(hand))")
    assert kinds(suite.check(loaded(suite, ties_the_lowest), QUICK)) == ["false_tie"]
