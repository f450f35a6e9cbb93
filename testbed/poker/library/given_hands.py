"""Reading hands as users give them: as texts, or as lists of cards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from testbed.model.cards import (
    DECK,
    Card,
    card_groups,
    card_name,
    count_cards,
    format_cards,
    spells_cards,
    words_of,
)
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.variant import (
    Variant,
)
from testbed.poker.rules.variants import BUILT_IN, HOLDEM
from testbed.util.errors import InputError
from testbed.util.files import located
from testbed.util.text import any_of, counted

#: Cards as a caller may give them: one text, or each card by its name or its number.
Given: TypeAlias = str | Iterable[str] | Iterable[Card]

_BITS = [1 << card for card in DECK]
_ON = re.compile(r"\bon\b", re.IGNORECASE)


class Table(NamedTuple):
    """Where hands meet. `name` and `deal` are as a file gives them."""

    name: str = ""
    deal: str = ""
    #: Not 0 for hands that were given together, as in one row. Each such set has its own number.
    group: int = 0
    #: The whole hands that a user asks to compare need not come from one deck.
    is_comparison: bool = False


#: The table of a hand that is in no pot, whatever its board.
ALONE = Table(group=-1, is_comparison=True)


@dataclass(slots=True)
class Hand:
    """A card is a byte, so that a million hands fit in memory."""

    cards: bytes
    #: The cards that are known to be the board, and those known to be hole cards, a bit for each.
    board: int
    hole: int
    table: Table | None
    seat: str = ""
    #: Its line or item in a file.
    place: int = 0


class HandReader:
    """Reads the hands of one variant. With a `board`, each is only a player's hole cards."""

    def __init__(self, variant: Variant, board: Given | None = None) -> None:
        self.variant, self.given_board = variant, ""
        self._sizes, self._board_is_apart = variant.play.hand_sizes, variant.play.board_is_apart
        self._board_sizes = variant.board_sizes if variant.board_size else range(0)
        self._has_short_deck = len(variant.deck) < len(DECK)
        # In a file, the same hole cards and boards come again and again.
        self._hole, self._board = lru_cache(1 << 13)(self._read_hole), lru_cache(self._read_board)
        if board is not None:
            with located("the board"):
                self.given_board = self._text(_listed(board))
                self._board(self.given_board)

    def compared(self, given: Sequence[Any]) -> list[Hand]:
        """The hands of one command or call. They may come in one list."""
        given = [*map(_listed, given)]
        if len(given) == 1 and isinstance(given[0], list) and is_list_of_hands(given[0]):
            given = [*map(_listed, given[0])]
        hands, table = [], Table(group=1, is_comparison=True)
        for number, each in enumerate(given, start=1):
            with located(f"hand {number}"):
                hands.append(self.hand(self._text(each), table))
        return hands

    def hand(
        self, text: str, table: Table | None, seat: str = "", place: int = 0, board: str = ""
    ) -> Hand:
        """The text is a whole hand, or `HOLE on BOARD`, or the hole cards for the `board`."""
        if "n" in text or "N" in text:
            text, *boards = text.split(" on ") if " on " in text else _ON.split(text)
            if len(boards) + bool(board) > 1:
                raise InputError("it has two boards")
            board = boards[0] if boards else board
        if board and self.given_board:
            raise InputError("it has a board of its own, so leave out --board")
        if board := board or self.given_board:
            (shared, board_bits), (own, hole_bits) = self._board(board), self._hole(text)
            if twice := board_bits & hole_bits:
                raise InputError(f"{card_name(twice.bit_length() - 1)} is on the board too")
            return Hand(shared + own, board_bits, hole_bits, table, seat, place)
        cards, groups = self._groups(text)
        if len(cards) > MOST_PLAYING and 1 < len(groups) < len(cards):
            self._require_one_player(cards, groups)
        if len(cards) not in self._sizes:
            raise InputError(self._wrong_count(cards))
        if not self._board_is_apart:
            return Hand(cards, 0, 0, table, seat, place)
        # People type the hole cards first, and programs list the board first. So a text is read
        # only if its groups can mean nothing but a board and then the hole cards.
        size = self.variant.hole_cards
        if (
            len(groups[0]) < self._board_sizes[0]
            or len(groups[0]) == size
            or len(groups[-1]) != size
        ):
            raise InputError(
                f"if the hole cards come first, write '{_written(cards[:size], cards[size:])}'. "
                f"If the board does, write '{_written(cards[-size:], cards[:-size])}'"
            )
        return Hand(cards, card_bits(cards[:-size]), card_bits(cards[-size:]), table, seat, place)

    def list_as_text(self, names: Sequence[str]) -> str:
        """A list of an Omaha hand's cards begins with the board. Its text has to say so."""
        text, hole = " ".join(names), self.variant.hole_cards
        if len(text) != 3 * len(names) - 1:  # some item may be a group of cards
            text = ",".join(names)
        if self._board_is_apart and len(names) in self._sizes and count_cards(text) == len(names):
            return f"{' '.join(names[-hole:])} on {' '.join(names[:-hole])}"
        return text

    def _text(self, given: object) -> str:
        if isinstance(given, str):
            return given
        if not isinstance(given, list):
            raise InputError(f"give cards as a text or a list, not as {given!r:.40}")
        are_names = all(isinstance(each, str) for each in given)
        return self.list_as_text(given if are_names else format_cards(given).split())

    def _groups(self, text: str) -> tuple[bytes, list[bytes]]:
        try:
            cards, groups = card_groups(text)
        except InputError:
            others = [word for word in islice(words_of(text), 30) if not spells_cards(word)]
            if others and count_cards(text[:1000]) in self._sizes:
                raise InputError(
                    f"{others[0]!r:.40} is no card, and stands beside a whole hand. If it is the "
                    "hand's value or name, remove it, or give it a column or a key of its own, as "
                    "under the header `cards,value`"
                ) from None
            raise
        if self._has_short_deck:
            self.variant.in_deck(tuple(cards))
        return cards, groups

    def _read_board(self, text: str) -> tuple[bytes, int]:
        if len(board := self._groups(text)[0]) not in self._board_sizes:
            sizes, name = any_of(self.variant.board_sizes), self.variant.name
            raise InputError(f"a board has {sizes} cards in {name}, not {len(board)}")
        return board, card_bits(board)

    def _read_hole(self, text: str) -> tuple[bytes, int]:
        hole, variant = self._groups(text)[0], self.variant
        if len(hole) != variant.hole_cards:
            fitting = (v for v in BUILT_IN if v.board_size and v.hole_cards == len(hole))
            said = f"{variant.name} has {counted(variant.hole_cards, 'hole card')}, not {len(hole)}"
            raise InputError(said + _did_you_mean(fitting))
        return hole, card_bits(hole)

    def _require_one_player(self, cards: bytes, groups: list[bytes]) -> None:
        """The way that cards are grouped may show that they are not one hand of this variant."""
        if not self._board_sizes:
            return
        size = self.variant.hole_cards
        holes = [group for group in groups if len(group) == size]
        board = b"".join(group for group in groups if len(group) != size)
        if len(holes) > 1 and len(groups) > 2 and (not board or len(board) in self._board_sizes):
            other = "the cards of several players"
            how = "give " + " ".join(f"'{_written(hole, board)}'" for hole in holes)
            how += " as separate hands"
        elif not self._board_is_apart and sorted(map(len, groups)) == [3, 4]:
            other = "four hole cards and a flop"
            how = f"give '{_written(*sorted(groups, key=len, reverse=True))}' with --variant omaha"
        else:
            return
        may_be_one = len(cards) in self._sizes and not self._board_is_apart
        as_one = f". If they are one hand, write '{format_cards(cards)}'" if may_be_one else ""
        raise InputError(f"these may be {other}. If so, {how}{as_one}")

    def _wrong_count(self, cards: bytes) -> str:
        variant, count = self.variant, len(cards)
        a_hand = f"a hand of {variant.name}" if variant != HOLDEM else "a hand"
        shown = f" in {format_cards(cards)!r}" if cards else ""
        said = f"{a_hand} has {any_of(self._sizes)} cards, but there are {count}{shown}"
        if self._board_sizes and count == variant.hole_cards:
            return f"{said}. Give the board too, with --board or as HOLE on BOARD"
        return said + _did_you_mean(each for each in BUILT_IN if each.cards == count > 7)


def is_list_of_hands(items: list[Any]) -> bool:
    """False for a list of cards, which is one hand."""
    first = next((item for item in items if not isinstance(item, str | None) or item), None)
    if isinstance(first, str):
        return len(first) > 3 and count_cards(first) > 1
    return isinstance(first, Iterable)


def card_bits(cards: Iterable[Card]) -> int:
    """An integer with one bit for each of the cards."""
    return sum(map(_BITS.__getitem__, cards))


def _listed(given: object) -> object:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given


def _written(hole: bytes, board: bytes) -> str:
    return f"{format_cards(hole)} on {format_cards(board) or 'BOARD'}"


def _did_you_mean(variants: Iterable[Variant]) -> str:
    return next((f". Did you mean --variant {variant.name}?" for variant in variants), "")
