"""Telling mistakes of one kind apart, by the categories of the hands that show them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from testbed.model.cards import format_cards
from testbed.model.findings import MOST_FAILING, Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.rules.hands import Hands, Indexes, distinct


class SecondCategory(NamedTuple):
    """The other category in each mistake, as a place in `names`, and a word that leads to it."""

    word: str
    places: Indexes
    names: Sequence[str]


def by_category(
    answers: Answers,
    rows: Indexes,
    explain: Callable[[int], Finding],
    *,
    other: SecondCategory | None = None,
    failing: Hands | None = None,
) -> Iterator[Finding]:
    """A finding for each category of the wrong `rows`, with its count and its simplest example.

    `explain(n)` describes the mistake of `rows[n]`. `failing[n]` is the hand or hands that show
    the mistake, if `rows[n]` alone does not.
    """
    names = answers.variant.oracle.categories
    firsts = answers.categories[rows]
    word, seconds, second_names = other or SecondCategory("", firsts, names)
    keys = firsts * len(second_names) + seconds
    for key in distinct(keys).tolist():
        first, second = names[key // len(second_names)], second_names[key % len(second_names)]
        group = first if first == second else f"{first} {word} {second}"
        yield _summary(answers, rows, np.flatnonzero(keys == key), explain, failing, group)


def by_category_if_few(
    answers: Answers, rows: Indexes, explain: Callable[[int], Finding], failing: Hands | None = None
) -> Iterator[Finding]:
    """For a mistake that need not be about the rules. If most categories show it, it is one."""
    categories = answers.variant.oracle.categories[1:]  # the first is not to qualify
    if 2 * len(distinct(answers.categories[rows])) > len(categories):
        yield _summary(answers, rows, np.arange(len(rows)), explain, failing, "")
    else:
        yield from by_category(answers, rows, explain, failing=failing)


def _summary(
    answers: Answers,
    rows: Indexes,
    members: Indexes,
    explain: Callable[[int], Finding],
    failing: Hands | None,
    group: str,
) -> Finding:
    kept = members[np.argsort(answers.classes[rows[members]], kind="stable")[:MOST_FAILING]]
    hands = answers.hands[rows[kept]] if failing is None else failing[kept]
    listed = hands.reshape(-1, hands.shape[-1])[:MOST_FAILING].tolist()
    finding = explain(int(kept[0]))
    cards = [*map(answers.variant.play.written, finding.hands)]
    if cards != [*map(format_cards, finding.hands)]:
        finding = replace(finding, example=" and ".join(cards))
    return replace(finding, count=len(members), group=group, failing=tuple(map(tuple, listed)))
