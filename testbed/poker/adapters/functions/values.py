"""Values that are not integers, as elements of the arrays that the checks work on.

The checks use only `==`, `<` and `>` on those. So for an evaluator that compares two hands, a value
can be the hand itself, which asks the evaluator whenever it is compared.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from testbed.core import heartbeat
from testbed.core.errors import exception_at
from testbed.core.findings import Fault
from testbed.core.text import some_of
from testbed.poker.adapters.adapter import Values, as_array, rows_of
from testbed.poker.rules.hands import Hands

_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = 8
_SHORT.maxother = _SHORT.maxstring = 200


class Comparable(ABC):
    def __init__(self, name: str, hand: bytes) -> None:
        self._name, self._hand = name, hand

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
        super().__init__(name, hand)
        self._value = value

    def __str__(self) -> str:
        return _SHORT.repr(self._value)

    def compared_with(self, other: Any) -> int:
        if isinstance(other, ObjectValue):
            heartbeat.current().doing("comparing", self._hand + other._hand, two_hands=True)
            ours, theirs = self._value, other._value
        else:  # a number
            heartbeat.doing("comparing the value of", self._hand)
            ours, theirs = self._value, other
        try:
            less, equal, more = bool(ours < theirs), bool(ours == theirs), bool(theirs < ours)
        except Exception as error:
            what = f"{self._name}'s values {self} and {other} raised {exception_at(error)}"
            raise heartbeat.fault("incomparable", what) from None
        if less + equal + more != 1:
            what = f"{self._name}'s values {self} and {other} gave {less}, {equal} and {more}"
            advice = " Those are `a < b`, `a == b` and `b < a`, of which just one must be true."
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        return more - less


class ComparedHand(Comparable):
    """`signs` gives the evaluator's answer for each two rows."""

    def __init__(self, name: str, hand: bytes, signs: Callable[[Hands], Values]) -> None:
        super().__init__(name, hand)
        self._signs = signs

    def compared_with(self, other: Any) -> int:
        """A win is asked again the other way round. Ties are most of a check, so they are not."""
        if not (sign := self._asked(self._hand, other._hand)):
            return 0
        if (back := self._asked(other._hand, self._hand)) != -sign:
            said = {1: "the first is greater", -1: "the second is greater", 0: "they tie"}
            what = f"{self._name} said that {said[back]}"
            advice = f" But with the two swapped, it says that {said[sign]}."
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        return sign

    def _asked(self, first: bytes, second: bytes) -> int:
        return int(self._signs(np.frombuffer(first + second, np.uint8).reshape(2, -1))[0])


def as_values(name: str, hands: Hands, returned: Sequence[Any]) -> Values:
    """From what the evaluator returned for each hand."""
    if set(map(type, returned)) == {int}:
        return as_array(returned)
    values = (_value(name, *each) for each in zip(rows_of(hands), returned, strict=True))
    return np.fromiter(values, object, len(hands))


def as_signs(name: str, pairs: Hands, returned: Sequence[Any]) -> Values:
    """1, -1 or 0, from what the evaluator returned for each row of two hands."""
    signs = []
    for pair, number in zip(rows_of(pairs), returned, strict=True):
        if not _is_number(number):
            heartbeat.current().doing("comparing", pair, two_hands=True)
            advice = " It must be positive if the first wins, negative if it loses, or 0."
            what = f"{name} returned {_SHORT.repr(number)}, which is not a number,"
            raise Fault(heartbeat.current().finding("incomparable", what, advice))
        signs.append(int(number > 0) - int(number < 0))
    return np.array(signs)


def _value(name: str, hand: bytes, value: Any) -> object:
    if _is_number(value) and _has_the_usual_order(value):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):  # as is any JavaScript object
        what = f"an object with the keys {some_of([*map(str, value)] or ['(none)'])}"
        advice = " Return the part of it that decides; or compare two hands, with --compares."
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
    return isinstance(value, Real) and not isinstance(value, bool) and value == value  # not NaN
