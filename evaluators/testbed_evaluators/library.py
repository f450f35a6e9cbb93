"""ONE and ARR: `testbed.poker.evaluate`, called as a Python program calls it.

They run the kernels of VEC and OMA, and so show how much of that speed reaches Python.
"""

from collections.abc import Callable
from typing import Any

import testbed
from testbed import poker

_VARIANTS = (
    *("holdem", "six", "five", "omaha", "omaha5", "omaha6", "omaha-low", "omaha5-low"),
    *("short-deck", "short-deck-trips", "razz", "stud-low", "deuce-seven", "badugi"),
)


def evaluate_in(variant: str) -> Callable[[Any], Any]:
    evaluate = poker.evaluate
    return evaluate if variant == "holdem" else lambda hands: evaluate(hands, variant)


def _entrant(name: str, given: str, options: testbed.PluginOptions) -> poker.Function:
    summary = f"testbed.poker.evaluate, given {given}"
    info = testbed.PluginInfo(
        name, summary=summary, needs_compiler=True, revision="1", variants=_VARIANTS
    )
    return poker.Function(f"{__name__}:evaluate_in('{{variant}}')", info, options)


one = _entrant("ONE", "a list of cards", testbed.PluginOptions(cards="suit-major"))
array = _entrant("ARR", "a NumPy array of hands", testbed.PluginOptions(takes="array"))
