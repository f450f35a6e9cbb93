"""Play from the solved game: never miss a forced win, and never allow one that can be prevented."""

from functools import cache
from random import Random

import testbed
from testbed_gofish import Ask, Table
from testbed_gofish.solution import MOST_SOLVED_AT_ONCE, POSITIONS, Solution, solve

_FAR = 1000  # more turns than any forced win takes
_SAFE, _EXPOSED = 0, -1


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    summary = "Player: from the solved game"
    return testbed.PluginInfo(
        "perfect", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def gofish_most_players() -> int:
    return max(POSITIONS)


@testbed.hookimpl
def gofish_most_players_checked() -> int:
    return MOST_SOLVED_AT_ONCE


@testbed.hookimpl
def gofish_ask(table: Table, rng: Random) -> Ask:
    def rating(ask: Ask) -> tuple[int, float]:
        """Of asks with the same worst case, prefer one whose other answer would be a mistake."""
        scores = [score(table.turn, table.after(ask, yes)) for yes in table.answers(ask)]
        return min(scores), max(scores)

    return max(rng.sample(asks := table.asks(), len(asks)), key=rating)


@testbed.hookimpl
def gofish_answer(table: Table, ask: Ask, rng: Random) -> bool:
    answers = rng.sample(legal := table.answers(ask), len(legal))
    return max(answers, key=lambda yes: score(ask.target, table.after(ask, yes)))


def score(me: int, table: Table) -> int:
    """Win soon; else be safe even from all the others together; else from each; else lose late."""
    winner, turns, beaten = solved(table.players).value(table)
    if winner is None:
        return _EXPOSED if me in beaten else _SAFE
    return _FAR - turns if winner == me else turns - _FAR


@cache
def solved(players: int) -> Solution:
    if players <= MOST_SOLVED_AT_ONCE:
        return solve(players)[0]
    from testbed_gofish.solution_cache import cached  # late, since its lock is slow to import

    return cached(players)
