"""The exhaustive check, a shard at a time, of an evaluator that has passed the quick one.

It learns the value of one hand of each class. Every other hand must then get its class's value.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from testbed.core.findings import Fault, Finding, by_kind
from testbed.poker.adapters.adapter import Adapter, Values
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers, one_answer_per_class
from testbed.poker.rules import dealing
from testbed.poker.rules.oracle import oracle_for

# For seven cards, a shard has about 370,000 hands: a few ms in C, and a minute at the slowest.
# Checkpoints count shards, so this number and the hands in each shard must not change.
SHARDS = 360

_HANDS_FOR_AN_ESTIMATE = 2000


def check_shard(adapter: Adapter, shard: int, seed: int) -> list[Finding]:
    return by_kind(_findings(adapter, shard, seed))


def estimated_seconds(adapter: Adapter, seed: int) -> float:
    """The CPU time that the whole check would take.

    It is judged from hands that come in order, as the check's do. An evaluator with a large table
    is many times slower on random ones.
    """
    variant, rng = adapter.variant, np.random.default_rng(seed)
    heads = dealing.sample_heads(variant, rng, variant.cards - 2, _HANDS_FOR_AN_ESTIMATE)
    hands = dealing.hands_of_heads(variant, heads)
    start = time.process_time()
    adapter.values(hands)
    for hook in adapter.batch_hooks:
        adapter.batch_values(hook, hands)
    return (time.process_time() - start) / len(hands) * variant.hand_count


def _findings(adapter: Adapter, shard: int, seed: int) -> Iterator[Finding]:
    known, value_of_class = _learn(adapter, seed)
    for hands, right in oracle_for(adapter.variant).every_hand(shard, SHARDS, value_of_class):
        values = adapter.values(hands)
        if len(wrong := np.flatnonzero(values != right)):
            finding = diagnosis.wrong_value(known, hands[wrong[0]], values[wrong[0]])
            yield replace(finding, count=len(wrong))
        for hook in adapter.batch_hooks:
            batched = adapter.batch_values(hook, hands)
            if len(wrong := np.flatnonzero(batched != values)):
                first = (hands[wrong[0]], batched[wrong[0]], values[wrong[0]])
                yield diagnosis.batch_differs(adapter, hook, *first, len(wrong))


@cache
def _learn(adapter: Adapter, seed: int) -> tuple[Answers, Values]:
    """A worker starts the evaluator only once, so these values hold for all its shards."""
    known = one_answer_per_class(adapter, seed)
    for finding in diagnosis.value_findings(known):  # in the quick check, they were right
        raise Fault(replace(finding, kind="reinit", message=f"Restarted: {finding.message}"))
    value_of_class = np.zeros(len(adapter.variant.strengths) + 1, dtype=known.values.dtype)
    value_of_class[known.classes] = known.values
    return known, value_of_class
