"""Play as safely as `perfect`, and then steer towards the traps that a careful player falls into.

c_src/games/gofish/chances.h says what a careful player is, and works out the chances against two.
"""

from random import Random
from statistics import fmean

import testbed
from testbed_gofish import Ask, Table
from testbed_gofish.players.perfect import score, solved
from testbed_gofish.solution import MOST_SOLVED_AT_ONCE


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    summary = "Player: from the solved game, setting traps"
    return testbed.PluginInfo(
        "trapper", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def gofish_most_players() -> int:
    return MOST_SOLVED_AT_ONCE


@testbed.hookimpl
def gofish_ask(table: Table, rng: Random) -> Ask:
    def rating(ask: Ask) -> tuple[int, float, int]:
        """The worst case, then the chance after a careful answer, and then the best case."""
        afters = [table.after(ask, yes) for yes in table.answers(ask)]
        scores = [score(table.turn, after) for after in afters]
        appeals = [_appeal(ask.target, after) for after in afters]
        likely = [after for after, n in zip(afters, appeals, strict=True) if n == max(appeals)]
        return min(scores), fmean(_chance(table.turn, after) for after in likely), max(scores)

    return max(rng.sample(asks := table.asks(), len(asks)), key=rating)


@testbed.hookimpl
def gofish_answer(table: Table, ask: Ask, rng: Random) -> bool:
    def rating(yes: bool) -> tuple[int, float]:
        after = table.after(ask, yes)
        return score(ask.target, after), _chance(ask.target, after)

    return max(rng.sample(legal := table.answers(ask), len(legal)), key=rating)


def _chance(me: int, table: Table) -> float:
    return solved(table.players).chance(table, me)


def _appeal(player: int, table: Table) -> int:
    """How much a careful player likes this. They see only this turn and the next."""
    winner, turns, _ = solved(table.players).value(table)
    if table.winner is not None:
        return 1 if winner == player else -2
    return -1 if winner == table.turn != player and turns == 1 else 0
