"""The one card type, parser and printer, shared by every suite.

A card is an integer 0..51, suit-major: `card % 13` is its face (0 the two, 12 the ace) and
`card // 13` its suit (clubs, diamonds, hearts, spades).
"""

import operator
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product, repeat
from typing import TypeAlias

from testbed.util.errors import InputError

Card: TypeAlias = int

DECK = range(52)
FACES = "23456789TJQKA"
SUITS = "cdhs"
FACE_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)

_FACE_OF = {word: n for words in (FACES.lower(), FACE_NAMES) for n, word in enumerate(words)}
_FACE_OF |= {"10": FACES.index("T"), "deuce": 0}
_SUIT_WORDS = ("club", "diamond", "heart", "spade")
_SUIT_OF = {
    word: n for words in (SUITS, "♣♦♥♠", "♧♢♡♤", _SUIT_WORDS) for n, word in enumerate(words)
} | {"❤": SUITS.index("h")}
# Unicode has a row of 16 for each suit, from spades down. The ace is at 1, and a knight at 12.
_PICTURES = {
    chr(0x1F0D0 - 16 * suit + column): 13 * suit + face
    for suit in range(len(SUITS))
    for face, column in enumerate((*range(2, 12), 13, 14, 1))
}

# No letter is both a face and a suit, so either may come first. A sign may be followed by a
# variation selector, which asks for its text or emoji form.
_FACE, _SUIT = "(?:[2-9tjqka]|10)", "[cdhs♣♦♥♠♧♢♡♤❤][\ufe0e\ufe0f]?"
_IN_WORDS = f"(?:{'|'.join(_FACE_OF)})[ \xa0_]+of[ \xa0_]+(?:{'|'.join(_SUIT_WORDS)})s?"
_ONE_CARD = (
    f"(?:{_FACE}{_SUIT}|{_SUIT}{_FACE})(?![er])"  # not the start of "ace" or "three"
    f"|[{''.join(_PICTURES)}][\ufe0e\ufe0f]?|{_IN_WORDS}"
)
# A dash separates only whole cards, as in Jh-7s-7d. Word processors turn it into an en dash.
_DASH = "[-\u2013]"
_CARD = f"(?:{_ONE_CARD})(?:{_DASH}(?={_ONE_CARD}))?"
_SPACED_DASH = re.compile(rf"(?<=\S) +{_DASH} +(?=\S)")
# Quotes and brackets only ever wrap cards, so they can be treated as separators.
_PUNCTUATION = r",;|\t\[\](){}\"'\u2018\u2019\u201c\u201d"
_BETWEEN_GROUPS = re.compile(f"[{_PUNCTUATION}]+|  +")
_NOT_ONLY_SPACES = re.compile(f"[-\u2013{_PUNCTUATION}fF]")  # only a card in words has an f
_CARD_OR_OTHER = re.compile(rf"{_CARD}|\S")
_NEXT_CARD = re.compile(rf"[\s{_PUNCTUATION}]*+(?ai:{_CARD})[\s{_PUNCTUATION}]*")
_WORD = re.compile(rf"(?ai:{_IN_WORDS})(?!\w)|[^\s{_PUNCTUATION}]+")
_CARD_NAMED = {face + suit: card for card, (suit, face) in enumerate(product(SUITS, FACES))}
_NO_CARD = len(DECK)
_LONG_TEXT = 2000  # longer than the whole deck in words


def face_of(card: Card) -> int:
    return card % 13


def suit_of(card: Card) -> int:
    return card // 13


def card_name(card: Card) -> str:
    return FACES[face_of(card)] + SUITS[suit_of(card)]


def format_cards(cards: Iterable[Card]) -> str:
    """Cards as the testbed prints them: `As Td 2c`."""
    return " ".join(map(card_name, checked_cards(cards)))


def words_of(text: str) -> Iterator[str]:
    """What stands between the separators. `Ten of Spades` is one word."""
    return (word[0] for word in _WORD.finditer(_SPACED_DASH.sub(",", text)))


def spells_cards(text: str) -> bool:
    """Whether the text is one or more cards, and nothing else."""
    return _NEXT_CARD.match(text) is not None and not _NEXT_CARD.sub("", text)


