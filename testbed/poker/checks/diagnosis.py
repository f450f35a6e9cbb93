"""From an evaluator's answers to findings: one of each kind, with its simplest example.

An evaluator chooses its own values. They are right if they map one to one, and in order, onto the
true classes. The simplest example is the one of the lowest class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from testbed.core.cards import DECK, format_cards
from testbed.core.findings import Finding
from testbed.poker.adapters.adapter import Adapter
from testbed.poker.checks.answers import Answers
from testbed.poker.rules.oracle import Hands, oracle_for
from testbed.poker.rules.words import a_rank, described, faces_of, why_it_wins


def value_findings(answers: Answers) -> Iterator[Finding]:
    name, typical = answers.adapter.name, answers.typical
    steps = np.sign(np.diff(answers.places[typical]))
    if backwards := steps.sum() < -len(steps) / 2:
        yield _reversed(answers, exactly=bool((steps < 0).all()))
    sense = -1 if backwards else 1

    if len(answers.untypical):
        odd = answers.simplest(answers.untypical)
        pair = sorted([odd, answers.typical_of_row[odd]], key=lambda r: -sense * answers.places[r])
        yield _split_tie(answers, pair, len(answers.untypical))

    by_place = typical[np.argsort(answers.places[typical], kind="stable")]
    tied = np.flatnonzero(np.diff(answers.places[by_place]) == 0)
    if len(tied):
        first = tied[np.argmin(answers.classes[by_place[tied]])]
        loser, winner = by_place[first], by_place[first + 1]
        said = f"{name} calls them a tie, giving both the value {answers.values[winner]}"
        yield _should_win("false_tie", answers, winner, loser, said, len(tied))

    inverted = np.flatnonzero(steps == -sense)
    if len(inverted):
        loser, winner = typical[inverted[0]], typical[inverted[0] + 1]
        values = f"{answers.values[winner]} and {answers.values[loser]}"
        said = f"{name} prefers the second, giving them {values}"
        yield _should_win("order", answers, winner, loser, said, len(inverted))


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
        return _split_tie(both, [loser, winner], 1)
    kind = "false_tie" if places[winner] == places[loser] else "order"
    said = f"{both.adapter.name} gives them {both.values[winner]} and {both.values[loser]}"
    return _should_win(kind, both, winner, loser, said, 1)


def batch_differs(
    adapter: Adapter, hook: str, row: Hands, batched: int, single: int, count: int
) -> Finding:
    hand = tuple(row.tolist())
    message = (
        f"{adapter.name}'s {hook} gives {described(adapter.variant, hand)} the value {batched}, "
        f"but one hand at a time it gets {single}."
    )
    return Finding("batch", message, (hand,), count)


def rank_findings(
    answers: Answers, own: NDArray[np.int64], translated: NDArray[np.int64]
) -> Iterator[Finding]:
    """`own` is what rank said of each hand's value, and `translated` what ranktran made of that."""
    name, variant = answers.adapter.name, answers.adapter.variant
    true = oracle_for(variant).rank_of_class[answers.classes]
    valid = (own >= 0) & (own <= 9)
    if not valid.all():
        row = answers.simplest(np.flatnonzero(~valid))
        hand = answers.hand(row)
        message = f"{name}'s rank must be 0..9, but is {own[row]} for {described(variant, hand)}."
        yield Finding("rank_range", message, (hand,), int((~valid).sum()))

    wrong = np.flatnonzero(valid & (translated != true))
    if not len(wrong):
        return
    row = int(wrong[np.lexsort((translated[wrong], answers.classes[wrong]))[0]])
    hand, said = answers.hand(row), a_rank(int(translated[row]))
    strength = variant.best_strength(hand)
    message = f"{faces_of(strength)} is {a_rank(strength.rank)}, but {name} says {said}: "
    message += f"{format_cards(hand)}."
    groups = {*zip(own.tolist(), true.tolist(), strict=True)}
    if len(groups) == len({*own.tolist()}) == len({*true.tolist()}):
        message += (
            f" Its rank groups the hands correctly, but ranktran({own[row]}) should be "
            f"{int(strength.rank)}."
        )
        yield Finding("ranktran", message, (hand,), len(wrong))
    else:
        yield Finding("rank", message, (hand,), len(wrong))


def decode_findings(answers: Answers, decoded: NDArray[np.int64]) -> Iterator[Finding]:
    """Any five cards of the hand will do, in any order, if they have its class."""
    name, variant, five = answers.adapter.name, answers.adapter.variant, decoded[:, 1:]
    oracle = oracle_for(variant)
    misranked = np.flatnonzero(decoded[:, 0] != oracle.rank_of_class[answers.classes])
    if len(misranked):
        row = answers.simplest(misranked)
        hand, said = answers.hand(row), a_rank(int(decoded[row, 0]))
        message = f"{name}'s decode says that {described(variant, hand)} is {said}."
        yield Finding("decode_rank", message, (hand,), len(misranked))
    if not answers.adapter.decodes_cards:
        return

    # Each of a hand's cards is looked for among the five, so a repeated one is found only once.
    found = (np.logical_or.reduce([card == each for each in five.T]) for card in answers.hands.T)
    held = np.sum(list(found), axis=0) == 5
    right = held.copy()
    right[held] = oracle.classes(five[held].astype(np.uint8)) == answers.classes[held]
    if not right.all():
        row = answers.simplest(np.flatnonzero(~right))
        hand, chosen = answers.hand(row), five[row].tolist()
        if held[row]:
            flaw = f"{described(variant, chosen)}, which is not its best five"
        else:
            names = " ".join(format_cards([n]) if n in DECK else f"[{n}]" for n in chosen)
            flaw = f"{names}, which are not five different cards of that hand"
        message = f"For {described(variant, hand)}, {name}'s decode gives {flaw}."
        yield Finding("decode", message, (hand,), int((~right).sum()))


def _split_tie(answers: Answers, rows: Sequence[int], count: int) -> Finding:
    """`rows` are two hands of one class. The evaluator prefers the first."""
    first, second = hands = tuple(map(answers.hand, rows))
    strength = answers.adapter.variant.best_strength(first)
    message = (
        f"These two hands tie, but {answers.adapter.name} prefers the first: {format_cards(first)} "
        f"gets {answers.values[rows[0]]} and {format_cards(second)} gets {answers.values[rows[1]]}"
        f". Each is {a_rank(strength.rank)}, {faces_of(strength)}."
    )
    return Finding("split_tie", message, hands, count)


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


def _should_win(
    kind: str, answers: Answers, winner: int, loser: int, said: str, count: int
) -> Finding:
    variant, better, worse = answers.adapter.variant, answers.hand(winner), answers.hand(loser)
    reason = why_it_wins(variant.best_strength(better), variant.best_strength(worse))
    claim = f"{described(variant, better)} should beat {described(variant, worse)}"
    return Finding(kind, f"{claim}, as {reason}. But {said}.", (better, worse), count)
