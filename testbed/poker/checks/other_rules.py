"""When an evaluator is wrong, finding the rules that it plays by instead."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from testbed.model.cards import format_cards
from testbed.model.findings import MOST_FAILING, Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.rules import words
from testbed.poker.rules.hands import Classes, Hands, Indexes, card_sets
from testbed.poker.rules.play import IllegalChoices, Play
from testbed.poker.rules.variants import all_variants

# An order that fits fewer hands or classes than these could do so by chance.
_FEWEST_HANDS, _FEWEST_CLASSES = 1000, 20
_HANDS_FOR_A_FIRST_LOOK = 30


def other_variant_findings(answers: Answers) -> Iterator[Finding]:
    """One finding if the evaluator's order is exactly what other rules give, or its reverse."""
    adapter, variant, hands = answers.adapter, answers.variant, answers.hands
    wrong_for = f"{adapter.name} is wrong for {variant.name}"
    for other in all_variants():
        if other == variant or other.cards != variant.cards:
            continue
        rows = np.flatnonzero(card_sets(hands) & ~sum(1 << card for card in other.deck) == 0)
        if len(rows) < _FEWEST_HANDS:
            continue
        order, these = answers.order[rows], f"these {len(rows):,} hands"
        agreement = _agreement_with_rules(order, other.play, hands[rows])
        # If it is right on these hands, its mistakes are on cards that `other` lacks.
        if not agreement or order_agreement(order, answers.classes[rows]):
            continue
        if agreement > 0:
            said = f"{wrong_for} but right for {other.name}, on {these}."
            advice = f" If it is meant for {other.name}, use --variant {other.name}."
            yield Finding("variant", f"{said}{words.the_rules(variant)}{advice}")
        else:
            said = f"{wrong_for}: it puts {these} in exactly the reverse order of {other.name}."
            yield Finding("variant", f"{said}{words.the_rules(variant)}")
        return
    for each in variant.play.misreadings():
        if _agreement_with_rules(answers.order, each.play, hands[:, each.places]):
            advice = "" if adapter.copier else each.advice_for_a_function
            yield Finding("variant", f"{adapter.name} {each.words}{advice}")


def _agreement_with_rules(order: Indexes, play: Play, hands: Hands) -> int:
    """`order_agreement` with the hands' classes. A few hands often spare us making the oracle."""
    few = np.argsort(order[:_HANDS_FOR_A_FIRST_LOOK])
    strengths, rises = (play.best_strength(hand).order for hand in hands[few].tolist()), set()
    for earlier, later in pairwise(strengths):
        if later != earlier:
            rises.add(later > earlier)
        if len(rises) > 1:
            return 0
    return order_agreement(order, play.oracle.classes(hands))


def order_agreement(order: Indexes, classes: Classes) -> int:
    """1 if they put the hands in the same order, -1 if in the reverse order, and otherwise 0."""
    ours, theirs = ((np.bincount(each) > 0).cumsum()[each] - 1 for each in (order, classes))
    if theirs.max() < _FEWEST_CLASSES:
        return 0
    return int((ours == theirs).all()) - int((ours == theirs.max() - theirs).all())


class IllegalChoiceCheck:
    """Finding the values that come from cards that may not play, such as one hole card in Omaha.

    Values mean nothing alone. But in a *plain* hand, no five cards beat the best that may play, so
    its value shows what the evaluator gives to its class, whichever cards it lets play.
    """

    _FEWEST_EXAMPLES, _NEIGHBOURS = 5, 10
    #: If a smaller share of the plain hands is in its category, their values show nothing.
    _LEAST_SOUND = 0.99

    def __init__(self, answers: Answers) -> None:
        self._answers, self._play = answers, answers.variant.play
        self._illegal, classes = (
            self._play.illegal_choices(),
            self._play.oracle.classes_when_playing,
        )
        #: For each kind of illegal choice, the best class that it gives to each hand.
        self._best = np.array(
            [
                np.max([classes(answers.hands[:, five]) for five in kind.places], axis=0)
                for kind in self._illegal
            ]
        )
        self.plain_rows = np.flatnonzero(self._best.max(axis=0) <= answers.classes)

    def findings(self) -> Iterator[Finding]:
        answers, category = self._answers, self._play.oracle.category_of_class
        for kind, best in zip(self._illegal, self._best, strict=True):
            rows = np.flatnonzero(category[best] > answers.categories)
            if len(rows) and order_agreement(answers.order, best) > 0:  # it always chooses so
                self.plain_rows = np.flatnonzero(best == answers.classes)
                yield self._finding(kind, rows)
                return
        valued_as = self._class_at_each_place()[answers.order]
        # A mistake within a category may have many causes. One that changes it has few.
        suspect = (valued_as > answers.classes) & (category[valued_as] != answers.categories)
        explained = suspect & (self._best == valued_as)
        # A hand is no evidence if another kind of choice gives it the same class.
        explained &= explained.sum(axis=0) == 1
        for kind, rows in zip(self._illegal, map(np.flatnonzero, explained), strict=True):
            if len(rows) >= self._FEWEST_EXAMPLES:
                yield self._finding(kind, rows)

    def _class_at_each_place(self) -> NDArray[np.uint16]:
        """In the evaluator's order. It is 0 unless the plain hands there are all of one class.

        A plain hand may be wrong for another reason. So it counts only if it is in the category
        that is usual for the plain hands around it.
        """
        answers = self._answers
        rows = self.plain_rows[np.argsort(answers.order[self.plain_rows], kind="stable")]
        padded = np.pad(answers.categories[rows], self._NEIGHBOURS, mode="edge")
        around = np.sort(sliding_window_view(padded, 2 * self._NEIGHBOURS + 1))
        is_sound = answers.categories[rows] == around[:, self._NEIGHBOURS]  # their median
        rows = rows[is_sound & (is_sound.mean() >= self._LEAST_SOUND)]
        order, classes = answers.order[rows], answers.classes[rows]
        class_at = np.zeros(answers.order.max() + 1, dtype=np.uint16)
        class_at[order] = classes
        class_at[order[class_at[order] != classes]] = 0
        return class_at

    def _finding(self, kind: IllegalChoices, rows: Indexes) -> Finding:
        answers, adapter, play = self._answers, self._answers.adapter, self._play
        rows = rows[np.argsort(answers.classes[rows], kind="stable")]
        hand = answers.hand(rows[0])
        fives = ([hand[place] for place in places] for places in kind.places)
        five = play.in_deciding_order(max(fives, key=lambda each: play.strength(each).order))
        message = (
            f"{adapter.name} values {words.described(adapter.variant, hand)} as "
            f"{words.a_category(play.strength(five).category)}, {format_cards(five)}. That "
            f"{kind.reason}.{'' if adapter.copier else kind.advice_for_a_function}"
        )
        failing = tuple(map(tuple, answers.hands[rows[:MOST_FAILING]].tolist()))
        finding = Finding("hole_cards", message, (hand,), len(rows), failing=failing)
        return replace(finding, group=kind.name, example=play.written(hand))
