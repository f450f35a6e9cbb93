"""Values that are not integers, as elements of the arrays that the checks work on.

The checks use only `==`, `<` and `>` on those. So for an evaluator that compares two hands, a value
can be the hand itself, which asks the evaluator whenever it is compared.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.poker.evaluators.adapter import Values, as_array, rows_of
from testbed.poker.rules.hands import Hands
from testbed.util.errors import exception_at
from testbed.util.text import some_of

_PLAIN_TYPES = frozenset([tuple, list, str, bytes])
_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = 8
_SHORT.maxother = _SHORT.maxstring = 200


class Comparable(ABC):
    @abstractmethod
    def compared_with(self, other: Any) -> int:
        """1 if this is the larger, -1 if it is the smaller, and 0 if they are equal."""

    def __eq__(self, other: object) -> bool:
        return self.compared_with(other) == 0

    def __lt__(self, other: object) -> bool:
        return self.compared_with(other) < 0

    def __gt__(self, other: object) -> bool:
        return self.compared_with(other) > 0


class ObjectValue(Comparable):
    """A tuple, say, or an object of the evaluator's own class, whose `<` and `==` may be wrong."""

    def __init__(self, name: str, hand: bytes, value: Any) -> None:
        self._name, self._hand, self._value = name, hand, value

    def __str__(self) -> str:
        return _SHORT.repr(self._value)

    def compared_with(self, other: Any) -> int:
        ours, theirs = self._value, other._value if type(other) is ObjectValue else other
        # Naming the step takes longer than comparing tuples does, and that cannot crash or hang.
        if type(ours) not in _PLAIN_TYPES:
            self._name_the_step(other)
        try:
            less, equal, more = bool(ours < theirs), bool(ours == theirs), bool(theirs < ours)
        except Exception as error:
            self._name_the_step(other)
            what = f"{self._name}'s values {self} and {other} raised {exception_at(error)}"
            raise heartbeat.fault("incomparable", what) from None
        if less + equal + more != 1:
            self._name_the_step(other)
            what = f"{self._name}'s values {self} and {other} gave {less}, {equal} and {more}"
            advice = " Those are `a < b`, `a == b` and `b < a`, of which just one must be true."
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        return more - less

    def _name_the_step(self, other: object) -> None:
        if isinstance(other, ObjectValue):
            heartbeat.current().doing("comparing", self._hand + other._hand, two_hands=True)
        else:  # a number
            heartbeat.doing("comparing the value of", self._hand)


class ComparedHand(Comparable):
    """`ask` gives the evaluator's answer, 1, -1 or 0, for each row of two hands."""

    def __init__(self, name: str, hand: bytes, ask: Callable[[Hands], Values]) -> None:
        self._name, self._hand, self._ask = name, hand, ask

    def compared_with(self, other: Any) -> int:
        return int(self.signs([self], [other])[0])

    @staticmethod
    def signs(first: Any, second: Any) -> NDArray[np.int8]:
        """Compare many at once, since a program is far quicker in batches than pair by pair.

        A win is asked again the other way round. Ties are most of a check, so they are not.
        """
        name, ask = first[0]._name, first[0]._ask
        data = b"".join([one._hand + other._hand for one, other in zip(first, second, strict=True)])
        pairs = np.frombuffer(data, np.uint8).reshape(len(first), -1)
        signs: NDArray[np.int8] = ask(pairs)
        if not len(wins := np.flatnonzero(signs)):
            return signs
        swapped = np.roll(pairs[wins], pairs.shape[1] // 2, axis=1)
        for row in np.flatnonzero((back := ask(swapped)) != -signs[wins]):
            said = {1: "the first is greater", -1: "the second is greater", 0: "they tie"}
            heartbeat.current().doing("comparing", swapped[row].tolist(), two_hands=True)
            what = f"{name} said that {said[back[row]]}"
            advice = f" But with the two swapped, it says that {said[signs[wins[row]]]}."
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        return signs


def sign_of(one: Any, other: Any) -> int:
    """1 if the first value is the larger, -1 if it is the smaller, and 0 if they are equal."""
    if type(one) is ObjectValue:
        return one.compared_with(other)
    return int(one > other) - int(one < other)


def as_values(name: str, hands: Hands, returned: Sequence[Any]) -> Values:
    """From what the evaluator returned for each hand."""
    if (types := set(map(type, returned))) == {int}:
        return as_array(returned)
    value = ObjectValue if types <= _PLAIN_TYPES else _value
    return np.fromiter(map(value, repeat(name), rows_of(hands), returned), object, len(hands))


def as_signs(name: str, pairs: Hands, returned: Sequence[Any]) -> Values:
    """1, -1 or 0, from what the evaluator returned for each row of two hands."""
    if set(map(type, returned)) == {int}:
        return np.sign(as_array(returned)).astype(np.int8)
    signs = []
    for pair, number in zip(rows_of(pairs), returned, strict=True):
        if not _is_number(number):
            heartbeat.current().doing("comparing", pair, two_hands=True)
            advice = " It must be positive if the first wins, negative if it loses, or 0."
            what = f"{name} returned {_SHORT.repr(number)}, which is not a number,"
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        signs.append(int(number > 0) - int(number < 0))
    return np.array(signs, dtype=np.int8)


def _value(name: str, hand: bytes, value: Any) -> object:
    if type(value) in (int, float) and value == value:  # not NaN. The general test is slow
        return value
    if _is_number(value) and _has_the_usual_order(value):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):  # as is any JavaScript object
        what = f"an object with the keys {some_of([*map(str, value)] or ['(none)'])}"
        advice = " Name the part of it that decides, with --value."
    elif value is None or (isinstance(value, Real | np.bool_) and not _is_number(value)):
        what, advice = repr(value), " Return a number, a tuple or anything else that has an order."
    else:
        return ObjectValue(name, hand, value)
    heartbeat.doing("evaluating", hand)
    raise Fault(heartbeat.current().finding("incomparable", f"{name} returned {what}", advice))


def _has_the_usual_order(number: object) -> bool:
    """A subclass of int or float may have comparisons of its own."""
    base = int if isinstance(number, int) else float
    methods = ("__lt__", "__gt__", "__eq__")
    inherits = all(getattr(type(number), name) is getattr(base, name) for name in methods)
    return inherits or isinstance(number, np.number)


def _is_number(value: object) -> bool:
    is_real = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    return is_real and value == value  # not NaN
