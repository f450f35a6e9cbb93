"""The classes of one hand, or of a whole array of them, as fast as this machine allows."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from testbed.model.cards import DECK, Card, checked_cards
from testbed.poker.library.kernels import kernel_for
from testbed.poker.rules import compiled
from testbed.poker.rules.hands import card_sets
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, variant_named
from testbed.util.errors import InputError
from testbed.util.files import located
from testbed.util.system import no_fork
from testbed.util.text import any_of

_ROWS_AT_ONCE = 1 << 14  # where rows have to be copied, the copy stays in cache
_ROWS_WORTH_COMPILING = 100_000

#: `Kernel.one_hand`, by the `variant` that `evaluate` was given for one hand.
_one_hand: dict[str | Variant, Callable[[object], int]] = {}


@overload
def evaluate(hands: Sequence[Card], variant: str | Variant = ...) -> int: ...  # type: ignore[overload-overlap]
@overload
def evaluate(hands: ArrayLike, variant: str | Variant = ...) -> NDArray[np.int16]: ...
def evaluate(hands: Any, variant: str | Variant = HOLDEM.name) -> Any:
    """The class of each row of cards 0..51. The larger wins; in hold'em they are 1 to 7462.

    In hold'em a row has 5 to 7 cards. In Omaha it is a board of 3 to 5, and then the hole cards.
    Given one hand, and not rows of them, it returns an `int`.

    Takes any integer dtype and memory layout. Raises InputError, naming the first bad row, for a
    number that is not a card of the deck, or a card twice in a row. The built-in variants go
    through C, which releases the GIL. In others, or without a C compiler, NumPy does the work.

    >>> evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]]).tolist()
    [7462, 1]
    >>> evaluate([51, 50, 49, 48, 47], variant="deuce-seven")
    1
    """
    # One hand takes about as long as a call of a Python function, so this path is kept bare.
    try:
        found = _one_hand[variant](hands)
    except (KeyError, TypeError):
        found = -1
    return found if found >= 0 else _evaluate(hands, variant)


def _evaluate(hands: ArrayLike, variant: str | Variant) -> int | NDArray[np.int16]:
    with no_fork:
        rules = variant_named(variant)
    rows = _as_rows(hands, rules)
    if rows.ndim == 2:
        return _classes(rows, rules)
    hand = rules.in_deck(checked_cards(rows.tolist()))
    with no_fork:
        kernel = kernel_for(rules)
        if kernel and variant not in _one_hand:
            _one_hand[variant] = kernel.one_hand()
    return int(_classes(np.array([hand]), rules)[0])


def _classes(rows: NDArray[Any], variant: Variant) -> NDArray[np.int16]:
    with no_fork:
        kernel = kernel_for(variant)
        if not kernel:
            if len(rows) >= _ROWS_WORTH_COMPILING:
                compiled.load()
            _prepare_oracle(variant)
    classes = np.empty(len(rows), dtype=np.int16)
    c_can_read_it = rows.flags.c_contiguous and rows.flags.aligned and rows.dtype.isnative
    step = max(len(rows), 1) if kernel and c_can_read_it else _ROWS_AT_ONCE
    for start in range(0, len(rows), step):
        part = rows[start : start + step]
        part = part if c_can_read_it else _packed(part)
        if kernel:
            done = kernel.classify(part, classes[start:])
            if done < len(part):
                _require_cards(variant, part[done : done + _ROWS_AT_ONCE], start + done)
                raise InputError("the array was changed while it was being evaluated")
        else:
            _require_cards(variant, part, start)
            classes[start : start + step] = variant.oracle.classes(part.astype(np.uint8))
    return classes


def _as_rows(hands: ArrayLike, variant: Variant) -> NDArray[Any]:
    try:
        rows = np.asarray(hands)
    except ValueError:
        raise InputError("hands must all have the same number of cards") from None
    if rows.ndim not in (1, 2) or rows.shape[-1] not in variant.play.hand_sizes:
        shapes = any_of(f"(N, {size})" for size in variant.play.hand_sizes)
        where = f"in {variant.name}, " if variant != HOLDEM else ""
        alone = ", or be one such row" if rows.ndim == 1 else ""
        raise InputError(f"{where}hands must have the shape {shapes}{alone}, not {rows.shape}")
    if rows.dtype.kind not in "iu":
        raise InputError(f"hands must be integers 0..51, not {rows.dtype}")
    return rows


def _packed(rows: NDArray[Any]) -> NDArray[Any]:
    """Column by column, since NumPy's own copy would start a new inner loop for every row."""
    packed = np.empty(rows.shape, rows.dtype.newbyteorder("="))
    for column in range(rows.shape[1]):
        packed[:, column] = rows[:, column]
    return packed


def are_from_one_deck(variant: Variant, *parts: NDArray[Any]) -> bool:
    """Whether each row, across all these arrays, has different cards of the variant's deck."""
    if any(part.size and not 0 <= part.min() <= part.max() <= DECK[-1] for part in parts):
        return False
    # Adding a card's bit twice carries, which leaves fewer bits than cards.
    held = sum(card_sets(part.astype(np.uint8, copy=False)) for part in parts)
    in_deck = np.bitwise_count(held & sum(1 << card for card in variant.deck))
    return bool((in_deck == sum(part.shape[1] for part in parts)).all())


def _require_cards(variant: Variant, rows: NDArray[Any], first: int) -> None:
    """An error names the row, counting from `first`."""
    if not are_from_one_deck(variant, rows):
        for number, row in enumerate(rows.tolist(), start=first):
            with located(f"row {number}"):
                variant.in_deck(checked_cards(row))


@cache
def _prepare_oracle(variant: Variant) -> None:
    """Making its lookup tables takes locks, so it must be done while no thread can fork."""
    variant.oracle.classes(np.array([variant.deck[: variant.cards]], dtype=np.uint8))
