"""A function's calling convention: how it writes a card, takes a hand, and gives its answer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, get_args

from testbed.model.cards import DECK, FACES, SUITS, face_of, suit_of
from testbed.model.settings import Takes, Winners
from testbed.util.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from testbed.poker.rules.hands import Hands
    from testbed.poker.rules.variant import Variant

#: In a row that is a table, the cards of a seat that has no player.
EMPTY = len(DECK)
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
_PAIRS = ("(8, 3)", "(10, 4)")


@dataclass(frozen=True)
class Convention:
    """The fields are those of `PluginOptions`."""

    cards: str = "Ts"
    takes: Takes = "list"
    compares: bool = False
    winners: Winners | None = None
    make_card: str = ""
    value: str = ""

    def __post_init__(self) -> None:
        _deck_like(self.cards)
        if self.value and not re.fullmatch(r"\w+(\.\w+)*", self.value):
            raise InputError(
                f"value must be a name, such as rank or hand.rank, not {self.value!r:.40}"
            )
        if conflict := _conflict(self.takes, self.compares, self.winners):
            raise InputError(f"{conflict} cannot be used together")

    @cached_property
    def deck(self) -> Sequence[str | int | tuple[int, int]]:
        """The function's own card for each card number."""
        return _deck_like(self.cards)

    def arguments(
        self, calls: Hands, variant: Variant, own_deck: Sequence[Any] = ()
    ) -> Iterator[tuple[Any, ...]]:
        """For each row: one hand, two if it compares, or a table. An array is one call for all.

        `own_deck` has the cards that `make_card` made.
        """
        import numpy as np  # late, since the host process reads conventions too

        deck = own_deck or self.deck
        if self.takes == "array":
            return iter([(np.array(deck).take(calls, axis=0),)])
        if self.winners:
            return (self._of_a_table(row, variant, deck) for row in calls.tolist())
        hands = np.hsplit(np.fromiter(deck, object).take(calls), 2 if self.compares else 1)
        columns = [each for hand in hands for each in self._of_one_hand(hand, variant.hole_cards)]
        return zip(*columns, strict=True)

    def _of_a_table(self, row: list[int], variant: Variant, deck: Sequence[Any]) -> tuple[Any, ...]:
        cards, size = [deck[card] for card in row if card != EMPTY], variant.hole_cards
        board = cards[: variant.board_size]
        holes = [cards[start : start + size] for start in range(len(board), len(cards), size)]
        if self.takes == "hole-board":
            return holes, board
        hands = [board + hole for hole in holes]
        return (hands if self.takes == "list" else [" ".join(map(str, each)) for each in hands],)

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
            case _:  # hole-board. A hand's hole cards come after its board
                return [own[:, -hole_cards:].tolist(), own[:, :-hole_cards].tolist()]


def common_conventions(card_makers: Sequence[str] = ()) -> list[Convention]:
    """With plain cards, and with those from each of the `card_makers`."""
    makers, winners = dict.fromkeys(["", *card_makers]), (None, *get_args(Winners))
    return [
        Convention(cards, takes, compares, form, maker)
        for maker, form, compares, takes in product(makers, winners, (False, True), get_args(Takes))
        if not _conflict(takes, compares, form) and not (maker and takes == "text")
        for cards in _spellings_for(takes, maker)
    ]


def _spellings_for(takes: Takes, card_maker: str) -> Iterable[str]:
    if takes == "array" and not card_maker:
        return NUMBERINGS
    return _COMMON_SPELLINGS if takes == "text" else (*_COMMON_SPELLINGS, *_PAIRS)


def _conflict(takes: Takes, compares: bool, winners: Winners | None) -> str:
    if winners and (compares or takes in ("arguments", "array")):
        return f"--winners and {'--compares' if compares else f'--takes {takes}'}"
    return "--compares and --takes array" if compares and takes == "array" else ""


def _deck_like(sample: str) -> Sequence[str | int | tuple[int, int]]:
    if sample in NUMBERINGS:
        return NUMBERINGS[sample]
    if found := re.fullmatch(r"[(\[]?(8|10), *([34])[)\]]?", sample):
        two, clubs = int(found[1]) - FACES.index("T"), int(found[2]) - SUITS.index("s")
        return [(two + face_of(card), clubs + suit_of(card)) for card in DECK]
    for pattern, step in ((_TEN + _BETWEEN + _SPADES, 1), (_SPADES + _BETWEEN + _TEN, -1)):
        if found := re.fullmatch(pattern, sample):
            every = product(_SUITS_LIKE[found["spades"]], _FACES_LIKE[found["ten"]])
            return [found["between"].join((face, suit)[::step]) for suit, face in every]
    raise InputError(
        f"cards cannot be {sample!r:.40}. Give the ten of spades as the function writes it, such "
        "as Ts, 10s, TS, ST, 10♠, (8, 3) or (10, 4); or, for the numbers 0..51, suit-major or "
        "face-major"
    )
