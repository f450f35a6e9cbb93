"""From an evaluator's answers to findings: one for each kind and category of mistake.

An evaluator chooses its own values. They are right if they map one to one, and in order, onto the
true classes. The simplest example is the one of the lowest class.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from testbed.core.cards import DECK, format_cards
from testbed.core.findings import Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import by_category, by_category_if_few
from testbed.poker.rules.oracle import Hands, Indexes, oracle_for
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.words import a_rank, described, faces_of, why_it_wins


def value_findings(answers: Answers) -> Iterator[Finding]:
    name, typical, places = answers.adapter.name, answers.typical, answers.places
    steps = np.sign(np.diff(places[typical]))
    if backwards := steps.sum() < -len(steps) / 2:
        yield _reversed(answers, exactly=bool((steps < 0).all()))
    sense = -1 if backwards else 1

    def split_tie(n: int) -> Finding:
        return _split_tie(answers, sorted(split[n], key=lambda row: -sense * places[row]))

    def false_tie(winner: int, loser: int) -> Finding:
        said = f"{name} calls them a tie, giving both the value {answers.values[winner]}"
        return _should_win("false_tie", answers, winner, loser, said)

    def order(winner: int, loser: int) -> Finding:
        values = f"{answers.values[winner]} and {answers.values[loser]}"
        said = f"{name} prefers the second, giving them {values}"
        return _should_win("order", answers, winner, loser, said)

    split = np.column_stack([answers.untypical, answers.typical_of_row[answers.untypical]])
    yield from by_category(answers, answers.untypical, split_tie, failing=answers.hands[split])
    by_place = typical[np.argsort(places[typical], kind="stable")]
    yield from _neighbours(answers, by_place, np.diff(places[by_place]) == 0, false_tie)
    yield from _neighbours(answers, typical, steps == -sense, order)


def _neighbours(
    answers: Answers,
    rows: Indexes,
    wrong: NDArray[np.bool_],
    explain: Callable[[int, int], Finding],
) -> Iterator[Finding]:
    """Where `wrong[n]`, `rows[n + 1]` should beat `rows[n]`, and does not."""
    winners, losers = rows[1:][wrong], rows[:-1][wrong]
    return by_category(
        answers,
        winners,
        lambda n: explain(winners[n], losers[n]),
        other=("against", answers.ranks[losers]),
        failing=answers.hands[np.column_stack([winners, losers])],
    )


def wrong_value(known: Answers, hand: Hands, value: int) -> Finding:
    """`known` has one rightly valued hand of each class. `hand` did not get its class's value."""
    both = replace(
        known,
        hands=np.vstack([known.hands, hand]),
        classes=np.append(known.classes, oracle_for(known.adapter.variant).classes(hand[None])),
        values=np.append(known.values, np.array([value], known.values.dtype)),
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
    kind = "false_tie" if places[winner] == places[loser] else "order"
    said = f"{both.adapter.name} gives them {both.values[winner]} and {both.values[loser]}"
    return _should_win(kind, both, winner, loser, said)


def card_order(name: str, hands: Hands, values: Sequence[int]) -> Finding:
    """Two orders of the same cards got these two values."""
    first, second = map(tuple, hands.tolist())
    message = (
        f"The order of addcard calls must not matter, but {name} gives {format_cards(first)} the "
        f"value {values[0]}, and the same cards as {format_cards(second)} the value {values[1]}."
    )
    return Finding("card_order", message, (first, second))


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
        strength = variant.best_strength(hand)
        message = f"{faces_of(strength)} is {a_rank(strength.rank)}, but {name} says {said}: "
        return Finding("rank", f"{message}{format_cards(hand)}.", (hand,))

    def ranktran(n: int) -> Finding:
        fix = f"ranktran({own[wrong[n]]}) should be {true[wrong[n]]}"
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
        yield from by_category(answers, wrong, rank, other=("called", said))


def decode_findings(answers: Answers, decoded: NDArray[np.int64]) -> Iterator[Finding]:
    """Any five cards of the hand will do, in any order, if they have its class."""
    name, variant, five = answers.adapter.name, answers.adapter.variant, decoded[:, 1:]
    misranked = np.flatnonzero(decoded[:, 0] != answers.ranks)

    def decode_rank(n: int) -> Finding:
        hand, said = answers.hand(misranked[n]), a_rank(int(decoded[misranked[n], 0]))
        message = f"{name}'s decode says that {described(variant, hand)} is {said}."
        return Finding("decode_rank", message, (hand,))

    yield from by_category_if_few(answers, misranked, decode_rank)
    if not answers.adapter.decodes_cards:
        return

    # Each of a hand's cards is looked for among the five, so a repeated one is found only once.
    found = (np.logical_or.reduce([card == each for each in five.T]) for card in answers.hands.T)
    held = np.sum(list(found), axis=0) == 5
    right = held.copy()
    right[held] = oracle_for(variant).classes(five[held].astype(np.uint8)) == answers.classes[held]
    wrong = np.flatnonzero(~right)

    def decode(n: int) -> Finding:
        hand, chosen = answers.hand(wrong[n]), five[wrong[n]].tolist()
        if held[wrong[n]]:
            flaw = f"{described(variant, chosen)}, which is not its best five"
        else:
            names = " ".join(format_cards([c]) if c in DECK else f"[{c}]" for c in chosen)
            flaw = f"{names}, which are not five different cards of that hand"
        message = f"For {described(variant, hand)}, {name}'s decode gives {flaw}."
        return Finding("decode", message, (hand,))

    yield from by_category_if_few(answers, wrong, decode)


def _split_tie(answers: Answers, rows: Sequence[int]) -> Finding:
    """`rows` are two hands of one class. The evaluator prefers the first."""
    first, second = hands = tuple(map(answers.hand, rows))
    strength = answers.adapter.variant.best_strength(first)
    message = (
        f"These two hands tie, but {answers.adapter.name} prefers the first: {format_cards(first)} "
        f"gets {answers.values[rows[0]]} and {format_cards(second)} gets {answers.values[rows[1]]}"
        f". Each is {a_rank(strength.rank)}, {faces_of(strength)}."
    )
    return Finding("split_tie", message, hands)


def _reversed(answers: Answers, *, exactly: bool) -> Finding:
    adapter, winner, loser = answers.adapter, answers.typical[-1], answers.typical[0]
    advice = "drop lower_wins" if adapter.lower_wins else "declare lower_wins (--lower-wins)"
    message = (
        f"{adapter.name}'s order is {'exactly' if exactly else 'mostly'} reversed: {advice}. "
        f"{'Larger' if adapter.lower_wins else 'Smaller'} values go to its better hands: "
        f"{described(adapter.variant, answers.hand(winner))} gets {answers.values[winner]}, and "
        f"{described(adapter.variant, answers.hand(loser))} gets {answers.values[loser]}."
    )
    return Finding("reversed", message, (answers.hand(winner), answers.hand(loser)))


def _should_win(kind: str, answers: Answers, winner: int, loser: int, said: str) -> Finding:
    variant, better, worse = answers.adapter.variant, answers.hand(winner), answers.hand(loser)
    reason = why_it_wins(variant.best_strength(better), variant.best_strength(worse))
    claim = f"{described(variant, better)} should beat {described(variant, worse)}"
    return Finding(kind, f"{claim}, as {reason}. But {said}.", (better, worse))
