"""The timed workloads. Each is a description, the seeded rows that it runs on, and a loop.

What a timed loop returns is verified: the sum of its values, or the values themselves. The check
has shown that a class has one value, so one hand of each class gives them all.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import Card, format_cards
from testbed.model.findings import Fault, Finding
from testbed.model.settings import Settings
from testbed.model.suite import Task, Workload
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators import winners
from testbed.poker.evaluators.adapter import Adapter, Values
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.evaluators.loops import CallLoop, Loop, Loops
from testbed.poker.rules import compiled, dealing
from testbed.poker.rules.hands import Hands, distinct
from testbed.poker.rules.variant import Variant
from testbed.util.run_cache import once_per_run

_HANDS_TO_TOUCH_TABLES = 200_000
_DEALT_HANDS, _SHOWDOWN_HANDS = 2_000_000, 1_100_000
_PREBUILT_HANDS = 65_536  # few enough that evaluate is timed, and not the memory that holds them
_TURNS_FOR_EVERY_HAND = 32


class Draw(NamedTuple):
    """Which hands a pass has: about `hands` of them, from the random series `seed`.

    Every evaluator gets the same series, and a slow one only its first hands.
    """

    variant: Variant
    seed: tuple[int, ...]
    hands: int
    head_size: int


class Sample(NamedTuple):
    """The rows for a loop, how many hands they stand for, and a function that gives those hands."""

    rows: Hands
    hand_count: int
    hands: Callable[[], Hands]


def random_hands(draw: Draw) -> Sample:
    rows = dealing.deal_series(draw.variant, draw.seed, draw.hands)
    return Sample(rows, len(rows), lambda: rows)


def tables(draw: Draw) -> Sample:
    mean_players = (2 + draw.variant.seats) / 2
    rows = dealing.deal_table_series(draw.variant, draw.seed, math.ceil(draw.hands / mean_players))
    return Sample(rows, int(rows[:, 0].sum()), partial(dealing.hands_of_tables, draw.variant, rows))


def heads(draw: Draw) -> Sample:
    rng = np.random.default_rng(draw.seed)
    rows = dealing.sample_heads(draw.variant, rng, draw.head_size, draw.hands)
    return _of_heads(draw.variant, rows)


def _of_heads(variant: Variant, rows: Hands) -> Sample:
    count = int(dealing.hands_per_head(variant, rows).sum())
    return Sample(rows, count, partial(dealing.hands_of_heads, variant, rows))


def _every_head(variant: Variant, head_size: int) -> list[Sample]:
    """All the hands in order, in parts of about equal size."""
    rows = dealing.every_head(variant, head_size)
    shares = np.arange(1, _TURNS_FOR_EVERY_HAND) / _TURNS_FOR_EVERY_HAND
    ends = dealing.hands_per_head(variant, rows).cumsum().searchsorted(shares * variant.hand_count)
    return [_of_heads(variant, part) for part in np.split(rows, ends) if len(part)]


@once_per_run
def _hands_per_class(variant: Variant) -> NDArray[np.int64]:
    per_class = np.zeros(len(variant.play.strengths), dtype=np.int64)
    for _, classes in variant.oracle.every_hand():
        per_class += np.bincount(classes, minlength=len(per_class))
    return per_class


@once_per_run
def hands_to_touch_tables(variant: Variant, seed: int) -> Hands:
    return dealing.deal_series(variant, [seed, *b"tables"], _HANDS_TO_TOUCH_TABLES)


@dataclass(frozen=True)
class PreparedLoop:
    loop: Loop | CallLoop
    sample: Sample
    #: If it is one part of all the hands, the checksums of the parts, or None for those yet to run.
    checksums: list[int | None] | None = None

    def __len__(self) -> int:
        """A function that takes several hands in a call may be given a few more."""
        return self.loop.hand_count if isinstance(self.loop, CallLoop) else self.sample.hand_count


@dataclass(frozen=True)
class PokerWorkload:
    description: Workload
    sample: Callable[[Draw], Sample]
    loop: Callable[[Loops], Callable[[Hands], Loop | CallLoop]]

    def task(self, adapter: Adapter, seed: int, is_baseline: bool) -> Task | None:
        loops, name, variant = adapter.loops, self.description.name, adapter.variant
        if name in loops.left_out:
            return None
        compiled.load()

        def case(numbers: range) -> PreparedLoop:
            series = (seed, *name.encode(), numbers.start)
            sample = self.sample(Draw(variant, series, len(numbers), loops.head_size))
            return PreparedLoop(self.loop(loops)(sample.rows), sample)

        def whole() -> list[PreparedLoop]:
            parts = _every_head(variant, loops.head_size)
            checksums: list[int | None] = [None] * len(parts)
            return [PreparedLoop(self.loop(loops)(part.rows), part, checksums) for part in parts]

        def verify(case: PreparedLoop, checksum: int) -> None:
            if isinstance(case.loop, CallLoop):
                if hands := _wrong_call(case.loop, adapter):
                    given = " with ".join(map(format_cards, hands))
                    message = f"{adapter.name} was wrong about {given} in the workload {name}."
                    raise Fault(Finding("checksum", message, hands))
            elif not _has_the_right_sum(case, checksum, adapter, is_baseline):
                message = (
                    f"{adapter.name} gave a wrong value to at least one hand of the workload "
                    f"{name}: its checksum is off. `check --exhaustive` may name the hand."
                )
                raise Fault(Finding("checksum", message))

        loop = case(range(1, 2)).loop  # no pass starts at 1
        task = Task(
            case,
            lambda case: case.loop.run(),
            verify,
            bulk=True,
            batch=loop.batch,
            complete_within=loops.complete_within,
            population=variant.hand_count,
            whole=whole if self.sample is heads else None,
        )
        if isinstance(loop, Loop) or not loop.transfer:
            return task
        return replace(
            task,
            around=lambda case: case.loop.transfer.around(),
            extra_seconds=lambda case, seconds: case.loop.transfer.seconds_of_work(seconds),
        )


def workloads_of(variant: Variant) -> dict[str, PokerWorkload]:
    found = {}

    def add(name: str, size: int, sample: Callable[[Draw], Sample], loop: str, *words: str) -> None:
        """For a report, `words` are what it is, and the need that it stands for, if any."""
        caller = "Python" if name == "call" else ""
        description = Workload(name, size, *words, item="hand", smallest=32, called_from=caller)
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


def _has_the_right_sum(
    case: PreparedLoop, checksum: int, adapter: Adapter, is_baseline: bool
) -> bool:
    """A baseline's value is the sum of the card numbers."""
    assert isinstance(case.loop, Loop)
    variant, known = adapter.variant, _values_by_class(adapter)
    if case.checksums is None:
        hands = case.sample.hands()
        if is_baseline:
            return case.loop.sums_to(checksum, dealing.card_total(hands))
        return case.loop.sums_to(checksum, known.total(variant.oracle.hands_per_class(hands)))
    # Only the total of all the parts is known without going through their hands again.
    case.checksums[case.checksums.index(None)] = checksum
    if None in case.checksums:
        return True
    card_total = variant.hand_count * variant.cards // len(variant.deck) * sum(variant.deck)
    right = card_total if is_baseline else known.total(_hands_per_class(variant))
    return case.loop.sums_to(sum(filter(None, case.checksums)), right)


