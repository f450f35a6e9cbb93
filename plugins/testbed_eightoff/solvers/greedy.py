"""James Milton's greedy player: always the first move of a fixed list, and never a look ahead.

Each rule is a function that yields the moves that it allows. His description of his own player,
which is in Haskell, leaves room, and is read like this:

- Moves to the foundations come first, and the other rules follow in the order that he lists them.
- To reach a card for the foundations, it digs for the shallowest one that the free cells allow.
- It uncovers a card if that card would fit on the exposed card of another column.
- A move that repeats a position is skipped.
"""

from collections.abc import Iterator
from itertools import islice

import testbed
from testbed.games import Card
from testbed_eightoff import CELLS, COLUMNS, KING, PARENT, RANK, Limits, Move, Outcome, Position


@testbed.hookimpl
def eightoff_info() -> testbed.PluginInfo:
    return testbed.PluginInfo(
        "greedy", summary="Eight rules of thumb, with no look-ahead", revision="1"
    )


@testbed.hookimpl
def eightoff_solve(position: Position, limits: Limits) -> Outcome:
    moves = list(islice(play(position), limits.positions))
    return Outcome("solved" if position.after(*moves).won else "gave_up", moves)


def play(position: Position) -> Iterator[Move]:
    """One game, until no move is left."""
    seen = {position.shape}
    while choice := choose_move(position, seen):
        move, position = choice
        seen.add(position.shape)
        yield move


def choose_move(position: Position, seen: set[object]) -> tuple[Move, Position] | None:
    """The most preferred move that leads somewhere new. Otherwise a third of games never end."""
    for move in find_moves(position):
        if (after := position.after(move)).shape not in seen:
            return move, after
    return None


def find_moves(position: Position) -> Iterator[Move]:
    """The moves that the rules allow, in order of preference."""
    for rule in (
        to_foundations,
        dig_for_a_foundation_card,
        column_king_to_empty_column,
        cell_king_to_empty_column,
        cell_card_to_column,
        head_to_head,
        uncover_a_king,
        uncover_a_card_that_fits,
        empty_a_column,
    ):
        yield from rule(position)


def to_foundations(position: Position) -> Iterator[Move]:
    for place, card in position.exposed().items():
        if position.can_go_home(card):
            yield place + "h"


def dig_for_a_foundation_card(position: Position) -> Iterator[Move]:
    """The shallowest first, among those that the free cells can reach."""
    free = position.free_cells()
    for depth in range(1, len(free) + 1):
        for column, card in _at_depth(position, depth):
            if position.can_go_home(card):
                yield column + free[0]


def column_king_to_empty_column(position: Position) -> Iterator[Move]:
    return _king_to_empty_column(position, COLUMNS)


def cell_king_to_empty_column(position: Position) -> Iterator[Move]:
    return _king_to_empty_column(position, CELLS)


def cell_card_to_column(position: Position) -> Iterator[Move]:
    return _onto_parent(position, CELLS)


def head_to_head(position: Position) -> Iterator[Move]:
    return _onto_parent(position, COLUMNS)


def uncover_a_king(position: Position) -> Iterator[Move]:
    """A king is uncovered only when there is an empty column for it."""
    for column, card in _at_depth(position, 1):
        if RANK[card] == KING and position.empty_columns():
            yield from _to_cell(position, column)


def uncover_a_card_that_fits(position: Position) -> Iterator[Move]:
    heads = {card: column for column, card in _at_depth(position, 0)}
    for column, card in _at_depth(position, 1):
        if (parent := PARENT[card]) in heads and heads[parent] != column:
            yield from _to_cell(position, column)


def empty_a_column(position: Position) -> Iterator[Move]:
    """Move a column's only card to a cell, unless that card is a king."""
    for column, cards in zip(COLUMNS, position.columns, strict=True):
        if len(cards) == 1 and RANK[cards[0]] != KING:
            yield from _to_cell(position, column)


def _at_depth(position: Position, depth: int) -> Iterator[tuple[str, Card]]:
    """The cards that have `depth` others on top of them."""
    for column, cards in zip(COLUMNS, position.columns, strict=True):
        if depth < len(cards):
            yield column, cards[-1 - depth]


def _to_cell(position: Position, column: str) -> list[Move]:
    return [column + cell for cell in position.free_cells()[:1]]


def _king_to_empty_column(position: Position, sources: str) -> Iterator[Move]:
    for empty in position.empty_columns()[:1]:
        for place, card in position.exposed().items():
            if place in sources and RANK[card] == KING:
                yield place + empty


def _onto_parent(position: Position, sources: str) -> Iterator[Move]:
    heads = {card: column for column, card in _at_depth(position, 0)}
    for place, card in position.exposed().items():
        if place in sources and (parent := PARENT[card]) in heads:
            yield place + heads[parent]
