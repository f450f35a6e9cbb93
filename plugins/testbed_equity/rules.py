"""The variants that have equity, the question that a calculator is asked, and its answer.

In each of these variants, every player shares a board of five cards.
"""

import math
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

from testbed import InputError, format_cards
from testbed.games import DECK, Card, card_name, face_of, listing, suit_of

if TYPE_CHECKING:
    from testbed_equity.hand_array import HandArray

FACES = "23456789TJQKA"

#: A player's hole cards, in rising order.
Hand: TypeAlias = tuple[Card, ...]
#: The hands that a player may hold, each with a weight above 0 and at most 1. It is a dict, or for
#: Omaha's patterns a HandArray. Code that must be quick on one of those uses its arrays.
Range: TypeAlias = Mapping[Hand, float]

_NAMES, _FACES = [*map(card_name, DECK)], [*map(face_of, DECK)]

MOST_PLAYERS = 9
FULL_BOARD = 5
CATEGORIES = (
    *("high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house"),
    *("four of a kind", "straight flush"),
)
#: A range with more gets no equity for each combo. All the hands of four-card Omaha fit.
MOST_COMBOS_APART = 300_000
#: The normal distribution's 97.5th percentile.
Z_FOR_95_PERCENT = 1.9599639845400536


@dataclass(frozen=True)
class Rules:
    """`high` and `low` are the poker variants that decide the pot, or each half of it."""

    high: str
    low: str = ""
    hole_cards: int = 2
    faces: range = range(len(FACES))

    @cached_property
    def deck(self) -> Sequence[Card]:
        return tuple(card for card in DECK if face_of(card) in self.faces)

    @cached_property
    def cards_by_name(self) -> Mapping[str, Card]:
        return {card_name(card): card for card in self.deck}

    @property
    def is_omaha(self) -> bool:
        return self.hole_cards > 2


_FROM_THE_SIX = range(FACES.index("6"), len(FACES))

RULES = {
    "holdem": Rules("holdem"),
    "short-deck": Rules("short-deck", faces=_FROM_THE_SIX),
    "short-deck-trips": Rules("short-deck-trips", faces=_FROM_THE_SIX),
    "omaha": Rules("omaha", hole_cards=4),
    "omaha5": Rules("omaha5", hole_cards=5),
    "omaha6": Rules("omaha6", hole_cards=6),
    "omaha-hilo": Rules("omaha", "omaha-low", hole_cards=4),
    "omaha5-hilo": Rules("omaha5", "omaha5-low", hole_cards=5),
}
VARIANTS = tuple(RULES)


def rules_of(variant: str) -> Rules:
    if variant not in VARIANTS:
        raise InputError(f"equity has no variant {variant!r:.60}; it has {listing(VARIANTS)}")
    return RULES[variant]


def same_game_with(hole_cards: int, variant: str) -> str | None:
    """The Omaha with that many hole cards that has this variant's deck, and its low if any."""
    rules = RULES[variant]
    for name, other in RULES.items():
        is_alike = (bool(other.low), other.faces) == (bool(rules.low), rules.faces)
        if is_alike and other.is_omaha and other.hole_cards == hole_cards:
            return name
    return None


def require_in_deck(variant: str, faces: list[int]) -> None:
    if missing := [face for face in faces if face not in RULES[variant].faces]:
        lowest = FACES[RULES[variant].faces[0]]
        raise InputError(f"{variant} has no {FACES[missing[0]]}: its deck starts at the {lowest}")


@dataclass(frozen=True)
class Matchup:
    """Two to nine ranges, where None stands for a random hand, and the cards that are known.

    The board has 0, 3, 4 or 5 cards; only `tuned` and `plain` are ever given one of 1 or 2. No
    range is empty, and none of its hands has a card that is on the board or dead. Hands of
    different players may share a card, and are then not dealt together.

    Only `tuned` and `plain` are ever given a `by`, "combo" or "category", which asks for the
    tally's `breakdown`.
    """

    ranges: tuple[Range | None, ...]
    board: tuple[Card, ...] = ()
    dead: tuple[Card, ...] = ()
    variant: str = "holdem"
    by: str = ""

    @property
    def rules(self) -> Rules:
        return RULES[self.variant]

    @property
    def live_cards(self) -> list[Card]:
        """The cards that are neither on the board nor dead."""
        known = {*self.board, *self.dead}
        return [card for card in self.rules.deck if card not in known]

    @property
    def is_weighted(self) -> bool:
        return any(least_weight(hands) != 1 for hands in self.ranges if hands)

    @property
    def combos(self) -> list[int]:
        """How many hands each range has."""
        size = self.rules.hole_cards
        return [
            len(each) if each else math.comb(len(self.live_cards), size) for each in self.ranges
        ]

    @property
    def breakdown_spans(self) -> list[range]:
        """Where each player's sums are in a tally's `breakdown`. A span is empty if there are none.

        By category, they are the cases in which the player makes each of CATEGORIES. By combo,
        they are the cases and the pots won, for each hand of `hands_of(player)` in turn.
        """
        sizes = [len(CATEGORIES) * bool(self.by)] * len(self.ranges)
        if self.by == "combo":
            sizes = [2 * count * (count <= MOST_COMBOS_APART) for count in self.combos]
        return [range(start, end) for start, end in pairwise([0, *accumulate(sizes)])]

    @property
    def most_cases(self) -> int:
        """The number of cases, if no two ranges that are not random have a card in common."""
        size, left, cases = self.rules.hole_cards, len(self.live_cards), 1
        for hands in sorted(self.ranges, key=lambda hands: hands is None):
            cases *= len(hands) if hands else math.comb(left, size)
            left -= size
        return cases * math.comb(left, FULL_BOARD - len(self.board))

    def hands_of(self, player: int) -> Range:
        """A player's range, even if it is a random hand. In Omaha that is a long list."""
        if hands := self.ranges[player]:
            return hands
        return dict.fromkeys(combinations(self.live_cards, self.rules.hole_cards), 1.0)

    @cached_property  # a check names the matchup before each of hundreds of samples
    def in_words(self) -> str:
        """The arguments of `testbed equity` that ask for this matchup, without any long range."""
        words = [format_range(each) if len(each or ()) <= 200 else "..." for each in self.ranges]
        for option, cards in (("--board", self.board), ("--dead", self.dead)):
            if cards:
                words += [option, format_cards(cards).replace(" ", "")]
        if self.variant != Matchup.variant:
            words += ["--variant", self.variant]
        return shlex.join(words)


