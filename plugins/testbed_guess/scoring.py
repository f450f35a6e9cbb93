"""A solver's guesses over all answers, as a long job."""

from collections.abc import Sequence
from typing import Any

from testbed import Settings, games
from testbed.games import LoadedPlugin
from testbed_guess import book
from testbed_guess.refereeing import changed_its_mind, next_guess, walk_shard
from testbed_guess.rules import Hand

SHARDS = 64


def score(solver: str, cards: int, settings: Settings) -> dict[str, Any]:
    with games.connect("guess", solver, settings) as connection:
        opening = connection.call(_opening, cards)
    found = games.map_shards(
        "guess",
        [solver],
        _score,
        opening,
        shards=SHARDS,
        settings=settings,
        name="score",
        parameters={"opening": opening},
    )
    tally = {taken: found.get(str(taken), 0) for taken in range(1, max(map(int, found)) + 1)}
    answers, total = sum(tally.values()), sum(taken * count for taken, count in tally.items())
    bound = book.lower_bound(cards)
    return {
        "answers": answers,
        "total": total,
        "mean": total / answers,
        "worst": max(tally),
        "distribution": tally,
        "lower_bound": bound,
        "optimal": total == bound,
    }


def _opening(solver: LoadedPlugin, cards: int) -> Hand:
    """A solver that plays at random has no score. Most give themselves away at once."""
    first = next_guess(solver, cards, ())
    for _ in range(2):
        if (again := next_guess(solver, cards, ())) != first:
            raise changed_its_mind(solver, (), first, again)
    return first


def _score(solvers: Sequence[LoadedPlugin], shard: int, opening: Hand) -> dict[str, int]:
    return {str(n): count for n, count in walk_shard(solvers[0], opening, shard, SHARDS).items()}
