"""The tuned calculator. Its counting and its sampling are written in C."""

import testbed
from testbed_equity.calculators.tuned import counting, sampling
from testbed_equity.rules import VARIANTS, Matchup, Tally


@testbed.hookimpl
def equity_info() -> testbed.PluginInfo:
    return testbed.PluginInfo(
        "tuned",
        summary="Counts boards by their faces, and samples in vector (SIMD) lanes",
        language="C",
        needs_compiler=True,
        revision="1",
        variants=VARIANTS,
    )


@testbed.hookimpl
def equity_count(matchup: Matchup) -> Tally:
    return equity_count_part(matchup, 0, 1)


@testbed.hookimpl
def equity_count_part(matchup: Matchup, part: int, parts: int) -> Tally:
    return counting.count(matchup, part, parts)


@testbed.hookimpl
def equity_sample(matchup: Matchup, trials: int, seed: int) -> Tally:
    return sampling.sample(matchup, trials, seed)


@testbed.hookimpl
def equity_seconds(matchup: Matchup, trials: int | None) -> float:
    return sampling.seconds(matchup, trials) if trials else counting.seconds(matchup)