@dataclass(frozen=True)
class Tally:
    """A calculator's answer. Each sequence has a number for each player.

    A case is one deal of hole cards with one completed board. In an exact tally it counts as the
    product of its hands' weights; in a sample it is drawn that often, and counts as 1. `wins` are
    the cases in which a player takes the whole pot, and `ties` those in which they take part of it.
    `margins` are the half-widths of a sample's 95% intervals.

    A calculator may leave out all but the equities. `Matchup.breakdown_spans` tells what is in
    `breakdown`, which is for the built-in calculators alone.
    """

    equities: Sequence[float]
    cases: float | None = None
    wins: Sequence[float] | None = None
    ties: Sequence[float] | None = None
    margins: Sequence[float] | None = None
    breakdown: Sequence[float] | None = None


def is_array(hands: Range | None) -> TypeGuard["HandArray"]:
    """This needs no import of NumPy, which would take longer than most counts."""
    return hasattr(hands, "cards")


def least_weight(hands: Range) -> float:
    return float(hands.weights.min()) if is_array(hands) else min(hands.values())


def without_cards(hands: Range, cards: set[Card]) -> Range:
    if is_array(hands):
        return hands.without(cards)
    return {hand: weight for hand, weight in hands.items() if cards.isdisjoint(hand)}


def card_set(cards: Iterable[Card]) -> int:
    """An integer with one bit for each card."""
    return sum(1 << card for card in cards)


def margin(mean: float, variance: float, trials: float) -> float:
    """The 95% half-width for the mean of so many independent shares of the pot.

    As in Agresti and Coull's interval, about two wins and two losses are added to the sample.
    Without them, a player who never won in it would seem certain never to win.
    """
    added = Z_FOR_95_PERCENT**2
    padded = trials + added
    padded_mean = (trials * mean + added / 2) / padded
    mean_square = (trials * (variance + mean * mean) + added / 2) / padded
    spread = math.sqrt(max(0.0, mean_square - padded_mean**2) / padded)
    return Z_FOR_95_PERCENT * spread + abs(padded_mean - mean)


class StartingHand(NamedTuple):
    high: int
    low: int
    suited: bool

    def __str__(self) -> str:
        kind = "" if self.high == self.low else "s" if self.suited else "o"
        return FACES[self.high] + FACES[self.low] + kind

    @property
    def hands(self) -> list[Hand]:
        return _hands_of_each()[self]


def starting_hand_of(hand: Hand) -> StartingHand:
    low, high = sorted(map(face_of, hand))
    return StartingHand(high, low, suit_of(hand[0]) == suit_of(hand[1]))


def by_starting_hand(hands: Range) -> dict[StartingHand, dict[Hand, float]]:
    groups: dict[StartingHand, dict[Hand, float]] = {}
    for hand, weight in hands.items():
        groups.setdefault(starting_hand_of(hand), {})[hand] = weight
    return groups


def format_range(hands: Range | None) -> str:
    """A range as text that can be read back, such as `AKs,QhQd:0.5`."""
    if hands is None:
        return "random"
    if len(next(iter(hands))) > 2:
        return _with_weights((hand_name(hand), weight) for hand, weight in hands.items())
    items: list[tuple[str, float]] = []
    for starting, some in sorted(by_starting_hand(hands).items(), reverse=True):
        if len(some) == len(starting.hands) and len(weights := {*some.values()}) == 1:
            items.append((str(starting), weights.pop()))
        else:
            items += [(hand_name(hand), weight) for hand, weight in some.items()]
    return _with_weights(items)


@lru_cache(maxsize=2048)  # room for all 1,326 hands of two cards
def hand_name(hand: Hand) -> str:
    return "".join(map(_NAMES.__getitem__, sorted(hand, key=_FACES.__getitem__)[::-1]))


def _with_weights(items: Iterable[tuple[str, float]]) -> str:
    return ",".join(name if weight == 1 else f"{name}:{weight}" for name, weight in items)


@cache
def _hands_of_each() -> dict[StartingHand, list[Hand]]:
    groups = by_starting_hand(dict.fromkeys(combinations(DECK, 2), 1.0))
    return {starting: list(hands) for starting, hands in groups.items()}
