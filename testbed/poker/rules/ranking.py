"""What the cards that play are worth, written to be verified by eye. All else is tested on this.

A face is a number from 0, the two, to 12, the ace. `suited` says that the cards are of one suit.
"""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

from testbed.model.cards import FACE_NAMES

TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(13)


class Rank(IntEnum):
    """The kind of a hand, as the hooks number it in every variant. In C it is `pet_rank`."""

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
    """What some cards are worth. The larger `order` wins, and equal ones tie.

    `faces` are those of the cards, in the order in which they decide. `name` is what players call
    such a hand, if that is not the name of its rank.
    """

    order: tuple[int, ...]
    rank: Rank
    faces: tuple[int, ...]
    name: str = ""

    @property
    def category(self) -> str:
        return self.name or rank_name(self.rank)


@cache
def rank_name(rank: int) -> str:
    return Rank(rank).name.lower().replace("_", " ")


#: An empty `order` loses to every other. Such a hand does not qualify, and none of its cards play.
NO_LOW = Strength((), Rank.INVALID, (), "no low")

#: By how many of the five cards have the face of each.
_RANK_OF_COPIES: dict[tuple[int, ...], Rank] = {
    (4, 4, 4, 4, 1): Rank.FOUR_OF_A_KIND,
    (3, 3, 3, 2, 2): Rank.FULL_HOUSE,
    (3, 3, 3, 1, 1): Rank.THREE_OF_A_KIND,
    (2, 2, 2, 2, 1): Rank.TWO_PAIR,
    (2, 2, 1, 1, 1): Rank.PAIR,
    (1, 1, 1, 1, 1): Rank.HIGH_CARD,
}


def high_hand(faces: tuple[int, ...], suited: bool) -> Strength:
    """The usual ranking of five cards, in which A-2-3-4-5 is the lowest straight.

    >>> high_hand((0, 0, 5, 12, 12), suited=False).category
    'two pair'
    """
    return _high(faces, suited, ace_low_straight=(FIVE, FOUR, THREE, TWO))


def short_deck_high(faces: tuple[int, ...], suited: bool) -> Strength:
    """A-6-7-8-9 is the lowest straight, and a flush beats a full house."""
    usual = _high(faces, suited, ace_low_straight=(NINE, EIGHT, SEVEN, SIX))
    return _swapped(usual, Rank.FLUSH, Rank.FULL_HOUSE)


def short_deck_trips_high(faces: tuple[int, ...], suited: bool) -> Strength:
    """The same, and three of a kind beats a straight."""
    return _swapped(short_deck_high(faces, suited), Rank.THREE_OF_A_KIND, Rank.STRAIGHT)


def deuce_to_seven_low(faces: tuple[int, ...], suited: bool) -> Strength:
    """The worst high hand wins. The ace is always high, so A-2-3-4-5 is no straight."""
    return _low(_high(faces, suited, ace_low_straight=()))


def ace_to_five_low(faces: tuple[int, ...], suited: bool) -> Strength:
    """The lowest hand wins. The ace is low, and straights and flushes do not count."""
    rank, heights = _grouped(tuple(map(_height_with_ace_low, faces)))
    return _low(Strength((rank, *heights), rank, tuple(map(_face_with_ace_low, heights))))


def eight_or_better_low(faces: tuple[int, ...], suited: bool) -> Strength:
    """The same, but only five different faces from the ace to the eight make a low."""
    low = ace_to_five_low(faces, suited)
    return low if low.rank == Rank.HIGH_CARD and low.faces[0] <= EIGHT else NO_LOW


def badugi_low(faces: tuple[int, ...], suited: bool) -> Strength:
    """More cards win. Then the lowest wins, from the highest card down, with the ace low."""
    heights = sorted(map(_height_with_ace_low, faces), reverse=True)
    order = (len(faces), *(-height for height in heights))
    name = f"{('one', 'two', 'three', 'four')[len(faces) - 1]}-card hand"
    return Strength(order, Rank.HIGH_CARD, tuple(map(_face_with_ace_low, heights)), name)


def _high(faces: tuple[int, ...], suited: bool, ace_low_straight: tuple[int, ...]) -> Strength:
    """`ace_low_straight` is the four faces that make a straight with an ace below them."""
    rank, ordered = _grouped(faces)
    if rank == Rank.HIGH_CARD:
        if ace_is_low := ordered == (ACE, *ace_low_straight):
            ordered = (*ace_low_straight, ACE)
        if ace_is_low or ordered[0] - ordered[4] == 4:
            rank = Rank.STRAIGHT_FLUSH if suited else Rank.STRAIGHT
        elif suited:
            rank = Rank.FLUSH
    return Strength((rank, *ordered), rank, ordered)


def _grouped(faces: tuple[int, ...]) -> tuple[Rank, tuple[int, ...]]:
    """Larger groups decide first, and among equal groups the higher face."""
    ordered = tuple(sorted(sorted(faces, reverse=True), key=faces.count, reverse=True))
    return _RANK_OF_COPIES[tuple(map(faces.count, ordered))], ordered


def _swapped(strength: Strength, one: Rank, other: Rank) -> Strength:
    """Its strength when these two ranks change places."""
    place = {one: other, other: one}.get(strength.rank, strength.order[0])
    return strength._replace(order=(place, *strength.order[1:]))


def _low(high: Strength) -> Strength:
    """The reverse order. A hand with no pair is named after its highest card."""
    name = f"{FACE_NAMES[high.faces[0]]}-high" if high.rank == Rank.HIGH_CARD else ""
    return high._replace(order=tuple(-number for number in high.order), name=name)


def _height_with_ace_low(face: int) -> int:
    return -1 if face == ACE else face


def _face_with_ace_low(height: int) -> int:
    return ACE if height == -1 else height
