"""Whether a value depends on more than the hand's cards.

Such a value would look like every other kind of mistake. So once one is found, the rest of the
check uses only values that do not vary: see `ConsistencyCheck.answers`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from testbed.model.findings import Finding
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers, highest_first
from testbed.poker.checks.grouping import by_category_if_few
from testbed.poker.evaluators.adapter import Copier, Values
from testbed.poker.rules.hands import Hands, Indexes, distinct
from testbed.poker.rules.ranking import Rank
from testbed.util.text import counted

_SUSPECTS_A_CATEGORY = 1000
_REPEATS_IF_IT_KEEPS_STATE = 3
_SORTED_ORDERS: tuple[Callable[[Hands], Hands], ...] = (
    highest_first,
    lambda hands: highest_first(hands)[:, ::-1],
    np.sort,
    lambda hands: np.sort(hands)[:, ::-1],
)


class ConsistencyCheck:
    def __init__(self, answers: Answers, seed: int) -> None:
        #: After `findings`, the answers that do not vary. If the evaluator keeps state, they are
        #: those that it repeats. If the order of the cards matters, they are for one sorted order.
        self.answers = answers
        self._adapter, self._rng = answers.adapter, np.random.default_rng(seed)
        self.keeps_state = False

    def findings(self) -> Iterator[Finding]:
        if state := self._state_findings():
            yield from state
            self.keeps_state = True
            self._evaluate_again(self.answers)
        if len(self.answers.hands):
            if self._adapter.copier:
                yield from self._reuse_findings(self._adapter.copier)
            yield from self._order_findings()

    def _repeatable(self, ask: Callable[[Hands], Values], hands: Hands) -> tuple[Indexes, Values]:
        """The rows whose result does not depend on the hands before them, and those results."""
        results, same = ask(hands), np.ones(len(hands), dtype=np.bool_)
        for _ in range(_REPEATS_IF_IT_KEEPS_STATE if self.keeps_state else 0):
            rows = self._rng.permutation(len(hands))
            same[rows] &= self._adapter.ties(ask(hands[rows]), results[rows])
        return np.flatnonzero(same), results[same]

    def _evaluate_again(self, answers: Answers) -> None:
        rows, values = self._repeatable(self._adapter.values, answers.hands)
        self.answers = replace(answers.only(rows), values=values)

    def _sample(self) -> Indexes:
        """A hand of each class, and in each category some whose value is not their class's."""
        answers, odd = self.answers, self.answers.outliers
        of_odd = answers.categories[odd]
        suspects = [odd[of_odd == each][:_SUSPECTS_A_CATEGORY] for each in distinct(of_odd)]
        return self._rng.permutation(np.concatenate([answers.modal_rows, *suspects]))

    def _state_findings(self) -> list[Finding]:
        rule = "later. Keep no state between hands."
        return self._changes("state", self._adapter.values, self._sample(), rule)

    def _reuse_findings(self, copier: Copier) -> list[Finding]:
        adapter = self._adapter
        rows = np.arange(len(self.answers.hands)) if copier.guards_memory else self._sample()
        head = counted(adapter.variant.cards - adapter.variant.play.tail_size, "card")
        rule = (
            f"when built from a copy of its first {head} and evaluated twice. A copy of a hand "
            "must stand alone, and evaluate must not use a hand up."
        )
        return self._changes("reuse", copier.values, rows, rule)

    def _changes(
        self, kind: str, evaluate: Callable[[Hands], Values], rows: Indexes, rule: str
    ) -> list[Finding]:
        answers = self.answers
        kept, values = self._repeatable(evaluate, answers.hands[rows])
        differs = ~self._adapter.ties(values, answers.values[rows[kept]])
        changed, again = rows[kept][differs], values[differs]

        def explain(n: int) -> Finding:
            hand, value = answers.hand_as_given(changed[n]), answers.values[changed[n]]
            name, cards = self._adapter.name, self._adapter.variant.play.written(hand)
            if self._adapter.comparator:
                return Finding(kind, f"{name} says that {cards} does not tie with itself.", (hand,))
            said = f"{name} gave {cards} the value {value}"
            return Finding(kind, f"{said}, but {again[n]} {rule}", (hand,))

        return list(by_category_if_few(answers, changed, explain))

    def _order_findings(self) -> Iterator[Finding]:
        """Shuffled hands are almost never sorted, so sorted orders are tried on purpose."""
        answers, rows, variant = self.answers, self._sample(), self._adapter.variant
        sorts = [partial(variant.play.rearranged, arrange=sort) for sort in _SORTED_ORDERS]
        # One hand is tried in every order. A straight is best, since there each face matters.
        straights = answers.modal_rows[answers.ranks[answers.modal_rows] == Rank.STRAIGHT]
        one = straights[len(straights) // 2] if len(straights) else rows[0]
        orders = variant.play.every_order()
        parts = [sort(answers.hands[rows]) for sort in sorts]
        hands = np.vstack([*parts, answers.hands[one][orders]])
        origins = np.concatenate([np.tile(rows, len(parts)), np.full(len(orders), one)])

        kept, values = self._repeatable(self._adapter.values, hands)
        differs = ~self._adapter.ties(values, answers.values[origins[kept]])
        if not differs.any():
            return
        changed, others = origins[kept][differs], values[differs]
        pairs = np.stack([answers.hands[changed], hands[kept][differs]], axis=1)

        def explain(n: int) -> Finding:
            both = answers.values[changed[n]], others[n]
            return diagnosis.card_order(self._adapter, pairs[n], both)

        yield from by_category_if_few(answers, changed, explain, pairs)

        # An evaluator that needs sorted cards is judged in the order that it needs.
        def mistakes(sort: Callable[[Hands], Hands]) -> int:
            sample = Answers.for_hands(sort(answers.hands[rows]), self._adapter)
            return sum(finding.count for finding in diagnosis.value_findings(sample))

        best = min(sorts, key=mistakes)
        self._evaluate_again(replace(answers, hands=best(answers.hands), card_order_matters=True))
