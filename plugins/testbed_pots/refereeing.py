"""Judging a plugin's payouts, and saying what is wrong with them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import Any

from testbed.games import Fault, Finding, counted, listing
from testbed_pots.rules import Pot, Table


def arguments_for(table: Table) -> tuple[list[int], list[list[str] | None], list[str]]:
    """New lists, which the plugin may change."""
    return [*table.stakes], [[*hand] if hand else None for hand in table.hands], [*table.board]


def call_in_words(table: Table) -> str:
    """As Python, so that the plugin's author can paste it."""
    return f"pots_pay{arguments_for(table)}"


def judge(table: Table, answer: Any) -> None:
    """Raise a Fault unless the answer is one of the right ways to pay the table."""
    is_a_list = isinstance(answer, Iterable) and not isinstance(answer, Mapping | Set)
    paid = list(answer) if is_a_list else []
    if len(paid) != len(table.stakes) or not all(map(_is_a_number, paid)):
        wanted = f"a list of {len(table.stakes)} numbers"
        raise Fault(Finding("answer", f"{call_in_words(table)} gave {answer!r:.80}, not {wanted}."))
    if mistake := _mistake(table, paid):
        kind, words = mistake
        given, right = ", ".join(map(str, paid)), table.payouts()
        pots = "; ".join(map(_in_words, table.pots))
        said = f"{call_in_words(table)} gave [{given}], where {right} is right"
        raise Fault(Finding(kind, f"{words}: {said}. Its pots: {pots}."))


def _is_a_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def _mistake(table: Table, paid: Sequence[Any]) -> tuple[str, str] | None:
    """Its kind, and the start of a sentence."""
    if any(chips % 1 for chips in paid):
        return "odd_chips", "A chip cannot be divided"
    if _fits_the_pots(table, paid):
        return None
    last, right = table.pots[-1], table.payouts()
    if any(chips and not hand for chips, hand in zip(paid, table.hands, strict=True)):
        return "folded", "A player who folded can take nothing"
    *_, second, most = sorted(table.stakes)
    if len(last.players) == 1 and paid[last.players[0]] < most - second:
        return "uncalled", "A bet that nobody called must go back"
    has_odd_chips = any(pot.chips % len(pot.winners) for pot in table.pots)
    if sum(paid) != sum(table.stakes):
        if has_odd_chips and _fits_the_pots(table, paid, may_lose_odd_chips=True):
            return "odd_chips", "A pot's odd chips must go to its winners"
        return "total", f"The payouts must add up to the stakes, {sum(table.stakes)}"
    if all(right[seat] or not chips for seat, chips in enumerate(paid)) and any(
        len(pot.winners) > 1 for pot in table.pots
    ):
        return "split", "A pot's winners must share it evenly"
    return "side_pot" if table.pots[1:] else "winner", "Each pot must go to its best hand"


def _fits_the_pots(table: Table, paid: Sequence[int], *, may_lose_odd_chips: bool = False) -> bool:
    """Whether each winner has an even share of each pot, and only its winners have its odd chips.

    The winners of a later pot are some of an earlier pot's, or none of them. So the odd chips of
    the last pot have the fewest places to go, and are placed first.
    """
    extra = list(paid)
    for pot in table.pots:
        for seat in pot.winners:
            extra[seat] -= pot.chips // len(pot.winners)
    for pot in reversed(table.pots):
        odd_chips = pot.chips % len(pot.winners)
        for seat in pot.winners:
            taken = max(0, min(odd_chips, extra[seat]))
            extra[seat], odd_chips = extra[seat] - taken, odd_chips - taken
        if odd_chips and not may_lose_odd_chips:
            return False
    return not any(extra)


def _in_words(pot: Pot) -> str:
    players = "players" if pot.winners[1:] else "player"
    return f"{counted(pot.chips, 'chip')} for {players} {listing([*map(str, pot.winners)])}"
