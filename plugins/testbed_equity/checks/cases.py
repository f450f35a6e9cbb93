"""The matchups of the check, by topic. The seeded ones are small enough for `plain` to count."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import comb

from testbed.games import Card, face_of, suit_of
from testbed_equity.calculators import plain
from testbed_equity.checks import mistakes
from testbed_equity.conflicts import can_be_dealt
from testbed_equity.reading import read_question
from testbed_equity.rules import FACES, FULL_BOARD, MOST_PLAYERS, RULES, Hand, Matchup, Range, Tally

PREFLOP, FLOP, TURN, RIVER = 0, 3, 4, 5
#: The topic in which a sampler may be less precise than independent trials.
OVERLAP = "overlapping ranges"
TIMED_PLAYERS = (2, 3, 6)

_OPENING = "22+,A2s+,KTs+,QTs+,JTs,ATo+,KQo"
# Hold'em matchups on whose counts OMPEval agrees. Most are far too large for the plain calculator.
# Each has its cases, and the first player's wins and equity.
_KNOWN = {
    "AsAh KsKh": (1_712_304, 1_410_336, 0.8263661126),
    "AhKh QsQd 7c6c": (1_370_754, 517_365, 0.3779430883),
    "AsAh KsKh QsQh JsJh TsTh 9s9h": (658_008, 240_276, 0.3664504586),
    "random random --board Ks7h2h9d": (51_369_120, 25_138_172, 0.5),
    "AK QQ": (164_381_184, 71_886_264, 0.4394388350),
    f"{_OPENING} random --board Ks7h2h": (202_265_910, 132_091_643, 0.6577046424),
    "random random --board Ks7h2h": (1_258_543_440, 614_729_000, 0.5),
    "AA random": (12_585_434_400, 10_689_050_508, 0.8520371330),
    f"{_OPENING} TT+,AQs+,AKo": (15_194_985_696, 5_056_364_212, 0.3493270208),
    "QQ+,AK TT+,AQs+ 88+,AJs+,KQs": (56_453_132_736, 21_461_430_792, 0.4005701942),
    "random random": (2_781_381_002_400, 1_334_125_369_292, 0.5),
}
# Small changes to the first, as the plain calculator counts them.
_ALSO_KNOWN = {
    "AcAs KhKd": (1_712_304, 1_388_072, 0.8125548968),
    "AsAh KsKh --dead KdKc": (1_370_754, 1_350_116, 0.9878854995),
}
_CANDIDATES = 8  # of which the one that best shows a mistake is kept
_MOST_DEALS = 15_000  # with a random hand; dead cards keep them that few


@dataclass(frozen=True)
class Case:
    """`truth` may have the numbers of just the first players.

    `mistaken` is the first player's equity under the mistake that the case is meant to show.
    `earlier` is a matchup like this one, which the calculator is asked just before it.
    """

    topic: str
    matchup: Matchup
    truth: Tally = field(default_factory=lambda: Tally(()))
    mistaken: float | None = None
    earlier: Matchup | None = None


def cases_to_count(variant: str, seed: int) -> Iterator[Case]:
    """The simplest cases of a topic come first, since a finding shows the first that fails."""
    dealer = Dealer(variant, f"{seed} count")
    for street, times in ((RIVER, 1), (TURN, 2), (FLOP, 1)):
        for cards in dealer.decks * times:
            yield _case("given hands", dealer.given(2, street, cards))
        for players in (2, 3, 4):
            yield _case("ties", dealer.alike(players, street))
        for players in range(3, dealer.seats + 1):
            yield _case("many players", dealer.given(players, street))
        yield _case("dead cards", dealer.given(2, street, dead=12))
        for sizes in ((1, 12), (1, 12), (6, 6), (12, 12), (4, 4, 4)):
            yield _case("card removal", dealer.ranged(sizes, street))
            yield _case("weights", dealer.ranged(sizes, street, weighted=True))
        yield _case("dead cards", dealer.ranged((6, 6), street, dead=8))
        for given, at_random in ((1, 1), (0, 2), (2, 1)):
            yield _case("random hands", dealer.against_random(given, at_random, street))
    yield _case("before the flop", dealer.given(2, PREFLOP))
    for sizes in ((1, 1, 1), (4, 4), (2, 2, 2)):
        yield _case("before the flop", dealer.ranged(sizes, PREFLOP, dead=len(dealer.deck) - 24))
    yield from _known(variant)


def cases_to_sample(variant: str, seed: int) -> Iterator[Case]:
    dealer = Dealer(variant, f"{seed} sample")
    yield _case("given hands", _closest(lambda: dealer.given(2, FLOP)))
    yield _case("ties", dealer.alike(3, FLOP))
    yield _case("many players", dealer.given(min(6, dealer.seats), FLOP))
    yield _case("card removal", _closest(lambda: dealer.ranged((1, 30), TURN)))
    yield _case("random hands", dealer.against_random(1, 1, RIVER))
    yield _case("random hands", dealer.against_random(1, 2, TURN))
    makers = {
        "dead cards": (mistakes.without_dead_cards, lambda: dealer.given(2, FLOP, dead=16)),
        "weights": (mistakes.without_weights, lambda: dealer.ranged((4, 4), TURN, weighted=True)),
        OVERLAP: (mistakes.first_player_first, lambda: dealer.ranged((3, 8), RIVER)),
    }
    for topic, (mistake, make) in makers.items():
        yield _case(topic, _most_changed_by(mistake, make))
    yield _case(OVERLAP, dealer.ranged((8, 8, 8), RIVER, weighted=True))
    yield _case("before the flop", dealer.given(3, PREFLOP, dead=len(dealer.deck) - 32))
    for players in (3, min(6, dealer.seats)):  # equal ranges have equal equities
        matchup = Matchup((None,) * players, variant=variant)
        yield Case("before the flop", matchup, Tally([1 / players] * players))
    yield from (case for case in _known(variant) if len(case.matchup.ranges) == 2)


def timed_matchups(variant: str, seed: str) -> dict[int, Matchup]:
    """The matchups whose sampling is timed, by the number of players.

    Each has one given hand, and the others are random.
    """
    alone = Dealer(variant, seed).given(1, PREFLOP)
    return {n: replace(alone, ranges=(*alone.ranges, *[None] * (n - 1))) for n in TIMED_PLAYERS}


class Dealer:
    """Makes seeded matchups."""

    def __init__(self, variant: str, seed: str) -> None:
        self._variant, self._rng = variant, random.Random(seed)
        self._size, self.deck = RULES[variant].hole_cards, RULES[variant].deck
        self.seats = min(MOST_PLAYERS, (len(self.deck) - FULL_BOARD) // self._size)
        faces = RULES[variant].faces
        #: The whole deck; and parts of it that often make flushes, full houses, straights and lows.
        self.decks = [
            self.deck,
            [card for card in self.deck if suit_of(card) < 2],
            [card for card in self.deck if face_of(card) in faces[-5:]],
            [card for card in self.deck if face_of(card) in (*faces[:6], len(FACES) - 1)],
        ]

    def given(
        self, players: int, street: int, cards: Sequence[Card] = (), *, dead: int = 0
    ) -> Matchup:
        """A matchup in which each player has one hand, dealt from `cards` or else the deck."""
        pack = self._shuffled(cards or self.deck)
        ranges = tuple({self._hand(pack): 1.0} for _ in range(players))
        return Matchup(ranges, _take(pack, street), _take(pack, dead), self._variant)

    def dense_deck(self, players: int) -> list[Card]:
        """A small deck of neighbouring faces in some suits. The lowest face follows the ace.

        Each straight flush, and each other rare hand, is common in some such deck.
        """
        faces, needed = RULES[self._variant].faces, FULL_BOARD + players * self._size
        suits = self._rng.sample(range(4), self._rng.choice([1, 2, 2, 3, 4, 4]))
        start, width = self._rng.randrange(len(faces)), self._rng.choice([3, 4, 5, 6, 7, 9, 13])
        run = [faces[(start + step) % len(faces)] for step in range(width)]
        inside = [card for card in self.deck if face_of(card) in run and suit_of(card) in suits]
        outside = self._shuffled([card for card in self.deck if card not in inside])
        return inside + outside[: max(2, needed - len(inside))]

    def crowded(self, players: int) -> Matchup:
        """A matchup on the river, with a board on which many hands tie."""
        board = _take(dense := self._shuffled(self.dense_deck(players)), RIVER)
        rest = dense if self._rng.random() < 0.5 else [c for c in self.deck if c not in board]
        return replace(self.given(players, PREFLOP, rest), board=board)

    def alike(self, players: int, street: int) -> Matchup:
        """The players have the same faces, so they mostly tie."""
        faces = self._rng.sample(RULES[self._variant].faces, self._size)
        suits = [self._shuffled([c for c in self.deck if face_of(c) == face]) for face in faces]
        hands = [tuple(sorted(cards)) for cards in zip(*suits, strict=True)][:players]
        pack = self._shuffled([c for c in self.deck if not any(c in hand for hand in hands)])
        return Matchup(tuple({h: 1.0} for h in hands), _take(pack, street), (), self._variant)

    def ranged(
        self, sizes: Sequence[int], street: int, *, dead: int = 0, weighted: bool = False
    ) -> Matchup:
        """Ranges of so many hands. They are made of a few cards, and so overlap."""
        while True:
            pack = self._shuffled(self.deck)
            board, dead_cards = _take(pack, street), _take(pack, dead)
            few = sorted(pack[: len(sizes) * self._size + 5])
            ranges: list[Range] = [
                {hand: self._weight() if weighted else 1.0 for hand in self.hands_from(few, size)}
                for size in sizes
            ]
            if can_be_dealt(matchup := Matchup(tuple(ranges), board, dead_cards, self._variant)):
                return matchup

    def against_random(self, given: int, at_random: int, street: int) -> Matchup:
        """A matchup with random hands, and just enough dead cards to make it quick to count."""
        pack = self._shuffled(self.deck)
        ranges = (*({self._hand(pack): 1.0} for _ in range(given)), *[None] * at_random)
        board, missing = _take(pack, street), FULL_BOARD - street
        for dead in range(len(pack) - at_random * self._size - missing + 1):
            matchup = Matchup(ranges, board, tuple(pack[:dead]), self._variant)
            boards = comb(len(pack) - dead - at_random * self._size, missing)
            if matchup.most_cases <= _MOST_DEALS * min(boards, 2):
                break
        return matchup

    def hands_from(self, cards: Sequence[Card], count: int) -> list[Hand]:
        """`count` different hands made of these cards, or all of them if there are fewer."""
        if (total := comb(len(cards), self._size)) <= 2 * count:
            every = list(combinations(sorted(cards), self._size))
            return self._rng.sample(every, min(count, total))
        hands: dict[Hand, None] = {}
        while len(hands) < count:
            hands[tuple(sorted(self._rng.sample(cards, self._size)))] = None
        return list(hands)

    def _weight(self) -> float:
        return self._rng.choice([1.0, 1.0, 0.5, 0.25, 0.1, 0.03])

    def _hand(self, pack: list[Card]) -> Hand:
        return tuple(sorted(_take(pack, self._size)))

    def _shuffled(self, cards: Sequence[Card]) -> list[Card]:
        return self._rng.sample(cards, len(cards))


def _take(pack: list[Card], count: int) -> tuple[Card, ...]:
    return tuple(pack.pop() for _ in range(count))


def known(arguments: str) -> Case:
    """One of the hold'em matchups above, by its arguments to `testbed equity`."""
    ranges, _, cards = arguments.partition(" --")
    question = read_question(ranges.split(), **dict([cards.split()] if cards else []))
    cases, wins, equity = (_KNOWN | _ALSO_KNOWN)[arguments]
    return Case("known counts", question.matchup, Tally([equity], cases, [wins]))


def _known(variant: str) -> Iterator[Case]:
    return map(known, _KNOWN if variant == "holdem" else ())


def undealt(matchup: Matchup) -> list[Card]:
    """The cards that are neither on the board, nor dead, nor in any hand of a range."""
    held = {card for hands in matchup.ranges for hand in hands or () for card in hand}
    return [card for card in matchup.live_cards if card not in held]


def true_tally(matchup: Matchup) -> Tally:
    return plain.plugin.equity_count(matchup)


def _case(topic: str, matchup: Matchup) -> Case:
    return Case(topic, matchup, true_tally(matchup))


def _first_equity(matchup: Matchup) -> float:
    return true_tally(matchup).equities[0]


def _closest(make: Callable[[], Matchup]) -> Matchup:
    """A sample shows little if one player nearly always wins."""
    return min((make() for _ in range(_CANDIDATES)), key=lambda m: abs(_first_equity(m) - 0.5))


def _most_changed_by(mistake: Callable[[Matchup], Matchup], make: Callable[[], Matchup]) -> Matchup:
    candidates = (make() for _ in range(_CANDIDATES))
    return max(candidates, key=lambda m: abs(_first_equity(mistake(m)) - _first_equity(m)))
