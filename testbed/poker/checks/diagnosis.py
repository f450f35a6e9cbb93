"""From an evaluator's answers to findings: one for each kind and category of mistake.

An evaluator chooses its own values. They are right if they map one to one, and in order, onto the
true classes. The simplest example is the one of the lowest class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK
from testbed.model.findings import Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import SecondCategory, by_category, by_category_if_few
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.rules.hands import NEXT_SUIT, Hands, Indexes
from testbed.poker.rules.ranking import Rank, high_hand, rank_name
from testbed.poker.rules.words import (
    a_category,
    a_rank,
    described,
    faces_of,
    why_it_wins,
    with_faces,
)

_PAIRS_FOR_TWO_CATEGORIES, _PAIRS_AT_ANY_DISTANCE = 100, 10_000


def value_findings(answers: Answers) -> Iterator[Finding]:
    typical, places = answers.typical, answers.places
    steps = np.sign(np.diff(places[typical]))
    if backwards := steps.sum() < -len(steps) / 2:
        yield _reversed(answers, exactly=bool((steps < 0).all()))
    sense = -1 if backwards else 1

    def split_tie(n: int) -> Finding:
        return _split_tie(answers, sorted(split[n], key=lambda row: -sense * places[row]))

    split = np.column_stack([answers.untypical, answers.typical_of_row[answers.untypical]])
    yield from by_category(answers, answers.untypical, split_tie, failing=answers.hands[split])
    by_place = typical[np.argsort(places[typical], kind="stable")]
    yield from _neighbours(answers, by_place, np.diff(places[by_place]) == 0, "false_tie")
    yield from _neighbours(answers, typical, steps == -sense, "order")


def distant_findings(answers: Answers, rng: np.random.Generator) -> Iterator[Finding]:
    """For values with a comparison of their own, which has put each class beside its neighbours.

    It need not be transitive, so it is also tried on classes that are further apart.
    """
    by_class, count = np.argsort(answers.classes, kind="stable"), len(answers.hands)
    groups = [np.flatnonzero(answers.categories == each) for each in np.unique(answers.categories)]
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
    """The mistakes in comparing the hand in each row of `first` with that in `second`."""
    adapter = answers.adapter
    true = np.sign(answers.classes[first].astype(int) - answers.classes[second])
    said = adapter.signs(answers.values[first], answers.values[second])
    said = -said if adapter.lower_wins else said
    # The better hand comes first; or for a true tie, the hand that the evaluator prefers.
    pairs = np.where(np.where(true, true, said) > 0, [first, second], [second, first])
    # Sorting would hide a mistake that depends on the order of the cards, or on the board.
    as_given = replace(answers, order_matters=True)
    for kind, is_wrong in (("false_tie", said == 0), ("order", said == -true)):
        winners, losers = pairs[:, is_wrong & (true != 0)]
        yield from _pair_findings(as_given, winners, losers, kind)
    split = pairs[:, (true == 0) & (said != 0)].T
    yield from by_category(
        answers, split[:, 0], lambda n: _split_tie(as_given, split[n]), failing=answers.hands[split]
    )


def _neighbours(
    answers: Answers, rows: Indexes, wrong: NDArray[np.bool_], kind: str
) -> Iterator[Finding]:
    """Where `wrong[n]`, `rows[n + 1]` should beat `rows[n]`, and does not."""
    return _pair_findings(answers, rows[1:][wrong], rows[:-1][wrong], kind)


def _pair_findings(
    answers: Answers, winners: Indexes, losers: Indexes, kind: str
) -> Iterator[Finding]:
    names = answers.adapter.variant.oracle.categories
    return by_category(
        answers,
        winners,
        lambda n: _should_win(kind, answers, winners[n], losers[n]),
        other=SecondCategory("against", answers.categories[losers], names),
        failing=answers.hands[np.column_stack([winners, losers])],
    )


def wrong_value(known: Answers, hand: Hands, value: int) -> Finding:
    """`known` has one rightly valued hand of each class. `hand` did not get its class's value."""
    kind = known.values.dtype if isinstance(value, np.integer) else np.dtype(object)
    both = replace(
        known,
        hands=np.vstack([known.hands, hand]),
        classes=np.append(known.classes, known.adapter.variant.oracle.classes(hand[None])),
        values=np.append(known.values, np.array([value], kind)),
    )
    odd, places = len(known.hands), both.places
    same_class = int(np.searchsorted(known.classes, both.classes[odd]))
    # Compare it with the furthest class that its value has risen to, or fallen to.
    if places[odd] > places[same_class]:
        winner, loser = int(np.flatnonzero(places[:odd] <= places[odd])[-1]), odd
    else:
        winner, loser = odd, int(np.flatnonzero(places[:odd] >= places[odd])[0])
    if same_class in (winner, loser):
        return _split_tie(both, [loser, winner])
    tied = places[winner] == places[loser]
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


def batch_differs(answers: Answers, hook: str, row: int, batched: int) -> Finding:
    adapter, hand = answers.adapter, tuple(answers.hands[row].tolist())
    message = (
        f"{adapter.name}'s {hook} gives {described(adapter.variant, hand)} the value {batched}, "
        f"but one hand at a time it gets {answers.values[row]}."
    )
    return Finding("batch", message, (hand,))


def rank_findings(
    answers: Answers, own: NDArray[np.int64], translated: NDArray[np.int64]
) -> Iterator[Finding]:
    """`own` is what rank said of each hand's value, and `translated` what ranktran made of that."""
    name, variant, true = answers.adapter.name, answers.adapter.variant, answers.ranks
    valid = (own >= 0) & (own <= 9)
    invalid, wrong = np.flatnonzero(~valid), np.flatnonzero(valid & (translated != true))

    def rank_range(n: int) -> Finding:
        hand, said = answers.hand(invalid[n]), own[invalid[n]]
        message = f"{name}'s rank must be 0..9, but is {said} for {described(variant, hand)}."
        return Finding("rank_range", message, (hand,))

    def rank(n: int) -> Finding:
        hand, said = answers.hand(wrong[n]), a_rank(int(translated[wrong[n]]))
        strength = variant.play.best_strength(hand)
        if strength.faces:
            truth = f"{faces_of(strength)} is {a_rank(strength.rank)}"
        else:
            truth = f"A hand with {strength.category} has the rank 0"
        return Finding(
            "rank", f"{truth}, but {name} says {said}: {variant.play.written(hand)}.", (hand,)
        )

    def ranktran(n: int) -> Finding:
        fix = f"ranktran({own[wrong[n]]}) should be {true[wrong[n]]}"
        if not (answers.adapter.ranker and answers.adapter.ranker.ranktran):
            fix = f"it has no ranktran hook to turn {own[wrong[n]]} into {true[wrong[n]]}"
        message = f"{rank(n).message} Its rank groups the hands correctly, but {fix}."
        return replace(rank(n), kind="ranktran", message=message)

    yield from by_category_if_few(answers, invalid, rank_range)
    if not len(wrong):
        return
    groups = {*zip(own.tolist(), true.tolist(), strict=True)}
    if len(groups) == len({*own.tolist()}) == len({*true.tolist()}):
        yield from by_category_if_few(answers, wrong, ranktran)
    else:
        said = np.where(np.isin(translated[wrong], list(Rank)), translated[wrong], Rank.INVALID)
        called = SecondCategory("called", said, [rank_name(each) for each in Rank])
        yield from by_category(answers, wrong, rank, other=called)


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
    adapter, rows = answers.adapter, (answers.typical[-1], answers.typical[0])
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
