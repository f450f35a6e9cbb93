"""From an evaluator's answers to findings: one for each kind and category of mistake.

An evaluator chooses its own values. They are right if they map one to one, and in order, onto the
true classes. The simplest example is the one of the lowest class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from testbed.model.cards import DECK
from testbed.model.findings import Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import SecondCategory, by_category
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.rules.hands import NEXT_SUIT, Hands, Indexes, distinct
from testbed.poker.rules.ranking import high_hand
from testbed.poker.rules.words import (
    a_category,
    described,
    why_it_wins,
    with_faces,
)

_PAIRS_FOR_TWO_CATEGORIES, _PAIRS_AT_ANY_DISTANCE = 100, 10_000
_MOSTLY = 0.9


def value_findings(answers: Answers) -> Iterator[Finding]:
    """The mistakes that show in the evaluator's order of the hands."""
    by_class, order = answers.modal_rows, answers.order
    steps = np.sign(np.diff(order[by_class]))
    if is_reversed := steps.sum() < -len(steps) / 2:
        yield _reversed(answers, exactly=bool((steps < 0).all()))
    direction = -1 if is_reversed else 1

    def split_tie(n: int) -> Finding:
        return _split_tie(answers, sorted(split[n], key=lambda row: -direction * order[row]))

    split = np.column_stack([answers.outliers, answers.modal_row_of[answers.outliers]])
    yield from by_category(answers, answers.outliers, split_tie, failing=answers.hands[split])
    by_value = by_class[np.argsort(order[by_class], kind="stable")]
    for kind, rows, is_wrong in (
        ("false_tie", by_value, np.diff(order[by_value]) == 0),
        ("order", by_class, steps == -direction),
    ):
        yield from _pair_findings(answers, np.column_stack([rows[1:], rows[:-1]])[is_wrong], kind)


def only_categories(answers: Answers) -> Finding | None:
    """If the evaluator tells a flush from a pair, but never one pair from another.

    It may give a royal flush a value of its own, and may put a few hands in the wrong category.
    """
    order, present = answers.order, distinct(answers.categories)
    if order.max() > 2 * len(present):
        return None
    groups = [np.flatnonzero(answers.categories == each) for each in present]
    usual = [np.bincount(order[rows]).argmax() for rows in groups]
    alike = [rows[order[rows] == value] for rows, value in zip(groups, usual, strict=True)]
    if len(set(usual)) <= len(groups) // 2 or sum(map(len, alike)) < _MOSTLY * len(order):
        return None
    rows = max(alike, key=lambda rows: len(distinct(answers.classes[rows])))
    best, worst = (int(rows[end(answers.classes[rows])]) for end in (np.argmax, np.argmin))
    example = _should_win("false_tie", answers, best, worst)
    said = f"{answers.name} gives only a hand's category, so it cannot tell who wins within one."
    return Finding("category_only", f"{said} {example.message}", example.hands)


def distant_findings(answers: Answers, rng: np.random.Generator) -> Iterator[Finding]:
    """For values with a comparison of their own, which has put each class beside its neighbours.

    It need not be transitive, so it is also tried on classes that are further apart.
    """
    by_class, count = np.argsort(answers.classes, kind="stable"), len(answers.hands)
    groups = [np.flatnonzero(answers.categories == each) for each in distinct(answers.categories)]
    pairs = [
        np.stack([rng.choice(rows, _PAIRS_FOR_TWO_CATEGORIES) for rows in two])
        for two in combinations_with_replacement(groups, 2)
    ]
    starts = rng.integers(count, size=_PAIRS_AT_ANY_DISTANCE)
    steps = (count ** rng.random(len(starts))).astype(int)  # as many near as far
    first, second = np.hstack([*pairs, by_class[[starts, (starts + steps) % count]]])
    return _compared(answers, first, second)


def findings_two_by_two(answers: Answers) -> Iterator[Finding]:
    """For values with a comparison of their own: the first hand against the second, and so on."""
    firsts = np.arange(0, len(answers.hands), 2)
    return _compared(answers, firsts, firsts + 1)


def _compared(answers: Answers, first: Indexes, second: Indexes) -> Iterator[Finding]:
    mistakes = answers.miscompared(first, second)
    # Sorting would hide a mistake that depends on the order of the cards, or on the board.
    answers = replace(answers, card_order_matters=True)
    for kind in ("false_tie", "order"):
        yield from _pair_findings(answers, mistakes[kind], kind)
    split = mistakes["split_tie"][:, ::-1]
    yield from by_category(
        answers, split[:, 0], lambda n: _split_tie(answers, split[n]), failing=answers.hands[split]
    )


def _pair_findings(answers: Answers, pairs: Indexes, kind: str) -> Iterator[Finding]:
    """In each pair of rows, the first hand should beat the second, and does not."""
    (winners, losers), names = pairs.T, answers.variant.oracle.categories
    return by_category(
        answers,
        winners,
        lambda n: _should_win(kind, answers, winners[n], losers[n]),
        other=SecondCategory("against", answers.categories[losers], names),
        failing=answers.hands[pairs],
    )


