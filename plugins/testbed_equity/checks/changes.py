"""Pairs of matchups that differ in one part.

A cache whose key leaves that part out gives the second the answer of the first.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from testbed.games import Card, face_of, suit_of
from testbed_equity.checks.cases import (
    FLOP,
    PREFLOP,
    RIVER,
    TURN,
    Case,
    Dealer,
    known,
    true_tally,
    undealt,
)
from testbed_equity.conflicts import can_be_dealt
from testbed_equity.rules import FULL_BOARD, RULES, Matchup, Range

Change: TypeAlias = Callable[[Matchup, random.Random], Matchup | None]

ASKED_AGAIN = "asked again"
#: Of so many candidates, the first is kept whose change moves the first player's equity so far.
#: On a flop with a whole deck candidates are slow to count, and a small move will do.
_CANDIDATES, _FAR_ENOUGH, _FAR_ENOUGH_ON_A_FLOP = 40, 0.3, 0.05
# Before the flop with a whole deck, where a cache is likeliest, and the plain calculator is slow.
_PREFLOP_PAIRS = (
    ("AsAh KsKh", "AcAs KhKd"),
    ("AsAh KsKh", "AsAh KsKh --dead KdKc"),
)


def changed_cases(variant: str, seed: int) -> Iterator[Case]:
    dealer, rng = Dealer(variant, f"{seed} changes"), random.Random(f"{seed} changes")

    def pair(make: Callable[[], Matchup], change: Change) -> Iterator[Case]:
        best, furthest = None, 0.0
        for number in range(5 * _CANDIDATES):
            if best and number >= _CANDIDATES:  # it looks for longer only while no change shows
                break
            if (after := change(before := make(), rng)) and can_be_dealt(after):
                old, new = true_tally(before), true_tally(after)
                if (distance := abs(old.equities[0] - new.equities[0])) > furthest:
                    best = Case(ASKED_AGAIN, after, new, mistaken=old.equities[0], earlier=before)
                    furthest = distance
                is_a_flop = len(after.board) == FLOP and not after.dead
                if furthest >= (_FAR_ENOUGH_ON_A_FLOP if is_a_flop else _FAR_ENOUGH):
                    break
        yield from [best] if best else []

    def given(street: int, players: int = 2, *, forced: bool = False) -> Callable[[], Matchup]:
        """A maker of matchups.

        With `forced`, so many cards are dead that only one board can come.
        """

        def make() -> Matchup:
            matchup = dealer.given(players, street, dealer.dense_deck(players))
            dead = _shuffled_rest(matchup, rng)[FULL_BOARD - street :] if forced else ()
            return replace(matchup, dead=tuple(dead))

        return make

    for street in (RIVER, FLOP):
        for change in _OF_THE_CARDS:
            yield from pair(given(street), change)
        for change in (partial(_another_card, "last hand", None), _rotated, _without_the_last):
            yield from pair(given(street, players=3), change)
        for change in _OF_A_RANGE:
            is_weighted = change in (_another_weight, _weights_exchanged)
            yield from pair(partial(dealer.ranged, (2, 2), street, weighted=is_weighted), change)
    for street in (TURN, FLOP):
        yield from pair(given(street), _one_more_on_the_board)
        yield from pair(given(street), _with_dead_cards)
    for street in (TURN, FLOP, PREFLOP):
        for change in _OF_THE_DEAD:
            yield from pair(given(street, forced=True), change)
    yield from pair(given(TURN, forced=True), partial(_two_cards_exchanged, "board", "dead"))
    for change in (_OF_THE_CARDS[0], _rotated):
        yield from pair(given(PREFLOP, forced=True), change)
    for other, rules in RULES.items():
        if other != variant and rules.hole_cards == RULES[variant].hole_cards:
            yield from _in_another_variant(variant, other, seed)
    for before, after in _PREFLOP_PAIRS if variant == "holdem" else ():
        old, new = known(before), known(after)
        yield replace(new, topic=ASKED_AGAIN, mistaken=old.truth.equities[0], earlier=old.matchup)


def _in_another_variant(variant: str, other: str, seed: int) -> Iterator[Case]:
    """The cards are from the smaller of the two decks."""
    dealer = Dealer(min(variant, other, key=lambda v: len(RULES[v].deck)), f"{seed} {other}")
    for _ in range(50 * _CANDIDATES):
        dealt = dealer.given(2, RIVER, dealer.dense_deck(2))
        before, after = replace(dealt, variant=other), replace(dealt, variant=variant)
        if (old := true_tally(before).equities[0]) != (new := true_tally(after)).equities[0]:
            yield Case(ASKED_AGAIN, after, new, mistaken=old, earlier=before)
            return


def _shuffled_rest(matchup: Matchup, rng: random.Random) -> list[Card]:
    return rng.sample(cards := undealt(matchup), len(cards))


def _cards_in(part: str, matchup: Matchup) -> Sequence[Card]:
    if part in ("board", "dead"):
        return matchup.board if part == "board" else matchup.dead
    return next(iter(matchup.ranges[0 if part == "first hand" else -1] or ()))


def _exchanged(matchup: Matchup, one: Card, other: Card) -> Matchup:
    def moved(cards: Sequence[Card]) -> tuple[Card, ...]:
        return tuple({one: other, other: one}.get(card, card) for card in cards)

    ranges = tuple(
        hands and {tuple(sorted(moved(hand))): weight for hand, weight in hands.items()}
        for hands in matchup.ranges
    )
    return Matchup(ranges, moved(matchup.board), moved(matchup.dead), matchup.variant)


def _another_card(
    part: str, kept: Callable[[Card], int] | None, matchup: Matchup, rng: random.Random
) -> Matchup | None:
    """One card gives way to an undealt one. `kept` gives the face or suit that they share."""
    for new in _shuffled_rest(matchup, rng):
        if fitting := [
            old for old in _cards_in(part, matchup) if not kept or kept(old) == kept(new)
        ]:
            return _exchanged(matchup, rng.choice(fitting), new)
    return None


def _two_cards_exchanged(one: str, other: str, matchup: Matchup, rng: random.Random) -> Matchup:
    """A key that is one set of all the known cards stays the same."""
    cards = (rng.choice(_cards_in(part, matchup)) for part in (one, other))
    return _exchanged(matchup, *cards)


def _another_last_card(matchup: Matchup, rng: random.Random) -> Matchup:
    return _exchanged(matchup, matchup.board[-1], _shuffled_rest(matchup, rng)[0])


def _suits_renamed(matchup: Matchup, rng: random.Random) -> Matchup | None:
    """The first hand is still AKs, say, but in another suit."""
    old, shift = _cards_in("first hand", matchup), 13 * rng.randint(1, 3)
    new = [(card + shift) % 52 for card in old]
    if not set(new) <= {*undealt(matchup), *matchup.dead}:
        return None
    for one, other in zip(old, new, strict=True):
        matchup = _exchanged(matchup, one, other)
    return matchup


def _rotated(matchup: Matchup, _: random.Random) -> Matchup:
    return replace(matchup, ranges=(*matchup.ranges[1:], matchup.ranges[0]))


def _without_the_last(matchup: Matchup, _: random.Random) -> Matchup:
    return replace(matchup, ranges=matchup.ranges[:-1])


def _one_more_on_the_board(matchup: Matchup, rng: random.Random) -> Matchup:
    return replace(matchup, board=(*matchup.board, _shuffled_rest(matchup, rng)[0]))


def _with_dead_cards(matchup: Matchup, rng: random.Random) -> Matchup:
    left = FULL_BOARD - len(matchup.board)
    return replace(matchup, dead=tuple(_shuffled_rest(matchup, rng)[left:]))


def _with_range(matchup: Matchup, seat: int, hands: Range) -> Matchup:
    return replace(matchup, ranges=(*matchup.ranges[:seat], hands, *matchup.ranges[seat + 1 :]))


def _another_weight(matchup: Matchup, rng: random.Random) -> Matchup:
    hands = dict(matchup.ranges[seat := rng.randrange(2)] or {})
    return _with_range(matchup, seat, hands | {max(hands, key=hands.__getitem__): 0.01})


def _weights_exchanged(matchup: Matchup, rng: random.Random) -> Matchup:
    hands = dict(matchup.ranges[seat := rng.randrange(2)] or {})
    return _with_range(matchup, seat, dict(zip(hands, reversed(hands.values()), strict=True)))


def _one_hand_fewer(matchup: Matchup, rng: random.Random) -> Matchup:
    hands = dict(matchup.ranges[seat := rng.randrange(2)] or {})
    hands.popitem()
    return _with_range(matchup, seat, hands)


def _another_last_hand(matchup: Matchup, rng: random.Random) -> Matchup:
    hands = dict(matchup.ranges[seat := rng.randrange(2)] or {})
    old, weight = hands.popitem()
    new = tuple(sorted(_shuffled_rest(matchup, rng)[: len(old)]))
    return _with_range(matchup, seat, hands | {new: weight})


_OF_THE_CARDS: Sequence[Change] = (
    *(
        partial(_another_card, part, kept)
        for part in ("first hand", "last hand", "board")
        for kept in (face_of, suit_of)
    ),
    partial(_two_cards_exchanged, "first hand", "last hand"),
    partial(_two_cards_exchanged, "first hand", "board"),
    _suits_renamed,
    _another_last_card,
    _rotated,
)
_OF_THE_DEAD: Sequence[Change] = (
    partial(_another_card, "dead", face_of),
    partial(_another_card, "dead", suit_of),
    partial(_two_cards_exchanged, "last hand", "dead"),
)
_OF_A_RANGE: Sequence[Change] = (
    _another_weight,
    _weights_exchanged,
    _one_hand_fewer,
    _another_last_hand,
)
