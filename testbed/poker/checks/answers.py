"""An evaluator's values for some hands, beside the hands' true classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from testbed.model.cards import FACES, SUITS, Card
from testbed.poker.evaluators.adapter import Adapter, Values
from testbed.poker.rules.hands import Classes, Hands, Indexes, distinct
from testbed.poker.rules.variant import Variant


@dataclass(frozen=True)
class Answers:
    adapter: Adapter
    hands: Hands
    classes: Classes
    values: Values
    #: Whether the values hold only for the cards in the order in which `hands` has them.
    card_order_matters: bool = False

    @classmethod
    def for_hands(cls, hands: Hands, adapter: Adapter) -> Self:
        """Ask the evaluator about these hands."""
        return cls(adapter, hands, adapter.variant.oracle.classes(hands), adapter.values(hands))

    def only(self, rows: Indexes) -> Self:
        hands, classes, values = self.hands.take(rows, 0), self.classes[rows], self.values[rows]
        return replace(self, hands=hands, classes=classes, values=values)

    def followed_by(self, others: "Answers") -> Self:
        return replace(
            self,
            hands=np.vstack([self.hands, others.hands]),
            classes=np.concatenate([self.classes, others.classes]),
            values=np.concatenate([self.values, others.values]),
        )

    @property
    def name(self) -> str:
        return self.adapter.name

    @property
    def variant(self) -> Variant:
        return self.adapter.variant

    @cached_property
    def ranks(self) -> Indexes:
        """Each hand's true Rank."""
        return self.variant.oracle.rank_of_class.take(self.classes)

    @cached_property
    def categories(self) -> Indexes:
        """Each hand's true category, as its place in `Oracle.categories`."""
        return self.variant.oracle.category_of_class.take(self.classes)

    @cached_property
    def order(self) -> Indexes:
        """Each hand's place in the evaluator's own order, 0 for the worst."""
        if self.values.dtype == object:
            order = self._order_by_comparing()
        else:
            order = np.unique(self.values, return_inverse=True)[1]
        return order.max() - order if self.adapter.lower_wins else order

    @cached_property
    def modal_rows(self) -> Indexes:
        """For each class, weakest first, a row that has the class's commonest value."""
        pairs = self.classes.astype(np.int64) * len(self.order) + self.order
        _, rows, counts = np.unique(pairs, return_index=True, return_counts=True)
        rows = rows[np.lexsort((-counts, self.classes[rows]))]
        return rows[np.unique(self.classes[rows], return_index=True)[1]]

    @cached_property
    def modal_row_of(self) -> Indexes:
        """For each row, the modal row of its class."""
        by_class = np.zeros(self.classes.max() + 1, dtype=np.intp)
        by_class[self.classes[self.modal_rows]] = self.modal_rows
        return by_class.take(self.classes)

    @cached_property
    def outliers(self) -> Indexes:
        """The rows whose value is not the commonest of their class."""
        return np.flatnonzero(self.order != self.order[self.modal_row_of])

    def hand(self, row: int) -> tuple[Card, ...]:
        """The hand as a finding shows it: highest card first, unless that may change its value."""
        if self.card_order_matters:
            return self.hand_as_given(row)
        return tuple(self.variant.play.rearranged(self.hands[row], highest_first).tolist())

    def hand_as_given(self, row: int) -> tuple[Card, ...]:
        return tuple(self.hands[row].tolist())

    def miscompared(self, first: Indexes, second: Indexes) -> dict[str, Indexes]:
        """Have the evaluator compare the hand in each row of `first` with that in `second`.

        For each kind of mistake there is an array of pairs of rows. The first row of a pair is the
        hand that was wronged: it should have won, or in a true tie it lost.
        """
        true = np.sign(self.classes[first].astype(int) - self.classes[second])
        said = self.adapter.signs(self.values[first], self.values[second])
        said = -said if self.adapter.lower_wins else said
        pairs = np.where(said < true, [first, second], [second, first]).T
        return {
            "false_tie": pairs[(true != 0) & (said == 0)],
            "order": pairs[true * said < 0],
            "split_tie": pairs[(true == 0) & (said != 0)],
        }

    def _order_by_comparing(self) -> Indexes:
        """A comparison may cost two evaluations, so this makes about one for each hand.

        Most values equal the first of their class. Those are usually in their true order or in its
        reverse, which comparing only neighbours shows.
        """
        values = self.values
        _, firsts, class_of_row = np.unique(self.classes, return_index=True, return_inverse=True)
        equal = firsts[class_of_row]  # for each row, a row that has its value
        others = np.flatnonzero(equal != np.arange(len(values)))
        odd = others[~self.adapter.ties(values[others], values[equal[others]])]
        equal[odd] = odd
        rows = distinct(equal)
        rows = rows[np.argsort(self.classes[rows], kind="stable")]
        if ((steps := self.adapter.signs(values[rows[1:]], values[rows[:-1]])) <= 0).all():
            rows = rows[::-1]
        elif (steps < 0).any():  # sorting compares one pair at a time, which is slow
            rows = np.array(sorted(rows, key=values.__getitem__), dtype=np.intp)
        order = np.zeros(len(values), dtype=np.intp)
        order[rows[1:]] = np.cumsum(~self.adapter.ties(values[rows[1:]], values[rows[:-1]]))
        return order[equal]


def highest_first(hands: Hands) -> Hands:
    suits, faces = np.divmod(hands, len(FACES))
    return np.take_along_axis(hands, np.argsort(faces * len(SUITS) + suits)[..., ::-1], -1)
