"""What cards are worth to TAB, which asks only while it fills its tables.

A value is the rank and then the five faces in the order in which they decide, as hexadecimal
digits. Where the lowest hand wins, it is negative.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations, product

from testbed.poker import Rank

SIX, EIGHT, ACE = 4, 6, 12
RANK_AT = 20
#: It is below every other value, and the digit of its rank is 0.
NO_LOW = -16 << RANK_AT

# By the number of different faces, and the most copies of one.
_RANK_OF_GROUPS = {
    (2, 4): Rank.FOUR_OF_A_KIND,
    (2, 3): Rank.FULL_HOUSE,
    (3, 3): Rank.THREE_OF_A_KIND,
    (3, 2): Rank.TWO_PAIR,
    (4, 2): Rank.PAIR,
    (5, 1): Rank.HIGH_CARD,
}


@dataclass(frozen=True)
class Rules:
    """How a variant differs from hold'em."""

    cards: int = 7
    lowest_face: int = 0
    lowest_wins: bool = False
    #: The ace is the lowest face, and there are no straights or flushes.
    ace_low: bool = False
    #: Only five different faces from the ace to the eight qualify.
    needs_eight: bool = False
    #: The ace also makes a straight with the four lowest faces.
    wheel: bool = True
    #: Ranks that have changed places, and so have each other's digit.
    swaps: Mapping[int, int] = field(default_factory=dict)

    def value(self, five: Sequence[int], suited: bool) -> int:
        """What five faces are worth."""
        digits = [(face + self.ace_low) % 13 for face in five]
        digits = sorted(digits, key=lambda digit: (digits.count(digit), digit), reverse=True)
        rank = _RANK_OF_GROUPS[len(set(digits)), digits.count(digits[0])]
        if self.needs_eight and (rank != Rank.HIGH_CARD or digits[0] > EIGHT + self.ace_low):
            return NO_LOW
        if rank == Rank.HIGH_CARD and not self.ace_low:
            wheel = self.wheel and digits[:2] == [ACE, self.lowest_face + 3]
            if wheel:
                digits = [*digits[1:], ACE]
            if wheel or digits[0] - digits[4] == 4:
                rank = Rank.STRAIGHT_FLUSH if suited else Rank.STRAIGHT
            elif suited:
                rank = Rank.FLUSH
        value = self.swaps.get(rank, rank) << RANK_AT | _packed(digits)
        return -value if self.lowest_wins else value

    def faces_in(self, value: int) -> list[int]:
        return [((abs(value) >> shift & 15) - self.ace_low) % 13 for shift in (16, 12, 8, 4, 0)]


def badugi_value(cards: Sequence[int]) -> int | None:
    """What these cards are worth if all of them can play. Its second digit counts those missing."""
    digits = {(card + 1) % 13 for card in cards}
    if not len(digits) == len({card // 13 for card in cards}) == len(cards):
        return None
    missing = 4 - len(cards)
    return -(Rank.HIGH_CARD << RANK_AT | missing << 16 | _packed(sorted(digits, reverse=True)))


def badugi_hands() -> Iterator[tuple[list[int], int]]:
    """Every one to four cards that can play together, with their value."""
    for count in (1, 2, 3, 4):
        for faces, suits in product(combinations(range(13), count), permutations(range(4), count)):
            cards = [13 * suit + face for face, suit in zip(faces, suits, strict=True)]
            if value := badugi_value(cards):
                yield cards, value


def _packed(digits: Sequence[int]) -> int:
    number = 0
    for digit in digits:
        number = number << 4 | digit
    return number


def _swapped(first: Rank, second: Rank) -> dict[int, int]:
    return {first: second, second: first}


_FLUSH_FIRST = _swapped(Rank.FLUSH, Rank.FULL_HOUSE)
_THREE_FIRST = _swapped(Rank.THREE_OF_A_KIND, Rank.STRAIGHT)

HOLDEM = Rules()
BADUGI = Rules(cards=4, lowest_wins=True, ace_low=True)
RULES = {
    "holdem": HOLDEM,
    "six": Rules(cards=6),
    "five": Rules(cards=5),
    "short-deck": Rules(lowest_face=SIX, swaps=_FLUSH_FIRST),
    "short-deck-trips": Rules(lowest_face=SIX, swaps=_FLUSH_FIRST | _THREE_FIRST),
    "razz": Rules(lowest_wins=True, ace_low=True),
    "stud-low": Rules(lowest_wins=True, ace_low=True, needs_eight=True),
    "deuce-seven": Rules(cards=5, lowest_wins=True, wheel=False),
    "badugi": BADUGI,
}
