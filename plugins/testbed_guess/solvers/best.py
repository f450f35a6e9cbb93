"""Play the most promising guesses out to the end, and make the one with the least total."""

from collections.abc import Sequence

import testbed
from testbed_guess import Hands, Round, strategy
from testbed_guess.rules import Hand


@testbed.hookimpl
def guess_info() -> testbed.PluginInfo:
    summary = "Look-ahead with bounds and suit symmetry"
    return testbed.PluginInfo(
        "best", summary=summary, language="C", needs_compiler=True, revision="2"
    )


@testbed.hookimpl
def guess_choose(cards: int, rounds: Sequence[Round], remaining: Hands) -> Hand:
    efforts = strategy.look_ahead(remaining, strategy.has_left_book(remaining.size, rounds))
    return strategy.next_guess("best", rounds, remaining, *efforts)
