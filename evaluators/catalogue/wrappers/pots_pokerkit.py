"""pokerkit's engine, which has to play the hand. The stakes are paid as antes."""

import warnings

from pokerkit import (
    Automation,
    BettingStructure,
    Deck,
    Mode,
    Opening,
    StandardHighHand,
    State,
    Street,
)

import testbed

_BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
_AUTOMATIONS = tuple(each for each in Automation if each not in _BY_HAND)
_STREET = Street(False, (False, False), 5, False, Opening.POSITION, 1, None)
# It warns of a fold when a check was possible.
warnings.filterwarnings("ignore", module="pokerkit")


@testbed.hookimpl
def pots_info() -> testbed.PluginInfo:
    return testbed.PluginInfo("pokerkit", summary="The engine of a general poker library")


@testbed.hookimpl
def pots_pay(stakes: list[int], hands: list[list[str] | None], board: list[str]) -> list[int]:
    """Those who stay with less than the most are all in. The others have a chip to act with."""
    most = max(stakes)
    behind = [int(not hand or stake == most) for stake, hand in zip(stakes, hands, strict=True)]
    stacks = [stake + chips for stake, chips in zip(stakes, behind, strict=True)]
    rules = _AUTOMATIONS, Deck.STANDARD, (StandardHighHand,), (_STREET,), BettingStructure.NO_LIMIT
    state = State(*rules, True, stakes, 0, 0, stacks, len(stakes), mode=Mode.CASH_GAME)
    for hand in hands:
        state.deal_hole("".join(hand) if hand else "????")
    state.deal_board("".join(board))
    while state.actor_index is not None:
        state.check_or_call() if hands[state.actor_index] else state.fold()
    return [stack - chips for stack, chips in zip(state.stacks, behind, strict=True)]
