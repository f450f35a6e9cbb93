"""The C for dealing and for the oracle gives what NumPy does, and may be missing."""

import subprocess
import sys

import numpy as np
import pytest

from testbed.poker.rules import compiled, dealing
from testbed.poker.rules.hands import are_distinct, combinations_of
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, SHORT_DECK

every_variant = pytest.mark.parametrize("variant", BUILT_IN, ids=lambda variant: variant.name)


@pytest.fixture
def alike(monkeypatch):
    """Calls a function with the C and without it, and returns the result that both must give."""
    compiled.load.cache_clear()  # an earlier test may have called it with no compiler
    compiled.load()
    assert compiled.library

    def call(function, *arguments):
        in_c = function(*arguments)
        with monkeypatch.context() as patch:
            patch.setattr(compiled, "library", None)
            assert np.array_equal(in_c, function(*arguments))
        return in_c

    return call


@every_variant
def test_the_oracle_in_c(variant, alike):
    rng = np.random.default_rng(1)
    kinds = [*variant.play.chosen_hands(rng), dealing.deal(variant, rng, 30_000)]
    hands = variant.play.shuffled(np.vstack(kinds).astype(np.uint8), rng)
    for size in variant.play.hand_sizes:
        alike(variant.oracle.classes, hands[:, -size:])
    assert alike(variant.oracle.hands_per_class, hands).sum() == len(hands)
    alike(dealing.card_total, hands)


@every_variant
def test_dealing_in_c(variant, alike):
    hands = alike(dealing.deal_series, variant, (1, 2), 20_001)
    assert are_distinct(hands).all()
    for count in (0, 1, 129):
        assert np.array_equal(alike(dealing.deal_series, variant, (1, 2), count), hands[:count])
    decks = alike(dealing.deal_series, variant, [3], 200, len(variant.deck))
    assert (np.sort(decks) == variant.deck).all()

    tables = alike(dealing.deal_table_series, variant, [4], 1000)
    assert np.array_equal(dealing.deal_table_series(variant, [4], 131), tables[:131])
    assert set(tables[:, 0]) == set(range(2, variant.seats + 1))
    assert are_distinct(tables[:, 1:]).all()
    seated = alike(dealing.hands_of_tables, variant, tables)
    if variant.board_size:
        alike(dealing.tables_of_hands, variant, np.vstack([seated, hands[:99], hands[[0] * 20]]))
    orders = np.argsort(hands[:3]).astype(np.uint8)
    assert (np.sort(alike(dealing.reordered, hands[:45], orders, 10)) == np.sort(hands[:45])).all()
    for missing in (1, 3):
        heads = dealing.sample_heads(
            variant, np.random.default_rng(5), variant.cards - missing, 999
        )
        alike(dealing.hands_of_heads, variant, heads)


@pytest.mark.parametrize("variant", [HOLDEM, SHORT_DECK], ids=lambda variant: variant.name)
def test_any_two_cards_of_a_series_are_independent(variant):
    """In one hand, in neighbouring hands, or in the same hand of neighbouring seeds."""
    count, deck = 200_000, len(variant.deck)
    hands, others = (dealing.deal_series(variant, [seed], count + 1) for seed in (1, 2))
    places = np.searchsorted(variant.deck, np.hstack([hands[1:], hands[:-1], others[1:]])).T
    for later, earlier in combinations_of(range(len(places)), 2).tolist():
        seen = np.bincount(places[later] * deck + places[earlier], minlength=deck * deck)
        if later // variant.cards == earlier // variant.cards:
            seen = seen[~np.eye(deck, dtype=bool).ravel()]
        chi_squared = ((seen - seen.mean()) ** 2).sum() / seen.mean()
        assert abs(chi_squared - len(seen)) < 5 * (2 * len(seen)) ** 0.5


@pytest.mark.parametrize(
    ("variable", "value", "is_loaded"),
    [
        ("CFLAGS", "-fsanitize=address -march=no-such-cpu", True),
        ("CC", "no-such-compiler", False),
        ("CC", "cc -Dsize_t=!", False),
        ("TESTBED_CACHE", "/dev/null/cache", False),
    ],
)
def test_the_c_is_optional_and_no_part_of_a_build(variable, value, is_loaded, monkeypatch):
    monkeypatch.setenv(variable, value)
    program = """
from testbed.native.compiler import languages_used
from testbed.poker.rules import compiled
compiled.load()
print(bool(compiled.library), len(languages_used))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{is_loaded} 0\n"
