"""The plain engine: list every world, and strike out those that a fact contradicts."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import TypeAlias

import testbed
from testbed_gofish.facts import FOUR, Bounds, Engine, Fact, Gives, Holds, Lacks

World: TypeAlias = tuple[tuple[int, ...], ...]  # world[player][suit] is how many they hold now


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("worlds", summary="Engine: lists the possible worlds", revision="1")


@testbed.hookimpl
def gofish_most_players() -> int:
    return 4  # five have 2,224,955 worlds


@testbed.hookimpl
def gofish_begin(players: int) -> list[World]:
    return _every_world(players)


@testbed.hookimpl
def gofish_observe(knowledge: list[World], fact: Fact) -> list[World] | None:
    match fact:
        case Holds(player, suit):
            kept = [world for world in knowledge if world[player][suit]]
        case Lacks(player, suit):
            kept = [world for world in knowledge if not world[player][suit]]
        case Gives(player, suit, to):
            holding = (world for world in knowledge if world[player][suit])
            kept = [_plus(_plus(world, player, suit, -1), to, suit, 1) for world in holding]
    return kept or None


@testbed.hookimpl
def gofish_bounds(knowledge: list[World]) -> Bounds:
    return tuple(
        tuple((min(counts), max(counts)) for counts in zip(*set(hands), strict=True))
        for hands in zip(*knowledge, strict=True)
    )


@testbed.hookimpl
def gofish_worlds(knowledge: list[World]) -> int:
    return len(knowledge)


ENGINE = Engine(gofish_begin, gofish_observe, gofish_bounds, gofish_worlds)


@cache
def _every_world(players: int) -> list[World]:
    return list(_deals((FOUR,) * players))


def _deals(undealt: tuple[int, ...]) -> Iterator[World]:
    if not any(undealt):
        yield ()
    for hand in product(*(range(count + 1) for count in undealt)):
        if sum(hand) == FOUR:
            rest = tuple(count - taken for count, taken in zip(undealt, hand, strict=True))
            yield from ((hand, *others) for others in _deals(rest))


def _plus(world: World, player: int, suit: int, cards: int) -> World:
    hand = world[player]
    changed = (*hand[:suit], hand[suit] + cards, *hand[suit + 1 :])
    return (*world[:player], changed, *world[player + 1 :])
