"""Of all guesses, possible hands or not, make the one whose feedback tells the most."""

from collections.abc import Sequence

import testbed
from testbed_guess import Hands, Round, strategy
from testbed_guess.rules import Hand


@testbed.hookimpl
def guess_info() -> testbed.PluginInfo:
    summary = "The guess whose feedback has the most entropy"
    return testbed.PluginInfo(
        "entropy", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def guess_choose(cards: int, rounds: Sequence[Round], remaining: Hands) -> Hand:
    effort = strategy.greedy("entropy", cards)
    return strategy.next_guess("entropy", rounds, remaining, effort)
