"""Monte Carlo equity. The work is done by c_src/games/equity/sample.c."""

import hashlib
import math
from typing import Any

from testbed import InputError, games
from testbed_equity.calculators.tuned import native
from testbed_equity.rules import Z_FOR_95_PERCENT, Matchup, Tally, margin

#: Trials in one call into C, which cannot be interrupted: milliseconds, or seconds at worst.
_LARGEST_BATCH = 1 << 19
#: A batch deals from one set of shuffled decks. Some sets give a wider spread than
#: others, so even a small sample takes several.
_FEWEST_BATCHES = 8

# Seconds in a trial, on one core of an AMD Zen 5.
_FOR_A_PLAYER, _FOR_AN_OMAHA_PLAYER, _FOR_A_DRAW_FROM_A_RANGE = 1e-9, 2e-9, 2e-9
_FOR_A_PLAYERS_BREAKDOWN = 1e-8
#: A draw from a longer range waits for memory, and takes once more as long for each so many hands.
_HANDS_IN_CACHE = 100_000
_FIRST_FROM_DECK = 3  # as in planning.h


def sample(matchup: Matchup, trials: int, seed: int) -> Tally:
    """The tally of so many random cases, with margins. A seed gives the same one on every CPU.

    Raises InputError if it finds no way, or hardly any, to deal the players their hands.
    """
    ffi, c = native.library("sample", matchup.variant)
    sampler = c.sampler_new(*native.c_arguments(matchup), trials, _random_state(seed))
    if not sampler:
        raise MemoryError
    result, breakdown = ffi.new("sample_result *"), native.Breakdown(matchup)
    batch = min(_LARGEST_BATCH, trials // _FEWEST_BATCHES + 1)
    try:
        while result.trials < trials:
            games.alive()
            status = c.sampler_run(sampler, batch, result, *breakdown.c_arguments)
            if status == c.SAMPLE_NO_MEMORY:
                raise MemoryError
            if status == c.SAMPLE_NO_DEAL:
                raise InputError("no deal is possible: the players cannot all have different cards")
            if status == c.SAMPLE_DEALS_TOO_RARE:
                raise InputError(
                    "the ranges overlap too much to sample: nearly every deal gives two players "
                    "the same card. Widen a range, or leave out a player"
                )
    finally:
        c.sampler_free(sampler)

    players = result.players[0 : len(matchup.ranges)]
    return Tally(
        equities=[each.chips / (c.SAMPLE_POT * trials) for each in players],
        cases=trials,
        wins=[each.wins for each in players],
        ties=[each.ties for each in players],
        margins=[_margin(result, each, c.SAMPLE_POT) for each in players],
        breakdown=breakdown.sums(),
    )


def seconds(matchup: Matchup, trials: int) -> float:
    """Roughly how long `sample` takes. Every further range makes more deals collide."""
    size, live = matchup.rules.hole_cards, len(matchup.live_cards)
    ranges = sorted(len(hands) for hands in matchup.ranges if hands and len(hands) > 1)
    if matchup.rules.is_omaha:
        # A hand must miss the earlier ones, or else come from the deck and be in its range.
        ways = [math.comb(live - turn * size, size) for turn in range(len(ranges))]
        ways[_FIRST_FROM_DECK:] = map(max, ways[_FIRST_FROM_DECK:], ranges[_FIRST_FROM_DECK:])
        attempts = math.prod(ways[0] / each for each in ways)
        for_a_player = _FOR_AN_OMAHA_PLAYER
        draws = sum(1 + hands / _HANDS_IN_CACHE for hands in ranges)
    else:  # here the dealer steers clear of most collisions
        for_a_player, attempts, draws = _FOR_A_PLAYER, max(1, len(ranges) ** 2 / 4), len(ranges)
    for_a_player += _FOR_A_PLAYERS_BREAKDOWN * bool(matchup.by)
    dealing = attempts * draws * _FOR_A_DRAW_FROM_A_RANGE
    return trials * (len(matchup.ranges) * for_a_player + dealing)


def _random_state(seed: int) -> int:
    """64 bits that are unrelated for any two seeds."""
    return int.from_bytes(hashlib.sha256(f"{seed:x}".encode()).digest()[:8], "little")


def _margin(result: Any, player: Any, pot: int) -> float:
    """The margin of a mean over deals, with the variance that the runs show.

    That variance is itself an estimate, so it is widened as by Student's t.
    """
    deals, mean = result.trials / result.trials_per_deal, player.chips / (pot * result.trials)
    widening = 1 + (Z_FOR_95_PERCENT**2 + 1) / (4 * max(1, result.runs - 1))
    return margin(mean, player.variance * deals * (widening / (pot * result.trials)) ** 2, deals)
