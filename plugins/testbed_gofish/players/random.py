"""Any legal move."""

from random import Random

import testbed
from testbed_gofish import Ask, Table


@testbed.hookimpl
def gofish_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("random", summary="Player: any legal move", revision="1")


@testbed.hookimpl
def gofish_ask(table: Table, rng: Random) -> Ask:
    return rng.choice(table.asks())


@testbed.hookimpl
def gofish_answer(table: Table, ask: Ask, rng: Random) -> bool:
    return rng.choice(table.answers(ask))
