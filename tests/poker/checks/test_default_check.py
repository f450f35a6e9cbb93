"""The default check: its budget, its random hands, and what its verdict says."""

import csv
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import testbed
from planted import Planted, PlantedComparator, right
from support import DATA, check_one, cli, kinds, python_evaluator, python_function, write
from testbed.poker.checks import batches, shards
from testbed.poker.checks.quick import QuickCheck
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.checks.random_hands import Budget, block_of_hands
from testbed.poker.rules.hands import are_distinct, card_sets
from testbed.poker.rules.variants import BUILT_IN, HOLDEM
from testbed.poker.suite import Poker
from testbed.reporting.verdicts import checks_text
from testbed.testing import assert_conforms

DEFAULT = testbed.Settings()


def hands_met(seconds_a_hand, chosen=100_000, **options):
    """By an evaluator of this speed, on a clock that is simulated."""
    budget = Budget(chosen * seconds_a_hand, chosen, **options)
    budget.stopwatch = SimpleNamespace(total=0.0)
    while budget.share_spent < 1:
        budget.hands += 1000
        budget.stopwatch.total += 1000 * seconds_a_hand
    return budget.hands


@pytest.mark.parametrize(
    ("microseconds", "hands"),
    [(0.1, 30_000_000), (2, 1_500_000), (5, 1_000_000), (10, 300_000), (100, 100_000)],
)
def test_the_faster_the_evaluator_the_more_hands_it_meets(microseconds, hands):
    assert hands_met(microseconds / 1e6) == pytest.approx(hands, abs=1000)


def test_an_evaluator_that_will_get_every_hand_still_meets_random_ones():
    assert hands_met(1e-7, precedes_every_hand=True) == pytest.approx(2_600_000, abs=1000)


@pytest.mark.parametrize("variant", BUILT_IN, ids=lambda variant: variant.name)
def test_random_hands_are_hands_of_the_variant_and_follow_from_the_seed(variant):
    hands = block_of_hands(variant, 1, 1)
    assert are_distinct(hands).all()
    assert np.isin(hands, variant.deck).all()
    assert (hands == block_of_hands(variant, 1, 1)).all()
    for other in (block_of_hands(variant, 1, 2), block_of_hands(variant, 2, 1)):
        assert np.isin(card_sets(other), card_sets(hands)).mean() < 0.2


def unchosen_hand(block=3):
    """A hand that only the random part of the check meets, in the order that it has there."""
    hand = block_of_hands(HOLDEM, DEFAULT.seed, block)[-7]
    assert card_sets(hand[None])[0] not in card_sets(quick_hands(HOLDEM, DEFAULT.seed)[0])
    return hand


@pytest.fixture
def no_proof_and_no_hurry(monkeypatch):
    monkeypatch.setattr(Budget, "SECONDS", 100)  # the first mistake ends the check
    monkeypatch.setattr(shards, "_WITHIN_SECONDS", 0)


@pytest.mark.usefixtures("no_proof_and_no_hurry")
@pytest.mark.parametrize("kind", ["order", "card_order", "state"])
def test_a_mistake_on_one_random_hand_is_told_apart_by_its_cause(kind):
    hand, times_met = unchosen_hand(), []

    def values(variant, hands):
        is_it = card_sets(hands) == card_sets(hand[None])
        times_met.extend(np.flatnonzero(is_it))
        if kind == "card_order":
            is_it &= (hands == hand).all(axis=1)
        return right(variant, hands) * ~(is_it & (kind != "state" or len(times_met) == 1))

    assert QuickCheck(Planted("holdem", values), testbed.Settings(depth="quick")).result().passed
    result = QuickCheck(Planted("holdem", values), DEFAULT).result()
    (finding,) = result.findings
    assert (finding.kind, sorted(finding.failing[0])) == (kind, sorted(hand))
    assert ("or a cache" in finding.message) == (kind == "order")
    assert result.cases == len(quick_hands(HOLDEM, 1)[0]) + 3 * len(block_of_hands(HOLDEM, 1, 0))


@pytest.mark.usefixtures("no_proof_and_no_hurry")
def test_a_comparator_meets_random_hands_on_one_board():
    pair = block_of_hands(HOLDEM, DEFAULT.seed, 1)[-2:]
    assert (pair[0, :5] == pair[1, :5]).all()

    def compare(variant, first, second):
        is_it = card_sets(first) + card_sets(second) == card_sets(pair).sum()
        return (right(variant, first) - right(variant, second)) * ~is_it

    (finding,) = QuickCheck(PlantedComparator("holdem", compare), DEFAULT).result().findings
    assert (finding.kind, sorted(finding.hands)) == ("false_tie", sorted(map(tuple, pair.tolist())))


CRC_CACHE = """
    import zlib
    cache = {}

    def score(cards):
        numbers = sorted(NUMBERS[card] for card in cards)
        return cache.setdefault(zlib.crc32(bytes(numbers)) >> 3, by_numbers(numbers))
"""


