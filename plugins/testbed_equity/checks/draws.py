"""Matchups that one card, one hand of a range or one weight decides.

Each says what the first player's equity would be if the calculator overlooked that one thing.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from testbed.games import Card, alive, face_of
from testbed_equity.calculators import plain
from testbed_equity.checks import mistakes
from testbed_equity.checks.cases import (
    FLOP,
    PREFLOP,
    RIVER,
    TURN,
    Case,
    Dealer,
    true_tally,
    undealt,
)
from testbed_equity.rules import RULES, Hand, Matchup, Range, Tally

#: The topic of the matchups that do without dead cards, and so need many more trials.
ONE_OUT = "one out"
_LONG_RANGE = 300  # hands; more than a byte can count


def draws(variant: str, seed: int) -> Iterator[Case]:
    dealer, rng = Dealer(variant, f"{seed} draws"), random.Random(f"{seed} draws")
    with_one_out = {card: _with_one_out(card, dealer, variant, rng) for card in dealer.deck}
    for number, (card, matchup) in enumerate(with_one_out.items()):
        yield Case(ONE_OUT, matchup, true_tally(matchup), mistaken=0.0)
        yield from _with_a_short_deck(matchup, card, number, rng)
        yield from _in_a_random_hand(card, number % 2, variant, rng)
    yield from _with_the_out_gone(with_one_out[card], card, rng)
    yield from _ranges(dealer, variant)


def _case(topic: str, matchup: Matchup, mistaken: Matchup) -> Case:
    return Case(topic, matchup, true_tally(matchup), mistaken=true_tally(mistaken).equities[0])


def _with_one_out(card: Card, dealer: Dealer, variant: str, rng: random.Random) -> Matchup:
    """A turn on which the first player gets nothing unless this card comes, for four of a kind."""
    size = RULES[variant].hole_cards
    own = [other for other in dealer.deck if face_of(other) == face_of(card) and other != card]
    faces = [face for face in RULES[variant].faces if face != face_of(card)]
    while True:
        rival, copies = rng.choice(faces), rng.choice([3, 4])
        theirs = rng.sample([c for c in dealer.deck if face_of(c) == rival], copies)
        rest = [c for c in dealer.deck if face_of(c) not in (face_of(card), rival)]
        rest = rng.sample(rest, len(rest))
        board = (own[0], *theirs[2:], *rest[2 * size :])[:TURN]
        holes = [*own[1:], *rest[: size - 2]], [*theirs[:2], *rest[size : 2 * size - 2]]
        matchup = Matchup(tuple({tuple(sorted(hole)): 1.0} for hole in holes), board, (), variant)
        rivers = undealt(matchup)
        boards = np.array([[*board, river] for river in rivers], np.uint8)
        shares = plain.plugin.shares(variant, boards, np.array([holes] * len(rivers), np.uint8))
        alive()
        if np.flatnonzero(shares[0]).tolist() == [rivers.index(card)] and shares[0].max() == 1:
            return matchup


def _with_a_short_deck(
    matchup: Matchup, out: Card, number: int, rng: random.Random
) -> Iterator[Case]:
    """All cards are dead but the out and one more, so a few trials show whether it can come."""
    dead = [card for card in undealt(matchup) if card != out]
    dead.remove(rng.choice(dead))
    street = (TURN, TURN, FLOP, PREFLOP)[number % 4]
    short = replace(matchup, board=matchup.board[:street], dead=tuple(dead))
    # Without the out, just one board can come.
    yield _case("each card", short, replace(short, dead=(*dead, out)))


def _with_the_out_gone(matchup: Matchup, out: Card, rng: random.Random) -> Iterator[Case]:
    yield _case("dead cards", replace(matchup, dead=(out,)), matchup)
    size = matchup.rules.hole_cards
    others = rng.sample([card for card in undealt(matchup) if card != out], size)
    held, not_held = (
        replace(matchup, ranges=(*matchup.ranges, {tuple(sorted(hand)): 1.0}))
        for hand in ([out, *others[1:]], others)
    )
    yield _case("card removal", held, not_held)


def _in_a_random_hand(card: Card, seat: int, variant: str, rng: random.Random) -> Iterator[Case]:
    """The board has the other three of the card's face, and only four of a kind wins."""
    rules = RULES[variant]
    size, lowest, king, ace = rules.hole_cards, rules.faces[0], *rules.faces[-2:]

    def cards_of(face: int) -> list[Card]:
        return [other for other in rules.deck if face_of(other) == face and other != card]

    # The given hand is the lowest four of a kind, or else the highest full house.
    rival = cards_of(ace if face_of(card) == lowest else lowest)
    last = cards_of(king)[1] if face_of(card) == lowest else rival[1]
    board = (*cards_of(face_of(card)), rival[0], last)
    rest = [other for other in rules.deck if other not in (card, *board, *rival)]
    rng.shuffle(rest)
    ranges = [{tuple(sorted(rival[2:] + rest[: size - 2])): 1.0}, None]
    matchup = Matchup(tuple(ranges if seat else ranges[::-1]), board, (), variant)
    chance = size / len(undealt(matchup))
    truth = Tally([1 - chance, chance] if seat else [chance, 1 - chance])
    yield Case(ONE_OUT, matchup, truth, mistaken=float(seat))
    left = {card, *rest[size : 2 * size]}
    short = replace(matchup, dead=tuple(each for each in undealt(matchup) if each not in left))
    yield Case("each card", short, true_tally(short), mistaken=float(seat))
    if card == rules.deck[0]:  # once is enough: the card cannot come if it is dead or held
        holding = {tuple(sorted([card, *rest[: size - 1]])): 1.0}
        for gone in (
            replace(matchup, dead=(card,)),
            replace(matchup, ranges=tuple(hands and holding for hands in matchup.ranges)),
        ):
            sure = Tally([1.0, 0.0] if seat else [0.0, 1.0])
            yield Case("random hands", gone, sure, mistaken=abs(sure.equities[0] - chance))