def wrong_value(known: Answers, wrong: Answers) -> Finding:
    """`known` has one rightly valued hand of each class. The one `wrong` hand has another value."""
    both = known.followed_by(wrong)
    odd, order = len(known.hands), both.order
    same_class = int(np.searchsorted(known.classes, both.classes[odd]))
    # Compare it with the furthest class that its value has risen to, or fallen to.
    if order[odd] > order[same_class]:
        winner, loser = int(np.flatnonzero(order[:odd] <= order[odd])[-1]), odd
    else:
        winner, loser = odd, int(np.flatnonzero(order[:odd] >= order[odd])[0])
    if same_class in (winner, loser):
        return _split_tie(both, [loser, winner])
    tied = order[winner] == order[loser]
    return _should_win("false_tie" if tied else "order", both, winner, loser)


def with_a_hint(adapter: Adapter, finding: Finding) -> Finding:
    """A mistake on just one hand of the four that differ only in their suits is not in the rules.

    If a cache is to blame, the hand will be right when the author tries it alone.
    """
    moves = np.arange(0, len(DECK), NEXT_SUIT, dtype=np.uint8)[:, None]
    for hand in finding.hands:
        values = adapter.values((np.array(hand, dtype=np.uint8) + moves) % len(DECK))
        if adapter.ties(values[:-1], values[1:]).tolist() == [False, True, True]:
            hint = (
                f" In other suits, {adapter.variant.play.written(hand)} is valued differently. "
                "So suspect one entry of a table, or a cache in which an earlier hand had the "
                "same key."
            )
            return replace(finding, message=finding.message + hint)
    return finding


def card_order(adapter: Adapter, hands: Hands, values: Sequence[int]) -> Finding:
    """Two orders of the same cards got these two values."""
    both = tuple(map(tuple, hands.tolist()))
    first, second = (adapter.variant.play.written(hand) for hand in both)
    if adapter.comparator:
        said = f"says that {first} does not tie with the same cards as {second}"
    else:
        said = (
            f"gives {first} the value {values[0]}, and the same cards as {second} the value "
            f"{values[1]}"
        )
    order = adapter.variant.play.order_in_words.format(
        "addcard calls" if adapter.copier else "the cards"
    )
    message = f"{order} must not matter, but {adapter.name} {said}."
    return Finding("card_order", message, both)


def _split_tie(answers: Answers, rows: Sequence[int] | Indexes) -> Finding:
    """`rows` are two hands of one class. The evaluator prefers the first."""
    adapter, hands = answers.adapter, tuple(map(answers.hand, rows))
    variant = adapter.variant
    first, second = (variant.play.written(answers.hand(row)) + _gets(answers, row) for row in rows)
    strength = variant.play.best_strength(hands[0])
    message = (
        f"These two hands tie, but {adapter.name} prefers the first: {first} and {second}. "
        f"Each is {with_faces(a_category(strength.category), strength)}."
    )
    return Finding("split_tie", message, hands)


def _reversed(answers: Answers, *, exactly: bool) -> Finding:
    adapter, rows = answers.adapter, (answers.modal_rows[-1], answers.modal_rows[0])
    best, worst = (described(adapter.variant, answers.hand(r)) + _gets(answers, r) for r in rows)
    advice = "drop lower_wins" if adapter.lower_wins else "declare lower_wins (--lower-wins)"
    if adapter.comparator:
        example = f"It prefers {worst} to {best}"
    else:
        size = "Larger" if adapter.lower_wins else "Smaller"
        example = f"{size} values go to its better hands: {best}, and {worst}"
    how = "exactly" if exactly else "mostly"
    message = f"{adapter.name}'s order is {how} reversed: {advice}. {example}."
    return Finding("reversed", message, tuple(map(answers.hand, rows)))


def _should_win(kind: str, answers: Answers, winner: int, loser: int) -> Finding:
    """`kind` is `false_tie` or `order`."""
    adapter, better, worse = answers.adapter, answers.hand(winner), answers.hand(loser)
    variant, tied = adapter.variant, kind == "false_tie"
    reason = why_it_wins(*map(variant.play.best_strength, (better, worse)))
    if variant.ranking is not high_hand:
        reason += f" in {variant.name}"
    claim = f"{described(variant, better)} should beat {described(variant, worse)}"
    said = "calls them a tie" if tied else "prefers the second"
    if not adapter.comparator:
        first, second = answers.values[[winner, loser]]
        said += (
            f", giving both the value {first}" if tied else f", giving them {first} and {second}"
        )
    return Finding(kind, f"{claim}, as {reason}. But {adapter.name} {said}.", (better, worse))


def _gets(answers: Answers, row: int) -> str:
    return "" if answers.adapter.comparator else f" gets {answers.values[row]}"
