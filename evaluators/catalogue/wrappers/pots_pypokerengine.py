"""PyPokerEngine's judge, on a table as its betting would have left it."""

from pypokerengine.engine.card import Card
from pypokerengine.engine.game_evaluator import GameEvaluator
from pypokerengine.engine.pay_info import PayInfo
from pypokerengine.engine.player import Player
from pypokerengine.engine.table import Table

import testbed


@testbed.hookimpl
def pots_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("pypokerengine", summary="The judge of an engine for poker bots")


@testbed.hookimpl
def pots_pay(stakes: list[int], hands: list[list[str] | None], board: list[str]) -> list[int]:
    table = Table()
    for card in board:
        table.add_community_card(Card.from_str(card[::-1]))
    for seat, (stake, hand) in enumerate(zip(stakes, hands, strict=True)):
        player = Player(str(seat), 0)
        status = PayInfo.ALLIN if stake < max(stakes) else PayInfo.PAY_TILL_END
        player.pay_info = PayInfo(stake, status if hand else PayInfo.FOLDED)
        player.hole_card = [Card.from_str(card[::-1]) for card in hand or ()]
        table.seats.sitdown(player)
    *_, prizes = GameEvaluator.judge(table)
    return [prizes[seat] for seat in range(len(stakes))]
