"""A function's calling convention: how it writes a card, and how it takes a hand."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import product
from typing import Any, get_args

from testbed.core.cards import DECK, FACES, SUITS, Card, face_of, suit_of
from testbed.core.errors import InputError
from testbed.core.settings import Takes

NUMBERINGS = {
    "suit-major": list(DECK),
    "face-major": [len(SUITS) * face_of(card) + suit_of(card) for card in DECK],
}

_SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
# Each way to write all the faces, by its ten; and all the suits, by its spades.
_FACES_LIKE = {"T": FACES, "t": FACES.lower(), "10": [face.replace("T", "10") for face in FACES]}
_SUITS_LIKE = {
    suits[-1]: suits
    for suits in (
        *(SUITS, SUITS.upper(), "♣♦♥♠", "♧♢♡♤", [f"{sign}\ufe0f" for sign in "♣♦♥♠"]),
        *([*map(case, _SUIT_NAMES)] for case in (str.lower, str.title, str.upper)),
    )
}
_TEN, _SPADES = f"(?P<ten>{'|'.join(_FACES_LIKE)})", f"(?P<spades>{'|'.join(_SUITS_LIKE)})"
_BETWEEN = "(?P<between>[-_ :,]?|[_ ]of[_ ])"
_COMMON_SPELLINGS = ("Ts", "10s", "TS", "10S", "ts", "ST", "sT", "S10", "T♠", "10♠", *NUMBERINGS)


@dataclass(frozen=True)
class Convention:
    """The fields are those of `PluginOptions`."""

    cards: str = "Ts"
    takes: Takes = "list"
    compares: bool = False

    def __post_init__(self) -> None:
        _deck_like(self.cards)

    @cached_property
    def deck(self) -> Sequence[str | int]:
        """The function's own card for each card number."""
        return _deck_like(self.cards)

    def arguments(self, cards: Sequence[Card], hole_cards: int) -> tuple[Any, ...]:
        """For one call: of one hand, or if it compares, of two hands one after the other."""
        own = [self.deck[card] for card in cards]
        if self.compares:
            first, second = own[: len(own) // 2], own[len(own) // 2 :]
            return (*self._hand(first, hole_cards), *self._hand(second, hole_cards))
        return self._hand(own, hole_cards)

    def differences(self, other: "Convention") -> int:
        return sum(a != b for a, b in zip(astuple(self), astuple(other), strict=True))

    def _hand(self, own: list[str | int], hole_cards: int) -> tuple[Any, ...]:
        match self.takes:
            case "list":
                return (own,)
            case "arguments":
                return tuple(own)
            case "text":
                return (" ".join(map(str, own)),)
            case "hole-board":  # a hand's hole cards come after its board
                return own[-hole_cards:], own[:-hole_cards]


def common_conventions() -> list[Convention]:
    every = product((False, True), get_args(Takes), _COMMON_SPELLINGS)
    return [Convention(cards, takes, compares) for compares, takes, cards in every]


def _deck_like(sample: str) -> Sequence[str | int]:
    if sample in NUMBERINGS:
        return NUMBERINGS[sample]
    for pattern, step in ((_TEN + _BETWEEN + _SPADES, 1), (_SPADES + _BETWEEN + _TEN, -1)):
        if found := re.fullmatch(pattern, sample):
            every = product(_SUITS_LIKE[found["spades"]], _FACES_LIKE[found["ten"]])
            return [found["between"].join((face, suit)[::step]) for suit, face in every]
    raise InputError(
        f"cards cannot be {sample!r:.40}. Give the ten of spades as the function writes it, such "
        "as Ts, 10s, TS, ST or 10♠; or, for the numbers 0..51, suit-major or face-major"
    )
