"""Common mistakes. Each turns a matchup into the one that a calculator with it really answers."""

from collections.abc import Callable
from dataclasses import replace

from testbed_equity.rules import Matchup


def without_dead_cards(matchup: Matchup) -> Matchup:
    return replace(matchup, dead=())


def without_weights(matchup: Matchup) -> Matchup:
    ranges = tuple(hands and dict.fromkeys(hands, 1.0) for hands in matchup.ranges)
    return replace(matchup, ranges=ranges)


def first_player_first(matchup: Matchup) -> Matchup:
    """Each hand of the first range comes up by its own weight, however few hands it leaves."""
    first, second, *others = matchup.ranges
    if others or not (first and second):
        return matchup
    left = {
        hand: sum(weight for theirs, weight in second.items() if set(hand).isdisjoint(theirs))
        for hand in first
    }
    least = min(filter(None, left.values()))
    reweighted = {hand: w * least / left[hand] for hand, w in first.items() if left[hand]}
    return replace(matchup, ranges=(reweighted, second))


#: The keys complete the sentence "That is what comes of".
MISTAKES: dict[str, Callable[[Matchup], Matchup]] = {
    "ignoring the dead cards": without_dead_cards,
    "ignoring the weights": without_weights,
    "choosing the first player's hand, and only then one that fits it": first_player_first,
}
