"""In a worker: what one evaluator makes of some hands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np

from testbed.model.cards import Card
from testbed.model.findings import Finding
from testbed.model.plugin import LoadedPlugin
from testbed.poker.checks.answers import Answers, one_answer_per_class
from testbed.poker.checks.decoding import are_best_cards
from testbed.poker.evaluators.adapter import NO_CARD, Adapter
from testbed.poker.evaluators.loaded import as_evaluator
from testbed.poker.library.judgement import Evaluation, Judgement
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.words import a_rank, described

Cards = tuple[Card, ...]

_MOST_OPPONENTS = 22  # a deck deals no more, and all the pairs in a longer list would take too long


def evaluate_in_worker(
    plugin: LoadedPlugin, hands: Sequence[Cards], pots: Sequence[Sequence[int]]
) -> list[Evaluation]:
    """`pots` have the indexes of the hands that play against each other."""
    adapter = as_evaluator(plugin).adapter()
    judge = _Judge(adapter, hands)
    evaluations = [judge.evaluation(number) for number in range(len(hands))]

    # Each hand may have the value of its class, and the classes still be in the wrong order.
    sound = sorted((n for n, e in enumerate(evaluations) if not e.mistake), key=judge.places.item)
    pairs = [*pairwise(sound)]
    # A comparison may also be wrong for just those two hands, so the opponents meet directly.
    for pot in pots if judge.has_to_compare else ():
        seats = [n for n in pot if not evaluations[n].mistake]
        for at, n in enumerate(seats):
            nearby = seats[max(0, at - _MOST_OPPONENTS) : at + _MOST_OPPONENTS + 1]
            pairs += [(n, other) for other in nearby if other != n]
    for n, mistake in judge.wrong_comparisons(pairs):
        evaluations[n] = Evaluation(evaluations[n].value, None, mistake)
    return evaluations


class _Judge:
    """Values mean nothing alone, so each is compared with those of one known hand of each class.

    The rows of `_answers` are the hands to judge, and then the known ones.
    """

    def __init__(self, adapter: Adapter, hands: Sequence[Cards]) -> None:
        self._adapter, self._variant = adapter, adapter.variant
        self._rules = adapter.variant.play
        known = one_answer_per_class(adapter, seed=0)
        given = np.array(hands, dtype=np.uint8).reshape(-1, self._variant.cards)
        self._answers = answers = Answers(
            adapter,
            np.vstack([given, known.hands]),
            np.concatenate([self._variant.oracle.classes(given), known.classes]),
            np.concatenate([*(adapter.values(hand[None]) for hand in given), known.values]),
        )
        self.places, self.has_to_compare = answers.places, answers.values.dtype == object
        self._row_of_class = {c: row for row, c in enumerate(known.classes.tolist(), len(given))}
        self._classes_at = defaultdict[int, list[int]](list)
        for hand_class, row in self._row_of_class.items():
            self._classes_at[self.places[row]].append(hand_class)

    def evaluation(self, number: int) -> Evaluation:
        adapter, answers, strengths = self._adapter, self._answers, self._rules.strengths
        cards, value, alone = (
            self._hand(number),
            self._value(number),
            answers.only(np.array([number])),
        )
        true_class, classes = int(answers.classes[number]), self._classes_at[self.places[number]]
        strength = strengths[classes[-1] if classes else true_class]
        rank = (
            int(adapter.ranker.ranks(alone.hands, alone.values)[0, 1])
            if adapter.ranker
            else strength.rank
        )
        mistake = self._mistake(number, true_class, rank)
        if not classes or not (
            Rank.HIGH_CARD <= rank <= Rank.STRAIGHT_FLUSH or rank == strength.rank
        ):
            return Evaluation(value, None, mistake)
        best: Cards = ()
        if adapter.decoder and adapter.decoder.gives_cards:
            chosen = adapter.decoder.decodings(alone.hands)[:, 1:]
            playing = [card for card in chosen[0].tolist() if card != NO_CARD]
            if not are_best_cards(alone, chosen)[0]:
                message = (
                    f"{adapter.name} decodes {self._variant.play.written(cards)} as the cards "
                    f"{playing}, which are not the cards that play."
                )
                return Evaluation(value, None, mistake or Finding("decode", message, (cards,)))
            best = self._rules.in_deciding_order(playing) if playing else ()
        judgement = Judgement(cards, Rank(rank), classes[-1], best, strength.category)
        return Evaluation(value, judgement, mistake)

    def wrong_comparisons(self, pairs: Sequence[tuple[int, int]]) -> Iterator[tuple[int, Finding]]:
        """Each comes with the hand that should have won, or in a true tie the one that lost."""
        if not pairs:
            return
        adapter, values = self._adapter, self._answers.values
        first, second = np.array(pairs).T
        said = adapter.signs(values[first], values[second]) * (-1 if adapter.lower_wins else 1)
        true = np.sign(self._answers.classes[first].astype(int) - self._answers.classes[second])
        for row in np.flatnonzero(said != true).tolist():
            wronged, other = pairs[row] if said[row] < true[row] else pairs[row][::-1]
            hands = self._hand(wronged), self._hand(other)
            own, others = (described(self._variant, hand) for hand in hands)
            if not said[row]:
                kind, what = "false_tie", f"says that {own} ties with {others}"
            else:
                kind, what = "order" if true[row] else "split_tie", f"prefers {others} to {own}"
            yield wronged, Finding(kind, f"{adapter.name} {what}.", hands)

    def _mistake(self, number: int, true_class: int, rank: int) -> Finding | None:
        name, cards, place = self._adapter.name, self._hand(number), self.places[number]
        shown = self._variant.play.written(cards)
        if self._adapter.ranker and rank != self._rules.strengths[true_class].rank:
            return Finding("rank", f"{name} says that {shown} is {a_rank(rank)}.", (cards,))
        if others := [each for each in self._classes_at[place] if each != true_class]:
            other = self._hand(self._row_of_class[others[0]])
            message = f"{name} says that {shown} ties with {described(self._variant, other)}."
            return Finding("false_tie", message, (cards, other))
        if self.places[known := self._row_of_class[true_class]] != place:
            other, usual = self._hand(known), self._value(known)
            said = f"but {name} says not" if usual is None else f"to which {name} gives {usual}"
            message = f"{shown} ties with {self._variant.play.written(other)}, {said}."
            return Finding("split_tie", message, (cards, other))
        return None

    def _hand(self, row: int) -> Cards:
        return tuple(self._answers.hands[row].tolist())

    def _value(self, row: int) -> int | str | None:
        value = self._answers.values[row]
        if self._adapter.comparator:
            return None
        return int(value) if isinstance(value, Integral) else str(value)
