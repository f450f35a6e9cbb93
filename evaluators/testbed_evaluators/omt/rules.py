"""What five faces are worth to OMT. A value is the rank and then five hexadecimal digits."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement

from testbed.poker import Rank

#: In rising order.
Faces = tuple[int, ...]

RANK_AT = 20

_WHEEL = (0, 1, 2, 3, 12)
_ACE_TO_EIGHT = (12, 0, 1, 2, 3, 4, 5, 6)
# By how many of the ten pairs among five cards have equal faces.
_RANK_OF_MATCHES = {
    0: Rank.HIGH_CARD,
    1: Rank.PAIR,
    2: Rank.TWO_PAIR,
    3: Rank.THREE_OF_A_KIND,
    4: Rank.FULL_HOUSE,
    6: Rank.FOUR_OF_A_KIND,
}


def unsuited_values() -> dict[Faces, int]:
    every = combinations_with_replacement(range(13), 5)
    return {five: _high(five, suited=False) for five in every if five[0] != five[4]}


def suited_values() -> dict[Faces, int]:
    return {five: _high(five, suited=True) for five in combinations(range(13), 5)}


def low_values() -> dict[Faces, int]:
    """The 56 lows, numbered from the worst, 8-7-6-5-4."""
    lows = combinations(reversed(_ACE_TO_EIGHT), 5)
    return {tuple(sorted(five)): _value(Rank.HIGH_CARD, []) + n for n, five in enumerate(lows)}


def _high(five: Faces, suited: bool) -> int:
    rank = _RANK_OF_MATCHES[sum(a == b for a, b in combinations(five, 2))]
    if five == _WHEEL or (rank == Rank.HIGH_CARD and five[4] - five[0] == 4):
        top = 3 if five == _WHEEL else five[4]
        return _value(Rank.STRAIGHT_FLUSH if suited else Rank.STRAIGHT, [top])
    return _value(Rank.FLUSH if suited else rank, sorted(five, key=five.count))


def _value(rank: Rank, faces: Sequence[int]) -> int:
    """The last of `faces` decides first."""
    return rank << RANK_AT | sum(face << 4 * place for place, face in enumerate(faces))
