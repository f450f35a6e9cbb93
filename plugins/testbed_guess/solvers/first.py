"""The simplest sound strategy: guess the first hand that fits all the feedback."""

from collections.abc import Sequence

import testbed
from testbed_guess import Hands, Round
from testbed_guess.rules import Hand


@testbed.hookimpl
def guess_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("first", summary="The first hand that fits", revision="1")


@testbed.hookimpl
def guess_choose(cards: int, rounds: Sequence[Round], remaining: Hands) -> Hand:
    return remaining[0]
