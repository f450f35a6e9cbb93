"""Telling mistakes of one kind apart, by the categories of the hands that show them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from testbed.core.findings import MOST_FAILING, Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.rules.oracle import Hands, Indexes
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.words import rank_name

_CATEGORIES = len(Rank) - 1


def by_category(
    answers: Answers,
    rows: Indexes,
    explain: Callable[[int], Finding],
    *,
    other: tuple[str, Indexes] | None = None,
    failing: Hands | None = None,
) -> Iterator[Finding]:
    """A finding for each category of the wrong `rows`, with its count and its simplest example.

    `explain(n)` describes the mistake of `rows[n]`. If each mistake involves a second category,
    `other` has a word that links the two, and those categories. `failing[n]` is the hand or hands
    that show the mistake, if `rows[n]` alone does not.
    """
    word, seconds = other or ("", answers.ranks[rows])
    keys = answers.ranks[rows] * len(Rank) + seconds
    for key in np.unique(keys).tolist():
        first, second = divmod(key, len(Rank))
        group = rank_name(first) + ("" if first == second else f" {word} {rank_name(second)}")
        yield _summary(answers, rows, np.flatnonzero(keys == key), explain, failing, group)


def by_category_if_few(
    answers: Answers, rows: Indexes, explain: Callable[[int], Finding], failing: Hands | None = None
) -> Iterator[Finding]:
    """For a mistake that need not be about the rules. If most categories show it, it is one."""
    if 2 * len(np.unique(answers.ranks[rows])) > _CATEGORIES:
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
    example = explain(int(kept[0]))
    return replace(example, count=len(members), group=group, failing=tuple(map(tuple, listed)))
