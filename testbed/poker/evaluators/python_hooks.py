"""The adapter for an evaluator that is a set of Python hooks."""

import operator
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.hookspecs import EvaluatorInfo
from testbed.model import heartbeat
from testbed.model.cards import DECK
from testbed.poker.evaluators.adapter import (
    NO_CARD,
    Adapter,
    Copier,
    Decoder,
    Ranker,
    Values,
    as_array,
    rows_of,
)
from testbed.poker.evaluators.batch_hooks import ALIGNMENT, BatchHook, Offsets, aligned_bytes
from testbed.poker.evaluators.python_loops import HandBuilder, PythonLoops
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant

_CARD_BYTES = np.dtype(np.int64).itemsize


class PythonAdapter(Adapter):
    def __init__(
        self, info: EvaluatorInfo, hooks: Mapping[str, Callable[..., Any]], variant: Variant
    ) -> None:
        super().__init__(info.name, info.lower_wins, variant)
        self._hooks, self._hand_size = hooks, info.hand_size
        usable = ["evaluate_batch", *(["evaluate_tables"] if variant.board_size else [])]
        batch_hooks = {name: self._batch_hook(name) for name in usable if name in hooks}
        self.batch_hooks = list(batch_hooks.values())
        self.copier = Copier(self._values_from_copies, self.values)
        if "rank" in hooks:
            ranktran = partial(self._ask, "ranktran") if "ranktran" in hooks else None
            self.ranker = Ranker(partial(self._ask, "rank"), ranktran)
        if "decode" in hooks:
            self.decoder = Decoder(self._decodings)
        timed_calls = {name: partial(self._timed_batch, hook) for name, hook in batch_hooks.items()}
        self.loops = PythonLoops(variant, self._builder_for_sums, timed_calls)

    def init(self) -> object:
        return self._hooks["init"](self.variant.name) if "init" in self._hooks else 0

    def cleanup(self) -> None:
        self._hooks.get("cleanup", lambda: None)()

    def values(self, hands: Hands) -> Values:
        deck, size, addcard, evaluate = self._builder()
        cards = heartbeat.current().current_case("evaluating", hands[0].tolist())
        values = []
        for cards[:] in rows_of(hands):
            hand = [0] * size
            for card in cards:
                addcard(hand, deck[card])
            value = evaluate(hand)
            values.append(value if type(value) is int else self._integer(value, "evaluate"))
        return as_array(values)

    def _values_from_copies(self, hands: Hands) -> Values:
        deck, _, addcard, evaluate = builder = self._builder()
        cards = heartbeat.current().current_case("evaluating a copy of", hands[0].tolist())
        values, tail = [], self.variant.play.tail_size
        for cards[:] in rows_of(hands):
            head = builder.hand_of(builder.own_cards(cards[:-tail]))
            for hand in (head.copy(), head.copy()):
                for card in cards[-tail:]:
                    addcard(hand, deck[card])
            evaluate(hand)
            values.append(self._integer(evaluate(hand), "evaluate"))
        return as_array(values)

    def _batch_hook(self, name: str) -> BatchHook:
        def call(rows: Hands, count: int, offsets: Offsets) -> Values:
            memory = aligned_bytes(rows.size * _CARD_BYTES, offsets.input)
            placed = memory.view(np.int64).reshape(rows.shape)
            placed[:] = rows
            # A copy, since the hook may return the same array from every call.
            return as_array(self._returned(self._hooks[name](placed), count).tolist())

        smallest = Offsets(_CARD_BYTES, ALIGNMENT)  # the hook makes its own output
        return BatchHook(f"pet_{name}", self.variant, call, smallest, may_compile_each_size=True)

    def _ask(self, hook: str, argument: int) -> int:
        return self._integer(self._hooks[hook](argument), hook)

    def _decodings(self, hands: Hands) -> NDArray[np.int64]:
        decode, builder = self._hooks["decode"], self._builder()
        cards = heartbeat.current().current_case("decoding", hands[0].tolist())
        decoded = []
        for cards[:] in rows_of(hands):
            hand = builder.hand_of(builder.own_cards(cards))
            decoded += self._six_numbers(decode(hand, builder.evaluate(hand)))
        return np.array(decoded, dtype=np.int64).reshape(-1, 6)

    def _deck(self) -> list[Any]:
        """The evaluator's own card for each card number; None for one that the deck lacks."""
        card = heartbeat.current().current_case("running makecard on", [0])
        makecard, deck = self._hooks["makecard"], self.variant.deck
        return [makecard(card[0]) if card[0] in deck else None for card[0] in DECK]

    def _builder(self) -> HandBuilder:
        hooks = self._hooks
        return HandBuilder(self._deck(), self._hand_size, hooks["addcard"], hooks["evaluate"])

    def _builder_for_sums(self) -> HandBuilder:
        """Its values are Python's own integers, since a sum of NumPy's narrow ones would wrap."""
        builder = self._builder()
        evaluate, first_cards = builder.evaluate, self.variant.deck[: self.variant.cards]
        if type(evaluate(builder.hand_of(builder.own_cards(first_cards)))) is int:
            return builder
        return builder._replace(evaluate=lambda hand: int(evaluate(hand)))

    def _timed_batch(self, hook: BatchHook, rows: Hands) -> Values:
        returned = self._hooks[hook.name.removeprefix("pet_")](rows.astype(np.int64))
        return self._returned(returned, hook.value_count(rows))

    def _returned(self, returned: Any, count: int) -> Values:
        """What a batch hook returned for `count` hands, as an array of integers."""
        if isinstance(returned, list | tuple):
            returned = as_array([self._integer(value, "evaluate") for value in returned])
        values = np.asarray(returned)
        if values.shape != (count,):
            what = f"{self.name} returned the shape {values.shape} for {count} hands"
            raise heartbeat.fault("batch", what)
        if values.dtype.kind not in "iu":
            return as_array([self._integer(value, "evaluate") for value in values.tolist()])
        return values

    def _integer(self, value: object, hook: str) -> int:
        if type(value) is int:
            return value
        if isinstance(value, bool) or not isinstance(value, Integral):
            returned = f"{value!r:.60}, a {type(value).__name__} and not an integer,"
            raise heartbeat.fault("non_integer", f"{self.name}'s {hook} returned {returned}")
        return int(value)

    def _six_numbers(self, decoded: Any) -> list[int]:
        """What decode returned: its rank and then its cards."""
        try:
            rank, five = decoded
            numbers = list(map(operator.index, (rank, *five)))
        except (TypeError, ValueError):
            numbers = []
        if not self._fewest_played < len(numbers) <= 6 or max(map(abs, numbers)) >= 2**31:
            many = "five" if self._fewest_played == 5 else "up to five"
            what = f"{self.name} returned {decoded!r:.80}, not a rank and {many} card numbers,"
            raise heartbeat.fault("decode", what)
        return numbers + [NO_CARD] * (6 - len(numbers))

    @cached_property
    def _fewest_played(self) -> int:
        return min(len(strength.faces) for strength in self.variant.play.unsuited.values())
