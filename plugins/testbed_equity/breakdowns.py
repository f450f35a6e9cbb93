"""What `--by` adds to an equity: a number for each combo, category or next card."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from testbed import InputError
from testbed.games import card_name
from testbed_equity.calculating import Answer, Method, calculate
from testbed_equity.conflicts import can_be_dealt
from testbed_equity.rules import (
    CATEGORIES,
    FULL_BOARD,
    MOST_COMBOS_APART,
    Matchup,
    hand_name,
    margin,
    without_cards,
)

BREAKDOWNS = ("combo", "category", "next-card")
#: Sums of many weights may be off by this, which must not make a certain result seem uncertain.
_NOISE = 1e-13
#: The categories that beat the next one in CATEGORIES.
_RANKED_HIGHER = {"short-deck": ["flush"], "short-deck-trips": ["flush", "three of a kind"]}


class Breakdown(NamedTuple):
    """One player's numbers by name; and, if they were sampled, their 95% margins."""

    numbers: dict[str, float]
    margins: dict[str, float] | None


def broken_down(
    matchup: Matchup, by: str, method: Method
) -> tuple[Answer, Sequence[Breakdown | None], list[str]]:
    """The answer for the whole matchup, a breakdown for each player, and notes on what it lacks."""
    if by not in BREAKDOWNS:
        raise InputError(f"by is one of {', '.join(BREAKDOWNS)}, and not {by!r:.40}")
    if by == "next-card":
        return *_by_next_card(matchup, method), []
    matchup = replace(matchup, by=by)
    answer = calculate([matchup], method)
    sums, spans = answer.tallies[0].breakdown or (), matchup.breakdown_spans
    each = [sums[span.start : span.stop] for span in spans]
    found = (
        [_by_combo(matchup, n, own, answer.trials) if own else None for n, own in enumerate(each)]
        if by == "combo"
        else [_by_category(matchup, own, answer.trials) for own in each]
    )
    notes = [
        f"Range {player + 1} has over {MOST_COMBOS_APART:,} combos, too many to give one by one."
        for player, span in enumerate(spans)
        if not span
    ]
    return answer, found, notes


def _by_combo(
    matchup: Matchup, player: int, sums: Sequence[float], trials: int | None
) -> Breakdown:
    """A combo that is never dealt has no equity, and is left out."""
    hands = matchup.ranges[player] or combinations(matchup.live_cards, matchup.rules.hole_cards)
    names, cases = map(hand_name, hands), sums[::2]
    equities = {
        name: _share(pots / count)
        for name, count, pots in zip(names, cases, sums[1::2], strict=True)
        if count
    }
    if trials is None:
        return Breakdown(equities, None)
    both = zip(equities.items(), filter(None, cases), strict=True)
    return Breakdown(equities, {name: margin(e, e * (1 - e), n) for (name, e), n in both})


def _by_category(matchup: Matchup, sums: Sequence[float], trials: int | None) -> Breakdown:
    """From the worst category to the best."""
    total, cases, names = sum(sums), dict(zip(CATEGORIES, sums, strict=True)), [*CATEGORIES]
    for name in _RANKED_HIGHER.get(matchup.variant, ()):
        names.insert(names.index(name) + 1, names.pop(names.index(name)))
    chances = {name: _share(cases[name] / total) for name in names}
    margins = {name: margin(p, p * (1 - p), total) for name, p in chances.items()}
    return Breakdown(chances, margins if trials else None)


def _share(number: float) -> float:
    return 0.0 if number < _NOISE else 1.0 if number > 1 - _NOISE else number


def _by_next_card(whole: Matchup, method: Method) -> tuple[Answer, list[Breakdown]]:
    """A card that cannot come, because a player must hold it, is left out."""
    if len(whole.board) == FULL_BOARD:
        raise InputError("the board is full, so there is no next card")
    matchups = {}
    for card in whole.live_cards:
        ranges = tuple(hands and without_cards(hands, {card}) for hands in whole.ranges)
        matchup = replace(whole, ranges=ranges, board=(*whole.board, card))
        with suppress(InputError):  # no deal was found, so this card hardly ever comes, if at all
            if all(hands is None or len(hands) for hands in ranges) and can_be_dealt(matchup):
                matchups[card_name(card)] = matchup
    answer = calculate([whole, *matchups.values()], method)
    tallies = dict(zip(matchups, answer.tallies[1:], strict=True))
    return answer, [
        Breakdown(
            {card: tally.equities[player] for card, tally in tallies.items()},
            {card: answer.margins(tally)[player] for card, tally in tallies.items()}
            if answer.trials
            else None,
        )
        for player in range(len(whole.ranges))
    ]
