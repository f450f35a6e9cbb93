"""The timed loops for a C or C++ header. They are in c_src/driver/timed_loops.h."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.native import C_SRC
from testbed.native.library import ffi_for
from testbed.poker.evaluators.batch_hooks import aligned_bytes
from testbed.poker.evaluators.loops import Loop, Loops
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant

FFI = ffi_for((C_SRC / "driver" / "exports.h").read_text(encoding="utf-8"))


class CLoops(Loops):
    complete_within = 2.0

    def __init__(
        self, library: Any, facts: Any, batch_hooks: Collection[str], variant: Variant
    ) -> None:
        self._library, self._batch_hooks = library, batch_hooks
        self._hand_bytes: int = facts.hand_bytes
        self._checksum_bits = 64 if facts.value_bytes > 4 else 32
        self.head_size = variant.cards - variant.play.tail_size

    def deal(self, hands: Hands) -> Loop:
        return self._loop(self._library.pet_time_deal, hands, "evaluate_batch")

    def prebuilt(self, hands: Hands) -> Loop:
        return self._loop(self._library.pet_time_prebuilt, self._built(hands), "evaluate_built")

    def enumerate(self, heads: Hands) -> Loop:
        return self._loop(self._library.pet_time_enumerate, heads, "evaluate_joined")

    def showdown(self, tables: Hands) -> Loop:
        library = self._library
        if "evaluate_tables" not in self._batch_hooks:
            return self._loop(library.pet_time_showdown, tables, "evaluate_built")
        data, calls = pointer(tables), FFI.new("struct pet_call[]", len(tables))
        count = library.pet_plan_calls(data, len(tables), calls)
        run = partial(library.pet_time_tables, data, calls, count)
        return Loop(run, batch=True, checksum_bits=self._checksum_bits)

    def latency(self, hands: Hands) -> Loop:
        return self._loop(self._library.pet_time_latency, hands)

    def call(self, hands: Hands) -> Loop:
        built, evaluate = self._built(hands), self._library.pet_hook_evaluate
        addresses = built.ctypes.data + self._hand_bytes * np.arange(len(built), dtype=np.uintp)
        pointers = FFI.unpack(FFI.from_buffer("void *[]", addresses), len(addresses))

        def run(keep_alive: object = built) -> int:
            total = 0
            for hand in pointers:
                total += evaluate(hand)
            return total

        return Loop(run, checksum_bits=self._checksum_bits)

    def split_by_hook(self) -> dict[str, Callable[[Hands], Loop]]:
        library = self._library
        return {
            "addcard": partial(self._loop, library.pet_time_addcard),
            "evaluate": lambda hands: self._loop(library.pet_time_evaluate, self._built(hands)),
            "together": partial(self._loop, library.pet_time_together),
            "loop": partial(self._loop, library.pet_time_loop),
        }

    def _loop(self, function: Any, rows: NDArray[np.uint8], batch_hook: str = "") -> Loop:
        data, count = pointer(rows), len(rows)
        batch = batch_hook in self._batch_hooks
        return Loop(lambda: int(function(data, count)), batch, self._checksum_bits)

    def _built(self, hands: Hands) -> NDArray[np.uint8]:
        """Each row is the bytes of one of the evaluator's own hands."""
        built = aligned_bytes(len(hands) * self._hand_bytes).reshape(len(hands), -1)
        self._library.pet_build_hands(pointer(hands), len(hands), pointer(built))
        return built


def pointer(array: NDArray[Any]) -> Any:
    return FFI.from_buffer(np.ascontiguousarray(array))
