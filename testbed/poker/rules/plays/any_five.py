"""Of five to seven cards, any five may play, as in hold'em."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

from testbed.model.cards import DECK, SUITS, Card, face_of, suit_of
from testbed.poker.rules import compiled
from testbed.poker.rules.best_hand import Rules
from testbed.poker.rules.compiled import Lookup
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    PATTERN_COUNT,
    Classes,
    Hands,
    as_rows,
    combinations_of,
    face_combinations,
    suit_patterns,
)
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.poker.rules.oracle import BLOCK, Oracle
from testbed.poker.rules.play import Misreading, Play
from testbed.poker.rules.plays.two_hole_cards import TwoHoleCards
from testbed.poker.rules.ranking import Rank


class AnyFive(Play):
    def choices(self, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        return combinations(cards, 5)

    def problem(self) -> str:
        return "" if 5 <= self.cards <= 7 else "to play any five, a hand must have 5 to 7 cards"

    @cached_property
    def oracle(self) -> Oracle:
        return _Oracle(self)

    def misreadings(self) -> Iterator[Misreading]:
        both_play = TwoHoleCards(self.name, self.cards, self.hole_cards, self.faces, self.ranking)
        if not both_play.problem():
            words = f"is wrong for {self.name}: it always plays both hole cards."
            advice = "If it is meant for Omaha, use --variant omaha."
            yield Misreading(both_play, range(self.cards), f"{words} {advice}")

    def chosen_hands(self, rng: np.random.Generator) -> list[Array]:
        kinds = (_every_combination_of_faces, _every_flush, _straight_flushes)
        return [kind(self, rng) for kind in kinds]


def _every_combination_of_faces(play: Play, rng: np.random.Generator) -> Array:
    """Suits go round in turn, so equal faces get different ones and no suit gets five."""
    faces = face_combinations(play.faces, play.cards)
    orders = rng.permuted(np.tile(np.arange(len(SUITS)), (len(faces), 1)), axis=1)
    faces += NEXT_SUIT * orders[:, np.arange(play.cards) % len(SUITS)]
    return faces


def _every_flush(play: Play, rng: np.random.Generator) -> Array:
    """Every five or more faces in each suit, filled up at random from the other suits."""
    other_suits, parts = play.deck[len(play.faces) :], []
    for length in range(5, play.cards + 1):
        faces = as_rows(combinations(play.faces, length), length)
        for suit in range(len(SUITS)):
            others = rng.permuted(np.tile(other_suits, (len(faces), 1)), axis=1)
            hands = np.hstack([faces, others[:, : play.cards - length]])
            parts.append((hands + NEXT_SUIT * suit) % len(DECK))
    return np.vstack(parts)


def _straight_flushes(play: Play, rng: np.random.Generator) -> Array:
    """Each with all choices of further faces in other suits, which may make a higher straight."""
    rows = [
        [*strength.faces, *(NEXT_SUIT * suit + face for suit, face in enumerate(more, start=1))]
        for strength in play.strengths
        if strength.rank == Rank.STRAIGHT_FLUSH
        for more in combinations_with_replacement(play.faces, play.cards - 5)
    ]
    suits = rng.integers(len(SUITS), size=(len(rows), 1))
    return np.asarray((as_rows(rows, play.cards) + NEXT_SUIT * suits) % len(DECK))


class _Tails(NamedTuple):
    """Every way to fill a hand below its two highest cards, in the order of `combinations_of`."""

    #: The places in the deck of every two highest cards.
    tops: list[list[int]]
    #: The first two columns are left for those two cards.
    hands: Hands
    #: The number of each tail's combination of faces.
    faces: Array
    #: A flush needs three cards of the tail, so only one suit can make it. This is that suit's
    #: pattern, plus `PATTERN_COUNT` times the suit; or else 0.
    flushes: Array


class _Oracle(Oracle):
    """Without a flush only the faces matter, and with one only the faces of the flush suit.

    So two small lookup tables cover every hand. A hand of more than five cards is worth the best of
    the hands that are one card shorter.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, most_faces=rules.cards)
        for size in range(5, rules.cards):
            longer = self._with_a_spare_face(self._unsuited_class[size], size)
            self._unsuited_class[size + 1] = longer
        #: The best class within one suit, by its pattern; 0 for fewer than five cards.
        self._flush_class = self._with_spare_suited_cards(self._suited_class)

    def _block_classes(self, hands: Hands) -> Classes:
        if hands.shape[1] == 5:  # here a flush may count against a hand
            return self.classes_when_playing(hands)
        best = self._unsuited_class[hands.shape[1]].take(self.face_numbers(hands))
        for pattern in suit_patterns(hands):
            np.maximum(best, self._flush_class.take(pattern), out=best)
        return best

    def _lookup_in_c(self, size: int) -> Lookup:
        *steps, last = self._with_face[:size]
        return Lookup("any_five", [*steps, self._unsuited_class[size][last], self._flush_class])

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: Array | None = None
    ) -> Iterator[tuple[Hands, Array]]:
        """A hand is its two highest cards and a tail. What a tail contributes is found once."""
        size, deck = self._rules.cards, self._rules.deck
        for places in self._tails.tops[shard::shards]:
            top, count = [deck[place] for place in places], comb(places[1], size - 2)
            tables = self._tables_for(top)
            for start in range(0, count, BLOCK):
                hands, classes = self._block(top, slice(start, min(start + BLOCK, count)), *tables)
                yield hands, classes if by_class is None else compiled.take(by_class, classes)

    def _tables_for(self, top: Sequence[int]) -> tuple[Classes, Classes]:
        """With those two cards, the class that a tail has by its `faces`, and by its `flushes`."""
        flushes = [self._flush_class] * len(SUITS)
        for card in top:
            with_card = np.arange(PATTERN_COUNT) | 1 << face_of(card)
            flushes[suit_of(card)] = flushes[suit_of(card)].take(with_card)
        return self._by_two_faces[face_of(top[0]), face_of(top[1])], np.concatenate(flushes)

    @cached_property
    def _by_two_faces(self) -> Classes:
        """The unsuited class by two faces, and then by the number of the other faces."""
        *_, with_first, with_second = self._with_face
        by_last = self._unsuited_class[self._rules.cards][with_second].T
        return by_last.take(with_first.T, axis=1)

    def _block(
        self, top: Sequence[int], rows: slice, by_faces: Classes, by_flush: Classes
    ) -> tuple[Hands, Classes]:
        _, hands, faces, flushes = self._tails
        hands, faces, flushes = hands[rows], faces[rows], flushes[rows]
        if compiled.library and self._rules.cards > 5:
            classes, lookups = np.empty_like(faces), (by_faces, faces, by_flush, flushes)
            compiled.call("complete_tails", *top, hands, *hands.shape, *lookups, classes)
            return hands, classes
        hands[:, 0], hands[:, 1] = top
        if self._rules.cards == 5:  # here a flush may count against a hand
            return hands, self.classes(hands)
        return hands, np.maximum(by_faces.take(faces), by_flush.take(flushes))

    @cached_property
    def _tails(self) -> _Tails:
        deck, size = self._rules.deck[:-2], self._rules.cards - 2
        steps = [np.ascontiguousarray(step.T, np.uint16) for step in self._with_face[:size]]
        empty = np.zeros(1, np.uint16)
        faces = _fold_combinations(
            deck, size, empty, lambda numbers, card, held: steps[held][face_of(card)].take(numbers)
        )
        flushes = np.zeros_like(faces)
        for suit in range(len(SUITS)):
            bit = [(suit_of(card) == suit) << face_of(card) for card in DECK]
            patterns = _fold_combinations(
                deck, size, empty, lambda held, card, _, bit=bit: held | bit[card]
            )
            flushes += (patterns + PATTERN_COUNT * suit) * (np.bitwise_count(patterns) >= 3)
        tops = combinations_of(range(len(deck) + 2), 2).tolist()
        return _Tails(tops, combinations_of(deck, size, blank_columns=2), faces, flushes)


def _fold_combinations(
    deck: Sequence[int], size: int, empty: Array, add: Callable[..., Array]
) -> Array:
    """A value for each row of `combinations_of(deck, size)`, without making those rows.

    `add(values, card, held)` gives the values of some hands of `held` cards after one more.
    """
    values = empty
    for held in range(size):
        places = range(held, len(deck))
        values = np.concatenate([add(values[: comb(n, held)], deck[n], held) for n in places])
    return values
