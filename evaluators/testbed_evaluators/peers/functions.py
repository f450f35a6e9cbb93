"""PHE, EV7 and PKB: compiled packages, whose functions are called as their users call them.

They are so fast that a call of addcard for each card would be most of their time.
"""

from collections.abc import Callable
from importlib import import_module

from testbed import PluginOptions
from testbed.poker import Function
from testbed_evaluators.peers.base import info_of

# It has functions for five and six hole cards too, but its wheels leave out their tables.
_IN_PHEVALUATOR = {
    "holdem": "evaluate_7cards",
    "six": "evaluate_6cards",
    "five": "evaluate_5cards",
    "omaha": "evaluate_omaha_cards",
}


def in_phevaluator(variant: str) -> Callable[..., int]:
    function: Callable[..., int] = getattr(import_module("phevaluator"), _IN_PHEVALUATOR[variant])
    return function


def _like_eval7(name: str, package: str) -> Function:
    info = info_of(name, package, ("holdem", "six", "five"))
    return Function(f"{package}:evaluate", info, PluginOptions(make_card="Card"))


phevaluator = Function(
    f"{__name__}:in_phevaluator('{{variant}}')",
    info_of("PHE", "phevaluator", tuple(_IN_PHEVALUATOR)),
    PluginOptions(cards="face-major", takes="arguments", lower_wins=True),
)
eval7 = _like_eval7("EV7", "eval7")
pkrbot = _like_eval7("PKB", "pkrbot")
