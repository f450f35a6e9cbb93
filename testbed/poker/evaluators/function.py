"""What the adapters for a Python function and for a program have in common.

Both are given each hand whole, in one call.
"""

import zlib
from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.cards import Card
from testbed.poker.evaluators import winners
from testbed.poker.evaluators.adapter import Adapter, Values, parts_to_touch_tables, rows_of
from testbed.poker.evaluators.convention import Convention
from testbed.poker.evaluators.loops import CallLoop, Loops
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.python_loops import PythonLoops
from testbed.poker.evaluators.values import ComparedHand, as_signs, as_values, sign_of
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.errors import InputError


class FunctionAdapter(Adapter):
    """A *call* is a row of cards: one hand, two to compare, or a table as in `winners.py`."""

    def __init__(self, manifest: Manifest, variant: Variant) -> None:
        super().__init__(manifest.name, manifest.lower_wins, variant)
        self.manifest = manifest
        self._use(manifest.convention)

    @abstractmethod
    def call(self, calls: Hands) -> Sequence[Any]:
        """What the function returns for each call."""

    @abstractmethod
    def timed(self, calls: Hands) -> CallLoop: ...

    def values(self, hands: Hands) -> Values:
        if self.convention.winners:
            raise InputError(f"{self.name} names only a table's winners, and cannot judge one hand")
        if not self.comparator:
            return self.asked(hands)
        compared = (ComparedHand(self.name, hand, self.comparator) for hand in rows_of(hands))
        return np.fromiter(compared, object, len(hands))

    def signs(self, first: Values, second: Values) -> NDArray[np.int8]:
        if self.comparator and len(first):
            return ComparedHand.signs(first, second)
        return np.fromiter(map(sign_of, first.tolist(), second.tolist()), np.int8, len(first))

    def understood(self, calls: Hands, returned: Sequence[Any] | Values) -> Values:
        """What the function returned, as values, as signs if it compares, or as sets of winners."""
        if form := self.convention.winners:
            return winners.as_winners(self.name, form, self.variant, calls, list(returned))
        if isinstance(returned, np.ndarray):  # of integers
            return np.sign(returned) if self.comparator else returned
        return (as_signs if self.comparator else as_values)(self.name, calls, returned)

    def calls_for(self, hands: Hands) -> Hands:
        """For comparing, the hands are taken two by two. An odd one out meets the first.

        For naming winners, they only stand for as many hands at tables of two.
        """
        if self.convention.winners:
            size = self.variant.cards + self.variant.hole_cards
            cards = more_cards(self.variant, hands, (len(hands) + 1) // 2, size)
            return winners.with_empty_seats(self.variant, cards, 2)
        if not self.comparator:
            return hands
        return np.resize(hands, ((len(hands) + 1) // 2, 2 * hands.shape[1]))

    def hand_count(self, calls: Hands) -> int:
        if self.convention.winners:
            return int(winners.player_counts(self.variant, calls).sum())
        return calls.size // self.variant.cards

    def touch_tables(self, hands: Hands) -> None:
        for part in parts_to_touch_tables(hands):
            self.call(self.calls_for(part))

    @abstractmethod
    def conventions(self) -> list[Convention]:
        """Those that the function might have."""

    def how_it_is_called(self, hands: Sequence[Sequence[Card]]) -> str:
        """A sentence for the author of a function that failed on these one or two hands."""
        cards = np.array([[*chain(*hands[: 1 + self.convention.compares])]], dtype=np.uint8)
        if self.convention.winners:
            cards = self.calls_for(cards)
        (arguments,) = self.convention.arguments(cards, self.variant)
        call = f"{self.name}({', '.join(map(repr, arguments))})"
        made = ", with each card made by --make-card" if self.convention.make_card else ""
        if self.convention.winners:
            return f"It is called as in {call}{made}; --cards, --takes and --winners change that."
        return f"It was called as {call}{made}; --cards, --takes and --compares change that."

    def with_convention(self, convention: Convention, variant: Variant | None = None) -> Self:
        """A copy that is good for `values`, and not for timing. Neither may be started now."""
        other = copy(self)
        other.variant = variant or self.variant
        other._use(convention)
        return other

    def current_call(self, calls: Hands, *, batch: bool = False) -> memoryview:
        first, compares = calls[0].tolist(), self.convention.compares
        activity = "comparing" if compares else "evaluating"
        if self.convention.winners:
            activity = "naming the winners, given the board and hole cards"
        return heartbeat.current().current_case(activity, first, batch=batch, two_hands=compares)

    def asked(self, calls: Hands) -> Values:
        return self.understood(calls, self.call(calls))

    def _use(self, convention: Convention) -> None:
        self.convention = convention
        self.comparator = self.asked if convention.compares else None


def more_cards(variant: Variant, hands: Hands, count: int, size: int = 0) -> Hands:
    """Random rows, as from `dealing.deal`, which follow from the `hands` as from a seed."""
    return dealing.deal_series(variant, [zlib.crc32(hands.tobytes())], max(count, 1), size)[:count]


class FunctionLoops(Loops):
    """A function cannot share work between hands, so the workloads differ only in their hands."""

    complete_within = PythonLoops.complete_within

    def __init__(self, adapter: FunctionAdapter, left_out: Sequence[str] = ()) -> None:
        self._adapter, self._variant, self.left_out = adapter, adapter.variant, left_out
        if adapter.convention.winners:  # these have hands with no board in common
            self.left_out = ("random", "enumerate", "latency", "call")
        elif adapter.convention.takes == "array":  # these have one hand at a time
            self.left_out = ("latency", "call")
        self.head_size = adapter.variant.cards - 2

    def deal(self, hands: Hands) -> CallLoop:
        return self._adapter.timed(self._adapter.calls_for(hands))

    def enumerate(self, heads: Hands) -> CallLoop:
        return self.deal(dealing.hands_of_heads(self._variant, heads))

    def showdown(self, tables: Hands) -> CallLoop:
        if self._adapter.convention.winners:
            return self._adapter.timed(winners.from_dealt(self._variant, tables))
        return self.deal(dealing.hands_of_tables(self._variant, tables))

    prebuilt = latency = call = deal
