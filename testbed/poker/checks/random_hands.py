"""The last part of the default check: new random hands, for as long as its budget lasts.

They all go to one start of the evaluator, since a cache may go wrong only after it has met many.
The seed fixes the hands and their order, and the evaluator's speed decides how many it meets.
"""

from collections.abc import Iterator

import numpy as np

from testbed.model import heartbeat
from testbed.model.findings import Finding
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.class_values import ClassValues
from testbed.poker.checks.competing_hands import competing_hands, has_competing_hands
from testbed.poker.checks.lopsided_hands import lopsided_hands
from testbed.poker.checks.rank_and_decode import decode_findings
from testbed.poker.checks.similar_hands import with_similar_hands
from testbed.poker.evaluators.batch_hooks import BATCH_ROWS
from testbed.poker.rules.dealing import deal_opponents
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.stopwatch import Stopwatch

_BLOCK = 4 * BATCH_ROWS
# Rare hands take longer to deal, so only one block in so many has them.
_BLOCKS_FOR_RARE_HANDS, _TRIES_FOR_RARE_HANDS = 4, _BLOCK // 6
# Decoding takes several times as long as evaluating, so only one hand in so many is decoded.
_HANDS_A_DECODING = 16


class Budget:
    """How long the default check goes on.

    Its seconds are CPU time and the evaluator's own waits, so that other programs on the machine
    do not make the check weaker.
    """

    SECONDS = 3.0
    #: An evaluator that can meet so many hands within the longer time is given that time.
    MANY_HANDS, SECONDS_FOR_MANY_HANDS = 1_000_000, 7.0
    #: Random hands still add something to the exhaustive check, which has few orders of the cards.
    SECONDS_BEFORE_EVERY_HAND = 0.25

    def __init__(self, seconds: float, hands: int, *, precedes_every_hand: bool = False) -> None:
        """`seconds` were spent on the `hands` that were chosen."""
        self._seconds_before, self._hands_before = seconds, hands
        self._precedes_every_hand = precedes_every_hand
        self.stopwatch, self.hands = Stopwatch(), hands

    @property
    def share_spent(self) -> float:
        on_random_hands = self.stopwatch.total
        if self._precedes_every_hand:
            return on_random_hands / self.SECONDS_BEFORE_EVERY_HAND
        spent, seconds = self._seconds_before + on_random_hands, self.SECONDS
        if self.hands < self.MANY_HANDS:
            seconds_a_hand = on_random_hands / max(1, self.hands - self._hands_before)
            needed = spent + seconds_a_hand * (self.MANY_HANDS - self.hands)
            if self.hands > self._hands_before and needed < self.SECONDS_FOR_MANY_HANDS:
                seconds = max(seconds, needed)
        return spent / seconds


def random_findings(chosen: Answers, seed: int, budget: Budget) -> list[Finding]:
    """Those of the first block of hands that has any. `chosen` are right, and have every class."""
    variant, class_values = chosen.adapter.variant, ClassValues(chosen.only(chosen.modal_rows))
    shared, findings = heartbeat.current(), list[Finding]()
    if shared.block:  # an earlier worker failed in a batch there, and the host asks on which hand
        shared.single_cases = True
        return list(_block_findings(class_values, block_of_hands(variant, seed, shared.block)))
    while budget.share_spent < 1 and not findings:
        shared.block += 1
        shared.fraction_done = max(shared.fraction_done, budget.share_spent)
        with budget.stopwatch:
            hands = block_of_hands(variant, seed, shared.block)
            findings = heartbeat.collect(_block_findings(class_values, hands))
        budget.hands += len(hands)
    shared.block = 0
    return findings


def _block_findings(class_values: ClassValues, hands: Hands) -> Iterator[Finding]:
    adapter = class_values.adapter
    answers = Answers.for_hands(hands, adapter)
    right = class_values.values[answers.classes]
    if findings := list(class_values.findings(hands, answers.values, right)):
        yield from findings
        return
    if answers.values.dtype == object:
        yield from diagnosis.findings_two_by_two(answers)
    for hook in adapter.batch_hooks:
        yield from class_values.batch_findings(hook, hands, right)
    yield from decode_findings(answers.only(np.arange(0, len(hands), _HANDS_A_DECODING)))


def block_of_hands(variant: Variant, seed: int, number: int) -> Hands:
    """Pairs of hands. Most are two players' in a random deal, and the rest are rare and similar."""
    rng = np.random.default_rng([seed, number, *b"random"])
    if number % _BLOCKS_FOR_RARE_HANDS != 1:
        return deal_opponents(variant, rng, _BLOCK // 2)
    rare = [lopsided_hands(variant, rng, _TRIES_FOR_RARE_HANDS)]
    if has_competing_hands(variant):
        rare.append(competing_hands(variant, rng, 2 * _TRIES_FOR_RARE_HANDS))
    similar = with_similar_hands(variant, rng, np.vstack(rare))
    return np.vstack([similar, deal_opponents(variant, rng, (_BLOCK - len(similar)) // 2)])
