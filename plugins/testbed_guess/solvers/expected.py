"""Of the hands that fit, guess the one that leaves the fewest on average."""

from collections.abc import Sequence

import testbed
from testbed_guess import Hands, Round, strategy
from testbed_guess.rules import Hand


@testbed.hookimpl
def guess_info() -> testbed.PluginInfo:
    summary = "The possible hand with the least expected remainder"
    return testbed.PluginInfo(
        "expected", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def guess_choose(cards: int, rounds: Sequence[Round], remaining: Hands) -> Hand:
    effort = strategy.greedy("expected", cards)
    return strategy.next_guess("expected", rounds, remaining, effort)
