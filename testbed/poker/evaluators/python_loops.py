"""The timed loops for an evaluator that is a set of Python hooks."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from testbed.poker.evaluators.adapter import Values
from testbed.poker.evaluators.batch_hooks import BATCH_ROWS
from testbed.poker.evaluators.loops import Loop, Loops
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant

# An inner loop over the cards would cost as much as a fast evaluator's addcard. So the calls are
# written out, for the variant's number of cards.
_DEAL_LOOP = """
def run(hands, blank, add, evaluate):
    total = 0
    for {cards} in hands:
        hand = blank.copy()
        {calls}
    return total
"""
_BUILD_LOOP = """
def run(hands, blank, add):
    built = []
    for {cards} in hands:
        built.append(hand := blank.copy())
        {calls}
    return built
"""
_SHOWDOWN_LOOP = """
def run(tables, hand_of, add, evaluate):
    total = 0
    for cards, holes in tables:
        board = hand_of(cards)
        for {cards} in holes:
            hand = board.copy()
            {calls}
    return total
"""


class HandBuilder(NamedTuple):
    """A started evaluator's hooks, and its own card for each card number."""

    deck: list[Any]
    hand_size: int
    addcard: Callable[[list[Any], Any], None]
    evaluate: Callable[[list[Any]], int]

    def own_cards(self, cards: Iterable[int]) -> tuple[Any, ...]:
        return tuple(map(self.deck.__getitem__, cards))

    def own_rows(self, hands: Hands) -> list[tuple[Any, ...]]:
        columns = np.fromiter(self.deck, dtype=object).take(hands.T).tolist()
        return list(zip(*columns, strict=True))

    def hand_of(self, own_cards: tuple[Any, ...]) -> list[Any]:
        hand = [0] * self.hand_size
        for card in own_cards:
            self.addcard(hand, card)
        return hand


class PythonLoops(Loops):
    """With evaluate_batch, every workload uses a batch hook, except `latency` and `call`."""

    complete_within = 0.1

    def __init__(
        self,
        variant: Variant,
        builder: Callable[[], HandBuilder],
        batch_hooks: Mapping[str, Callable[[Hands], Values]],
    ) -> None:
        self._variant, self._builder, self._batch_hooks = variant, builder, batch_hooks
        self._has_batch_hook = "evaluate_batch" in batch_hooks
        # With a longer tail, one head could have too many hands for a slow evaluator's sample.
        self.head_size = variant.cards - 2

    def deal(self, hands: Hands) -> Loop:
        if self._has_batch_hook:
            return self._in_batches("evaluate_batch", hands, BATCH_ROWS)
        return self.latency(hands)

    def prebuilt(self, hands: Hands) -> Loop:
        return self.deal(hands) if self._has_batch_hook else self.call(hands)

    def latency(self, hands: Hands, *, adds: bool = True, evaluates: bool = True) -> Loop:
        """The interpreter finishes one hand before it starts the next, so this is a plain loop."""
        builder = self._builder()
        run = _written_out(_DEAL_LOOP, self._variant.cards, adds=adds, evaluates=evaluates)
        own, blank = builder.own_rows(hands), [0] * builder.hand_size
        return Loop(partial(run, own, blank, builder.addcard, builder.evaluate))

    def call(self, hands: Hands) -> Loop:
        builder = self._builder()
        build = _written_out(_BUILD_LOOP, self._variant.cards, evaluates=False)
        built = build(builder.own_rows(hands), [0] * builder.hand_size, builder.addcard)

        def run() -> int:
            evaluate, total = builder.evaluate, 0
            for hand in built:
                total += evaluate(hand)
            return total

        return Loop(run)

    def enumerate(self, heads: Hands) -> Loop:
        if self._has_batch_hook:
            return self.deal(dealing.hands_of_heads(self._variant, heads))
        builder = self._builder()
        deck = builder.own_cards(dealing.deck_by_face(self._variant))
        starts = [(tuple(deck[place] for place in row), row[-1]) for row in heads.tolist()]

        def run() -> int:
            add, evaluate, total = builder.addcard, builder.evaluate, 0
            for cards, last in starts:
                head = builder.hand_of(cards)
                for place in range(last + 1, len(deck) - 1):
                    almost = head.copy()
                    add(almost, deck[place])
                    for card in deck[place + 1 :]:
                        hand = almost.copy()
                        add(hand, card)
                        total += evaluate(hand)
            return total

        return Loop(run)

    def showdown(self, tables: Hands) -> Loop:
        if "evaluate_tables" in self._batch_hooks:
            mean_players = (2 + self._variant.seats) / 2
            return self._in_batches("evaluate_tables", tables, round(BATCH_ROWS / mean_players))
        if self._has_batch_hook:
            return self.deal(dealing.hands_of_tables(self._variant, tables))
        builder, size, each = self._builder(), self._variant.board_size, self._variant.hole_cards
        dealt = []
        for players, *numbers in tables.tolist():
            cards = builder.own_cards(numbers)
            starts = range(size, size + each * players, each)
            dealt.append((cards[:size], [cards[start : start + each] for start in starts]))
        run = _written_out(_SHOWDOWN_LOOP, each)
        return Loop(partial(run, dealt, builder.hand_of, builder.addcard, builder.evaluate))

    def _in_batches(self, hook: str, rows: Hands, size: int) -> Loop:
        evaluate = self._batch_hooks[hook]
        batches = [rows[start : start + size] for start in range(0, len(rows), size)]
        return Loop(lambda: sum(_exact_sum(evaluate(batch)) for batch in batches), batch=True)

    def split_by_hook(self) -> dict[str, Callable[[Hands], Loop]]:
        return {
            "addcard": partial(self.latency, evaluates=False),
            "evaluate": self.call,
            "together": self.latency,
            "loop": partial(self.latency, adds=False, evaluates=False),
        }


@cache
def _written_out(
    loop: str, cards: int, *, adds: bool = True, evaluates: bool = True
) -> Callable[..., Any]:
    names = [f"card{n}" for n in range(cards)]
    calls = [f"add(hand, {name})" for name in names] if adds else []
    if evaluates:
        calls.append("total += evaluate(hand)")
    code: dict[str, Callable[..., Any]] = {}
    exec(loop.format(cards=f"{', '.join(names)},", calls="; ".join(calls)), code)
    return code["run"]


def _exact_sum(values: Values) -> int:
    """NumPy's sum wraps at 64 bits. The high and low halves of a batch's values cannot."""
    if values.dtype == object or values.itemsize < 8:
        return int(values.sum())
    return (int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum())
