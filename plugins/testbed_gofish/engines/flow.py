"""The exact engine for large tables: keep one world, and ask how far each count can move.

Each fact limits one player's count of one suit, while hands and suits have fixed totals. That is a
transport problem with bounds. Any two of its solutions differ by cycles, in which each player swaps
a card for one of the next suit. So a count can change in some world exactly if such a cycle passes
through it, and a breadth-first search finds one.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import testbed
from testbed_gofish.facts import FOUR, Bounds, Engine, Fact, Gives, Lacks

Grid: TypeAlias = list[list[int]]  # by player and then suit

MOST_PLAYERS_COUNTED = 5


@dataclass(frozen=True)
class Knowledge:
    """The limits that facts have set on what is held now, and one world within them."""

    least: Grid
    most: Grid
    world: Grid


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    return testbed.PluginInfo(
        "flow", summary="Engine: a transport problem with bounds", revision="1"
    )


@testbed.hookimpl
def gofish_begin(players: int) -> Knowledge:
    seats = range(players)
    return Knowledge(
        least=[[0] * players for _ in seats],
        most=[[FOUR] * players for _ in seats],
        world=[[FOUR * (suit == player) for suit in seats] for player in seats],
    )


@testbed.hookimpl
def gofish_observe(knowledge: Knowledge, fact: Fact) -> Knowledge | None:
    least, most = (0, 0) if isinstance(fact, Lacks) else (1, FOUR)
    after = limited(knowledge, fact.player, fact.suit, least, most)
    if after and isinstance(fact, Gives):
        for grid in (after.least, after.most, after.world):
            grid[fact.player][fact.suit] -= 1
            grid[fact.to][fact.suit] += 1
    return after


@testbed.hookimpl
def gofish_bounds(knowledge: Knowledge) -> Bounds:
    probe = _copy(knowledge)
    seats = range(len(probe.world))
    # What other counts leave room for spares most of the searches that would fail.
    spare_cards = [sum(probe.world[player]) - sum(probe.least[player]) for player in seats]
    spare_of_suit = [FOUR - sum(counts) for counts in zip(*probe.least, strict=True)]
    for player, suit in product(seats, seats):
        least, most, counts = probe.least[player], probe.most[player], probe.world[player]
        most[suit] = min(most[suit], least[suit] + min(spare_cards[player], spare_of_suit[suit]))
        lowest = counts[suit]
        while counts[suit] < most[suit] and _shift(probe, player, suit, 1):
            pass
        most[suit] = counts[suit]
        while lowest > least[suit] and _shift(probe, player, suit, -1):
            lowest = min(lowest, counts[suit])
        least[suit] = lowest
    return tuple(tuple(zip(probe.least[p], probe.most[p], strict=True)) for p in seats)


@testbed.hookimpl
def gofish_worlds(knowledge: Knowledge) -> int | None:
    players = len(knowledge.world)
    return count_worlds(knowledge) if players <= MOST_PLAYERS_COUNTED else None


ENGINE = Engine(gofish_begin, gofish_observe, gofish_bounds, gofish_worlds)


def limited(
    knowledge: Knowledge, player: int, suit: int, least: int, most: int
) -> Knowledge | None:
    """New knowledge, in which one count lies within these limits too; None if it cannot."""
    least, most = max(least, knowledge.least[player][suit]), min(most, knowledge.most[player][suit])
    if least > most:
        return None
    after = _copy(knowledge)
    while not least <= (count := after.world[player][suit]) <= most:
        if not _shift(after, player, suit, 1 if count < least else -1):
            return None
    after.least[player][suit], after.most[player][suit] = least, most
    return after


def count_worlds(knowledge: Knowledge) -> int:
    """Deal hand after hand, keeping the number of ways to be left with each set of cards.

    A set of cards is an integer with one hexadecimal digit for each suit. The undealt cards have 8
    added to each digit, so a digit loses its top bit if a hand takes more cards than are left.
    """
    ones = int("1" * len(knowledge.world), 16)
    top_bits = 8 * ones
    ways = {top_bits + FOUR * ones: 1}
    for least, most, counts in zip(knowledge.least, knowledge.most, knowledge.world, strict=True):
        hands, before, ways = _hands(tuple(least), tuple(most), sum(counts)), ways, defaultdict(int)
        for (undealt, number), hand in product(before.items(), hands):
            if (undealt - hand) & top_bits == top_bits:
                ways[undealt - hand] += number
    return sum(ways.values())


@lru_cache(maxsize=4096)
def _hands(least: tuple[int, ...], most: tuple[int, ...], cards: int) -> list[int]:
    """Every hand of so many cards within these limits, with a hexadecimal digit for each suit."""
    if not least:
        return [] if cards else [0]
    counts = range(least[0], min(most[0], cards, FOUR) + 1)
    return [16 * rest + n for n in counts for rest in _hands(least[1:], most[1:], cards - n)]


def _shift(knowledge: Knowledge, player: int, suit: int, step: int) -> bool:
    """Add `step`, 1 or -1, to one count of the world, if some cycle of swaps can make up for it."""
    world, seats = knowledge.world, range(len(knowledge.world))
    # A count can move against the step unless it is at `near`, and with it unless it is at `far`.
    near, far = (knowledge.least, knowledge.most)[::step]
    # For each suit that is out of balance: who took it, and in place of which.
    swaps = {suit: (player, suit)}
    waiting = [other for other in seats if other != player]
    queue = [suit]
    for given in queue:  # which grows
        for other in [each for each in waiting if world[each][given] != near[each][given]]:
            waiting.remove(other)
            for taken in seats:
                if taken in swaps or world[other][taken] == far[other][taken]:
                    continue
                swaps[taken] = (other, given)
                queue.append(taken)
                if world[player][taken] != near[player][taken]:
                    _swap_round(world, swaps, player, suit, taken, step)
                    return True
    return False


def _swap_round(
    world: Grid, swaps: dict[int, tuple[int, int]], player: int, suit: int, last: int, step: int
) -> None:
    world[player][suit] += step
    world[player][last] -= step
    while last != suit:
        other, given = swaps[last]
        world[other][last] += step
        world[other][given] -= step
        last = given


def _copy(knowledge: Knowledge) -> Knowledge:
    grids = (knowledge.least, knowledge.most, knowledge.world)
    return Knowledge(*([row[:] for row in grid] for grid in grids))
