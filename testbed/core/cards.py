"""The one card type, parser and printer, shared by every suite.

A card is an integer 0..51, suit-major: `card % 13` is its face (0 the two, 12 the ace) and
`card // 13` its suit (clubs, diamonds, hearts, spades).
"""

import operator
import re
from collections.abc import Iterable
from typing import TypeAlias

from testbed.core.errors import InputError

Card: TypeAlias = int

DECK = range(52)
FACES = "23456789TJQKA"
SUITS = "cdhs"

_FACE_OF = {letter.lower(): face for face, letter in enumerate(FACES)} | {"10": FACES.index("T")}
_SUIT_OF = {sign: suit for signs in (SUITS, "♣♦♥♠", "♧♢♡♤") for suit, sign in enumerate(signs)}
# A suit sign may be followed by a variation selector, which asks for its text or emoji form.
_CARD = re.compile(f"(10|[2-9tjqka])([{''.join(_SUIT_OF)}])[\ufe0e\ufe0f]?")
# Quotes only ever wrap cards, so they can be treated as separators.
_TOKEN = re.compile("[^\\s,;\"'\u2018\u2019\u201c\u201d]+")


def face_of(card: Card) -> int:
    return card % 13


def suit_of(card: Card) -> int:
    return card // 13


def card_name(card: Card) -> str:
    return FACES[face_of(card)] + SUITS[suit_of(card)]


def format_cards(cards: Iterable[Card]) -> str:
    """Cards as the testbed prints them: `As Td 2c`."""
    return " ".join(map(card_name, checked_cards(cards)))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def spells_cards(token: str) -> bool:
    """Whether the token is one or more cards, and nothing else."""
    return not _CARD.sub("", token.lower())


def cards_in(text: str) -> set[Card]:
    """The cards that appear in some text, whatever else does."""
    return set(_found(text))


def _found(text: str) -> list[Card]:
    return [13 * _SUIT_OF[suit] + _FACE_OF[face] for face, suit in _CARD.findall(text.lower())]


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read distinct cards as people write them: `As`, `AS`, `10h`, `A♠`, apart or run together."""
    cards: list[Card] = []
    for token in tokens(text):
        if not spells_cards(token):
            raise InputError(
                f"unknown card {_shortened(token)!r}: write a face (2-9, T or 10, J, Q, K, A) "
                "and then a suit (c, d, h, s)"
            )
        for card in _found(token):
            if card in cards:
                spelling = "" if token == card_name(card) else f" ({_shortened(token)!r})"
                raise InputError(f"duplicate card {card_name(card)}{spelling}")
            cards.append(card)
    return tuple(cards)


def checked_cards(numbers: Iterable[Card]) -> tuple[Card, ...]:
    """The cards as plain integers. Raises InputError unless they are distinct and in 0..51."""
    cards: list[Card] = []
    for number in numbers:
        if isinstance(number, bool) or not hasattr(number, "__index__"):
            raise InputError(f"{number!r} is not a card number: cards are integers 0..51")
        card = operator.index(number)
        if card not in DECK:
            raise InputError(f"card number {card} is outside 0..51")
        if card in cards:
            raise InputError(f"duplicate card {card_name(card)} (number {card})")
        cards.append(card)
    return tuple(cards)


def _shortened(token: str) -> str:
    return token if len(token) <= 40 else token[:37] + "..."
