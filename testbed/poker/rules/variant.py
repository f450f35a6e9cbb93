"""A poker variant as data: what is dealt, which of the cards may play, and how those are ranked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from math import comb
from operator import attrgetter
from typing import Literal, TypeAlias, get_args

from testbed.model.cards import DECK, FACE_NAMES, FACES, SUITS, Card, card_name, face_of
from testbed.model.settings import ALL_VARIANTS
from testbed.poker.rules.ranking import Strength
from testbed.util.errors import InputError

Plays: TypeAlias = Literal["any five", "two hole cards", "different faces and suits"]
Faces: TypeAlias = tuple[int, ...]

#: Where exactly two hole cards play, the board has from FLOP cards up to FULL_BOARD.
FLOP, FULL_BOARD = 3, 5
#: In no variant do more cards play.
MOST_PLAYING = 5


@dataclass(frozen=True)
class Variant:
    """A hand is `cards` cards: the board, and then `hole_cards` of the player's own.

    The deck has each of `faces` in four suits. `plays` says which of a hand's cards may play:

    - "any five", of 5 to 7 cards;
    - "two hole cards" and three of a board of five, as in Omaha, with 2 to 6 hole cards;
    - "different faces and suits", as in badugi, with 4 cards.

    `ranking(faces, suited)` gives the strength of such cards, and a hand is worth the best of them.
    With more than five cards to choose from, suited cards must be at least as strong as the same
    faces unsuited. `summary` states the rules in a sentence, for messages.

    The hands that tie with each other make up a class. Classes are numbered from 1, the weakest. A
    hand that does not qualify, because the `order` of its strength is empty, is in class 0.

    >>> from testbed.poker import high_hand
    >>> Variant("royal", 7, high_hand, faces=range(8, 13)).hand_count
    77520
    """

    name: str
    cards: int
    ranking: Callable[[Faces, bool], Strength] = field(repr=False)
    _: KW_ONLY
    faces: range = range(len(FACES))
    hole_cards: int = 2
    plays: Plays = "any five"
    summary: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise InputError(f"the variant {self.name!r}: {problem}")

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(card for card in DECK if face_of(card) in self.faces)

    @property
    def hand_count(self) -> int:
        """How many different hands can be dealt."""
        deck = len(self.deck)
        if self.plays == "two hole cards":
            return comb(deck, FULL_BOARD) * comb(deck - FULL_BOARD, self.hole_cards)
        return comb(deck, self.cards)

    def _problem(self) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", self.name) or self.name == ALL_VARIANTS:
            return "a name is a small letter and then up to 31 small letters, digits or hyphens"
        if self.plays not in get_args(Plays):
            return f"plays must be one of {', '.join(map(repr, get_args(Plays)))}"
        faces = self.faces
        if not isinstance(faces, range) or faces.step != 1 or faces.start < 0 or faces.stop > 13:
            return "faces must be a range within 0..12, such as range(4, 13)"
        if len(faces) < 5:
            return "the deck must have at least five faces"
        if not 1 <= self.hole_cards <= self.cards:
            return f"hole_cards must be from 1 to {self.cards}"
        match self.plays:
            case "any five" if not 5 <= self.cards <= 7:
                return "to play any five, a hand must have 5 to 7 cards"
            case "two hole cards" if not 2 <= self.hole_cards == self.cards - FULL_BOARD <= 6:
                return "to play two hole cards, a hand must be a board of 5 and 2 to 6 hole cards"
            case "different faces and suits" if not self.cards == self.hole_cards == len(SUITS):
                return "to play different faces and suits, cards and hole_cards must both be 4"
        return ""


def board_size(variant: Variant) -> int:
    return variant.cards - variant.hole_cards


def board_and_hole(
    variant: Variant, cards: Sequence[Card]
) -> tuple[Sequence[Card], Sequence[Card]]:
    return cards[: -variant.hole_cards], cards[-variant.hole_cards :]


def is_like_omaha(variant: Variant) -> bool:
    """Whether it matters which of a hand's cards are the board."""
    return variant.plays == "two hole cards"


def hand_sizes(variant: Variant) -> range:
    """How many cards a hand may have when it is judged, which may be before all are dealt."""
    fewest = FLOP + variant.hole_cards if is_like_omaha(variant) else min(5, variant.cards)
    return range(fewest, variant.cards + 1)


def board_sizes(variant: Variant) -> range:
    """The same for its board. Raises InputError if the variant has none."""
    if not board_size(variant):
        raise InputError(f"{variant.name} has no board")
    return range(max(1, hand_sizes(variant)[0] - variant.hole_cards), board_size(variant) + 1)


def has_the_rules_of(one: Variant, other: Variant) -> bool:
    """Whether they differ at most in the size of the board, as `six` does from `holdem`."""
    rules = attrgetter("ranking", "faces", "hole_cards", "plays")
    return bool(rules(one) == rules(other))


def in_deck(variant: Variant, cards: tuple[Card, ...]) -> tuple[Card, ...]:
    """The same cards. Raises InputError if the variant's deck lacks one."""
    if outside := [card for card in cards if face_of(card) not in variant.faces]:
        lowest, highest = (FACE_NAMES[variant.faces[end]] for end in (0, -1))
        deck = f"the deck of {variant.name}, which runs from the {lowest} to the {highest}"
        raise InputError(f"{card_name(outside[0])} is not in {deck}")
    return cards
