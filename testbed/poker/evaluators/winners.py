"""The tables that a function with `--winners` is given, and the seats that it names.

A table is a row: the board, and then the hole cards of each seat. The empty seats come last, and
hold EMPTY. A set of winners is an integer with one bit for each seat.
"""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import format_cards
from testbed.model.findings import Fault, Finding
from testbed.model.settings import Winners
from testbed.poker.evaluators.convention import EMPTY
from testbed.poker.rules.hands import Hands, Indexes
from testbed.poker.rules.variant import Variant
from testbed.util.text import listing

# Winners' shares may differ by this factor through rounding, or else by a pot's odd chips.
_EQUAL_SHARES = 1.1
_RULES: Mapping[Winners, str] = {
    "indexes": "It must return the index of each winner, from 0",
    "flags": "It must return a flag or a share for each hand, which is the same for all winners",
}


def with_empty_seats(variant: Variant, cards: Hands, players: NDArray[Any] | int) -> Hands:
    """Tables of so many players. Each row of `cards` has at least their cards, board first."""
    width = variant.board_size + variant.hole_cards * variant.seats
    ends = variant.board_size + variant.hole_cards * np.reshape(players, (-1, 1))
    padded = np.pad(cards, ((0, 0), (0, width - cards.shape[1])))
    return np.where(np.arange(width) < ends, padded, EMPTY).astype(np.uint8)


def from_dealt(variant: Variant, dealt: Hands) -> Hands:
    """From the rows of `dealing.deal_table_series`, which begin with their number of players."""
    return with_empty_seats(variant, dealt[:, 1:], dealt[:, 0].astype(int))


def player_counts(variant: Variant, tables: Hands) -> Indexes:
    counts: Indexes = (tables[:, variant.board_size :: variant.hole_cards] != EMPTY).sum(axis=1)
    return counts


def hands_by_seat(variant: Variant, tables: Hands) -> Hands:
    """In the shape (tables, seats, cards)."""
    boards, holes = np.hsplit(tables, [variant.board_size])
    by_seat = holes.reshape(len(tables), variant.seats, variant.hole_cards)
    return np.concatenate([np.repeat(boards[:, None], variant.seats, axis=1), by_seat], axis=2)


def hands_at(variant: Variant, table: Hands) -> tuple[tuple[int, ...], ...]:
    """The whole hand of each player at one table."""
    hands = hands_by_seat(variant, table[None])[0].tolist()
    return tuple(tuple(hand) for hand in hands if EMPTY not in hand)


def in_words(variant: Variant, table: Hands) -> str:
    """`As Ks and Kh Qh on Kd 9s 5c 2h 2d`."""
    holes = listing([format_cards(hand[variant.board_size :]) for hand in hands_at(variant, table)])
    board = format_cards(table[: variant.board_size].tolist())
    return f"{holes} on {board}" if board else holes


def true_classes(variant: Variant, tables: Hands) -> NDArray[np.int64]:
    """For each seat of each table. An empty seat has -1."""
    hands = hands_by_seat(variant, tables)
    is_seated = hands[:, :, -1] != EMPTY
    classes = np.full(is_seated.shape, -1)
    classes[is_seated] = variant.oracle.classes(hands[is_seated])
    return classes


def best_seats(classes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The set of winners at each table."""
    return np.asarray((classes == classes.max(axis=1)[:, None]) @ (1 << np.arange(len(classes.T))))


def wrong_tables(variant: Variant, tables: Hands, said: NDArray[Any]) -> Indexes:
    """Where no hand qualifies, a function may name everybody or nobody."""
    classes = true_classes(variant, tables)
    return np.flatnonzero((said != best_seats(classes)) & ((said != 0) | (classes.max(axis=1) > 0)))


def as_winners(
    name: str, form: Winners, variant: Variant, tables: Hands, returned: Sequence[Any]
) -> NDArray[np.int64]:
    """The set of winners, from what the function returned for each table."""
    read = _of_indexes if form == "indexes" else _of_flags
    sets = [*map(read, returned, player_counts(variant, tables).tolist())]
    if None in sets:
        row = sets.index(None)
        said = f"{name} returned {reprlib.repr(returned[row])} for {in_words(variant, tables[row])}"
        raise Fault(
            Finding("incomparable", f"{said}. {_RULES[form]}.", hands_at(variant, tables[row]))
        )
    return np.array(sets, dtype=np.int64)


def _of_indexes(answer: Any, players: int) -> int | None:
    items = _items(answer)
    seats = [answer] if items is None else items
    if not all(isinstance(seat, Integral) and not isinstance(seat, bool) for seat in seats):
        return None
    named = {*map(int, seats)}.intersection(range(players))
    return sum(1 << seat for seat in named) if len(named) == len(seats) else None


def _of_flags(answer: Any, players: int) -> int | None:
    flags = _items(answer) or []
    if len(flags) != players or not all(isinstance(flag, Real | Decimal) for flag in flags):
        return None
    shares = [float(flag) for flag in flags if flag > 0] or [1.0]
    are_chips = all(share.is_integer() for share in shares)
    odd_chips = sum(shares) - len(shares) * min(shares)
    if max(shares) > _EQUAL_SHARES * min(shares) and not (are_chips and odd_chips < len(shares)):
        return None
    return sum(1 << seat for seat, flag in enumerate(flags) if flag > 0)


def _items(answer: Any) -> list[Any] | None:
    """None unless it is a list, an array or the like."""
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    is_a_list = isinstance(answer, Iterable) and not isinstance(answer, str | Mapping)
    return (
        [each.item() if hasattr(each, "item") else each for each in answer] if is_a_list else None
    )
