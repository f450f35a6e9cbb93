"""In a worker: what one evaluator makes of some hands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from testbed.core.cards import format_cards
from testbed.core.findings import Finding
from testbed.core.plugin import LoadedPlugin
from testbed.poker.adapters.adapter import Adapter
from testbed.poker.adapters.evaluator import as_evaluator
from testbed.poker.checks.answers import one_answer_per_class
from testbed.poker.hand_text import Hand
from testbed.poker.judgement import Evaluation, Judgement
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.words import a_rank, described


def evaluate_in_worker(plugin: LoadedPlugin, hands: Sequence[Hand]) -> list[Evaluation]:
    adapter = as_evaluator(plugin).adapter()
    judge = _Judge(adapter)
    evaluations = [judge.evaluation(hand) for hand in hands]

    # Each hand may have the value of its class, and the classes still be in the wrong order.
    sound = [(n, e.judgement) for n, e in enumerate(evaluations) if e.judgement and not e.mistake]
    sound.sort(key=lambda pair: evaluations[pair[0]].value, reverse=adapter.lower_wins)
    for (n, better), (_, preferred) in pairwise(sound):
        if better.hand_class > preferred.hand_class:
            first, second = (described(adapter.variant, j.cards) for j in (preferred, better))
            message = f"{adapter.name} prefers {first} to {second}."
            mistake = Finding("order", message, (better.cards, preferred.cards))
            evaluations[n] = replace(evaluations[n], mistake=mistake)
    return evaluations


class _Judge:
    """Values mean nothing alone, so each is compared with those of one known hand of each class."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter, self._variant = adapter, adapter.variant
        known = one_answer_per_class(adapter, seed=0)
        classes, values = known.classes.tolist(), known.values.tolist()
        self._hand_of_class = dict(zip(classes, map(tuple, known.hands.tolist()), strict=True))
        self._value_of_class = dict(zip(classes, values, strict=True))
        self._classes_of_value = defaultdict[int, list[int]](list)
        for hand_class, value in self._value_of_class.items():
            self._classes_of_value[value].append(hand_class)

    def evaluation(self, cards: Hand) -> Evaluation:
        adapter, variant, row = self._adapter, self._variant, np.array([cards], dtype=np.uint8)
        values = adapter.values(row)
        value, rank = int(values[0]), int(adapter.ranks(row, values)[0, 1])
        true_class = int(oracle_for(variant).classes(row)[0])
        mistake = self._mistake(cards, true_class, value, rank)
        classes = self._classes_of_value[value]
        if not classes or not Rank.HIGH_CARD <= rank <= Rank.STRAIGHT_FLUSH:
            return Evaluation(value, None, mistake)
        best: Hand = ()
        if adapter.decodes_cards:
            five = adapter.decodings(row)[0, 1:].tolist()
            if len(set(five) & set(cards)) < 5 or variant.class_of(five) != true_class:
                message = (
                    f"{adapter.name} decodes {format_cards(cards)} as the cards {five}, which are "
                    "not its best five."
                )
                return Evaluation(value, None, mistake or Finding("decode", message, (cards,)))
            best = variant.in_deciding_order(five)
        return Evaluation(value, Judgement(cards, Rank(rank), classes[-1], best), mistake)

    def _mistake(self, cards: Hand, true_class: int, value: int, rank: int) -> Finding | None:
        name, shown = self._adapter.name, format_cards(cards)
        if rank != self._variant.strength_of_class(true_class).rank:
            return Finding("rank", f"{name} says that {shown} is {a_rank(rank)}.", (cards,))
        if others := [each for each in self._classes_of_value[value] if each != true_class]:
            other = self._hand_of_class[others[0]]
            message = f"{name} says that {shown} ties with {described(self._variant, other)}."
            return Finding("false_tie", message, (cards, other))
        if (usual := self._value_of_class[true_class]) != value:
            other = self._hand_of_class[true_class]
            message = f"{shown} ties with {format_cards(other)}, to which {name} gives {usual}."
            return Finding("split_tie", message, (cards, other))
        return None
