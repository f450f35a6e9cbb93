"""The reference, which pays by the rules in `rules.py`."""

import testbed
from testbed_pots.rules import Table


@testbed.hookimpl
def pots_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("plain", summary="The reference: a pot for each all-in", revision="1")


@testbed.hookimpl
def pots_pay(stakes: list[int], hands: list[list[str] | None], board: list[str]) -> list[int]:
    return Table(stakes, hands, board).payouts()
