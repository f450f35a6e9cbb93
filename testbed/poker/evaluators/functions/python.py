"""The adapter for a plain Python function."""

import operator
from collections.abc import Callable, Sequence
from itertools import chain
from traceback import extract_tb
from typing import Any

from testbed.model import heartbeat
from testbed.poker.evaluators.adapter import rows_of
from testbed.poker.evaluators.functions.adapter import FunctionAdapter, FunctionLoops
from testbed.poker.evaluators.functions.entrants import PythonFunction
from testbed.poker.evaluators.loops import CallLoop
from testbed.poker.evaluators.python_loops import PythonLoops
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.errors import exception_at

# `function(*arguments)` would cost more than the call that a user writes. So the arguments are
# written out, for the number that the function takes.
_LOOP = "lambda function, calls: [function({arguments}) for {arguments}, in calls]"
# The check makes the arguments of so many calls together. More would set off the garbage collector.
_CALLS_AT_ONCE = 256


class PythonFunctionAdapter(FunctionAdapter):
    def __init__(
        self, described: PythonFunction, function: Callable[..., Any], variant: Variant
    ) -> None:
        super().__init__(described, variant)
        self._function = function
        self.loops = FunctionLoops(self, PythonLoops.complete_within)

    def init(self) -> object:
        return 0

    def cleanup(self) -> None:
        pass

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
        names = ", ".join(f"argument{n}" for n in range(len(inputs[0])))
        loop, returned = eval(_LOOP.format(arguments=names)), list[Any]()

        def run() -> None:
            returned.extend(values := loop(self._function, inputs))
            if type(values[0]) not in (int, float):  # it may do its work only when it is compared
                list(map(operator.lt, values[::2], values[1::2]))

        return CallLoop(calls, run, returned)
