"""The exhaustive check, a shard at a time, of an evaluator that has passed the quick one.

It learns the value of one hand of each class. Every other hand must then get its class's value.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from testbed.core.findings import Fault, Finding, by_kind
from testbed.poker.adapters.adapter import Adapter, Values
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers, highest_first, one_answer_per_class
from testbed.poker.checks.batches import differences
from testbed.poker.checks.grouping import by_category
from testbed.poker.rules import dealing
from testbed.poker.rules.oracle import Hands, oracle_for

# For seven cards, a shard has about 370,000 hands: a few ms in C, and a minute at the slowest.
# Checkpoints count shards, so this number and the hands in each shard must not change.
SHARDS = 360

_HANDS_FOR_AN_ESTIMATE = 2000
_HANDS_IN_ONE_ORDER = 2048
_HANDS_IN_ONE_BATCH = 16_384  # with fewer, Python's calls are much of a fast evaluator's check


def check_shard(adapter: Adapter, shard: int, seed: int) -> list[Finding]:
    return by_kind(_findings(adapter, shard, seed))


def estimated_seconds(adapter: Adapter, seed: int) -> float:
    """The seconds that the whole check would take on one core.

    It is judged from hands that come in sequence, as the check's do. An evaluator with a large
    table is many times slower on random ones.
    """
    from testbed.core.stopwatch import Stopwatch  # late: most workers have no use for psutil

    variant, rng = adapter.variant, np.random.default_rng(seed)
    heads = dealing.sample_heads(variant, rng, variant.cards - 2, _HANDS_FOR_AN_ESTIMATE)
    hands = dealing.hands_of_heads(variant, heads)
    stopwatch = Stopwatch()
    with stopwatch:
        values = adapter.values(hands)
        np.equal(values, values)  # for an evaluator that compares, this is all the work
        for hook in adapter.batch_hooks:
            adapter.batch_values(hook, hands)
    return stopwatch.total / len(hands) * variant.hand_count


def _findings(adapter: Adapter, shard: int, seed: int) -> Iterator[Finding]:
    known, value_of_class = _learn(adapter, seed)
    oracle, rng = oracle_for(adapter.variant), np.random.default_rng([seed, shard])
    for in_order, right in oracle.every_hand(shard, SHARDS, value_of_class):
        hands = _reordered(in_order, rng)
        values = adapter.values(hands)
        if len(wrong := np.flatnonzero(values != right)):
            answers = Answers(adapter, hands[wrong], oracle.classes(hands[wrong]), values[wrong])
            yield from _wrong_values(known, answers, right[wrong])
        for hook in adapter.batch_hooks:
            # This hook takes runs of hands with one head, which a new order would break up.
            given = in_order if hook == "evaluate_joined" else hands
            batched = adapter.batch_values(hook, given, _HANDS_IN_ONE_BATCH)
            if len(wrong := np.flatnonzero(batched != right)):
                yield from _wrong_batch_values(adapter, hook, given[wrong], batched[wrong])


def _reordered(hands: Hands, rng: np.random.Generator) -> Hands:
    """The same hands. Every second run of them has its cards in a new order, one for the run.

    An order for each hand would take longer to make than the hand takes to evaluate. And a large
    table is three times slower in any new order, which is why half of the runs keep theirs.
    """
    result = hands.copy()
    for start in range(0, len(hands), 2 * _HANDS_IN_ONE_ORDER):
        rows = slice(start, start + _HANDS_IN_ONE_ORDER)
        for column, cards in zip(rng.permutation(hands.shape[1]), hands[rows].T, strict=True):
            result[rows, column] = cards
    return result


def _wrong_values(known: Answers, wrong: Answers, right: Values) -> Iterator[Finding]:
    """The order of its cards is to blame if a hand gets the `right` value once they are sorted."""
    adapter, in_order = wrong.adapter, highest_first(wrong.hands)
    values = adapter.values(in_order)
    cured, still_wrong = np.flatnonzero(values == right), np.flatnonzero(values != right)
    pairs = np.stack([wrong.hands[cured], in_order[cured]], axis=1)

    def card_order(n: int) -> Finding:
        both = wrong.values[cured[n]], values[cured[n]]
        return diagnosis.card_order(adapter, pairs[n], both)

    def wrong_value(n: int) -> Finding:
        return diagnosis.wrong_value(known, in_order[still_wrong[n]], values[still_wrong[n]])

    yield from by_category(wrong, cured, card_order, failing=pairs)
    yield from by_category(wrong, still_wrong, wrong_value)


def _wrong_batch_values(
    adapter: Adapter, hook: str, hands: Hands, batched: Values
) -> Iterator[Finding]:
    """Where the hook only repeats a mistake of evaluate, it is not to blame."""
    classes = oracle_for(adapter.variant).classes(hands)
    return differences(Answers(adapter, hands, classes, adapter.values(hands)), hook, batched)


@cache
def _learn(adapter: Adapter, seed: int) -> tuple[Answers, Values]:
    """A worker starts the evaluator only once, so these values hold for all its shards."""
    known = one_answer_per_class(adapter, seed)
    for finding in diagnosis.value_findings(known):  # in the quick check, they were right
        raise Fault(replace(finding, kind="reinit", message=f"Restarted: {finding.message}"))
    value_of_class = np.zeros(len(adapter.variant.strengths) + 1, dtype=known.values.dtype)
    value_of_class[known.classes] = known.values
    return known, value_of_class
