"""A function's calling convention: how it writes a card, and how it takes a hand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, get_args

from testbed.model.cards import DECK, FACES, SUITS, face_of, suit_of
from testbed.model.settings import Takes
from testbed.util.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from testbed.poker.rules.hands import Hands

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

    def arguments(self, calls: Hands, hole_cards: int) -> Iterator[tuple[Any, ...]]:
        """For each row, which is one hand, or if it compares, two hands one after the other."""
        import numpy as np  # late, since the host process reads conventions too

        own = np.array(self.deck, dtype=object).take(calls)
        hands = np.hsplit(own, 2 if self.compares else 1)
        columns = [each for hand in hands for each in self._of_one_hand(hand, hole_cards)]
        return zip(*columns, strict=True)

    def differences(self, other: Convention) -> int:
        return sum(a != b for a, b in zip(astuple(self), astuple(other), strict=True))

    def _of_one_hand(self, own: NDArray[Any], hole_cards: int) -> list[list[Any]]:
        """For each argument that a hand becomes, its value in every call."""
        match self.takes:
            case "list":
                return [own.tolist()]
            case "arguments":
                return list(own.T.tolist())
            case "text":
                return [[" ".join(map(str, cards)) for cards in own.tolist()]]
            case "hole-board":  # a hand's hole cards come after its board
                return [own[:, -hole_cards:].tolist(), own[:, :-hole_cards].tolist()]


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
