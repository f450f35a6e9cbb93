"""The seeded rows that the timed loops run on, and what it takes to predict their checksums."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from testbed.core.run_cache import once_per_run
from testbed.poker.adapters.adapter import Adapter
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.rules import dealing
from testbed.poker.rules.oracle import Hands, oracle_for
from testbed.poker.rules.variants import Variant

DEALT_HANDS = 2_000_000
SHOWDOWN_TABLES = 200_000  # of 5.5 players on average
_HANDS_TO_TOUCH_TABLES = 200_000


class Sample(NamedTuple):
    """The rows for a loop, and a summary of the hands that they stand for."""

    rows: Hands
    hands_per_class: NDArray[np.int64]
    #: The sum of all the card numbers, which is a baseline's checksum.
    card_total: int

    @classmethod
    def of(cls, variant: Variant, rows: Hands, hands: Hands) -> Self:
        per_class = np.bincount(oracle_for(variant).classes(hands))
        return cls(rows, per_class, int(hands.sum(dtype=np.int64)))

    @property
    def hands(self) -> int:
        return int(self.hands_per_class.sum())

    def total_value(self, adapter: Adapter, seed: int) -> int:
        """The check has shown that a class has one value, so one hand of each gives them all."""
        present = np.flatnonzero(self.hands_per_class)
        values = adapter.values(one_hand_per_class(adapter.variant, seed)[present]).tolist()
        counts = self.hands_per_class[present].tolist()
        return sum(value * count for value, count in zip(values, counts, strict=True))


# These three give about `hands` hands. Every evaluator that asks for that many gets the same ones.


@once_per_run
def random_hands(variant: Variant, seed: int, hands: int, head_size: int) -> Sample:
    rows = _all_random_hands(variant, seed)[:hands]
    return Sample.of(variant, rows, rows)


@once_per_run
def tables(variant: Variant, seed: int, hands: int, head_size: int) -> Sample:
    every = _all_tables(variant, seed)
    rows = every[: np.searchsorted(every[:, 0].cumsum(), hands) + 1]
    return Sample.of(variant, rows, dealing.hands_of_tables(variant, rows))


@once_per_run
def heads(variant: Variant, seed: int, hands: int, head_size: int) -> Sample:
    if hands < variant.hand_count:
        rng = np.random.default_rng([seed, *b"heads"])
        rows = dealing.sample_heads(variant, rng, head_size, hands)
        return Sample.of(variant, rows, dealing.hands_of_heads(variant, rows))
    per_class = np.zeros(len(variant.strengths) + 1, dtype=np.int64)
    for _, classes in oracle_for(variant).every_hand():
        per_class += np.bincount(classes, minlength=len(per_class))
    hands_per_card = variant.hand_count * variant.cards // len(variant.deck)
    card_total = hands_per_card * sum(variant.deck)
    return Sample(dealing.every_head(variant, head_size), per_class, card_total)


@once_per_run
def hands_to_touch_tables(variant: Variant, seed: int) -> Hands:
    return _all_random_hands(variant, seed)[:_HANDS_TO_TOUCH_TABLES]


@cache
@once_per_run
def _all_random_hands(variant: Variant, seed: int) -> Hands:
    return dealing.deal(variant, np.random.default_rng([seed, *b"deal"]), DEALT_HANDS)


@cache
@once_per_run
def _all_tables(variant: Variant, seed: int) -> Hands:
    return dealing.deal_tables(variant, np.random.default_rng([seed, *b"show"]), SHOWDOWN_TABLES)
