"""What five cards are worth, written to be verified by eye. Everything else is tested on this."""

from enum import IntEnum
from typing import NamedTuple

TWO, THREE, FOUR, FIVE, ACE = 0, 1, 2, 3, 12


class Rank(IntEnum):
    """The category of a hand. In C it is the type `pet_rank`."""

    INVALID = 0
    HIGH_CARD = 1
    PAIR = 2
    TWO_PAIR = 3
    THREE_OF_A_KIND = 4
    STRAIGHT = 5
    FLUSH = 6
    FULL_HOUSE = 7
    FOUR_OF_A_KIND = 8
    STRAIGHT_FLUSH = 9


class Strength(NamedTuple):
    """What five cards are worth. The larger tuple wins: by rank, and then face by face."""

    rank: Rank
    faces: tuple[int, ...]


_RANK_OF_GROUPS: dict[tuple[int, ...], Rank] = {
    (4, 1): Rank.FOUR_OF_A_KIND,
    (3, 2): Rank.FULL_HOUSE,
    (3, 1, 1): Rank.THREE_OF_A_KIND,
    (2, 2, 1): Rank.TWO_PAIR,
    (2, 1, 1, 1): Rank.PAIR,
}


def high_hand(faces: tuple[int, ...], suited: bool) -> Strength:
    """The usual ranking. `suited` says that all five cards are of one suit."""
    copies = {face: faces.count(face) for face in faces}
    # Larger groups decide first, and among equal groups the higher face.
    ordered = tuple(sorted(faces, key=lambda face: (copies[face], face), reverse=True))
    if len(copies) < 5:
        return Strength(_RANK_OF_GROUPS[tuple(sorted(copies.values(), reverse=True))], ordered)

    wheel = ordered == (ACE, FIVE, FOUR, THREE, TWO)
    if wheel:
        ordered = (FIVE, FOUR, THREE, TWO, ACE)
    if wheel or ordered[0] - ordered[4] == 4:
        return Strength(Rank.STRAIGHT_FLUSH if suited else Rank.STRAIGHT, ordered)
    return Strength(Rank.FLUSH if suited else Rank.HIGH_CARD, ordered)