def _ranges(dealer: Dealer, variant: str) -> Iterator[Case]:
    """One player has a given hand on the river, which some hands of the other's range beat."""
    given, board, better, worse = _sorted_hands(dealer, variant)
    won, lost = better[0], worse[0]

    def against(hands: Range, seat: int = 1) -> Matchup:
        ranges = ({given: 1.0}, hands)
        return Matchup(ranges if seat else ranges[::-1], board, (), variant)

    def plainly(hands: Sequence[Hand]) -> Range:
        return dict.fromkeys(hands, 1.0)

    for seat in (0, 1):
        for place in range(3):
            hands = [*worse[:place], won, *worse[place:2]]
            yield _case("ranges", against(plainly(hands), seat), against(plainly(worse[:2]), seat))
        blocked = tuple(sorted([given[seat], *won[1:]]))
        matchup = against(plainly([blocked, lost]), seat)
        yield Case("card removal", matchup, true_tally(matchup), mistaken=0.5)
        for weights in ((0.9, 0.1), (0.004, 0.001), (1e-7, 5e-7), (1.0, 0.25)):
            matchup = against(dict(zip((won, lost), weights, strict=True)), seat)
            yield _case("weights", matchup, mistakes.without_weights(matchup))
    for ending in (better, worse):  # a long range, whose last hands are unlike the others
        start = (worse if ending is better else better)[:_LONG_RANGE]
        whole = against(plainly([*start, *ending[: len(start) // 2]]))
        yield _case("ranges", whole, against(plainly(start)))
    yield from _overlapping(board, better, worse, given, variant)


def _sorted_hands(
    dealer: Dealer, variant: str
) -> tuple[Hand, tuple[Card, ...], list[Hand], list[Hand]]:
    """A hand of middling strength, its board, and the hands that beat it and that lose to it."""
    while True:
        matchup = dealer.given(1, RIVER)
        (given,) = matchup.hands_of(0)
        hands = dealer.hands_from(undealt(matchup), 5 * _LONG_RANGE)
        boards = np.array([matchup.board] * len(hands), np.uint8)
        shares = plain.plugin.shares(
            variant, boards, np.array([(h, given) for h in hands], np.uint8)
        )
        better, worse = ([hands[n] for n in np.flatnonzero(shares[0] == end)] for end in (1, 0))
        if min(len(better), len(worse)) >= len(hands) // 6:
            return given, matchup.board, better, worse


def _overlapping(
    board: tuple[Card, ...], better: list[Hand], worse: list[Hand], given: Hand, variant: str
) -> Iterator[Case]:
    """One range's strong hand shares a card with all but one of the other's.

    It should then be dealt seldom. If the players are dealt one after the other, it is dealt half
    of the time.
    """
    strong = better[0]
    weak = next(hand for hand in worse if set(hand).isdisjoint(strong))
    free = set(RULES[variant].deck).difference(board, strong, weak, given)
    blocked = [tuple(sorted([strong[0], card, *given[2:]])) for card in sorted(free)[::3]]
    first, second = dict.fromkeys([strong, weak], 1.0), dict.fromkeys([*blocked, given], 1.0)
    matchup = Matchup((first, second), board, (), variant)
    mistaken = mistakes.first_player_first(matchup)
    yield _case("card removal", matchup, mistaken)
    yield _case("card removal", *(replace(m, ranges=m.ranges[::-1]) for m in (matchup, mistaken)))
