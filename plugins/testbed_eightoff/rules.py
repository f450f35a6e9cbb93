"""The rules of Eight Off: the deals, and the moves. Read `_play` first.

There are eight columns, eight cells and four foundations. Columns build down in suit, and only a
king fills an empty one. A cell holds any one card. A foundation goes up in suit from the ace, and
gives nothing back. One card moves at a time.

A move is its source and then its destination, as fc-solve writes them: `1a`, `a3`, `3h`.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from testbed import InputError, parse_cards
from testbed.games import DECK, Card, card_name, face_of, suit_of

Move: TypeAlias = str

COLUMNS = "12345678"
CELLS = "abcdefgk"  # fc-solve's letters. The eighth is not h, since that stands for home
HOME = "h"

ACE, KING = 1, 13
RANK = tuple((face_of(card) + 1) % 13 + 1 for card in DECK)
SUIT = tuple(suit_of(card) for card in DECK)
#: The only card that a card may be put on: the next higher of its suit. A king has none.
PARENT = tuple(
    None if RANK[card] == KING else 13 * SUIT[card] + (face_of(card) + 1) % 13 for card in DECK
)

Piles: TypeAlias = dict[str, list[Card]]

#: Above this, programs number their deals differently.
LAST_NUMBERED = 32_000

_NEW_PACK = parse_cards(" ".join(face + suit for face in "A23456789TJQK" for suit in "cdhs"))


class IllegalMove(InputError):
    """`number` counts from 1 among the moves given."""

    def __init__(self, number: int, move: object, reason: str) -> None:
        super().__init__(number, move, reason)
        self.number, self.move, self.reason = number, move, reason

    def __str__(self) -> str:
        return f"move {self.number} ({self.move!s:.20}) is illegal: {self.reason}"


class _Refused(Exception):
    pass


@dataclass(frozen=True)
class Position:
    """Eight columns with the exposed card last, eight cells, and how many cards each suit has home.

    Cards are the testbed's 0..51, and suits are in its order: clubs, diamonds, hearts, spades.
    """

    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...]
    foundations: tuple[int, ...] = (0, 0, 0, 0)

    @property
    def score(self) -> int:
        return sum(self.foundations)

    @property
    def won(self) -> bool:
        return self.score == len(DECK)

    @property
    def shape(self) -> object:
        """Equal for positions that differ only in the order of their columns and of their cells."""
        return frozenset(self.columns), frozenset(self.cells)

    def exposed(self) -> dict[str, Card]:
        """The cards that can be picked up, by place."""
        heads = {
            name: cards[-1] for name, cards in zip(COLUMNS, self.columns, strict=True) if cards
        }
        held = {name: c for name, c in zip(CELLS, self.cells, strict=True) if c is not None}
        return heads | held

    def free_cells(self) -> list[str]:
        return [name for name, card in zip(CELLS, self.cells, strict=True) if card is None]

    def empty_columns(self) -> list[str]:
        return [name for name, cards in zip(COLUMNS, self.columns, strict=True) if not cards]

    def can_go_home(self, card: Card) -> bool:
        return RANK[card] == self.foundations[SUIT[card]] + 1

    def moves(self) -> Iterator[Move]:
        """The legal moves. Of several free cells or empty columns, only the first is offered."""
        exposed, free, empty = self.exposed(), self.free_cells(), self.empty_columns()
        column_of = {card: name for name, card in exposed.items() if name in COLUMNS}
        for source, card in exposed.items():
            if self.can_go_home(card):
                yield source + HOME
            if (parent := PARENT[card]) in column_of:
                yield source + column_of[parent]
            if RANK[card] == KING and empty:
                yield source + empty[0]
            if source in COLUMNS and free:
                yield source + free[0]

    def after(self, *moves: Move) -> "Position":
        """Raises IllegalMove, naming the first move that is."""
        return replay(self, moves)[0]


def replay(position: Position, moves: Iterable[Move]) -> tuple[Position, list[Move]]:
    """Where the moves lead, and the same moves with each run spelt out card by card."""
    piles: Piles = dict(zip(COLUMNS, map(list, position.columns), strict=True))
    for name, card in zip(CELLS, position.cells, strict=True):
        piles[name] = [] if card is None else [card]
    foundations, singles = list(position.foundations), []

    for number, move in enumerate(moves, start=1):
        try:
            for single in _single_moves(piles, move):
                _play(piles, foundations, single[0], single[1])
                singles.append(single)
        except _Refused as refusal:
            raise IllegalMove(number, move, str(refusal)) from None

    columns = tuple([tuple(piles[name]) for name in COLUMNS])
    cells = tuple([piles[name][0] if piles[name] else None for name in CELLS])
    return Position(columns, cells, tuple(foundations)), singles


def place_name(place: str) -> str:
    return "foundation" if place == HOME else f"{'cell' if place in CELLS else 'column'} {place}"


def _play(piles: Piles, foundations: list[int], source: str, destination: str) -> None:
    if not piles[source]:
        raise _Refused(f"{place_name(source)} is empty")
    card = piles[source][-1]

    if destination == HOME:
        if RANK[card] != foundations[SUIT[card]] + 1:
            raise _Refused(f"{card_name(card)} is not the next card of its foundation")
        foundations[SUIT[card]] += 1
        piles[source].pop()
        return

    pile = piles[destination]
    if destination in CELLS:
        if pile:
            raise _Refused(f"cell {destination} already holds {card_name(pile[0])}")
    elif not pile:
        if RANK[card] != KING:
            raise _Refused(f"only a king may fill an empty column, not {card_name(card)}")
    elif pile[-1] != PARENT[card]:
        raise _Refused(f"{card_name(card)} does not go on {card_name(pile[-1])}")
    pile.append(piles[source].pop())


_SINGLE = {a + b: (a + b,) for a in COLUMNS + CELLS for b in COLUMNS + CELLS + HOME}
# Between columns a move may be a run. Its length may follow, in hexadecimal: `12v3`.
_BETWEEN_COLUMNS = {
    a + b + (f"v{length:x}" if length else ""): length
    for a in COLUMNS
    for b in COLUMNS
    for length in range(KING + 1)
}


def _single_moves(piles: Piles, move: Move) -> Iterable[Move]:
    """Moving a run is shorthand: its upper cards wait in free cells while its lowest one moves."""
    if type(move) is str and move in _BETWEEN_COLUMNS:
        source, destination = move[0], move[1]
        length = _BETWEEN_COLUMNS[move] or _length_that_fits(piles[source], piles[destination])
        if length > max(1, len(piles[source])):
            raise _Refused(f"column {source} does not have {length} cards")
        free = [name for name in CELLS if not piles[name]][: length - 1] if length > 1 else []
        if len(free) < length - 1:
            raise _Refused(f"a run of {length} needs {length - 1} free cells, not {len(free)}")
        lifting = [source + cell for cell in free]
        return [*lifting, source + destination, *(cell + destination for cell in reversed(free))]
    if type(move) is str and move in _SINGLE:
        return _SINGLE[move]
    if type(move) is str and move.startswith(HOME):
        raise _Refused("a foundation gives nothing back")
    raise _Refused("a move is a source (1-8, a-g, k) and then a destination (those, or h)")


def _length_that_fits(source: list[Card], destination: list[Card]) -> int:
    """At most one card of a run fits a given column. If none does, the move is of one card."""
    wanted, length = destination[-1] if destination else None, 1
    while length <= len(source) and PARENT[source[-length]] != wanted:
        if length == len(source) or source[-length - 1] != PARENT[source[-length]]:
            return 1
        length += 1
    return length


def numbered_deal(number: int) -> Position:
    """Deal 1..32000, as fc-solve numbers them. So does PySolFC, which calls the last ms32000."""
    if not 1 <= number <= LAST_NUMBERED:
        raise InputError(f"deals are numbered 1 to {LAST_NUMBERED}, so there is no deal {number}")
    pack, dealt, state = list(_NEW_PACK), [], number
    while pack:
        state = _next_state(state)
        place = (state >> 16) % len(pack)
        dealt.append(pack[place])
        pack[place] = pack[-1]
        pack.pop()
    return _laid_out(dealt)


def number_of(position: Position) -> int | None:
    """The number of the deal that starts in this position, if there is one."""
    for number in range(1, LAST_NUMBERED + 1):
        first = _NEW_PACK[(_next_state(number) >> 16) % len(_NEW_PACK)]  # quicker than dealing
        if position.columns[0][:1] == (first,):
            deal = numbered_deal(number)
            if deal.columns == position.columns and {*deal.cells} == {*position.cells}:
                return number
    return None


def _next_state(state: int) -> int:
    """The generator of Microsoft's C library."""
    return (214013 * state + 2531011) % 2**31


def random_deal(seed: int, number: int = 1) -> Position:
    """A seed stands for a series of independent, uniform deals. This makes one of them."""
    # Unlike `shuffle`, `random` is promised to give the same numbers in every version of Python.
    draw = random.Random(f"eightoff {seed} {number}").random
    return _laid_out(sorted(DECK, key=lambda _: draw()))


def _laid_out(cards: Sequence[Card]) -> Position:
    """Six rows across the columns, and the last four cards in every other cell."""
    columns = tuple([tuple(cards[column:48:8]) for column in range(8)])
    return Position(columns, tuple([held for card in cards[48:] for held in (card, None)]))
