"""The C behind the tuned calculator: the matchup that it takes, and the tally that it gives.

The C code keeps a tally as `splits`, which c_src/games/equity/matchup.h describes.
"""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import Any, TypeAlias

from cffi import FFI

from testbed import C_SRC
from testbed.games import load_c
from testbed_equity.rules import MOST_PLAYERS, Matchup, Tally, card_set

#: A player's cases, by the chips that the player takes from a pot of `_POT`.
Shares: TypeAlias = Mapping[int, float]

#: Any number of players can split half of this pot evenly, so the sums below are exact.
_POT = 2 * math.lcm(*range(1, MOST_PLAYERS + 1))
_SIDE = MOST_PLAYERS + 1

_ffi = FFI()
_card_set = lru_cache(maxsize=2048)(card_set)  # room for all 1,326 hands of two cards


@cache
def library(name: str, variant: str) -> Any:
    """`NAME.c`, compiled with the macro that an evaluator gets for the variant."""
    macro = f"PET_VARIANT_{variant.upper().replace('-', '_')}"
    return load_c(C_SRC / "games" / "equity" / f"{name}.c", flags=[f"-D{macro}=1"])[1]


def c_arguments(matchup: Matchup) -> tuple[Any, ...]:
    """The first arguments of each C function: players, sizes, hands, weights, board and dead.

    `hands` and `weights` hold one range after another. A size of 0 stands for a random hand.
    """
    sizes: list[int] = []
    hands: list[int] = []
    weights: list[float] = []
    for each in matchup.ranges:
        sizes.append(len(each) if each else 0)
        if each:
            hands += map(_card_set, each)
            weights += each.values()
    return len(sizes), sizes, hands, weights, _card_set(matchup.board), _card_set(matchup.dead)


def new_splits(c_type: str) -> Any:
    """A C array of zeros, with room for the most players."""
    return _ffi.new(f"{c_type}[]", MOST_PLAYERS * _SIDE * _SIDE)


def shares_of(splits: Any, players: int) -> list[Shares]:
    shares: list[Counter[int]] = [Counter() for _ in range(players)]
    # By the number of players who split a half of the pot, where 0 means that this one lost it.
    chips = [0, *(_POT // 2 // winners for winners in range(1, players + 1))]
    for player, high, low in product(range(players), range(players + 1), range(players + 1)):
        if cases := splits[(player * _SIDE + high) * _SIDE + low]:
            shares[player][chips[high] + chips[low]] += cases
    return list(shares)


def tally_of(shares: list[Shares]) -> Tally:
    return Tally(
        equities=[mean(each) for each in shares],
        cases=sum(shares[0].values()),
        wins=[each.get(_POT, 0) for each in shares],
        ties=[sum(cases for chips, cases in each.items() if 0 < chips < _POT) for each in shares],
    )


def mean(shares: Shares, power: int = 1) -> float:
    """The mean of that power of a player's share of the pot, or 0 if there are no cases."""
    total: float = sum(chips**power * cases for chips, cases in shares.items())
    return total / (_POT**power * sum(shares.values())) if total else 0.0
