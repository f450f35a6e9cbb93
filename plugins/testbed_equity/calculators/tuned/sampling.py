"""Monte Carlo equity. The work is done by c_src/games/equity/sample.c."""

import hashlib
import math
from dataclasses import replace

from testbed import InputError, games
from testbed_equity.calculators.tuned import native
from testbed_equity.rules import Matchup, Tally, margin

#: Trials in one call into C, which cannot be interrupted: milliseconds, or seconds at worst.
_LARGEST_BATCH = 1 << 19
#: In hold'em a batch deals from one set of shuffled decks. Some sets give a wider spread than
#: others, so even a small sample takes several.
_FEWEST_BATCHES = 8

# Seconds in a trial, on one core of an AMD Zen 5.
_FOR_A_PLAYER, _FOR_AN_OMAHA_CARD, _FOR_A_DRAW_FROM_A_RANGE = 1e-9, 8e-9, 4e-9


def sample(matchup: Matchup, trials: int, seed: int) -> Tally:
    """The tally of so many random cases, with margins. A seed gives the same one on every CPU.

    Raises InputError if it finds no way, or hardly any, to deal the players their hands.
    """
    c = native.library("sample", matchup.variant)
    sampler = c.sampler_new(*native.c_arguments(matchup), trials, _random_state(seed))
    if not sampler:
        raise MemoryError
    counts = native.new_splits("uint64_t")
    batch = min(_LARGEST_BATCH, trials // _FEWEST_BATCHES + 1)
    try:
        for done in range(0, trials, batch):
            games.alive()
            status = c.sampler_run(sampler, min(batch, trials - done), counts)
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

    shares = native.shares_of(counts, len(matchup.ranges))
    return replace(native.tally_of(shares), margins=[_margin(each, trials) for each in shares])


def seconds(matchup: Matchup, trials: int) -> float:
    """Roughly how long `sample` takes. Every further range makes more deals collide."""
    rules, live = matchup.rules, len(matchup.live_cards)
    size, ranged = rules.hole_cards, sum(len(hands or ()) > 1 for hands in matchup.ranges)
    if rules.is_omaha:
        for_a_player = _FOR_AN_OMAHA_CARD * size
        ways = [math.comb(live - earlier * size, size) for earlier in range(ranged)]
        attempts = math.prod(ways[0] / each for each in ways)
    else:  # here the dealer steers clear of most collisions
        for_a_player, attempts = _FOR_A_PLAYER, max(1, ranged**2 / 4)
    dealing = attempts * ranged * _FOR_A_DRAW_FROM_A_RANGE
    return trials * (len(matchup.ranges) * for_a_player + dealing)


def _random_state(seed: int) -> int:
    """64 bits that are unrelated for any two seeds."""
    return int.from_bytes(hashlib.sha256(f"{seed:x}".encode()).digest()[:8], "little")


def _margin(shares: native.Shares, trials: int) -> float:
    mean = native.mean(shares)
    return margin(mean, native.mean(shares, power=2) - mean * mean, trials)
