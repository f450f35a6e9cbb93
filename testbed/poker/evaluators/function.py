"""The adapter for a Python function, and what it has in common with the adapter for a program.

Both are given each hand whole, in one call.
"""

import operator
from abc import abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from itertools import chain
from traceback import extract_tb
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.cards import Card
from testbed.poker.evaluators.adapter import HANDS_TO_TOUCH_TABLES, Adapter, Values, rows_of
from testbed.poker.evaluators.convention import Convention, common_conventions
from testbed.poker.evaluators.loops import CallLoop, Loops
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.python_loops import PythonLoops
from testbed.poker.evaluators.values import ComparedHand, as_signs, as_values, sign_of
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.errors import exception_at

# `function(*arguments)` would cost more than the call that a user writes. So the arguments are
# written out, for the number that the function takes.
_LOOP = "lambda function, calls: [function({arguments}) for {arguments}, in calls]"
# The check makes the arguments of so many calls together. More would set off the garbage collector.
_CALLS_AT_ONCE = 256


class FunctionAdapter(Adapter):
    """A *call* is a row of cards: one hand, or two for a function that compares."""

    def __init__(self, manifest: Manifest, variant: Variant) -> None:
        super().__init__(manifest.name, manifest.lower_wins, variant)
        self._use(manifest.convention)

    @abstractmethod
    def call(self, calls: Hands) -> Sequence[Any]:
        """What the function returns for each call."""

    @abstractmethod
    def timed(self, calls: Hands) -> CallLoop: ...

    def values(self, hands: Hands) -> Values:
        if not self.comparator:
            return self._asked(hands)
        compared = (ComparedHand(self.name, hand, self.comparator) for hand in rows_of(hands))
        return np.fromiter(compared, object, len(hands))

    def signs(self, first: Values, second: Values) -> NDArray[np.int8]:
        if self.comparator and len(first):
            return ComparedHand.signs(first, second)
        return np.fromiter(map(sign_of, first.tolist(), second.tolist()), np.int8, len(first))

    def understood(self, calls: Hands, returned: Sequence[Any] | Values) -> Values:
        """What the function returned, as values; or as signs, if it compares."""
        if isinstance(returned, np.ndarray):  # of integers
            return np.sign(returned) if self.comparator else returned
        return (as_signs if self.comparator else as_values)(self.name, calls, returned)

    def calls_for(self, hands: Hands) -> Hands:
        """For comparing, the hands are taken two by two. An odd one out meets the first."""
        if not self.comparator:
            return hands
        return np.resize(hands, ((len(hands) + 1) // 2, 2 * hands.shape[1]))

    def touch_tables(self, hands: Hands) -> None:
        self.call(self.calls_for(hands[:HANDS_TO_TOUCH_TABLES]))

    def conventions(self) -> list[Convention]:
        """Those that the function might have."""
        return common_conventions()

    def how_it_is_called(self, hands: Sequence[Sequence[Card]]) -> str:
        """A sentence for the author of a function that failed on these one or two hands."""
        cards = np.array([[*chain(*hands[: 1 + self.convention.compares])]], dtype=np.uint8)
        (arguments,) = self.convention.arguments(cards, self.variant.hole_cards)
        call = f"{self.name}({', '.join(map(repr, arguments))})"
        return f"It was called as {call}; --cards, --takes and --compares change that."

    def with_convention(self, convention: Convention) -> Self:
        """A copy that is good for `values`, and not for timing. Neither may be started now."""
        other = copy(self)
        other._use(convention)
        return other

    def current_call(self, calls: Hands, *, batch: bool = False) -> memoryview:
        first, compares = calls[0].tolist(), self.convention.compares
        activity = "comparing" if compares else "evaluating"
        return heartbeat.current().current_case(activity, first, batch=batch, two_hands=compares)

    def _use(self, convention: Convention) -> None:
        self.convention = convention
        self.comparator = self._asked if convention.compares else None

    def _asked(self, calls: Hands) -> Values:
        return self.understood(calls, self.call(calls))


class FunctionLoops(Loops):
    """A function cannot share work between hands, so the workloads differ only in their hands."""

    complete_within = PythonLoops.complete_within

    def __init__(self, adapter: FunctionAdapter, left_out: Sequence[str] = ()) -> None:
        self._adapter, self._variant, self.left_out = adapter, adapter.variant, left_out
        self.head_size = adapter.variant.cards - 2

    def deal(self, hands: Hands) -> CallLoop:
        return self._adapter.timed(self._adapter.calls_for(hands))

    def enumerate(self, heads: Hands) -> CallLoop:
        return self.deal(dealing.hands_of_heads(self._variant, heads))

    def showdown(self, tables: Hands) -> CallLoop:
        return self.deal(dealing.hands_of_tables(self._variant, tables))

    prebuilt = latency = call = deal


class PythonFunctionAdapter(FunctionAdapter):
    def __init__(self, manifest: Manifest, function: Callable[..., Any], variant: Variant) -> None:
        super().__init__(manifest, variant)
        self._function = function
        self.loops = FunctionLoops(self)

    def call(self, calls: Hands) -> Sequence[Any]:
        function, hole_cards = self._function, self.variant.hole_cards
        parts = (calls[n : n + _CALLS_AT_ONCE] for n in range(0, len(calls), _CALLS_AT_ONCE))
        inputs = chain.from_iterable(self.convention.arguments(part, hole_cards) for part in parts)
        cards, returned = self.current_call(calls), []
        try:
            for cards[:], arguments in zip(rows_of(calls), inputs, strict=True):
                returned.append(function(*arguments))
        except Exception as error:
            # With no frame below this one, the arguments did not fit, or the function is compiled.
            frames = extract_tb(error.__traceback__)[1:]
            place = (frames[-1].filename, frames[-1].lineno or 0) if frames else ()
            kind = "memory" if isinstance(error, MemoryError) else "exception"
            what = f"{self.name} raised {exception_at(error, *place)}"
            raise heartbeat.fault(kind, what) from None
        return returned

    def timed(self, calls: Hands) -> CallLoop:
        inputs = list(self.convention.arguments(calls, self.variant.hole_cards))
        loop, returned = _loop_for(len(inputs[0])), list[Any]()

        def run() -> None:
            returned.extend(values := loop(self._function, inputs))
            if type(values[0]) not in (int, float):  # it may do its work only when it is compared
                list(map(operator.lt, values[::2], values[1::2]))

        return CallLoop(calls, calls.size // self.variant.cards, run, lambda: returned)


@cache
def _loop_for(arguments: int) -> Any:
    return eval(_LOOP.format(arguments=", ".join(f"argument{n}" for n in range(arguments))))
