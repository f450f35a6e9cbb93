"""The shares of the pot at a whole array of tables."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from testbed.model.cards import Card, card_name, checked_cards
from testbed.poker.library.evaluate import are_from_one_deck, evaluate
from testbed.poker.library.pots import deciding_variants, shares, winners
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM
from testbed.util.errors import InputError
from testbed.util.files import located
from testbed.util.system import no_fork
from testbed.util.text import any_of

_HANDS_AT_ONCE = 1 << 15  # they stay in cache


def pot_shares(
    holes: ArrayLike, boards: ArrayLike | None = None, *, variant: str | Variant = HOLDEM.name
) -> NDArray[np.float64]:
    """Each player's part of the pot at each of N tables, in the shape (N, players).

    `holes` has the shape (N, players, hole cards), and `boards` (N, 3 to 5). One that lacks the
    first axis is the same at every table. If both lack it, so does the result. Without `boards`, as
    in razz or stud, each player holds a whole hand. `variant` may be a split game, such as
    `stud-hilo`. A table's shares add up to 1, or to 0 if no hand qualifies.

    Cards are 0..51, in any integer dtype and memory layout. Raises InputError, naming the first bad
    row, for a number that is not a card of the deck, or a card twice at a table.

    >>> aces, kings = [51, 38], [50, 37]
    >>> pot_shares([aces, kings], [[0, 14, 31], [0, 14, 11]]).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    with no_fork:
        variants = deciding_variants(variant)
    holes, boards = _as_tables(variants[0], holes, boards)
    shape = holes.shape[:-1]
    holes, boards = (holes[None], boards[None]) if holes.ndim == 2 else (holes, boards)
    found = np.empty(holes.shape[:2])
    step = max(1, _HANDS_AT_ONCE // holes.shape[1])
    for start in range(0, len(found), step):
        rows = slice(start, start + step)
        hands = _hands_by_seat(variants[0], holes[rows], boards[rows], start)
        flat = hands.reshape(-1, hands.shape[-1])
        classes = [evaluate(flat, variant=each).reshape(hands.shape[:2]) for each in variants]
        won = [winners([*by_seat], partial(reduce, np.maximum)) for by_seat in classes]
        for seat, share in enumerate(shares(won, 1.0)):
            found[rows, seat] = share
    return found.reshape(shape)


def _hands_by_seat(
    variant: Variant, holes: NDArray[Any], boards: NDArray[Any], first: int
) -> Hands:
    """The checked hands, in the shape (players, tables, cards). An error counts from `first`."""
    # The cards are copied before they are checked: another thread may be changing the caller's.
    holes, boards = holes.copy(), boards.copy()
    if not are_from_one_deck(variant, holes.reshape(len(holes), -1), boards):
        for row, (hole, board) in enumerate(zip(holes.tolist(), boards.tolist(), strict=True)):
            with located(f"row {first + row}"):
                _require_one_deck(variant, hole, board)
    count, players, size = holes.shape
    hands = np.empty((players, count, boards.shape[1] + size), dtype=np.uint8)
    # Column by column, since NumPy's own copy would start a new inner loop for every hand.
    for column, cards in enumerate([*boards.T, *holes.T]):
        hands[:, :, column] = cards
    return hands


def _require_one_deck(variant: Variant, holes: list[list[Card]], board: list[Card]) -> None:
    holders = dict.fromkeys(variant.in_deck(checked_cards(board)), "the board")
    for player, hole in enumerate(holes):
        for card in variant.in_deck(checked_cards(hole)):
            if card in holders:
                raise InputError(f"{holders[card]} and player {player} both hold {card_name(card)}")
            holders[card] = f"player {player}"


def _as_tables(
    variant: Variant, holes: ArrayLike, boards: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """If either array has a row for each table, both get one. Neither is copied."""
    axes, hole_cards = ["N", "players"], [variant.hole_cards]
    if boards is None:
        holes = _as_cards(holes, "holes", axes, sorted({*hole_cards, *variant.play.hand_sizes}))
        if variant.play.board_is_apart or holes.shape[-1] not in variant.play.hand_sizes:
            raise InputError(f"a showdown of {variant.name} needs boards")
        boards = np.empty(0, dtype=np.uint8)
    else:
        boards = _as_cards(boards, "boards", ["N"], variant.board_sizes)
        holes = _as_cards(holes, "holes", axes, hole_cards)
    if not holes.shape[-2]:
        raise InputError("a table must have a player")
    if holes.ndim > 2 and boards.ndim > 1 and len(holes) != len(boards):
        raise InputError(f"holes has {len(holes)} tables, but boards has {len(boards)}")
    tables = holes.shape[:-2] or boards.shape[:-1]
    return (
        np.broadcast_to(holes, tables + holes.shape[-2:]),
        np.broadcast_to(boards, tables + boards.shape[-1:]),
    )


def _as_cards(given: ArrayLike, name: str, axes: list[str], sizes: Sequence[int]) -> NDArray[Any]:
    """The first of the `axes` may be left out. One more has the cards."""
    shapes = any_of(f"({', '.join(axes)}, {size})" for size in sizes)
    try:
        cards = np.asarray(given)
    except ValueError:
        raise InputError(f"{name} must have the shape {shapes}, but its rows differ") from None
    if cards.ndim - len(axes) not in (0, 1) or cards.shape[-1] not in sizes:
        raise InputError(f"{name} must have the shape {shapes}, not {cards.shape}")
    if cards.dtype.kind not in "iu":
        raise InputError(f"{name} must be integers 0..51, not {cards.dtype}")
    return cards
