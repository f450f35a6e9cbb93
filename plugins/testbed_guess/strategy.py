"""How hard each built-in solver searches, and what the search can prove."""

from testbed_guess import engine
from testbed_guess.engine import ENTROPY, EVERY_GUESS, EVERY_HAND, EXPECTED, TOTAL, Effort
from testbed_guess.hands import Hands

PROVED_UP_TO = 2
FULL_STRENGTH_UP_TO = 4

PROOF = Effort(TOTAL, climbers=EVERY_GUESS, width=4, largest_set=EVERY_HAND, prove=True)

#: For `best`, by the number of cards. Its own book leaves sets that are within `largest_set` (and,
#: for four cards, within `sample`); the larger ones that follow a person's guess must be quick.
LOOK_AHEAD = {
    1: PROOF,
    2: PROOF._replace(largest_set=200),
    3: Effort(TOTAL, sample=4000, climbers=96, width=32, largest_set=200),
    4: Effort(TOTAL, sample=6000, climbers=32, width=8, largest_set=500),
    5: Effort(TOTAL, sample=6000, climbers=16, width=4, largest_set=300),
    6: Effort(TOTAL, sample=6000, climbers=16, width=4, largest_set=300),
}

_SAMPLE = 6000


def greedy(solver: str, cards: int) -> Effort:
    """`expected` tries the hands that remain, and `entropy` every guess, while that is quick."""
    is_full = cards <= FULL_STRENGTH_UP_TO
    sample = EVERY_HAND if is_full else _SAMPLE
    if solver == "expected":
        return Effort(EXPECTED, sample)
    return Effort(ENTROPY, sample, climbers=EVERY_GUESS if is_full else 8)


def lower_bound(cards: int) -> int:
    """Up to PROVED_UP_TO cards, some strategy reaches it."""
    every = Hands.every(cards)
    if cards <= PROVED_UP_TO:
        return engine.choose((), every, PROOF)[1]
    return engine.lower_bound(every)
