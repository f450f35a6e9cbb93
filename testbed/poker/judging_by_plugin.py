"""In a worker: what one evaluator makes of some hands."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from testbed.core import heartbeat
from testbed.core.findings import Fault, Finding
from testbed.core.plugin import LoadedPlugin
from testbed.poker.adapters.adapter import Adapter
from testbed.poker.adapters.evaluator import as_evaluator
from testbed.poker.checks.answers import one_answer_per_class
from testbed.poker.hand_text import Hand
from testbed.poker.judgement import Judgement
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.words import described


def judge_in_worker(plugin: LoadedPlugin, hands: Sequence[Hand]) -> list[Judgement]:
    """A hand gets the class of the known hand to which the evaluator gives the same value."""
    adapter = as_evaluator(plugin).adapter()
    known = one_answer_per_class(adapter, seed=0)
    class_of_value = dict(zip(known.values.tolist(), known.classes.tolist(), strict=True))
    judged = [_judge(adapter, cards, class_of_value) for cards in hands]

    by_value = sorted(judged, key=lambda pair: pair[0], reverse=adapter.lower_wins)
    for (_, better), (_, preferred) in pairwise(by_value):
        if better.hand_class > preferred.hand_class:
            first, second = (described(adapter.variant, j.cards) for j in (preferred, better))
            message = f"{adapter.name} prefers {first} to {second}."
            raise Fault(Finding("order", message, (better.cards, preferred.cards)))
    return [judgement for _, judgement in judged]


def _judge(adapter: Adapter, cards: Hand, class_of_value: dict[int, int]) -> tuple[int, Judgement]:
    """The evaluator's value for the hand, and the judgement that follows from its hooks."""
    variant, row = adapter.variant, np.array([cards], dtype=np.uint8)

    def wrong(kind: str, what: str) -> Fault:
        heartbeat.doing("evaluating", cards)
        return heartbeat.fault(kind, f"{adapter.name} {what}")

    (value,) = adapter.values(row).tolist()
    rank = adapter.ranktran(adapter.rank(value))
    if rank not in range(Rank.HIGH_CARD, Rank.STRAIGHT_FLUSH + 1):
        raise wrong("rank", f"gave the invalid rank {rank}")
    if value not in class_of_value:
        raise wrong("split_tie", f"gave {value}, unlike another hand of the same class,")
    best: Hand = ()
    if adapter.decodes_cards:
        five = adapter.decodings(row)[0, 1:].tolist()
        is_held = len(set(five) & set(cards)) == 5
        if not is_held or variant.strength(five) != variant.best_strength(cards):
            raise wrong("decode", f"decoded the cards {five}, which are not the best five,")
        best = variant.in_deciding_order(five)
    return value, Judgement(cards, Rank(rank), class_of_value[value], best)