def _wrong_call(loop: CallLoop, adapter: Adapter) -> tuple[tuple[Card, ...], ...]:
    """The hand or hands of the first call that was answered wrongly. There are none if none was."""
    assert isinstance(adapter, FunctionAdapter)
    given = adapter.understood(loop.calls, loop.returned())
    if adapter.convention.winners:
        rows = winners.wrong_tables(adapter.variant, loop.calls, given)
        return winners.hands_at(adapter.variant, loop.calls[rows[0]]) if len(rows) else ()
    hands = loop.calls.reshape(len(given), -1, adapter.variant.cards)
    first, *second = (adapter.variant.oracle.classes(each) for each in hands.swapaxes(0, 1))
    if adapter.comparator:
        right = np.sign(first.astype(int) - second[0]) * (-1 if adapter.lower_wins else 1)
    else:
        right = _values_by_class(adapter).of(first)
    wrong = np.flatnonzero(given != right)
    return tuple(map(tuple, hands[wrong[0]].tolist())) if len(wrong) else ()


class _ValuesByClass:
    """Filled as classes turn up, since a slow evaluator would take seconds over them all."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter, classes = adapter, len(adapter.variant.play.strengths)
        self._values: Values = np.zeros(classes, dtype=np.int64)
        self._is_known = np.zeros(classes, dtype=np.bool_)

    def of(self, classes: NDArray[Any]) -> Values:
        if len(new := distinct(classes[~self._is_known[classes]])):
            examples, their_classes = one_hand_per_class(self._adapter.variant, Settings.seed)
            values = self._adapter.values(examples[their_classes.searchsorted(new)])
            # Their sum over all the hands must fit, and Python's own integers are slower.
            if values.dtype == object or max(map(abs, values.tolist())) > 2**32:
                self._values = self._values.astype(object)
            self._values[new], self._is_known[new] = values, True
        return np.asarray(self._values[classes])

    def total(self, hands_per_class: NDArray[np.int64]) -> int:
        present = np.flatnonzero(hands_per_class)
        return int(self.of(present) @ hands_per_class[present])


_values_by_class = cache(_ValuesByClass)
