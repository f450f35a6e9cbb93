"""The solved game, from c_src/games/gofish.c.

For a game that is too large to solve, gofish_sample.c estimates the number of positions.
"""

import math
import mmap
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple

import testbed
from testbed import games
from testbed_gofish.rules import Table

#: How many unfinished positions `solve` finds, by the number of players.
POSITIONS = {2: 7, 3: 4_698, 4: 23_589_913}
#: Up to so many players, solving takes milliseconds. With one more, it takes half a minute.
MOST_SOLVED_AT_ONCE = 3
SOURCE = testbed.C_SRC / "games" / "gofish.c"

_POSITIONS_A_STEP = 50_000
_LOSES = 4  # where the second half of `gofish_value.forced` starts

_DRAWS_A_STEP = 20_000
_MOST_SEEN = 20_000  # positions, after which the search for one game gives up


class Value(NamedTuple):
    """What legal play can force.

    `winner` wins within `turns`, whatever all the others do. For each of the `beaten`, the others
    together can make sure that one of them wins.
    """

    winner: int | None
    turns: int
    beaten: frozenset[int]


class Solution:
    """`data` is the C code's lookup table of all positions, as bytes that can be saved."""

    def __init__(self, players: int, data: mmap.mmap) -> None:
        self.data = data
        self._address = _library(players)[0].from_buffer(data)

    def value(self, table: Table) -> Value:
        if table.result:
            others = frozenset(range(table.players)) - {table.winner}
            return Value(table.winner, 0, frozenset() if table.winner is None else others)
        ffi, library = _library(table.players)
        order = [(table.turn + seat) % table.players for seat in range(table.players)]
        least, most = zip(*(each for player in order for each in table.bounds[player]), strict=True)
        hands, found = [table.hands[player] for player in order], ffi.new("gofish_value *")
        if not library.gofish_look_up(self._address, least, most, hands, found):
            raise LookupError(f"no game reaches {table}")
        winner = next((p for seat, p in enumerate(order) if found.forced >> seat & 1), None)
        beaten = (p for seat, p in enumerate(order) if found.forced >> _LOSES + seat & 1)
        return Value(winner, found.turns, frozenset(beaten))


def solve(players: int, progress: Callable[[float], None] = lambda _: None) -> tuple[Solution, int]:
    """The solution, and its count of unfinished positions, up to renaming suits and seats."""
    if players not in POSITIONS:
        raise testbed.InputError(f"2 to {max(POSITIONS)} players can be solved")
    ffi, library = _library(players)
    no_room = games.Unavailable(f"there is not enough memory to solve for {players} players")
    try:
        data = mmap.mmap(-1, table_bytes(players), access=mmap.ACCESS_COPY)
    except OSError:
        raise no_room from None
    with suppress(AttributeError, OSError):  # Linux only. It speeds up the scattered look-ups.
        data.madvise(mmap.MADV_HUGEPAGE)
    if (solver := library.gofish_new(ffi.from_buffer(data))) == ffi.NULL:
        raise no_room
    with ffi.gc(solver, library.gofish_free):
        while status := library.gofish_solve(solver, _POSITIONS_A_STEP):
            if status < 0:
                raise no_room
            progress(library.gofish_positions(solver) / POSITIONS[players])
        return Solution(players, data), library.gofish_positions(solver)


def table_bytes(players: int) -> int:
    return int(_library(players)[1].gofish_table_bytes())


@cache
def _library(players: int) -> tuple[Any, Any]:
    return games.load_c(SOURCE, flags=[f"-DPLAYERS={players}"])


def estimate(
    players: int, draws: int, seed: int, progress: Callable[[float], None] = lambda _: None
) -> dict[str, Any]:
    """Undecided draws count as unreachable at the interval's low end, and reached at its high."""
    source = testbed.C_SRC / "games" / "gofish_sample.c"
    ffi, library = games.load_c(source, flags=[f"-DPLAYERS={players}"])
    tally, rng = ffi.new("gofish_tally *"), Random(seed)
    for done in range(0, draws, _DRAWS_A_STEP):
        progress(done / draws)
        step = min(_DRAWS_A_STEP, draws - done)
        if not library.gofish_sample(rng.getrandbits(64), step, _MOST_SEEN, tally):
            raise games.Unavailable("there is not enough memory to sample positions")
    least, _ = games.wilson_interval(tally.reached, draws)
    _, most = games.wilson_interval(tally.reached + tally.undecided, draws)
    candidates = library.gofish_candidates()
    return {
        "candidates": round(candidates),
        "draws": draws,
        "reached": tally.reached,
        "undecided": tally.undecided,
        "interval": [math.floor(least * candidates), math.ceil(most * candidates)],
    }
