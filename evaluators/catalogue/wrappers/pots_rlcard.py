"""rlcard's judge, which its limit and no-limit hold'em both use to pay the players."""

from types import SimpleNamespace

import numpy as np
from rlcard.games.base import Card
from rlcard.games.limitholdem.judger import LimitHoldemJudger

import testbed

_JUDGE = LimitHoldemJudger(np.random.RandomState(0))


@testbed.hookimpl
def pots_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("rlcard", summary="The judge of a toolkit for reinforcement learning")


@testbed.hookimpl
def pots_pay(stakes: list[int], hands: list[list[str] | None], board: list[str]) -> list[int]:
    players = [SimpleNamespace(in_chips=stake) for stake in stakes]
    cards = [hand and [Card(card[1].upper(), card[0]) for card in hand + board] for hand in hands]
    # It draws who gets the odd chips, and a table must get the same answer every time.
    _JUDGE.np_random.seed(0)
    gains = _JUDGE.judge_game(players, cards)
    return [stake + gain for stake, gain in zip(stakes, gains, strict=True)]
