"""Exact equity of two Omaha ranges. c_src/games/equity/sweep_hands.h explains the method."""

import math

from testbed import games
from testbed_equity.calculators.tuned import native
from testbed_equity.rules import FULL_BOARD, Matchup, Tally

# Seconds on one core of an AMD Zen 3: to list the hands, and then on each board. By hole cards.
_FOR_A_CALL = {4: 5e-3, 5: 5e-2}
_FOR_A_BOARD = {4: 4e-5, 5: 6e-4}
_FOR_A_HAND = {4: 1.3e-8, 5: 3.5e-8}
_FOR_A_LOW, _FOR_A_BREAKDOWN = 3, 1.6  # factors
_SECONDS_IN_A_CALL = 0.2  # since C cannot be interrupted


def seconds(matchup: Matchup) -> float:
    """About how long `count` takes, or infinity if it cannot count this matchup."""
    if len(matchup.ranges) > 2 or matchup.rules.hole_cards not in _FOR_A_HAND:
        return math.inf
    return _FOR_A_CALL[matchup.rules.hole_cards] + _boards(matchup) * _board_seconds(matchup)


def count(matchup: Matchup, part: int, parts: int) -> Tally:
    """Each part is a run of the boards."""
    breakdown, boards = native.Breakdown(matchup), _boards(matchup)
    first, end = boards * part // parts, boards * (part + 1) // parts
    if first == end:
        return Tally([0, 0], 0, [0, 0], [0, 0], breakdown=breakdown.sums())
    _, c = native.library("sweep", matchup.variant)
    matchup = native.with_hands_listed(matchup)
    step = math.ceil(_SECONDS_IN_A_CALL / _board_seconds(matchup))
    # A call's sums are whole numbers that a double holds, but those of all the calls may not be.
    number = float if matchup.is_weighted else int
    totals = [number(0)] * 5
    if not (sweeper := c.sweeper_new(*native.c_arguments(matchup)[1:])):
        raise MemoryError("not enough memory to count the matchup's cases")
    try:
        for start in range(first, end, step):
            games.alive()
            found = c.sweep_boards(sweeper, start, min(start + step, end), *breakdown.c_arguments)
            more = (found.cases, *found.wins, *found.quarters)
            totals = [total + number(each) for total, each in zip(totals, more, strict=True)]
    finally:
        c.sweeper_free(sweeper)

    def snapped(amount: float, whole: float) -> float:
        """With weights, rounding can leave a certain result just off 0 or the whole."""
        noise = whole * 1e-13 if number is float else 0
        return number(0) if amount <= noise else whole if amount >= whole - noise else amount

    cases = totals[0]
    wins = [snapped(each, cases) for each in totals[1:3]]
    equities = [snapped(each, 4 * cases) / (4 * cases or 1) for each in totals[3:]]
    ties = snapped(cases - sum(wins), cases)
    return Tally(equities, cases, wins, [ties, ties], breakdown=breakdown.sums())


def _boards(matchup: Matchup) -> int:
    return math.comb(len(matchup.live_cards), FULL_BOARD - len(matchup.board))


def _board_seconds(matchup: Matchup) -> float:
    size = matchup.rules.hole_cards
    hands = min(sum(matchup.combos), math.comb(len(matchup.live_cards), size))
    factor = (_FOR_A_LOW if matchup.rules.low else 1) * (_FOR_A_BREAKDOWN if matchup.by else 1)
    return (_FOR_A_BOARD[size] + hands * _FOR_A_HAND[size]) * factor
