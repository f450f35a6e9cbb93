"""The C behind the tuned calculator, and the forms in which it takes a matchup and a breakdown."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from cffi import FFI

from testbed import C_SRC, games
from testbed_equity.rules import CATEGORIES, Matchup, card_set, is_array

_ffi: Any = FFI()
_card_set = lru_cache(maxsize=2048)(card_set)  # room for all 1,326 hands of two cards


@cache
def library(name: str, variant: str, *, counts_categories: bool = False) -> tuple[Any, Any]:
    """`(ffi, lib)` of `NAME.c`, compiled with the macro that an evaluator gets for the variant."""
    flags = [f"-DPET_VARIANT_{variant.upper().replace('-', '_')}=1"]
    flags += [f"-DCOUNT_CATEGORIES={len(CATEGORIES)}"] * counts_categories
    return games.load_c(C_SRC / "games" / "equity" / f"{name}.c", flags=flags)


def c_arguments(matchup: Matchup) -> tuple[Any, ...]:
    """The first arguments of each C function: players, sizes, hands, weights, board and dead.

    `hands` and `weights` hold one range after another. A size of 0 stands for a random hand.
    """
    sizes = [len(each) if each else 0 for each in matchup.ranges]
    hands: Any = []
    weights: Any = []
    if matchup.rules.is_omaha and any(map(is_array, matchup.ranges)):
        import numpy as np

        from testbed_equity.hand_array import HandArray

        arrays = [HandArray.of(each) for each in matchup.ranges if each]
        hands = _ffi.from_buffer("uint64_t[]", np.concatenate([each.sets for each in arrays]))
        weights = _ffi.from_buffer("double[]", np.concatenate([each.weights for each in arrays]))
    else:
        for each in filter(None, matchup.ranges):
            hands += map(_card_set, each)
            weights += each.values()
    return len(sizes), sizes, hands, weights, _card_set(matchup.board), _card_set(matchup.dead)


def with_hands_listed(matchup: Matchup) -> Matchup:
    """The same matchup, in which a random hand is a range of all the live hands."""
    if not matchup.rules.is_omaha:
        return replace(matchup, ranges=tuple(map(matchup.hands_of, range(len(matchup.ranges)))))
    if all(matchup.ranges):
        return matchup
    from testbed_equity.hand_array import HandArray

    every = HandArray.every_hand(matchup.live_cards, matchup.rules.hole_cards)
    return replace(matchup, ranges=tuple(hands or every for hands in matchup.ranges))


class Breakdown:
    """The sums that C fills for a matchup's `by`, as breakdown.h describes them."""

    def __init__(self, matchup: Matchup) -> None:
        spans = matchup.breakdown_spans
        self._size = spans[-1].stop
        self._sums = _ffi.new("double[]", self._size + 1)
        starts = [span.start if span else -1 for span in spans]
        self.c_arguments = ("", "combo", "category").index(matchup.by), starts, self._sums

    def sums(self) -> list[float] | None:
        sums: list[float] = _ffi.unpack(self._sums, self._size)
        return sums or None
