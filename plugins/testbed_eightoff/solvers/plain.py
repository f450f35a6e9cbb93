"""A search with nothing clever in it: every legal move from every position.

It is the yardstick for the pruning of `search`. It tries promising positions first, which changes
how soon it finds a solution and never whether it does.
"""

import heapq
import time
from itertools import count, pairwise

import testbed
from testbed.games import alive
from testbed_eightoff import RANK, Limits, Move, Outcome, Position

_DEFAULT_POSITIONS = 5000
_BYTES_PER_POSITION = 2000


@testbed.hookimpl
def eightoff_info() -> testbed.PluginInfo:
    return testbed.PluginInfo(
        "plain", summary="Tries every legal move; for small positions", revision="1"
    )


@testbed.hookimpl
def eightoff_solve(position: Position, limits: Limits) -> Outcome:
    most = min(
        limits.positions or _DEFAULT_POSITIONS, limits.memory_mb * 2**20 / _BYTES_PER_POSITION
    )
    deadline = time.monotonic() + (limits.seconds or float("inf"))
    newest_first = count(0, -1)
    queue: list[tuple[int, int, Position, tuple[Move, ...]]] = [(0, 1, position, ())]
    seen = {position.shape}
    best_score, best_moves = position.score, queue[0][-1]

    while queue:
        _, _, here, moves = heapq.heappop(queue)
        if here.won:
            return Outcome("solved", moves)
        if here.score > best_score:
            best_score, best_moves = here.score, moves
        if len(seen) > most or time.monotonic() > deadline:
            return Outcome("gave_up", best_moves)
        alive()
        for move in here.moves():
            there = here.after(move)
            if (shape := there.shape) not in seen:
                seen.add(shape)
                heapq.heappush(
                    queue, (_difficulty(there), next(newest_first), there, (*moves, move))
                )
    return Outcome("unsolvable", best_moves)


def _difficulty(position: Position) -> int:
    out_of_order = sum(
        RANK[upper] > RANK[lower] for cards in position.columns for lower, upper in pairwise(cards)
    )
    return 2 * out_of_order - 2 * position.score - len(position.free_cells())
