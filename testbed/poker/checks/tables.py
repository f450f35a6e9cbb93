"""Holding evaluate_tables to its contract: that of every batch hook, and what tables add to it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from testbed.model.cards import DECK
from testbed.model.findings import Finding
from testbed.model.settings import Settings
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.batches import SHORT, Batch, BatchCheck
from testbed.poker.evaluators.batch_hooks import BatchHook
from testbed.poker.rules.hands import Hands, Indexes
from testbed.poker.rules.variant import Variant
from testbed.util.text import counted

# A multiple of every vector's width, so that a mistake about remainders is not blamed on the seats.
_EVEN_COUNT = 1024
_BYTES = 256


class TableCheck(BatchCheck):
    """Few of the quick check's hands share a board, so it deals a full table around each class."""

    def __init__(self, answers: Answers, hook: BatchHook, settings: Settings) -> None:
        self._variant = variant = answers.variant
        self._seats, rng = variant.seats, np.random.default_rng([settings.seed, *b"opponents"])
        others = opponents(variant, answers.hands[answers.modal_rows], rng)
        rows_of_others = len(answers.hands) + np.arange(len(others)).reshape(self._seats - 1, -1)
        #: For each full table, the rows of its hands in the answers.
        self._full_tables = np.column_stack([answers.modal_rows, rows_of_others.T])
        super().__init__(
            answers.followed_by(Answers.for_hands(others, answers.adapter)), hook, settings
        )
        self._holes = self._answers.hands[:, variant.board_size :].copy()

    def _contract_findings(self, seconds_a_row: float) -> Iterator[Finding]:
        """The later batches have all that the first ones try, and would repeat their finding."""
        for group, batch in self._one_thing_at_a_time():
            if findings := self._try(group, [batch]):
                yield from findings
                return
        of_any_hook = list(super()._contract_findings(seconds_a_row * self._seats))
        yield from of_any_hook or self._try("short batches", map(self._with_hands, SHORT))

    def _one_thing_at_a_time(self) -> Iterator[tuple[str, Batch]]:
        numbers = np.arange(1, self._seats + 1)
        for players in numbers.tolist():
            yield f"tables of {counted(players, 'player')}", self._tables([players] * _EVEN_COUNT)
        mixed = self._rng.permutation(np.repeat(numbers, _EVEN_COUNT))
        yield "tables of different sizes", self._tables(mixed)
        yield "empty seats", self._with_any_bytes(self._tables(mixed))
        yield "players with the same cards", self._tables(mixed, repeats=True)

    def _batch(self, count: int) -> Batch:
        return self._with_any_bytes(self._tables(self._rng.integers(self._seats, size=count) + 1))

    def _with_hands(self, count: int) -> Batch:
        """Tables with `count` players between them."""
        ends = np.cumsum(self._rng.integers(self._seats, size=count) + 1)
        return self._tables(np.diff([0, *ends[ends < count], count]))

    def _tables(self, players: ArrayLike, *, repeats: bool = False) -> Batch:
        """A table for each number of players. Its empty seats hold cards that nobody else has."""
        numbers, rng, board = np.asarray(players), self._rng, self._variant.board_size
        full = self._usable_rows.take(rng.integers(len(self._usable_rows), size=len(numbers)), 0)
        repeated = rng.integers(self._seats, size=full.shape)
        seated = np.take_along_axis(full, repeated, 1) if repeats else rng.permuted(full, axis=1)
        boards = self._answers.hands.take(seated[:, 0], axis=0)[:, :board]
        holes = self._holes.take(seated, axis=0).reshape(-1, self._seats * self._variant.hole_cards)
        tables = np.column_stack([numbers.astype(np.uint8), boards, holes])
        return Batch(tables, seated[np.arange(self._seats) < numbers[:, None]])

    def _with_any_bytes(self, batch: Batch) -> Batch:
        """The same, with random bytes in the empty seats."""
        tables, variant = batch.given, self._variant
        ends = 1 + variant.board_size + variant.hole_cards * tables[:, :1]
        noise = self._rng.integers(_BYTES, size=tables.shape, dtype=np.uint8)
        return batch._replace(given=np.where(np.arange(tables.shape[1]) < ends, tables, noise))

    def _place_in_words(self, batch: Batch, value: int) -> str:
        players = batch.given[:, 0].astype(int)
        table = np.searchsorted(players.cumsum(), value, side="right")
        seat = value - players[:table].sum()
        return f"seat {seat} of table {table:,}, which has {counted(players[table], 'player')}, in"

    @cached_property
    def _usable_rows(self) -> Indexes:
        return self._full_tables.compress(self._is_right[self._full_tables].all(axis=1), axis=0)


def opponents(variant: Variant, hands: Hands, rng: np.random.Generator) -> Hands:
    """A second player's hand on the board of each, then a third's, and so on to a full table."""
    order = rng.random((len(hands), len(DECK)))
    order[:, np.setdiff1d(DECK, variant.deck)] = np.inf
    np.put_along_axis(order, hands, np.inf, axis=1)
    dealt = np.argsort(order)[:, : variant.hole_cards * (variant.seats - 1)].astype(np.uint8)
    boards = hands[:, : variant.board_size]
    return np.vstack([np.hstack([boards, holes]) for holes in np.hsplit(dealt, variant.seats - 1)])
