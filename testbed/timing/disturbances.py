"""Telling a change in the machine's speed from a change in an entrant's.

Work on a neighbouring core can halve the speed of ours for a few milliseconds. That may hit one
entrant's turn and miss its rivals', and would then pass for a difference between them. So a fixed
piece of work, the reference, is timed before and after each turn. It alone decides which turns
count. An entrant's own time never does, since a slow turn may hold a real pause.
"""

import time
from collections.abc import Sequence
from statistics import median

from testbed.results.records import Round, Turn, seconds_per_item

# On a quiet machine, about one reference in a hundred is further than this factor from the median.
_USUAL_WITHIN = 1.4


def reference_seconds() -> float:
    """The work is done twice, so that what the entrant left in the caches does not affect it."""
    for _ in range(2):
        start = time.thread_time()
        sorted(map(str, range(500)))
    return max(time.thread_time() - start, 1e-9)


def without_disturbed_turns(rounds: Sequence[Round]) -> list[Round]:
    """Several entrants' rounds that ran side by side, timed only at the machine's usual speed.

    If one entrant never met that speed, every turn counts for all of them.
    """
    references = [turn.reference_seconds for each in rounds for turn in each.turns]
    usual = median(references or [0])

    def is_usual(turn: Turn) -> bool:
        return usual / _USUAL_WITHIN < turn.reference_seconds < usual * _USUAL_WITHIN

    if any(each.turns and not any(map(is_usual, each.turns)) for each in rounds):
        return list(rounds)
    return [_of_turns(each, [*filter(is_usual, each.turns)]) for each in rounds]


def _of_turns(whole: Round, turns: Sequence[Turn]) -> Round:
    import pyperf  # slow to import, and calibration does not need it

    if len(turns) == len(whole.turns):
        return whole
    metadata = whole.run.get_metadata()
    run = pyperf.Run([seconds_per_item(turns)], None, metadata, collect_metadata=False)
    return whole._replace(run=run, turns=turns)
