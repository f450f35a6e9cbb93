"""Boards as text. They are written as fc-solve reads them, and read in any of board_layouts.py."""

import re
from collections.abc import Iterable

from testbed import InputError, format_cards, parse_cards
from testbed.games import DECK, Card, card_name, located
from testbed_eightoff.board_layouts import DEALT_ROWS, Pile, piles_of
from testbed_eightoff.rules import CELLS, COLUMNS, RANK, SUIT, Position

_SUITS = "CDHS"
_RANKS = "0A23456789TJQK"
_FREECELL_COLUMNS = [6, 6, 6, 6, 7, 7, 7, 7]

_FOUNDATION = re.compile(rf"([{_SUITS}])-?(1[0-3]|[1{_RANKS}])")
_ACE_AS_ONE = re.compile(r"(?<!\d)1(?!\d)")
_EMPTY = re.compile(r"[-*\u2013\u2014]+")


def format_board(position: Position) -> str:
    """Text that fc-solve reads."""
    lines = [
        " ".join(["Freecells:", *(_names([c]) if c is not None else "-" for c in position.cells)])
    ]
    if position.score:
        home = (f"{_SUITS[suit]}-{_RANKS[n]}" for suit, n in enumerate(position.foundations))
        lines.insert(0, " ".join(["Foundations:", *home]))
    # A colon keeps an empty column from looking like a blank line.
    start = "" if all(position.columns) else ": "
    return "\n".join([*lines, *(f"{start}{_names(cards)}".strip() for cards in position.columns)])


def parse_board(text: str, place: str = "the board") -> Position:
    """Read fc-solve's text, a printed board or JSON. Errors start with `place`, and say where."""
    board = _Board()
    for pile in piles_of(text, place):
        with located(f"{place}, {pile.where}"):
            board.read(pile)
    if not board.found_on and not any(board.foundations):
        raise InputError(f"{place} holds no cards")
    for card, where in board.found_on.items():
        if RANK[card] <= board.foundations[SUIT[card]]:
            home = board.headings["foundations"]
            raise InputError(
                f"{place}, {where}: {card_name(card)} is also on its foundation, on {home}"
            )
    if missing := board.missing():
        verb = "is" if len(missing) == 1 else "are"
        raise InputError(f"{place}: {format_cards(missing)} {verb} missing{board.short_pile()}")
    columns = tuple(board.columns.get(column, ()) for column in range(len(COLUMNS)))
    if sorted(map(len, columns)) == _FREECELL_COLUMNS and len(board.cells) < len(CELLS):
        raise InputError(
            f"{place} looks like a FreeCell deal, and the rules here are Eight Off's. To play it "
            f"by those, show all eight cells, with the line `Freecells:{' -' * len(CELLS)}`"
        )
    cells = (*board.cells, *[None] * (len(CELLS) - len(board.cells)))
    return Position(columns, cells, tuple(board.foundations))


def _names(cards: Iterable[Card]) -> str:
    return format_cards(cards).upper()


def _parse_word(word: str) -> tuple[Card, ...]:
    if _EMPTY.fullmatch(word):
        return ()
    try:
        return parse_cards(_ACE_AS_ONE.sub("A", word))
    except InputError:
        return parse_cards(word)  # so that the error quotes what was typed


class _Board:
    def __init__(self) -> None:
        self.foundations = [0] * len(_SUITS)
        self.cells: list[Card | None] = []
        self.columns: dict[int, tuple[Card, ...]] = {}
        # Where the text gave each of these, for messages.
        self.headings: dict[str, str] = {}
        self.column_on: dict[int, str] = {}
        self.found_on: dict[Card, str] = {}

    def read(self, pile: Pile) -> None:
        if pile.kind == "column":
            self._read_column(pile)
            return
        if pile.kind in self.headings:
            raise InputError(f"the {pile.kind} were already given, on {self.headings[pile.kind]}")
        self.headings[pile.kind] = pile.where
        if pile.kind == "foundations":
            self._read_foundations(map(str.upper, pile.words))
            return
        for word in pile.words:
            self.cells += self._cards(word, pile.where) or [None]
            if len(self.cells) > len(CELLS):
                raise InputError(f"there are only {len(CELLS)} cells")

    def _read_column(self, pile: Pile) -> None:
        if len(self.columns) == len(COLUMNS):
            hint = "" if "cells" in self.headings else ". Start the line of cells with Freecells:"
            raise InputError(f"this is a ninth column, and there are {len(COLUMNS)}{hint}")
        column = max(self.columns, default=-1) + 1 if pile.column is None else pile.column
        if column not in range(len(COLUMNS)):
            raise InputError(f"columns are numbered 1 to {len(COLUMNS)}, not {column + 1}")
        if column in self.columns:
            raise InputError(f"column {column + 1} was already given, on {self.column_on[column]}")
        self.column_on[column] = pile.where
        self.columns[column] = tuple(c for w in pile.words for c in self._cards(w, pile.where))

    def _cards(self, word: str, where: str) -> tuple[Card, ...]:
        cards = _parse_word(word)
        for card in cards:
            if card in self.found_on:
                raise InputError(f"{card_name(card)} is repeated; it is on {self.found_on[card]}")
            self.found_on[card] = where
        return cards

    def _read_foundations(self, tokens: Iterable[str]) -> None:
        given = set()
        for token in tokens:
            if not (found := _FOUNDATION.fullmatch(token)):
                raise InputError(f"{token[:20]!r} is not a foundation: write H-5, C-A or S-0")
            suit, rank = _SUITS.index(found[1]), found[2]
            if suit in given:
                raise InputError(f"the foundation {found[1]} is given twice")
            given.add(suit)
            self.foundations[suit] = int(rank) if rank.isdigit() else _RANKS.index(rank)

    def missing(self) -> list[Card]:
        away = (card for card in DECK if RANK[card] > self.foundations[SUIT[card]])
        return [card for card in away if card not in self.found_on]

    def short_pile(self) -> str:
        """The end of a message that says which pile of a new deal lacks a card.

        It is empty in mid-game, when a card could be missing from anywhere.
        """
        columns = {column: cards for column, cards in self.columns.items() if cards}
        if any(self.foundations) or any(len(cards) > DEALT_ROWS for cards in columns.values()):
            return ""
        if len(columns) < len(COLUMNS):
            return f"; there are only {len(columns)} columns"
        for column, cards in columns.items():
            if len(cards) < DEALT_ROWS:
                return f"; {self.column_on[column]} has only {len(cards)} cards"
        where = self.headings.get("cells")
        return f"; see the cells on {where}" if where else "; there is no Freecells: line"
