"""Take a win, give none away, and leave none for the next player to take."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import TypeVar

import testbed
from testbed import games
from testbed_gofish import Ask, Table

Move = TypeVar("Move")

# Looking at all of the next player's asks is slow at a large table, where there are a hundred.
_ASKS_TO_FORESEE = 250


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    return testbed.PluginInfo(
        "lookahead", summary="Player: looks at this turn and the next", revision="1"
    )


@testbed.hookimpl
def gofish_ask(table: Table, rng: Random) -> Ask:
    return _choose(table.turn, {ask: list(_outcomes(table, ask)) for ask in table.asks()}, rng)


@testbed.hookimpl
def gofish_answer(table: Table, ask: Ask, rng: Random) -> bool:
    return _choose(ask.target, {yes: [table.after(ask, yes)] for yes in table.answers(ask)}, rng)


def _choose(me: int, outcomes: dict[Move, list[Table]], rng: Random) -> Move:
    """Rate each move by the worst that may come of it, and then by the mean."""

    def rating(move: Move) -> tuple[float, float]:
        scores = [0 if t.winner is None else 1 if t.winner == me else -1 for t in outcomes[move]]
        return min(scores), fmean(scores)

    moves = sorted(rng.sample(list(outcomes), len(outcomes)), key=rating, reverse=True)
    allowance = _ASKS_TO_FORESEE
    for move in moves:
        if len(moves) == 1 or rating(move)[0] < 0:
            break
        if allowance <= 0 or not _leaves_a_win(me, outcomes[move]):
            return move
        allowance -= sum(len(table.asks()) for table in outcomes[move])
    return moves[0]


def _leaves_a_win(me: int, tables: Sequence[Table]) -> bool:
    return any(
        all(after.winner == table.turn for after in _outcomes(table, ask))
        for table in tables
        if table.turn != me
        for ask in table.asks()
    )


def _outcomes(table: Table, ask: Ask) -> Iterator[Table]:
    games.alive()
    return (table.after(ask, yes) for yes in table.answers(ask))
