"""Play from the solved game: never miss a forced win, and never allow one that can be prevented.

At a table of up to three, it also steers towards the traps that a careful player falls into.
"""

from functools import cache
from random import Random
from statistics import fmean

import testbed
from testbed_gofish import Ask, Table
from testbed_gofish.solution import MOST_SOLVED_AT_ONCE, POSITIONS, Solution, solve

_FAR = 1000  # more turns than any forced win takes
_SAFE, _EXPOSED = 0, -1


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    summary = "Player: from the solved game"
    return testbed.PluginInfo(
        "perfect", summary=summary, language="C", needs_compiler=True, revision="2"
    )


@testbed.hookimpl
def gofish_most_players() -> int:
    return max(POSITIONS)


@testbed.hookimpl
def gofish_most_players_checked() -> int:
    return MOST_SOLVED_AT_ONCE


@testbed.hookimpl
def gofish_ask(table: Table, rng: Random) -> Ask:
    def rating(ask: Ask) -> tuple[int, float, int]:
        """Of asks with the same worst case, prefer one whose other answer would be a mistake."""
        afters = [table.after(ask, yes) for yes in table.answers(ask)]
        scores = [_score(table.turn, after) for after in afters]
        cares = [_care(ask.target, after) for after in afters]
        likely = [after for after, care in zip(afters, cares, strict=True) if care == max(cares)]
        return min(scores), fmean(_chance(table.turn, after) for after in likely), max(scores)

    return max(rng.sample(asks := table.asks(), len(asks)), key=rating)


@testbed.hookimpl
def gofish_answer(table: Table, ask: Ask, rng: Random) -> bool:
    answers = rng.sample(legal := table.answers(ask), len(legal))
    afters = {yes: table.after(ask, yes) for yes in answers}
    return max(
        answers, key=lambda yes: (_score(ask.target, afters[yes]), _chance(ask.target, afters[yes]))
    )


def _chance(me: int, table: Table) -> float:
    return _solved(table.players).chance(table, me) if table.players <= MOST_SOLVED_AT_ONCE else 0


def _care(player: int, table: Table) -> int:
    """How much a careful player likes this. They see only this turn and the next."""
    winner, turns, _ = _solved(table.players).value(table)
    if table.winner is not None:
        return 1 if winner == player else -2
    return -1 if winner == table.turn != player and turns == 1 else 0


def _score(me: int, table: Table) -> int:
    """Win soon; else be safe even from all the others together; else from each; else lose late."""
    winner, turns, beaten = _solved(table.players).value(table)
    if winner is None:
        return _EXPOSED if me in beaten else _SAFE
    return _FAR - turns if winner == me else turns - _FAR


@cache
def _solved(players: int) -> Solution:
    if players <= MOST_SOLVED_AT_ONCE:
        return solve(players)[0]
    from testbed_gofish.solution_cache import cached  # late, since its lock is slow to import

    return cached(players)
