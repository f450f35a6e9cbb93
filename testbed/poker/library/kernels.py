"""The vector kernel of each variant: the macros that select it, and its compiled library."""

import ctypes
from collections.abc import Callable
from functools import cache

from testbed.model.cards import DECK
from testbed.model.findings import Fault
from testbed.native import C_SRC
from testbed.native.library import Unit, build_library, ffi_for
from testbed.poker.rules.lazy_numpy import Array
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, STUD
from testbed.util import log
from testbed.util.errors import Unavailable

_DECLARATIONS = """
    size_t classify(const void *numbers, int width, size_t rows, int size, void *classes);
    size_t classify_one_method(const size_t *parts_of_python);
"""
_INTEGER_BYTES = 32  # as in classify_one.h
_PYTHON_FUNCTIONS = (
    *("PyList_Size", "PyTuple_Size", "PyList_GetItem", "PyTuple_GetItem"),
    *("PyLong_AsLong", "PyLong_FromLong", "PyErr_Clear"),
)


def kernel_macros(variant: Variant) -> dict[str, int]:
    """What `c_src/classify.h` needs to know of a built-in variant."""
    return {
        f"PET_VARIANT_{variant.name.upper().replace('-', '_')}": 1,
        "PET_CARDS": variant.cards,
        "PET_HOLE_CARDS": variant.hole_cards,
        "PET_BOARD_IS_APART": int(variant.play.board_is_apart),
    }


class Kernel:
    """`c_src/classify.c`, compiled for one built-in variant."""

    def __init__(self, variant: Variant) -> None:
        limits = {
            "PET_FEWEST_CARDS": variant.play.hand_sizes[0],
            "PET_LOWEST_FACE": variant.faces[0],
        }
        flags = [f"-D{name}={value}" for name, value in (kernel_macros(variant) | limits).items()]
        path = build_library("classify", [Unit(C_SRC / "classify.c", "C", flags)]).path
        self._ffi = ffi_for(_DECLARATIONS)
        self._library = self._ffi.dlopen(str(path))

    def classify(self, rows: Array, classes: Array) -> int:
        """Fill `classes`, with the GIL released. Returns how many rows are known to be valid."""
        numbers, out = self._ffi.from_buffer(rows), self._ffi.from_buffer(classes)
        return int(self._library.classify(numbers, rows.itemsize, *rows.shape, out))

    def one_hand(self) -> Callable[[object], int]:
        """A built-in function. It gives the class of a list or tuple that is a hand, or else -1."""
        python = ctypes.pythonapi
        addresses = [ctypes.cast(python[name], ctypes.c_void_p).value for name in _PYTHON_FUNCTIONS]
        type_offset = object.__basicsize__ - ctypes.sizeof(ctypes.c_void_p)
        # CPython keeps its small integers in an array, so an address tells a card without a call.
        zero = id(0) if all(id(card) == id(0) + _INTEGER_BYTES * card for card in DECK) else 0
        parts = [id(list), id(tuple), *addresses, type_offset, zero]
        method = self._library.classify_one_method(parts)
        signature = ctypes.PYFUNCTYPE(
            ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
        )
        # The function holds this object as its `self`, which keeps the library loaded.
        function: Callable[[object], int] = signature(("PyCFunction_NewEx", python))(
            method, self, None
        )
        return function


@cache
def kernel_for(variant: Variant) -> Kernel | None:
    """None if no kernel has the variant's rules, or, with a warning, if it cannot be built."""
    if variant == STUD:
        return kernel_for(HOLDEM)
    for built_in in BUILT_IN:
        if variant.has_the_rules_of(built_in) and variant.cards == built_in.cards:
            try:
                return Kernel(built_in)
            except (Unavailable, Fault) as reason:
                log.warning("testbed.poker is using NumPy, which is slower: %s", reason)
    return None
