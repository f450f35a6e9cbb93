"""The solved game, from c_src/games/gofish.c.

For a game that is too large to solve, gofish_sample.c estimates the number of positions.
"""

import math
import mmap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from random import Random
from typing import Any, NamedTuple

import testbed
from testbed import games
from testbed_gofish.rules import Ask, Table, Turn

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


class Preferences(NamedTuple):
    """For players who each play for themselves. c_src/games/gofish/outcomes.h says how they play.

    `winners` has for each seat all the other seats, first the one that it would rather see win.
    With `forbids_passing`, nobody may ask when the answer can only be no.
    """

    winners: Sequence[Sequence[int]]
    forbids_passing: bool = False


class Solution:
    """`data` is the C code's lookup table of all positions, as bytes that can be saved.

    If it was solved `for_themselves`, a value's `winner` is the one that best play by all leads to.
    """

    def __init__(self, players: int, data: mmap.mmap, *, for_themselves: bool = False) -> None:
        self.data, self._players = data, players
        self._ffi, self._library = _library(players, for_themselves)
        self._address = self._ffi.from_buffer(data)

    def value(self, table: Table) -> Value:
        if table.result:
            others = frozenset(range(table.players)) - {table.winner}
            return Value(table.winner, 0, frozenset() if table.winner is None else others)
        order, found = self._look_up(table, self._ffi.NULL)
        winner = next((p for seat, p in enumerate(order) if found.forced >> seat & 1), None)
        beaten = (p for seat, p in enumerate(order) if found.forced >> _LOSES + seat & 1)
        return Value(winner, found.turns, frozenset(beaten))

    def chance(self, table: Table, player: int) -> float:
        """Of winning against careful players, as c_src/games/gofish/chances.h describes."""
        if table.result:
            return float(table.winner == player)
        order, found = self._look_up(table, self._chances)
        return float(found.chances[order.index(player)])

    @cached_property
    def _chances(self) -> Any:
        chances = self._ffi.new("float[]", self._players * self._library.gofish_slots())
        self._library.gofish_find_chances(self._address, chances)
        return chances

    def _look_up(self, table: Table, chances: Any) -> tuple[list[int], Any]:
        """The players, from the one to move on, and a `gofish_value` that counts seats so."""
        order = [(table.turn + seat) % table.players for seat in range(table.players)]
        least, most = zip(*(each for player in order for each in table.bounds[player]), strict=True)
        hands, found = [table.hands[player] for player in order], self._ffi.new("gofish_value *")
        position = table.turn, least, most, hands
        if not self._library.gofish_look_up(self._address, chances, *position, found):
            raise LookupError(f"no game reaches {table}")
        return order, found


def solve(
    players: int,
    progress: Callable[[float], None] = lambda _: None,
    preferences: Preferences | None = None,
) -> tuple[Solution, int]:
    """The solution, and its count of unfinished positions, up to renaming suits and seats."""
    if players not in POSITIONS:
        raise testbed.InputError(f"2 to {max(POSITIONS)} players can be solved")
    ffi, library = _library(players, preferences is not None)
    rules = ffi.new("gofish_rules *", [bool(preferences and preferences.forbids_passing)])
    for seat, winners in enumerate(preferences.winners if preferences else ()):
        for place, winner in enumerate(winners, start=1):
            rules.dislike[seat][winner] = place
    no_room = games.Unavailable(f"there is not enough memory to solve for {players} players")
    try:
        data = mmap.mmap(-1, library.gofish_table_bytes(), access=mmap.ACCESS_COPY)
    except OSError:
        raise no_room from None
    with suppress(AttributeError, OSError):  # Linux only. It speeds up the scattered look-ups.
        data.madvise(mmap.MADV_HUGEPAGE)
    if (solver := library.gofish_new(ffi.from_buffer(data), rules)) == ffi.NULL:
        raise no_room
    with ffi.gc(solver, library.gofish_free):
        while status := library.gofish_solve(solver, _POSITIONS_A_STEP):
            if status < 0:
                raise no_room
            progress(library.gofish_positions(solver) / POSITIONS[players])
        solution = Solution(players, data, for_themselves=preferences is not None)
        return solution, library.gofish_positions(solver)


def best_play(solution: Solution, preferences: Preferences) -> Iterator[tuple[Turn, Table]]:
    """One game in which everybody plays as the solution says: each turn, and the table after it."""

    def worth(player: int, table: Table) -> tuple[int, int]:
        winner, turns, _ = solution.value(table)
        if winner is None:
            return 0, 0
        if winner == player:
            return 1, -turns
        return -1 - preferences.winners[player].index(winner), turns

    def answered(table: Table, ask: Ask) -> tuple[Turn, Table]:
        turns = [(Turn(table.turn, ask, yes), table.after(ask, yes)) for yes in table.answers(ask)]
        return max(turns, key=lambda each: worth(ask.target, each[1]))

    table = Table.start(len(preferences.winners))
    while not table.result:
        asks = [
            a for a in table.asks() if not preferences.forbids_passing or True in table.answers(a)
        ]
        choices = [answered(table, ask) for ask in asks]
        turn, table = max(choices, key=lambda each: worth(each[0].asker, each[1]))
        yield turn, table


def table_bytes(players: int) -> int:
    return int(_library(players, False)[1].gofish_table_bytes())


@cache
def _library(players: int, for_themselves: bool) -> tuple[Any, Any]:
    flags = [f"-DPLAYERS={players}", *["-DFOR_THEMSELVES"] * for_themselves]
    return games.load_c(SOURCE, flags=flags)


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