def count_cards(text: str) -> int:
    """How many cards it has. Words that are not wholly cards do not count."""
    return sum(_NEXT_CARD.subn("", word)[1] for word in words_of(text) if spells_cards(word))


def parse_cards(text: str | Iterable[str]) -> tuple[Card, ...]:
    """Read distinct cards as people write them, apart or run together, or from a list of texts.

    >>> parse_cards("[As 10H] ♦2, Ace of Clubs") == parse_cards(["🂡", "Th", "D2", "A♣"])
    True
    """
    if not isinstance(text, str):
        texts = list(text) if isinstance(text, Iterable) else [text]
        if others := [each for each in texts if not isinstance(each, str)]:
            raise InputError(f"cards to parse must be text, such as 'As', not {others[0]!r:.40}")
        text = ",".join(texts)
    return tuple(card_groups(text)[0])


def card_groups(text: str) -> tuple[bytes, list[bytes]]:
    """A text's distinct cards, a byte each; and the same cards in the groups that the text shows.

    Groups end at the strongest separator that the text has: punctuation or a wide gap, or else a
    space, or else a dash. Cards that all stand apart may be given as one group.
    """
    if len(text) > _LONG_TEXT:  # find any error before making a list of all that it holds
        _require_cards(text)
    # Most texts have the names that we print, all apart or all run together, and need no search.
    if (are_apart := text[2:3] == " ") or (len(text) % 2 == 0 and text.isalnum()):
        names = text.split(" ") if are_apart else map(operator.add, text[::2], text[1::2])
        cards = bytes(map(_CARD_NAMED.get, names, repeat(_NO_CARD)))
        if _NO_CARD not in cards and len(set(cards)) == len(cards):
            return cards, [cards]
    is_plain = "  " not in text and not _NOT_ONLY_SPACES.search(text)
    try:
        groups = [*map(_cards_of, text.split())] if is_plain else _groups(text)
    except KeyError:
        _require_cards(text)  # it passes only if a wide gap was within a card's name
        groups = [*map(_cards_of, words_of(text))]
    cards = b"".join(groups)
    if len(set(cards)) < len(cards):
        _require_cards(text)
    return cards, groups


def _groups(text: str) -> list[bytes]:
    """Raises KeyError if the text is not cards."""
    has_dash = "-" in text or "\u2013" in text
    parts = _BETWEEN_GROUPS.split(_SPACED_DASH.sub(",", text) if has_dash else text)
    groups = [*filter(None, map(_cards_of, parts))]
    if len(groups) != 1:
        return groups
    words = [*words_of(text)]  # brackets round the whole text separate nothing
    return [*map(_cards_of, words if words[1:] else re.split(_DASH, words[0]))]


@lru_cache(1 << 13)  # enough for every two cards, in either order
def _cards_of(text: str) -> bytes:
    """Raises KeyError if it has anything but cards and spaces."""
    return bytes(map(_card, _CARD_OR_OTHER.findall(text.lower())))


@lru_cache(1 << 10)
def _card(spelling: str) -> Card:
    letters = re.sub(f"[\ufe0e\ufe0f]|{_DASH}", "", spelling).replace("10", "t")
    if len(letters) < 2:
        return _PICTURES[letters]
    words = letters.removesuffix("s").replace("_", " ").split() if letters[2:] else [*letters]
    first, last = words[0], words[-1]
    face, suit = (last, first) if first in _SUIT_OF else (first, last)
    return 13 * _SUIT_OF[suit] + _FACE_OF[face]


def _require_cards(text: str) -> None:
    """Name the first word that is not cards, or that repeats one."""
    seen = set()
    for word in words_of(text):
        shown = repr(word if len(word) <= 40 else word[:37] + "...")
        if not spells_cards(word):
            are_numbers = word.isdigit() and not any(map(spells_cards, islice(words_of(text), 99)))
            cause = "programs number the cards in different ways, so " if are_numbers else ""
            raise InputError(
                f"unknown card {shown}: {cause}write a face (2-9, T or 10, J, Q, K, A) and then a "
                "suit (c, d, h, s)"
            )
        for card in (_card(found[0]) for found in _CARD_OR_OTHER.finditer(word.lower())):
            if card in seen:
                spelling = "" if word == card_name(card) else f" ({shown})"
                raise InputError(f"duplicate card {card_name(card)}{spelling}")
            seen.add(card)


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
