"""Which earlier turns a paradox contradicts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from testbed import games
from testbed_gofish.cli.record import Record
from testbed_gofish.engines import flow
from testbed_gofish.facts import FOUR


class _Limit(NamedTuple):
    """What a remark says of a starting hand. `turns` are its own, and those that moved cards."""

    player: int
    suit: int
    least: int
    most: int
    turns: frozenset[int]


def contradicted(record: Record) -> list[int]:
    """The numbers of a minimal set of earlier turns that clash with the last turn, a paradox."""
    players, last = len(record.players), len(record.turns)
    if len(record.suits) > players:
        suits = [turn.ask.suit for turn in record.turns]
        return [suits.index(suit) + 1 for suit in range(players)]
    # Go through the remarks until they clash; the one that does it is needed. Then begin again.
    candidates, needed = list(_limits(record)), list[_Limit]()
    while (clash := _first_clash(players, [*needed, *candidates]) - len(needed)) >= 0:
        needed.append(candidates[clash])
        del candidates[clash:]
    return sorted({turn for limit in needed for turn in limit.turns} - {last})


def _limits(record: Record) -> Iterator[_Limit]:
    gained: Counter[tuple[int, int]] = Counter()
    moved: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for number, (asker, (target, suit), yes) in enumerate(record.turns, start=1):
        for player, holds in ((asker, True), (target, yes)):
            if holds is not None:
                least, most = (1, 2 * FOUR) if holds else (0, 0)
                net, turns = gained[player, suit], frozenset({number, *moved[player, suit]})
                yield _Limit(player, suit, least - net, most - net, turns)
        for player, change in ((asker, 1), (target, -1)) if yes else ():
            gained[player, suit] += change
            moved[player, suit].add(number)


def _first_clash(players: int, limits: Sequence[_Limit]) -> int:
    games.alive()
    knowledge = flow.gofish_begin(players)
    for index, (player, suit, least, most, _) in enumerate(limits):
        if not (narrowed := flow.limited(knowledge, player, suit, least, most)):
            return index
        knowledge = narrowed
    raise games.Fault(games.Finding("false_paradox", "The engine saw a paradox that is none."))
