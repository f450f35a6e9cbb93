"""When an evaluator is wrong, finding the rules that it plays by instead."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from testbed.model.cards import format_cards
from testbed.model.findings import MOST_FAILING, Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.rules import words
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.hands import Classes, Indexes
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.variant import board_size, is_like_omaha
from testbed.poker.rules.variants import HOLDEM, all_variants

# An order that fits fewer hands or classes than these could do so by chance.
_FEWEST_HANDS, _FEWEST_CLASSES = 1000, 20


def other_variant_findings(answers: Answers) -> Iterator[Finding]:
    """One finding if the evaluator's order is exactly what other rules give, or its reverse."""
    name, variant, hands = answers.adapter.name, answers.adapter.variant, answers.hands
    wrong_for = f"{name} is wrong for {variant.name}"
    for other in all_variants():
        if other == variant or other.cards != variant.cards:
            continue
        rows = np.flatnonzero(np.isin(hands, other.deck).all(axis=1))
        if len(rows) < _FEWEST_HANDS:
            continue
        places, these = answers.places[rows], f"these {len(rows):,} hands"
        if _sense(places, answers.classes[rows]):  # its mistakes are on cards that `other` lacks
            continue
        if (sense := _sense(places, oracle_for(other).classes(hands[rows]))) > 0:
            said = f"{wrong_for} but right for {other.name}, on {these}."
            advice = f" If it is meant for {other.name}, use --variant {other.name}."
            yield Finding("variant", f"{said}{words.the_rules(variant)}{advice}")
            return
        if sense < 0:
            said = f"{wrong_for}: it puts {these} in exactly the reverse order of {other.name}."
            yield Finding("variant", f"{said}{words.the_rules(variant)}")
            return
    if is_like_omaha(variant):
        yield from _misplaced_hole_cards(answers)
    elif (variant.cards, variant.hole_cards) == (HOLDEM.cards, HOLDEM.hole_cards):
        both_play = oracle_for(replace(variant, plays="two hole cards")).classes(hands)
        if _sense(answers.places, both_play):
            said = f"{wrong_for}: it always plays both hole cards."
            yield Finding("variant", f"{said} If it is meant for Omaha, use --variant omaha.")


def _misplaced_hole_cards(answers: Answers) -> Iterator[Finding]:
    name, variant, hands = answers.adapter.name, answers.adapter.variant, answers.hands
    if _sense(answers.places, oracle_for(variant).classes(np.roll(hands, board_size(variant), 1))):
        advice = "" if answers.adapter.copier else " A function may use --takes hole-board."
        said = f"{name} takes a hand's first {variant.hole_cards} cards as its hole cards"
        yield Finding("variant", f"{said}, but the board comes first.{advice}")
    for fewer in range(2, variant.hole_cards):
        shorter = replace(variant, cards=board_size(variant) + fewer, hole_cards=fewer)
        if _sense(answers.places, oracle_for(shorter).classes(hands[:, : shorter.cards])):
            said = f"{name} looks at only the first {words.hole_cards(fewer)}"
            yield Finding("variant", f"{said}, and {variant.name} has {variant.hole_cards}.")


def _sense(places: Indexes, classes: Classes) -> int:
    """1 if they put the hands in the same order, -1 if in the reverse order, and otherwise 0."""
    ours, theirs = (np.unique(each, return_inverse=True)[1] for each in (places, classes))
    if theirs.max() < _FEWEST_CLASSES:
        return 0
    return int((ours == theirs).all()) - int((ours == theirs.max() - theirs).all())


