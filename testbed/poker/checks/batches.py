"""Holding a batch hook to its contract: evaluate's values, for any count and at any address."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np

from testbed.model import heartbeat
from testbed.model.findings import MOST_FAILING, Fault, Finding, by_kind
from testbed.model.settings import Settings
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import by_category_if_few
from testbed.poker.evaluators.adapter import Values
from testbed.poker.evaluators.batch_hooks import (
    ALIGNED,
    ALIGNMENT,
    BatchHook,
    Offsets,
)
from testbed.poker.rules.dealing import tables_of_hands
from testbed.poker.rules.hands import Hands, Indexes, card_sets
from testbed.poker.rules.words import described
from testbed.util.stopwatch import Stopwatch

SHORT = range(1, 130)  # every remainder, for vectors of up to 128 lanes
_LONG = 100_003  # too many for 16 bits; and a prime, so that any division leaves a remainder
# A loop that steps up to an aligned address may have fewer hands than steps, or many more.
_COUNTS_AT_EACH_ADDRESS = (2, SHORT[-1])
# These have the least and the greatest remainder, for vectors of every width.
_FEWEST_COUNTS = (1, 127, *_COUNTS_AT_EACH_ADDRESS)
_SECONDS_TO_COMPILE = 2.0
_SHARE_OF_THE_CHECK = 0.04  # for the progress bar
_SLOWER_WHEN_LONG = 4  # how many times longer than expected a long batch may take


class Batch(NamedTuple):
    """One call of a hook: its input, and for each value that it must give, a row of the answers."""

    given: Hands
    rows: Indexes
    offsets: Offsets = ALIGNED


def differences(answers: Answers, hook: BatchHook, values: Values) -> Iterator[Finding]:
    """The hands whose `values` from the hook are not those from evaluate."""
    wrong = np.flatnonzero(values != answers.values)
    findings = by_category_if_few(
        answers, wrong, lambda n: _difference(answers, hook, wrong[n], values[wrong[n]])
    )
    return (replace(f, group=f"{hook.name}, {f.group}" if f.group else hook.name) for f in findings)


def _difference(answers: Answers, hook: BatchHook, row: int, batched: int) -> Finding:
    hand = answers.hand_as_given(row)
    message = (
        f"{answers.name}'s {hook.name} gives {described(answers.variant, hand)} the value "
        f"{batched}, but one hand at a time it gets {answers.values[row]}."
    )
    return Finding("batch", message, (hand,))


class BatchCheck:
    def __init__(self, answers: Answers, hook: BatchHook, settings: Settings) -> None:
        self._answers, self._adapter, self._hook = answers, answers.adapter, hook
        self._timeout, self._rng = settings.timeout, np.random.default_rng(settings.seed)
        self._tries_every_count = settings.depth == "exhaustive" or not hook.may_compile_each_size
        self.counts_left_out = 0
        self._is_right = np.ones(len(answers.hands), dtype=np.bool_)

    def findings(self) -> Iterator[Finding]:
        """First every hand is tried. Counts and addresses are tried on those that it gets right."""
        answers, hook, start = self._answers, self._hook, time.monotonic()
        one_at_a_time = heartbeat.current().single_cases
        values = hook.values(answers.hands)
        seconds_a_hand = (time.monotonic() - start) / len(values)
        self._is_right = values == answers.values
        of_hands = list(differences(answers, hook, values))
        if one_at_a_time or not len(self._usable_rows):
            yield from of_hands
            return
        # A hand that is right in a batch of its own was wrong because of its place in a longer one.
        misplaced = [each for each in of_hands if self._is_right_alone(each)]
        yield from (each for each in of_hands if each not in misplaced)
        yield from list(self._contract_findings(seconds_a_hand)) or misplaced

    def _is_right_alone(self, finding: Finding) -> bool:
        hand = np.array(finding.hands, dtype=np.uint8)
        rows = tables_of_hands(self._adapter.variant, hand) if self._hook.takes_tables else hand
        return bool(self._hook.one_batch(rows) == self._adapter.values(hand))

    def _contract_findings(self, seconds_a_row: float) -> Iterator[Finding]:
        short = self._try("short batches", map(self._batch, self._short_counts(seconds_a_row)))
        with self._more_time(_SLOWER_WHEN_LONG * seconds_a_row * _LONG):
            long = self._try("a long batch", [self._batch(_LONG)])
        yield from short + long

        counts = [n for n in _COUNTS_AT_EACH_ADDRESS if not self._one_call(self._batch(n))]

        def at(group: str, addresses: Iterable[Offsets]) -> list[Finding]:
            batches = (self._batch(n)._replace(offsets=each) for each in addresses for n in counts)
            return self._try(group, batches)

        steps = self._hook.smallest_offsets
        inputs, outputs = (range(step, ALIGNMENT, step) for step in steps)
        unaligned = at("unaligned input", (Offsets(input=n) for n in inputs))
        unaligned += at("unaligned output", (Offsets(output=n) for n in outputs))
        both = map(Offsets, inputs, cycle(outputs))
        yield from unaligned or at("unaligned input and output", both)
        yield from self._try("an empty batch", [self._batch(0)])

    def _short_counts(self, seconds_a_row: float) -> Iterator[int]:
        """All of SHORT, unless new sizes are so slow that the hook must be compiling for each."""
        stopwatch, shared = Stopwatch(), heartbeat.current()
        allowed = _SECONDS_TO_COMPILE + _SLOWER_WHEN_LONG * seconds_a_row * sum(SHORT)
        for count in SHORT:
            if stopwatch.total < allowed or count in _FEWEST_COUNTS or self._tries_every_count:
                shared.fraction_done += _SHARE_OF_THE_CHECK / len(SHORT)
                # The caller tries the batch before it asks for the next count. Reading the
                # stopwatch takes longer than a batch in C does, so it is read only if needed.
                with nullcontext() if self._tries_every_count else stopwatch:
                    yield count
            else:
                self.counts_left_out += 1

    def _batch(self, count: int) -> Batch:
        rows = self._rng.choice(self._usable_rows, count)
        return Batch(self._answers.hands.take(rows, axis=0), rows)

    def _place_in_words(self, batch: Batch, value: int) -> str:
        """Where the hand is that got this value of the batch. "The batch" follows."""
        return f"row {value:,} of"

    def _try(self, group: str, batches: Iterable[Batch]) -> list[Finding]:
        """One finding at most. Its example is from the first call that goes wrong."""
        findings = filter(None, map(self._one_call, batches))
        return by_kind(replace(each, group=f"{self._hook.name}, {group}") for each in findings)

    def _one_call(self, batch: Batch) -> Finding | None:
        answers, (given, rows, offsets) = self._answers, batch
        try:
            values = self._hook.one_batch(given, offsets)
        except Fault as fault:
            return replace(fault.finding, kind="batch")
        except Exception as error:
            what = f"{self._adapter.name} raised {type(error).__name__}: {error!s:.200}"
            return heartbeat.current().finding("batch", what)
        if not len(wrong := np.flatnonzero(values != answers.values[rows])):
            return None
        finding = _difference(answers, self._hook, rows[wrong[0]], values[wrong[0]])
        place = self._place_in_words(batch, wrong[0])
        where = f"That is {place} the batch {self._hook.in_words(len(given), offsets)}"
        return replace(
            finding,
            message=f"{finding.message} {where}, counting from 0.",
            count=len(wrong),
            failing=tuple(map(tuple, answers.hands[rows[wrong[:MOST_FAILING]]].tolist())),
        )

    @cached_property
    def _usable_rows(self) -> Indexes:
        rows = np.flatnonzero(self._is_right)
        if self._hook.name != "evaluate_joined" or not len(rows):
            return rows
        # Its batch is the hands that share a head, so take those with the commonest head.
        heads = self._answers.hands[rows, : -self._adapter.variant.play.tail_size]
        _, firsts, counts = np.unique(card_sets(heads), return_index=True, return_counts=True)
        return rows.compress((heads == heads[firsts[counts.argmax()]]).all(axis=1))

    @contextmanager
    def _more_time(self, seconds: float) -> Iterator[None]:
        """A call shows no progress until it returns, so a slow hook's timeout starts late."""
        shared = heartbeat.current()
        timer = threading.Timer(seconds, setattr, (shared, "timeout_suspended", False))
        if seconds > self._timeout:
            shared.timeout_suspended = True
            timer.start()
        try:
            yield
        finally:
            timer.cancel()
            shared.timeout_suspended = False
