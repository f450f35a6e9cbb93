"""The exhaustive check, a shard at a time, of an evaluator that has passed the quick one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle
from math import comb

import numpy as np

from testbed.model.findings import ExhaustivePlan, Fault, Finding, by_kind
from testbed.model.settings import Settings
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.class_values import ClassValues
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.rules import compiled, dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.oracle import BLOCK
from testbed.poker.rules.variant import Variant
from testbed.util.stopwatch import Stopwatch

# A proof is worth more than a pass, so the default check goes on to one if that takes no longer
# than this on one core. No evaluator could do more than so many hands in that time.
_WITHIN_SECONDS, _MOST_HANDS_BY_DEFAULT = 60, 10**10
_HANDS_FOR_AN_ESTIMATE, _SHARDS_FOR_AN_ESTIMATE = 2000, 200
_FAST_SECONDS_A_HAND, _SECONDS_FOR_AN_ESTIMATE = 2e-6, 0.5
_HANDS_IN_ONE_ORDER, _BLOCKS_AT_ONCE = 2048, 8


def exhaustive_plan(adapter: Adapter, settings: Settings, *, passed: bool) -> ExhaustivePlan | None:
    """None if the exhaustive check was not asked for, and would take long.

    `passed` says whether the evaluator has passed the quick check. If not, it is not timed.
    """
    variant, is_asked_for = adapter.variant, settings.depth == "exhaustive"
    if not is_asked_for and not (passed and variant.hand_count < _MOST_HANDS_BY_DEFAULT):
        return None
    shards, count, options = variant.oracle.shards, variant.hand_count, {}
    covered, is_proof = f"all {count:,} hands", True
    if settings.up_to_suits and variant.oracle.shards_are_boards:
        count = shards * comb(len(variant.deck) - variant.board_size, variant.hole_cards)
        options, is_proof = {"up_to_suits": True}, False
        covered = f"{count:,} hands, on all {shards:,} boards up to suit renaming"
    if adapter.comparator:  # it answers for a pair of hands, and there are too many pairs
        covered, is_proof = f"{covered}, each against one of its own class", False
    seconds = count * _seconds_a_hand(adapter, settings.seed, **options) if passed else 0.0
    if not is_asked_for and seconds > _WITHIN_SECONDS:
        return None
    return ExhaustivePlan(
        shards, count, covered, is_proof=is_proof, seconds=seconds, options=options
    )


def check_shard(adapter: Adapter, shard: int, seed: int, up_to_suits: bool) -> list[Finding]:
    blocks = _checked_blocks(adapter, shard, seed, up_to_suits)
    return by_kind(finding for _, findings in blocks for finding in findings)


def _checked_blocks(
    adapter: Adapter, shard: int, seed: int, up_to_suits: bool
) -> Iterator[tuple[int, list[Finding]]]:
    """For each block of the shard's hands, how many it has, and its findings."""
    variant, oracle = adapter.variant, adapter.variant.oracle
    compiled.load()
    orders = _new_orders(variant, np.random.default_rng([seed, shard]))
    known = _class_values(adapter, seed)
    copier = adapter.copier if oracle.shards_are_boards else None
    for in_order, right in oracle.every_hand(shard, oracle.shards, known.values):
        reordered = dealing.reordered(in_order, next(orders), _HANDS_IN_ONE_ORDER)
        for hands in oracle.renamed_blocks(reordered, shard, up_to_suits):
            values = copier.values_in_runs(hands) if copier else adapter.values(hands)
            findings = list(known.findings(hands, values, right, from_copies=bool(copier)))
            for hook in adapter.batch_hooks:
                # This hook takes runs of hands with one head, which a new order would break up.
                given = in_order if hook.name == "evaluate_joined" else hands
                findings += known.batch_findings(hook, given, right)
            yield len(hands), findings


def _seconds_a_hand(adapter: Adapter, seed: int, up_to_suits: bool = False) -> float:
    """About how long the check takes for each hand, on one core.

    It is judged from hands that come in sequence, as the check's do. An evaluator with a large
    lookup table is many times slower on random ones.
    """
    variant, rng, stopwatch = adapter.variant, np.random.default_rng(seed), Stopwatch()
    heads = dealing.sample_heads(variant, rng, variant.cards - 2, _HANDS_FOR_AN_ESTIMATE)
    hands = dealing.hands_of_heads(variant, heads)
    with stopwatch:
        values = adapter.values(hands)
        adapter.ties(values, values)  # for an evaluator that compares, this is all the work
        for hook in adapter.batch_hooks:
            hook.values(hands)
    seconds = stopwatch.total / len(hands)
    if variant.hand_count < _MOST_HANDS_BY_DEFAULT or seconds > _FAST_SECONDS_A_HAND:
        return seconds
    # So few hands say little about a fast evaluator, and here the check is hours long.
    shards = cycle(rng.integers(variant.oracle.shards, size=_SHARDS_FOR_AN_ESTIMATE).tolist())
    sizes = (size for n in shards for size, _ in _checked_blocks(adapter, n, seed, up_to_suits))
    stopwatch, count = Stopwatch(), 0
    next(sizes)  # the first block has the cost of the oracle's lookup tables
    while stopwatch.total < _SECONDS_FOR_AN_ESTIMATE:
        with stopwatch:
            count += next(sizes)
    return stopwatch.total / count


def _new_orders(variant: Variant, rng: np.random.Generator) -> Iterator[Hands]:
    """For each block, a new order of the cards for every second run of its hands.

    An order for each hand would take longer to make than the hand takes to evaluate. And a large
    lookup table is three times slower in any new order, so half of the runs keep theirs.
    """
    runs, places = BLOCK // (2 * _HANDS_IN_ONE_ORDER), np.arange(variant.cards, dtype=np.uint8)
    while True:
        orders = variant.play.shuffled(np.tile(places, (_BLOCKS_AT_ONCE * runs, 1)), rng)
        yield from orders.reshape(_BLOCKS_AT_ONCE, runs, -1)


@cache
def _class_values(adapter: Adapter, seed: int) -> ClassValues:
    """A worker starts the evaluator only once, so these values hold for all its shards."""
    known = Answers.for_hands(one_hand_per_class(adapter.variant, seed)[0], adapter)
    for finding in diagnosis.value_findings(known):  # in the quick check, they were right
        raise Fault(replace(finding, kind="reinit", message=f"Restarted: {finding.message}"))
    return ClassValues(known)
