"""The classes of a whole array of hands, as fast as this machine allows."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from testbed.model.cards import DECK, checked_cards
from testbed.model.findings import Fault
from testbed.native import C_SRC
from testbed.native.library import Unit, build_library, ffi_for
from testbed.poker.rules import compiled
from testbed.poker.rules.hands import Hands, card_sets
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, OMAHA_LOW, STUD, variant_named
from testbed.util import log
from testbed.util.errors import InputError, Unavailable
from testbed.util.files import located
from testbed.util.system import no_fork
from testbed.util.text import any_of

_ROWS_AT_ONCE = 1 << 14  # where rows have to be copied, the copy stays in cache
_ROWS_WORTH_COMPILING = 100_000
_OMAHA_KERNELS = [*map(variant_named, ("omaha", "omaha5", "omaha6", "omaha-low", "omaha5-low"))]
_INIT = "void classify_init(void);"


def evaluate(hands: ArrayLike, *, variant: str | Variant = HOLDEM.name) -> NDArray[np.int16]:
    """The class of each row of cards 0..51. The larger wins; in hold'em they are 1 to 7462.

    In hold'em a row has 5 to 7 cards. In Omaha it is a board of 3 to 5, and then the hole cards.

    Takes any integer dtype and memory layout. Raises InputError, naming the first bad row, for a
    number that is not a card of the deck, or a card twice in a row. The usual high hands of 5 to 7
    cards go through C, which releases the GIL. Without a C compiler, and in the other variants,
    NumPy does the work.

    >>> evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]]).tolist()
    [7462, 1]
    >>> evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]], variant="deuce-seven").tolist()
    [1, 7462]
    """
    with no_fork:
        variant = variant_named(variant)
    rows = _as_rows(hands, variant)
    with no_fork:
        kernel = _kernel() if variant.has_the_rules_of(HOLDEM) or variant == STUD else None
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
            done = kernel(part, classes[start:])
            if done < len(part):
                _require_cards(variant, part[done : done + _ROWS_AT_ONCE], start + done)
                raise InputError("the array was changed while it was being evaluated")
        else:
            _require_cards(variant, part, start)
            classes[start : start + step] = variant.oracle.classes(part.astype(np.uint8))
    return classes


def evaluate_checked(hands: Hands, variant: Variant) -> NDArray[np.int16]:
    """The same, for contiguous rows that are known to be hands. Omaha's go through C too."""
    has_a_kernel = variant in _OMAHA_KERNELS and hands.shape[1] == variant.cards
    with no_fork:
        kernel = _omaha_kernel(variant) if has_a_kernel else None
    if not kernel:
        return evaluate(hands, variant=variant)
    classes = np.empty(len(hands), dtype=np.int16)
    kernel(hands, classes)
    return classes


def _as_rows(hands: ArrayLike, variant: Variant) -> NDArray[Any]:
    try:
        rows = np.asarray(hands)
    except ValueError:
        raise InputError("hands must all have the same number of cards") from None
    if rows.ndim != 2 or rows.shape[1] not in variant.play.hand_sizes:
        shapes = any_of(f"(N, {size})" for size in variant.play.hand_sizes)
        where = f"in {variant.name}, " if variant != HOLDEM else ""
        raise InputError(f"{where}hands must have the shape {shapes}, not {rows.shape}")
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


@cache
def _kernel() -> Any:
    """A function of rows and an array for their classes. It returns how many rows were valid."""
    ffi = ffi_for(f"{_INIT} size_t classify(const void *, int, size_t, int, void *);")
    library = _library(ffi, "classify")
    return library and (
        lambda rows, out: library.classify(
            ffi.from_buffer(rows), rows.itemsize, *rows.shape, ffi.from_buffer(out)
        )
    )


@cache
def _omaha_kernel(variant: Variant) -> Any:
    """A function of checked rows and an array for their classes."""
    ffi = ffi_for(f"{_INIT} void classify_omaha(const void *, size_t, void *);")
    low = ["-DPET_VARIANT_OMAHA_LOW=1"] if variant.ranking is OMAHA_LOW.ranking else []
    library = _library(ffi, "classify_omaha", f"-DPET_HOLE_CARDS={variant.hole_cards}", *low)
    return library and (
        lambda rows, out: library.classify_omaha(
            ffi.from_buffer(rows), len(rows), ffi.from_buffer(out)
        )
    )


def _library(ffi: Any, name: str, *flags: str) -> Any:
    """None, with a warning, if it cannot be built."""
    try:
        path = build_library(name, [Unit(C_SRC / f"{name}.c", "C", flags)]).path
    except (Unavailable, Fault) as reason:
        log.warning("testbed.poker is using NumPy, which is slower: %s", reason)
        return None
    library = ffi.dlopen(str(path))
    library.classify_init()
    return library