@pytest.mark.slow
def test_every_way_to_check_by_default_catches_a_cache_with_a_short_key():
    function = f"{python_function(CRC_CACHE)}:score"
    assert cli("check", function).returncode == 1
    assert cli("bench", function, "--workload=deal", "--effort=quick").returncode == 1
    with pytest.raises(AssertionError, match="failed the check"):
        assert_conforms(function)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_program_that_fails_on_a_random_hand_is_told_which():
    hand = unchosen_hand(block=1)
    testbed.new("js", "mine")
    names = json.dumps(testbed.format_cards(hand.tolist()))
    write(
        "mine/picky.mjs",
        f"""
        import {{ score as right }} from "./mine.js";
        export function score(cards) {{
          if (cards.join(" ") === {names}) throw new Error("not this one");
          return right(cards);
        }}
        """,
    )
    (finding,) = check_one("mine/picky.mjs:score", depth="auto").findings
    assert (finding.kind, finding.hands) == ("exception", (tuple(hand.tolist()),))


class CompilesEachSize:
    """Stands in for the clock of a check whose batch hook takes 2 s over each new size."""

    total, sizes = 0.0, set()

    def __enter__(self):
        self._known = len(self.sizes)

    def __exit__(self, *error):
        self.total += 2.0 * (len(self.sizes) - self._known)


@pytest.mark.parametrize(("depth", "most_sizes"), [("quick", 8), ("exhaustive", 133)])
def test_a_batch_hook_that_compiles_for_each_size_meets_few_sizes(depth, most_sizes, monkeypatch):
    monkeypatch.setattr(batches, "Stopwatch", CompilesEachSize)
    monkeypatch.setattr(CompilesEachSize, "sizes", sizes := set())

    def evaluate_batch(hands):
        sizes.add(len(hands))
        return right(HOLDEM, hands.astype(np.uint8))

    hooks = {
        "pet_info": lambda: testbed.EvaluatorInfo("XYZ", 0),
        "pet_makecard": lambda card: card,
        "pet_addcard": lambda hand, card: hand.append(card),
        "pet_evaluate": lambda hand: 0,
        "pet_evaluate_batch": evaluate_batch,
    }
    plugin = SimpleNamespace(**{name: testbed.hookimpl(hook) for name, hook in hooks.items()})
    adapter = Poker().load_plugin(plugin, DEFAULT.options).adapter()
    adapter.values, adapter.copier = lambda hands: right(HOLDEM, hands), None
    result = QuickCheck(adapter, testbed.Settings(depth=depth)).result()
    assert result.passed
    assert {0, 1, 2, 127, 129} < sizes
    assert most_sizes - 2 <= len(sizes) <= most_sizes
    assert ("as each new size is slow" in result.coverage) == (depth == "quick")


@pytest.mark.slow
def test_a_verdict_says_whether_it_is_a_proof():
    settings = testbed.Settings(variant="badugi", workloads=["deal"], effort="quick")
    results = testbed.run("VEC", output="out", settings=settings)
    assert checks_text(results.checks).startswith("VEC/badugi  proved on all 270,725 hands")
    assert results.to_json()["checks"][0]["verdict"] == "proved"
    assert testbed.load_results("out/results.json").checks[0].verdict == "proved"
    assert ">✓ proved " in Path("out/index.html").read_text()
    rows = csv.DictReader(Path("out/results.csv").read_text().splitlines())
    assert [(r["verdict"], r["cases"]) for r in rows if r["name"] == "VEC"] == [
        ("proved", "270725")
    ]

    result = check_one("VEC", variant="badugi")
    assert checks_text([result]).startswith(f"VEC/badugi  passed on {result.cases:,} hands")
    assert result.to_json()["verdict"] == "passed"


def test_a_failure_is_no_proof():
    result = check_one(python_evaluator("del pet_decode\npet_ranktran = hookimpl(lambda rank: 3)"))
    assert (result.verdict, kinds(result)) == ("failed", ["ranktran"])
    assert checks_text([result]).startswith(f"XYZ  FAILED in a check of {result.cases:,} hands")


@pytest.mark.usefixtures("few_random_hands")
def test_a_comparator_is_not_proved_by_meeting_every_hand():
    def compare(variant, first, second):
        return right(variant, first) - right(variant, second)

    settings = testbed.Settings(depth="exhaustive")
    assert (
        not QuickCheck(PlantedComparator("badugi", compare), settings).result().exhaustive.is_proof
    )
    assert QuickCheck(Planted("badugi", right), settings).result().exhaustive.is_proof


def test_a_results_file_without_verdicts_still_shows_its_proofs():
    checks = testbed.load_results(DATA / "results-format-2.json").checks
    assert {(check.name, check.variant): check.verdict for check in checks} == {
        ("VEC", "badugi"): "proved",
        ("OMA", "omaha-low"): "passed",
    }
    assert "proved on all 270,725 hands" in checks_text(checks)
