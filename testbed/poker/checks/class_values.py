"""Checking any number of hands, once an evaluator is known to be right on a hand of each class.

Every other hand must then get the value of its class. The random hands of the default check and
the exhaustive check are both judged in this way.
"""

from collections.abc import Iterator

import numpy as np

from testbed.model.findings import Finding
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers, highest_first
from testbed.poker.checks.batches import differences
from testbed.poker.checks.grouping import by_category
from testbed.poker.evaluators.adapter import Values
from testbed.poker.evaluators.batch_hooks import BatchHook
from testbed.poker.rules.hands import Hands, Indexes


class ClassValues:
    def __init__(self, known: Answers) -> None:
        """`known` has one rightly valued hand of each class, weakest first."""
        self._known, self.adapter, self._variant = known, known.adapter, known.adapter.variant
        #: The evaluator's value for each class.
        self.values = np.zeros(len(self._variant.play.strengths), dtype=known.values.dtype)
        self.values[known.classes] = known.values

    def findings(
        self, hands: Hands, values: Values, right: Values, *, from_copies: bool = False
    ) -> Iterator[Finding]:
        """`right` has the value of each hand's class.

        With `from_copies`, the `values` are of hands that were built from a copy of their board.
        """
        adapter = self.adapter
        if not len(rows := np.flatnonzero(~adapter.ties(values, right))):
            return
        classes = self._variant.oracle.classes(hands[rows])
        wrong, right = Answers(adapter, hands[rows], classes, values[rows]), right[rows]
        is_right_now = adapter.ties(adapter.values(wrong.hands), right)
        yield from self._unrepeatable(wrong, np.flatnonzero(is_right_now), from_copies)
        if len(rows := np.flatnonzero(~is_right_now)):
            yield from self._repeatable(wrong.only(rows), right[rows])

    def batch_findings(self, hook: BatchHook, hands: Hands, right: Values) -> Iterator[Finding]:
        """Where the hook only repeats a mistake of evaluate, it is not to blame."""
        batched = hook.values(hands)
        if len(rows := np.flatnonzero(batched != right)):
            yield from differences(
                Answers.for_hands(hands[rows], self.adapter), hook, batched[rows]
            )

    def _unrepeatable(self, wrong: Answers, rows: Indexes, from_copies: bool) -> Iterator[Finding]:
        def explain(n: int) -> Finding:
            hand, name = wrong.hand_as_given(rows[n]), self.adapter.name
            cards = self._variant.play.written(hand)
            if from_copies:
                said = f"{name} gives {cards} another value when it is built from a copy of its"
                rule = "A copy of a hand must stand alone."
                return Finding("reuse", f"{said} board. {rule}", (hand,))
            said = f"{name} was wrong about {cards}, and right when it was asked again."
            return Finding("state", f"{said} Keep no state between hands.", (hand,))

        return by_category(wrong, rows, explain)

    def _repeatable(self, wrong: Answers, right: Values) -> Iterator[Finding]:
        """The order of the cards is to blame if a hand is right once they are sorted."""
        adapter = self.adapter
        in_order = Answers.for_hands(
            self._variant.play.rearranged(wrong.hands, highest_first), adapter
        )
        is_cured = adapter.ties(in_order.values, right)
        cured, still_wrong = np.flatnonzero(is_cured), np.flatnonzero(~is_cured)
        pairs = np.stack([wrong.hands[cured], in_order.hands[cured]], axis=1)

        def card_order(n: int) -> Finding:
            both = wrong.values[cured[n]], in_order.values[cured[n]]
            return diagnosis.card_order(adapter, pairs[n], both)

        def wrong_value(n: int) -> Finding:
            finding = diagnosis.wrong_value(self._known, in_order.only(still_wrong[[n]]))
            return diagnosis.with_a_hint(adapter, finding)

        yield from by_category(wrong, cured, card_order, failing=pairs)
        yield from by_category(wrong, still_wrong, wrong_value)
