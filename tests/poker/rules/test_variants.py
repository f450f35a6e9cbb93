"""The oracle, the checks and the loops follow the variant. They assume no 7, 52 or 7,462."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from support import verified
from testbed import Settings
from testbed.loading.selection import select
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.fixed_hole_cards import BoardOracle
from testbed.poker.rules.hands import are_distinct, card_sets
from testbed.poker.rules.oracle import Oracle
from testbed.poker.rules.ranking import high_hand
from testbed.poker.rules.variant import Variant
from testbed.util.run_cache import one_run

SMALL_DECK = Variant("nine-up", 7, high_hand, faces=range(7, 13))


def test_a_small_deck_has_every_hand_once_in_its_true_class():
    blocks = [(h.copy(), c) for n in range(3) for h, c in SMALL_DECK.oracle.every_hand(n, 3)]
    hands, classes = (np.concatenate(part) for part in zip(*blocks, strict=True))
    every = np.array(list(combinations(SMALL_DECK.deck, 7)), dtype=np.uint8)
    assert sorted(card_sets(hands)) == sorted(card_sets(every))
    by_the_rules = [SMALL_DECK.play.class_of(h) for h in hands[::401].tolist()]
    assert classes[::401].tolist() == by_the_rules
    assert set(deal(SMALL_DECK, np.random.default_rng(1), 100).flat) == set(SMALL_DECK.deck)


@pytest.mark.parametrize(
    ("general", "variant"),
    [
        (Oracle, replace(SMALL_DECK, cards=6)),
        (BoardOracle, replace(SMALL_DECK, cards=8, hole_cards=3, plays="two hole cards")),
    ],
)
def test_the_oracle_that_a_new_way_to_play_inherits_agrees_with_a_quicker_one(general, variant):
    blocks = general(variant.play).every_hand(5, 100)
    hands, classes = map(np.concatenate, zip(*blocks, strict=True))
    assert are_distinct(hands).all()
    assert len(set(classes.tolist())) > 10
    assert (classes == variant.oracle.classes(hands)).all()


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        *(("VEC", each) for each in ("five", "short-deck", "badugi")),
        *(("OMA", each) for each in ("omaha-low", "omaha6")),
        ("TAB", "short-deck"),
        ("TAB", "badugi"),
        ("OMT", "omaha5"),
    ],
)
def test_every_workload_of_a_variant_gives_the_right_checksum(name, variant, monkeypatch):
    if variant not in ("badugi", "omaha-low"):  # other tests share the usual builds of those two
        monkeypatch.setenv("CFLAGS", "-Og")
    (entrant,) = select([name], Settings(variant=variant))
    suite, plugin, _ = entrant.source.load()
    with one_run(), suite.plugin_started(plugin):
        for workload in suite.workloads:
            whole = workload.name == "enumerate" and (name == "VEC" or variant == "badugi")
            items = workload.size if whole else 3000
            assert verified(suite.task(plugin, workload.name, 1), workload, items) >= items
