"""The lower bound for each number of cards. For four, it is a long job over every opening."""

from collections.abc import Sequence

from testbed import Settings, games
from testbed.games import LoadedPlugin, Shards
from testbed_guess import exact_search, proving, strategy
from testbed_guess.hands import Hands
from testbed_guess.rules import Hand

_OPENINGS_A_SHARD = 100


def lower_bound(cards: int, settings: Settings) -> int:
    if cards <= proving.SEARCHED_UP_TO:
        return proving.lower_bound(cards, settings)
    # An opening is left as soon as its bound reaches this one's, which is among the least.
    good = strategy.book_move("entropy", cards, ())
    assert good
    openings = list(exact_search.openings(cards))
    shards = Shards(range(len(openings)), _OPENINGS_A_SHARD)
    least: int = games.map_shards(
        "guess",
        ["best"],
        _least_bound,
        openings,
        shards,
        good,
        shards=len(shards),
        merge=min,
        settings=settings,
        name="bound",
        parameters={"cards": cards},
        is_proof=True,
    )
    return least


def _least_bound(
    solvers: Sequence[LoadedPlugin], shard: int, openings: list[Hand], shards: Shards, good: Hand
) -> int:
    every = Hands.every(len(good))
    least = strategy.bound_after(good, every)
    for number in shards[shard]:
        games.doing("bounding the opening", openings[number])
        least = min(least, strategy.bound_after(openings[number], every, enough=least))
    return least