class HoleCardCheck:
    """In Omaha, finding the values that come from playing more or fewer than two hole cards.

    Values mean nothing alone. But in a *plain* hand, no five cards beat the best that may play, so
    its value shows what the evaluator gives to its class, whichever cards it lets play.
    """

    _FEWEST_EXAMPLES, _NEIGHBOURS = 5, 10
    #: If a smaller share of the plain hands is in its category, their values show nothing.
    _LEAST_SOUND = 0.99

    def __init__(self, answers: Answers) -> None:
        self._answers, self._variant = answers, answers.adapter.variant
        self._oracle = oracle_for(self._variant)
        #: For each number of hole cards, the best class that each hand has with so many.
        self._best_with: dict[int, Classes] = {}
        for columns in combinations(range(self._variant.cards), 5):
            used = sum(column >= board_size(self._variant) for column in columns)
            classes = self._oracle.classes_when_playing(answers.hands[:, columns])
            self._best_with[used] = np.maximum(classes, self._best_with.get(used, classes))
        self.plain_rows = np.flatnonzero(
            np.max([*self._best_with.values()], axis=0) == answers.classes
        )

    def findings(self) -> Iterator[Finding]:
        answers, category = self._answers, self._oracle.category_of_class
        for used, best in self._best_with.items():
            rows = np.flatnonzero(category[best] > answers.categories)
            if len(rows) and _sense(answers.places, best) > 0:  # it always plays just so many
                self.plain_rows = np.flatnonzero(best == answers.classes)
                yield self._finding(used, rows)
                return
        valued_as = self._class_at_each_place()[answers.places]
        # A mistake within a category may have many causes. One that changes it has few.
        suspect = (valued_as > answers.classes) & (category[valued_as] != answers.categories)
        explained = {used: suspect & (best == valued_as) for used, best in self._best_with.items()}
        for used, is_explained in sorted(explained.items()):
            # It is no evidence if another number of hole cards gives the same class.
            rows = np.flatnonzero(is_explained & (sum(explained.values()) == 1))
            if len(rows) >= self._FEWEST_EXAMPLES:
                yield self._finding(used, rows)

    def _class_at_each_place(self) -> NDArray[np.uint16]:
        """In the evaluator's order. It is 0 unless the plain hands there are all of one class.

        A plain hand may be wrong for another reason. So it counts only if it is in the category
        that is usual for the plain hands around it.
        """
        answers = self._answers
        rows = self.plain_rows[np.argsort(answers.places[self.plain_rows], kind="stable")]
        padded = np.pad(answers.categories[rows], self._NEIGHBOURS, mode="edge")
        usual = np.median(sliding_window_view(padded, 2 * self._NEIGHBOURS + 1), axis=1)
        is_sound = answers.categories[rows] == usual
        rows = rows[is_sound & (is_sound.mean() >= self._LEAST_SOUND)]
        places, classes = answers.places[rows], answers.classes[rows]
        class_at = np.zeros(answers.places.max() + 1, dtype=np.uint16)
        class_at[places] = classes
        class_at[places[class_at[places] != classes]] = 0
        return class_at

    def _finding(self, used: int, rows: Indexes) -> Finding:
        answers, variant, rules = self._answers, self._variant, rules_of(self._variant)
        rows = rows[np.argsort(answers.classes[rows], kind="stable")]
        hand, size = answers.hand(rows[0]), board_size(variant)
        fives = (
            (*board, *hole)
            for board in combinations(hand[:size], 5 - used)
            for hole in combinations(hand[size:], used)
        )
        five = rules.in_deciding_order(max(fives, key=lambda each: rules.strength(each).order))
        message = (
            f"{answers.adapter.name} values {words.described(variant, hand)} as "
            f"{words.a_category(rules.strength(five).category)}, {format_cards(five)}. That "
            f"{words.hole_cards_used(variant, used)}."
        )
        if used == 3 and not answers.adapter.copier:
            message += " Does it mistake the hole cards for the board?"
        failing = tuple(map(tuple, answers.hands[rows[:MOST_FAILING]].tolist()))
        finding = Finding("hole_cards", message, (hand,), len(rows), failing=failing)
        return replace(finding, group=words.hole_cards(used), example=words.written(variant, hand))
