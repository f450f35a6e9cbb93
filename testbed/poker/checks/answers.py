"""An evaluator's values for some hands, beside the hands' true classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from testbed.model.cards import FACES, SUITS, Card
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.adapter import Adapter, Values
from testbed.poker.rules.hands import Classes, Hands, Indexes


@dataclass(frozen=True)
class Answers:
    adapter: Adapter
    hands: Hands
    classes: Classes
    values: Values
    #: Whether the values hold only for the cards in the order in which `hands` has them.
    order_matters: bool = False

    def only(self, rows: Indexes) -> Self:
        hands, classes, values = self.hands[rows], self.classes[rows], self.values[rows]
        return replace(self, hands=hands, classes=classes, values=values)

    @cached_property
    def ranks(self) -> Indexes:
        """Each hand's true Rank."""
        return self.adapter.variant.oracle.rank_of_class.take(self.classes)

    @cached_property
    def categories(self) -> Indexes:
        """Each hand's true category, as its place in `Oracle.categories`."""
        return self.adapter.variant.oracle.category_of_class.take(self.classes)

    @cached_property
    def places(self) -> Indexes:
        """Each hand's place in the evaluator's own order, 0 for the worst."""
        if self.values.dtype == object:
            places = self._places_by_comparing()
        else:
            places = np.unique(self.values, return_inverse=True)[1]
        return places.max() - places if self.adapter.lower_wins else places

    @cached_property
    def typical(self) -> Indexes:
        """For each class, weakest first, a row that has the class's commonest value."""
        pairs = self.classes.astype(np.int64) * len(self.places) + self.places
        _, rows, counts = np.unique(pairs, return_index=True, return_counts=True)
        rows = rows[np.lexsort((-counts, self.classes[rows]))]
        return rows[np.unique(self.classes[rows], return_index=True)[1]]

    @cached_property
    def typical_of_row(self) -> Indexes:
        """For each row, the typical row of its class."""
        by_class = np.zeros(self.classes.max() + 1, dtype=np.intp)
        by_class[self.classes[self.typical]] = self.typical
        return by_class[self.classes]

    @cached_property
    def untypical(self) -> Indexes:
        """The rows whose value is not the commonest of their class."""
        return np.flatnonzero(self.places != self.places[self.typical_of_row])

    def _places_by_comparing(self) -> Indexes:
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
        rows = np.unique(equal)
        rows = rows[np.argsort(self.classes[rows], kind="stable")]
        if ((steps := self.adapter.signs(values[rows[1:]], values[rows[:-1]])) <= 0).all():
            rows = rows[::-1]
        elif (steps < 0).any():  # sorting compares one pair at a time, which is slow
            rows = np.array(sorted(rows, key=values.__getitem__), dtype=np.intp)
        places = np.zeros(len(values), dtype=np.intp)
        places[rows[1:]] = np.cumsum(~self.adapter.ties(values[rows[1:]], values[rows[:-1]]))
        return places[equal]

    def hand(self, row: int) -> tuple[Card, ...]:
        """The hand as a finding shows it: highest card first, unless that may change its value."""
        hand = self.hands[row]
        if not self.order_matters:
            hand = self.adapter.variant.play.rearranged(hand, highest_first)
        return tuple(hand.tolist())


def highest_first(hands: Hands) -> Hands:
    suits, faces = np.divmod(hands, len(FACES))
    return np.take_along_axis(hands, np.argsort(faces * len(SUITS) + suits)[..., ::-1], -1)


def one_answer_per_class(adapter: Adapter, seed: int) -> Answers:
    examples = one_hand_per_class(adapter.variant, seed)
    classes = np.flatnonzero(examples.any(axis=1)).astype(np.uint16)
    return Answers(adapter, examples[classes], classes, adapter.values(examples[classes]))
