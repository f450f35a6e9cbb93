"""The adapter for a Python function."""

import operator
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from traceback import extract_tb
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.cards import DECK
from testbed.model.findings import Fault
from testbed.poker.evaluators.adapter import rows_of
from testbed.poker.evaluators.batch_hooks import BATCH_ROWS
from testbed.poker.evaluators.convention import Convention, common_conventions
from testbed.poker.evaluators.fields import access_code
from testbed.poker.evaluators.finding_functions import card_makers, function_named
from testbed.poker.evaluators.function import FunctionAdapter, FunctionLoops, more_cards
from testbed.poker.evaluators.loops import CallLoop
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.errors import exception_at

# `function(*arguments)` would cost more than the call that a user writes. So the arguments are
# written out, for the number that the function takes.
_LOOP = "lambda function, calls: [function({arguments}){access} for {arguments}, in calls]"
# JAX returns before it has done the work, and a function may use its array again. So each result
# is copied on the clock.
_ARRAY_LOOP = "lambda function, calls: [copied(function(each){access}) for each, in calls]"
# The check makes the arguments of so many calls together. More would set off the garbage collector.
_CALLS_AT_ONCE = 256


class PythonFunctionAdapter(FunctionAdapter):
    """A function that takes an array always gets BATCH_ROWS hands, so a JIT compiles it once."""

    def __init__(
        self, manifest: Manifest, function: Callable[..., Any] | None, variant: Variant
    ) -> None:
        """Without a `function`, the manifest's is imported by `init`, as part of start-up."""
        super().__init__(manifest, variant)
        self._function: Any = function
        self.loops = FunctionLoops(self)

    def init(self) -> object:
        if self._function is None:
            self._function = function_named(self.manifest.function, self.manifest)
        return 0

    def conventions(self) -> list[Convention]:
        return common_conventions([self.convention.make_card, *card_makers(self.manifest)])

    def call(self, calls: Hands) -> Sequence[Any]:
        if self.convention.takes == "array":
            return self._call_with_arrays(calls)
        function, has_a_field = self._function, bool(self.convention.value)
        parts = (calls[n : n + _CALLS_AT_ONCE] for n in range(0, len(calls), _CALLS_AT_ONCE))
        self._deck()
        inputs = chain.from_iterable(map(self._arguments, parts))
        cards, returned = self.current_call(calls), []
        with self._blamed():
            for cards[:], arguments in zip(rows_of(calls), inputs, strict=True):
                result = function(*arguments)
                returned.append(self._value_in(result) if has_a_field else result)
        return returned

    def timed(self, calls: Hands) -> CallLoop:
        if self.convention.value and not self._access:
            self.call(calls[:1])
        if self.convention.takes == "array":
            return self._timed_arrays(calls)
        inputs = list(self._arguments(calls))
        names = ", ".join(f"argument{n}" for n in range(len(inputs[0])))
        loop, returned = _compiled(_LOOP.format(arguments=names, access=self._access)), list[Any]()

        def run() -> None:
            values = loop(self._function, inputs)
            if isinstance(values[0], Iterator):
                values = [*map(list, values)]
            elif type(values[0]) not in (int, float) and not self.convention.winners:
                list(map(operator.lt, values[::2], values[1::2]))  # it may work only when compared
            returned.extend(values)

        return CallLoop(calls, self.hand_count(calls), run, lambda: returned)

    def _call_with_arrays(self, hands: Hands) -> Sequence[Any]:
        size, results = 1 if heartbeat.current().single_cases else BATCH_ROWS, []
        for part in (hands[start : start + size] for start in range(0, len(hands), size)):
            ((array,),) = self._arguments(np.resize(part, (size, hands.shape[1])))
            self.current_call(part, batch=len(part) > 1)
            with self._blamed():
                result = self._function(array)
                result = _copied(self._value_in(result) if self.convention.value else result)
            results.append(self._one_value_a_row(result, size)[: len(part)])
        return _joined(results)

    def _timed_arrays(self, hands: Hands) -> CallLoop:
        """The last array is filled up with new hands, since repeats might be quicker."""
        hands = np.vstack([hands, more_cards(self.variant, hands, -len(hands) % BATCH_ROWS)])
        inputs = [*chain(*map(self._arguments, np.split(hands, len(hands) // BATCH_ROWS)))]
        loop, results = _compiled(_ARRAY_LOOP.format(access=self._access)), list[NDArray[Any]]()
        return CallLoop(
            hands,
            len(hands),
            lambda: results.extend(loop(self._function, inputs)),
            lambda: _joined([self._one_value_a_row(each, BATCH_ROWS) for each in results]),
            batch=True,
        )

    def _one_value_a_row(self, result: NDArray[Any], rows: int) -> NDArray[Any]:
        if result.shape[:1] != (rows,):
            given = f"the shape {result.shape}" if result.ndim else reprlib.repr(result.item())
            raise heartbeat.fault("incomparable", f"{self.name} returned {given} for {rows} hands")
        return result

    def _use(self, convention: Convention) -> None:
        super()._use(convention)
        self._own_deck: Sequence[Any] = ()
        self._access = ""

    def _arguments(self, calls: Hands) -> Iterator[tuple[Any, ...]]:
        return self.convention.arguments(calls, self.variant, self._deck())

    def _deck(self) -> Sequence[Any]:
        """The function's own card for each card number. They are made once."""
        if not self._own_deck:
            spelt, maker = self.convention.deck, self.convention.make_card
            made: dict[int, Any] = dict(enumerate(spelt))
            if maker:
                make, made = function_named(maker, self.manifest), {}
                for card in self.variant.deck:
                    heartbeat.doing(f"making the card {(own := spelt[card])!r} with {maker}")
                    with self._blamed():
                        made[card] = make(*own) if isinstance(own, tuple) else make(own)
            self._own_deck = [made.get(card, made[self.variant.deck[0]]) for card in DECK]
        return self._own_deck

    def _value_in(self, result: Any) -> Any:
        self._access = self._access or access_code(self.name, result, self.convention.value)
        return _compiled(f"lambda result: result{self._access}")(result)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        """An exception in the block is a finding about the function."""
        try:
            yield
        except Fault:
            raise
        except Exception as error:
            # With no frame but ours, the arguments did not fit, or the function is compiled.
            frames = [f for f in extract_tb(error.__traceback__) if not _is_ours(f.filename)]
            place = (frames[-1].filename, frames[-1].lineno or 0) if frames else ()
            kind = "memory" if isinstance(error, MemoryError) else "exception"
            what = f"{self.name} raised {exception_at(error, *place)}"
            raise heartbeat.fault(kind, what) from None


def _is_ours(file: str) -> bool:
    return file in (__file__, "<string>")


@cache
def _compiled(function: str) -> Any:
    return eval(function, {"copied": _copied})


def _copied(values: Any) -> NDArray[Any]:
    """A list may hold tuples of several lengths, of which NumPy would try to make rows."""
    if isinstance(values, list) and values and isinstance(values[0], tuple | list):
        return np.fromiter(values, object, len(values))
    return np.array(values)


def _joined(results: Sequence[NDArray[Any]]) -> Sequence[Any]:
    """One array, if the values are integers, and otherwise a list."""
    values = np.concatenate(results)
    are_integers = values.ndim == 1 and values.dtype.kind in "iu"
    return cast("Sequence[Any]", values if are_integers else values.tolist())
