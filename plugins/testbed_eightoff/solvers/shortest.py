"""The shortest win, with a proof. c_src/games/eightoff/shortest.h explains the search."""

import sys
from dataclasses import replace

import testbed
from testbed_eightoff import Limits, Outcome, Position
from testbed_eightoff.solvers import native

# With no limit given it spends a few milliseconds on a deal, which keeps checks and timing short.
_DEFAULT_POSITIONS = 10_000
# Quick searches come first, for a win to fall back on. A long proof can afford more of them.
_FEW_SEARCHES, _MANY_SEARCHES = 10, 200


@testbed.hookimpl
def eightoff_info() -> testbed.PluginInfo:
    summary = "IDA* for the fewest moves, with a lower bound"
    return testbed.PluginInfo(
        "shortest", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def eightoff_solve(position: Position, limits: Limits) -> Outcome:
    if limits.positions or limits.seconds:
        positions, searches = limits.positions or sys.maxsize, _MANY_SEARCHES
    else:
        positions, searches = _DEFAULT_POSITIONS, _FEW_SEARCHES
    return native.solve(position, replace(limits, shorten=limits.shorten or searches), positions)
