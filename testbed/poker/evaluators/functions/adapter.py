"""What the adapters for a function have in common. It is given each hand whole, in one call."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.cards import Card
from testbed.poker.evaluators.adapter import HANDS_TO_TOUCH_TABLES, Adapter, Values, rows_of
from testbed.poker.evaluators.functions.convention import Convention, common_conventions
from testbed.poker.evaluators.functions.entrants import Function
from testbed.poker.evaluators.functions.values import ComparedHand, as_signs, as_values, sign_of
from testbed.poker.evaluators.loops import CallLoop, Loops
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant


class FunctionAdapter(Adapter):
    """A *call* is a row of cards: one hand, or two for a function that compares."""

    has_hooks = False

    def __init__(self, function: Function, variant: Variant) -> None:
        self.name, self.lower_wins, self.variant = function.name, function.lower_wins, variant
        self.convention, self.compares = function.convention, function.convention.compares
        self.details = {}

    @abstractmethod
    def call(self, calls: Hands) -> Sequence[Any]:
        """What the function returns for each call."""

    @abstractmethod
    def timed(self, calls: Hands) -> CallLoop: ...

    def values(self, hands: Hands) -> Values:
        if not self.compares:
            return self.understood(hands, self.call(hands))
        compared = (ComparedHand(self.name, hand, self._asked) for hand in rows_of(hands))
        return np.fromiter(compared, object, len(hands))

    def signs(self, first: Values, second: Values) -> NDArray[np.int8]:
        if self.compares and len(first):
            return ComparedHand.signs(first, second)
        return np.fromiter(map(sign_of, first.tolist(), second.tolist()), np.int8, len(first))

    def understood(self, calls: Hands, returned: Sequence[Any]) -> Values:
        """What the function returned, as values; or as signs, if it compares."""
        return (as_signs if self.compares else as_values)(self.name, calls, returned)

    def calls_for(self, hands: Hands) -> Hands:
        """For comparing, the hands are taken two by two. An odd one out meets the first."""
        if not self.compares:
            return hands
        return np.resize(hands, ((len(hands) + 1) // 2, 2 * hands.shape[1]))

    def touch_tables(self, hands: Hands) -> None:
        self.call(self.calls_for(hands[:HANDS_TO_TOUCH_TABLES]))

    def conventions(self) -> list[Convention]:
        """Those that the function might have."""
        return common_conventions()

    def how_it_is_called(self, hands: Sequence[Sequence[Card]]) -> str:
        """A sentence for the author of a function that failed on these one or two hands."""
        cards = np.array([[*chain(*hands[: 1 + self.compares])]], dtype=np.uint8)
        (arguments,) = self.convention.arguments(cards, self.variant.hole_cards)
        call = f"{self.name}({', '.join(map(repr, arguments))})"
        return f"It was called as {call}; --cards, --takes and --compares change that."

    def with_convention(self, convention: Convention) -> Self:
        """A copy that is good for `values`, and not for timing. Neither may be started now."""
        other = copy(self)
        other.convention, other.compares = convention, convention.compares
        return other

    def current_call(self, calls: Hands, *, batch: bool = False) -> memoryview:
        activity = "comparing" if self.compares else "evaluating"
        first = calls[0].tolist()
        return heartbeat.current().current_case(
            activity, first, batch=batch, two_hands=self.compares
        )

    def _asked(self, calls: Hands) -> Values:
        return self.understood(calls, self.call(calls))


class FunctionLoops(Loops):
    """A function cannot share work between hands, so the workloads differ only in their hands."""

    def __init__(
        self, adapter: FunctionAdapter, complete_within: float, left_out: Sequence[str] = ()
    ) -> None:
        self._adapter, self._variant = adapter, adapter.variant
        self.complete_within, self.left_out = complete_within, left_out
        self.head_size = adapter.variant.cards - 2

    def deal(self, hands: Hands) -> CallLoop:
        return self._adapter.timed(self._adapter.calls_for(hands))

    def enumerate(self, heads: Hands) -> CallLoop:
        return self.deal(dealing.hands_of_heads(self._variant, heads))

    def showdown(self, tables: Hands) -> CallLoop:
        return self.deal(dealing.hands_of_tables(self._variant, tables))

    prebuilt = latency = call = deal
