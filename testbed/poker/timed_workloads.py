"""The timed workloads. Each is a description, the seeded rows that it runs on, and a loop.

What a timed loop returns is verified: the sum of its values, or the values themselves. The check
has shown that a class has one value, so one hand of each class gives them all.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import Card, format_cards
from testbed.model.findings import Fault, Finding
from testbed.model.suite import Task, Workload
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.evaluators.loops import CallLoop, Loop, Loops
from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands, Indexes, distinct
from testbed.poker.rules.variant import Variant
from testbed.util.run_cache import once_per_run

_HANDS_TO_TOUCH_TABLES = 200_000
_DEALT_HANDS, _SHOWDOWN_HANDS = 2_000_000, 1_100_000
_PREBUILT_HANDS = 65_536  # few enough that evaluate is timed, and not the memory that holds them


class Draw(NamedTuple):
    """Which hands a pass has: about `hands` of them, from the random series `seed`.

    Every evaluator gets the same series, and a slow one only its first hands.
    """

    variant: Variant
    seed: tuple[int, ...]
    hands: int
    head_size: int

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class Sample(NamedTuple):
    """The rows for a loop, and a summary of the hands that they stand for."""

    rows: Hands
    hands_per_class: NDArray[np.int64]
    #: The sum of all the card numbers, which is a baseline's checksum.
    card_total: int

    @classmethod
    def of(cls, variant: Variant, rows: Hands, hands: Hands) -> Self:
        per_class = np.bincount(variant.oracle.classes(hands))
        return cls(rows, per_class, int(hands.sum(dtype=np.int64)))

    @property
    def hands(self) -> int:
        return int(self.hands_per_class.sum())


@once_per_run
def random_hands(draw: Draw) -> Sample:
    # The cards of a block that is only partly dealt would depend on how much of it is.
    whole_blocks = draw.hands + -draw.hands % dealing.DECKS_AT_ONCE
    rows = dealing.deal(draw.variant, draw.generator(), whole_blocks)[: draw.hands]
    return Sample.of(draw.variant, rows, rows)


@once_per_run
def tables(draw: Draw) -> Sample:
    rng, blocks = draw.generator(), list[Hands]()
    while sum(int(block[:, 0].sum()) for block in blocks) < draw.hands:
        blocks.append(dealing.deal_tables(draw.variant, rng, dealing.DECKS_AT_ONCE))
    every = np.concatenate(blocks)
    rows = every[: np.searchsorted(every[:, 0].cumsum(), draw.hands) + 1]
    return Sample.of(draw.variant, rows, dealing.hands_of_tables(draw.variant, rows))


@once_per_run
def heads(draw: Draw) -> Sample:
    variant = draw.variant
    if draw.hands < variant.hand_count:
        rows = dealing.sample_heads(variant, draw.generator(), draw.head_size, draw.hands)
        return Sample.of(variant, rows, dealing.hands_of_heads(variant, rows))
    per_class = np.zeros(len(variant.play.strengths), dtype=np.int64)
    for _, classes in variant.oracle.every_hand():
        per_class += np.bincount(classes, minlength=len(per_class))
    hands_per_card = variant.hand_count * variant.cards // len(variant.deck)
    card_total = hands_per_card * sum(variant.deck)
    return Sample(dealing.every_head(variant, draw.head_size), per_class, card_total)


@once_per_run
def hands_to_touch_tables(variant: Variant, seed: int) -> Hands:
    return dealing.deal(variant, np.random.default_rng([seed, *b"tables"]), _HANDS_TO_TOUCH_TABLES)


@dataclass(frozen=True)
class PreparedLoop:
    loop: Loop | CallLoop
    sample: Sample

    def __len__(self) -> int:
        return self.sample.hands


@dataclass(frozen=True)
class PokerWorkload:
    description: Workload
    sample: Callable[[Draw], Sample]
    loop: Callable[[Loops], Callable[[Hands], Loop | CallLoop]]

    def task(self, adapter: Adapter, seed: int, is_baseline: bool) -> Task | None:
        loops, name = adapter.loops, self.description.name
        if name in loops.left_out:
            return None

        def case(numbers: range) -> PreparedLoop:
            series = (seed, *name.encode(), numbers.start)
            sample = self.sample(Draw(adapter.variant, series, len(numbers), loops.head_size))
            return PreparedLoop(self.loop(loops)(sample.rows), sample)

        def verify(case: PreparedLoop, checksum: int) -> None:
            loop, sample = case.loop, case.sample
            if isinstance(loop, CallLoop):
                if hands := _wrong_call(loop, adapter, seed):
                    given = " with ".join(map(format_cards, hands))
                    message = f"{adapter.name} was wrong about {given} in the workload {name}."
                    raise Fault(Finding("checksum", message, hands))
                return
            right = sample.card_total if is_baseline else _total_value(sample, adapter, seed)
            if not loop.sums_to(checksum, right):
                message = (
                    f"{adapter.name} gave a wrong value to at least one hand of the workload "
                    f"{name}: its checksum is off. `check --exhaustive` may name the hand."
                )
                raise Fault(Finding("checksum", message))

        loop = case(range(1, 2)).loop  # no pass starts at 1
        return Task(
            case,
            lambda case: case.loop.run(),
            verify,
            bulk=True,
            batch=isinstance(loop, Loop) and loop.batch,
            around=(lambda case: case.loop.around()) if isinstance(loop, CallLoop) else nullcontext,
            complete_within=loops.complete_within,
            population=adapter.variant.hand_count,
        )


def workloads_of(variant: Variant) -> dict[str, PokerWorkload]:
    found = {}

    def add(name: str, size: int, sample: Callable[[Draw], Sample], loop: str, *words: str) -> None:
        """For a report, `words` are what it is, and the need that it stands for, if any."""
        description = Workload(name, size, *words, item="hand", smallest=256)
        found[name] = PokerWorkload(description, sample, attrgetter(loop))

    words = "Random hands, each built from its cards and evaluated."
    add("deal", _DEALT_HANDS, random_hands, "deal", words, "To simulate random hands")
    words = (
        "Random hands that were built beforehand, so only evaluate is timed. This flatters "
        "evaluators that do their work in addcard."
    )
    add("random", _PREBUILT_HANDS, random_hands, "prebuilt", words)
    if not variant.play.board_is_apart:  # these loops cannot tell a board from the hole cards
        words = "All hands in order, sharing their first cards."
        add("enumerate", variant.hand_count, heads, "enumerate", words, "To enumerate every hand")
    if variant.board_size:
        words = f"One board that is shared by 2 to {variant.seats} players."
        add("showdown", _SHOWDOWN_HANDS, tables, "showdown", words, "For an equity calculator")
    words, need = "As deal, but no two hands may overlap.", "When each hand waits for the last"
    add("latency", _DEALT_HANDS // 4, random_hands, "latency", words, need)
    words = "One call of evaluate from Python (for C, through cffi), on a hand built beforehand."
    add("call", _PREBUILT_HANDS, random_hands, "call", words)
    return found


def split_tasks(adapter: Adapter, seed: int) -> dict[str, Task]:
    """The workload `deal`, split between addcard and evaluate for `testbed profile`."""
    deal = workloads_of(adapter.variant)["deal"]

    def task(name: str, loop: Callable[[Hands], Loop]) -> Task:
        verified = replace(deal, loop=lambda loops: loop).task(adapter, seed, is_baseline=False)
        assert verified is not None
        has_values = name in ("evaluate", "together")
        return verified if has_values else replace(verified, verify=lambda case, checksum: None)

    return {name: task(name, loop) for name, loop in adapter.loops.split_by_hook().items()}


def _total_value(sample: Sample, adapter: Adapter, seed: int) -> int:
    present = np.flatnonzero(sample.hands_per_class)
    values, counts = _values_of(present, adapter, seed), sample.hands_per_class[present].tolist()
    return sum(value * count for value, count in zip(values, counts, strict=True))


def _wrong_call(loop: CallLoop, adapter: Adapter, seed: int) -> tuple[tuple[Card, ...], ...]:
    """The hand or hands of the first call that was answered wrongly. There are none if none was."""
    assert isinstance(adapter, FunctionAdapter)
    given = adapter.understood(loop.calls, loop.returned)
    hands = loop.calls.reshape(len(given), -1, adapter.variant.cards)
    first, *second = (adapter.variant.oracle.classes(each) for each in hands.swapaxes(0, 1))
    if adapter.comparator:
        right = np.sign(first.astype(int) - second[0]) * (-1 if adapter.lower_wins else 1)
    else:
        present = distinct(first)
        by_class = np.zeros(present[-1] + 1, dtype=object)
        by_class[present] = _values_of(present, adapter, seed)
        right = by_class[first]
    wrong = np.flatnonzero(given != right)
    return tuple(map(tuple, hands[wrong[0]].tolist())) if len(wrong) else ()


def _values_of(classes: Indexes, adapter: Adapter, seed: int) -> list[Any]:
    known = _values_by_class(adapter)
    if new := [each for each in classes.tolist() if each not in known]:
        examples, their_classes = one_hand_per_class(adapter.variant, seed)
        values = adapter.values(examples[their_classes.searchsorted(new)])
        known.update(zip(new, values.tolist(), strict=True))
    return [known[each] for each in classes.tolist()]


@cache
def _values_by_class(adapter: Adapter) -> dict[int, Any]:
    """Filled as classes turn up, since a slow evaluator would take seconds over them all."""
    return {}
