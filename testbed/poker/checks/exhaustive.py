"""The exhaustive check, a shard at a time, of an evaluator that has passed the quick one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from testbed.model.findings import Fault, Finding, by_kind
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import one_answer_per_class
from testbed.poker.checks.class_values import ClassValues
from testbed.poker.evaluators.adapter import Adapter, Values
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.stopwatch import Stopwatch

#: No evaluator could do more within a minute, so with more hands the check must be asked for.
MOST_HANDS_BY_DEFAULT = 10**10
_HANDS_FOR_AN_ESTIMATE, _SHARDS_FOR_AN_ESTIMATE = 2000, 200
_FAST_SECONDS_A_HAND, _SECONDS_FOR_AN_ESTIMATE = 2e-6, 0.5
_HANDS_IN_ONE_ORDER = 2048


def check_shard(adapter: Adapter, shard: int, seed: int, up_to_suits: bool) -> list[Finding]:
    blocks = _blocks(adapter, shard, seed, up_to_suits)
    return by_kind(finding for block in blocks for finding in _findings(adapter, block, seed))


def seconds_a_hand(adapter: Adapter, seed: int, up_to_suits: bool = False) -> float:
    """About how long the check takes for each hand, on one core.

    It is judged from hands that come in sequence, as the check's do. An evaluator with a large
    table is many times slower on random ones.
    """
    variant, rng, stopwatch = adapter.variant, np.random.default_rng(seed), Stopwatch()
    heads = dealing.sample_heads(variant, rng, variant.cards - 2, _HANDS_FOR_AN_ESTIMATE)
    hands = dealing.hands_of_heads(variant, heads)
    with stopwatch:
        values = adapter.values(hands)
        adapter.ties(values, values)  # for an evaluator that compares, this is all the work
        for hook in adapter.batch_hooks:
            hook.values(hands)
    count = len(hands)
    if (
        variant.hand_count > MOST_HANDS_BY_DEFAULT
        and stopwatch.total / count < _FAST_SECONDS_A_HAND
    ):
        # So few hands say little about a fast evaluator, and here the check is hours long.
        _learn(adapter, seed)
        shards = rng.integers(variant.oracle.shards, size=_SHARDS_FOR_AN_ESTIMATE).tolist()
        blocks = (
            block for shard in cycle(shards) for block in _blocks(adapter, shard, seed, up_to_suits)
        )
        stopwatch, count = Stopwatch(), 0
        next(blocks)  # the first has the cost of the oracle's tables
        while stopwatch.total < _SECONDS_FOR_AN_ESTIMATE:
            with stopwatch:
                count += len((block := next(blocks)).hands)
                list(_findings(adapter, block, seed))
    return stopwatch.total / count


class _Block(NamedTuple):
    """Some hands in the order of the check, the same in the oracle's, and their right values."""

    hands: Hands
    in_order: Hands
    right: Values


def _blocks(adapter: Adapter, shard: int, seed: int, up_to_suits: bool) -> Iterator[_Block]:
    variant, oracle = adapter.variant, adapter.variant.oracle
    rng, value_of_class = np.random.default_rng([seed, shard]), _learn(adapter, seed).values
    for in_order, right in oracle.every_hand(shard, oracle.shards, value_of_class):
        for hands in oracle.renamed_blocks(_reordered(variant, in_order, rng), shard, up_to_suits):
            yield _Block(hands, in_order, right)


def _findings(adapter: Adapter, block: _Block, seed: int) -> Iterator[Finding]:
    (hands, in_order, right), class_values = block, _learn(adapter, seed)
    copier = adapter.copier if adapter.variant.oracle.shards_are_boards else None
    values = copier.values_in_runs(hands) if copier else adapter.values(hands)
    yield from class_values.findings(hands, values, right, from_copies=bool(copier))
    for hook in adapter.batch_hooks:
        # This hook takes runs of hands with one head, which a new order would break up.
        given = in_order if hook.name == "evaluate_joined" else hands
        yield from class_values.batch_findings(hook, given, right)


def _reordered(variant: Variant, hands: Hands, rng: np.random.Generator) -> Hands:
    """The same hands. Every second run of them has its cards in a new order, one for the run.

    An order for each hand would take longer to make than the hand takes to evaluate. And a large
    table is three times slower in any new order, which is why half of the runs keep theirs.
    """
    result, columns = hands.copy(), np.arange(variant.cards, dtype=np.uint8)
    for start in range(0, len(hands), 2 * _HANDS_IN_ONE_ORDER):
        rows = slice(start, start + _HANDS_IN_ONE_ORDER)
        order = variant.play.rearranged(columns, rng.permutation)
        for column, cards in zip(order, hands[rows].T, strict=True):
            result[rows, column] = cards
    return result


@cache
def _learn(adapter: Adapter, seed: int) -> ClassValues:
    """A worker starts the evaluator only once, so these values hold for all its shards."""
    known = one_answer_per_class(adapter, seed)
    for finding in diagnosis.value_findings(known):  # in the quick check, they were right
        raise Fault(replace(finding, kind="reinit", message=f"Restarted: {finding.message}"))
    return ClassValues(known)
