"""The seeded rows that the timed loops run on, and what it takes to predict their checksums."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from testbed.poker.rules import dealing
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.run_cache import once_per_run

_HANDS_TO_TOUCH_TABLES = 200_000


class Draw(NamedTuple):
    """Which hands a pass has: about `hands` of them, from the random series `seed`.

    Every evaluator gets the same series, and a slow one only its first hands.
    """

    variant: Variant
    seed: tuple[int, ...]
    hands: int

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
def random_hands(draw: Draw, head_size: int) -> Sample:
    rows = dealing.deal(draw.variant, draw.generator(), _whole_blocks(draw.hands))[: draw.hands]
    return Sample.of(draw.variant, rows, rows)


@once_per_run
def tables(draw: Draw, head_size: int) -> Sample:
    rng, blocks = draw.generator(), list[Hands]()
    while sum(int(block[:, 0].sum()) for block in blocks) < draw.hands:
        blocks.append(dealing.deal_tables(draw.variant, rng, dealing.DECKS_AT_ONCE))
    every = np.concatenate(blocks)
    rows = every[: np.searchsorted(every[:, 0].cumsum(), draw.hands) + 1]
    return Sample.of(draw.variant, rows, dealing.hands_of_tables(draw.variant, rows))


@once_per_run
def heads(draw: Draw, head_size: int) -> Sample:
    variant = draw.variant
    if draw.hands < variant.hand_count:
        rows = dealing.sample_heads(variant, draw.generator(), head_size, draw.hands)
        return Sample.of(variant, rows, dealing.hands_of_heads(variant, rows))
    per_class = np.zeros(len(variant.play.strengths), dtype=np.int64)
    for _, classes in variant.oracle.every_hand():
        per_class += np.bincount(classes, minlength=len(per_class))
    hands_per_card = variant.hand_count * variant.cards // len(variant.deck)
    card_total = hands_per_card * sum(variant.deck)
    return Sample(dealing.every_head(variant, head_size), per_class, card_total)


@once_per_run
def hands_to_touch_tables(variant: Variant, seed: int) -> Hands:
    return dealing.deal(variant, np.random.default_rng([seed, *b"tables"]), _HANDS_TO_TOUCH_TABLES)


def _whole_blocks(hands: int) -> int:
    """The cards of a block that is only partly dealt would depend on how much of it is."""
    return hands + -hands % dealing.DECKS_AT_ONCE
