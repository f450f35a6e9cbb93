"""When a function fails, finding the options that would fit it.

Called in the wrong way, a function may raise an exception, or it may give nonsense. Either way,
the common calling conventions are tried on a few hands. The one that fits is only suggested.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from testbed.model import heartbeat
from testbed.model.cards import FACES
from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.settings import PluginOptions, call_flags
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.convention import Convention
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.rules.hands import Hands, distinct

_HANDS_A_CATEGORY = 4
_FEWEST_HANDS_THAT_SHOW_A_FIT = 12
_STEPS = (1, 4, 13)  # each hand is compared with those this many places stronger
# Shares of those pairs. A function that has bugs of its own still fits its convention.
_SUSPICIOUS, _FITS = 0.04, 0.15


def check_with_advice(
    adapter: FunctionAdapter, seed: int, check: Callable[[], CheckResult]
) -> CheckResult:
    """The result of `check`, or else one finding that says which options to use.

    The result is saved before other conventions are tried, since one may crash the function.
    """
    hands, failure = _test_hands(adapter, seed), None
    with adapter.started():
        try:
            wrong, _ = _share_wrong(adapter, hands)
            _require_lasting_values(adapter, hands)
        except Fault as fault:
            failure = fault.finding
    if failure:
        result = CheckResult(findings=[failure])
        first_hands = {*map(tuple, _enough_to_show_a_fit(hands).tolist())}
        if failure.kind == "state" or first_hands.isdisjoint(failure.hands):
            return result
        heartbeat.conclude(result)
        advice = _advice(adapter, hands, _FITS) or adapter.how_it_is_called(failure.hands)
        advised = replace(failure, message=f"{failure.message} {advice}".rstrip())
        return CheckResult(findings=[advised])

    result = check()
    if wrong > _SUSPICIOUS and not result.passed:
        heartbeat.conclude(result)
        if advice := _advice(adapter, hands, min(_FITS, wrong / 2)):
            said = f"{adapter.name} puts {wrong:.0%} of the pairs of hands tried in the wrong order"
            return CheckResult(findings=[Finding("convention", f"{said}. {advice}")])
    return result


def _enough_to_show_a_fit(hands: Hands) -> Hands:
    """The first that have every face and suit. A function that takes them is called rightly."""
    parts = np.divmod(hands.ravel(), len(FACES))
    last_new_card = max(np.unique(part, return_index=True)[1].max() for part in parts)
    return hands[: max(_FEWEST_HANDS_THAT_SHOW_A_FIT, last_new_card // hands.shape[1] + 1)]


def _require_lasting_values(adapter: FunctionAdapter, hands: Hands) -> None:
    """Otherwise every finding would quote the value of the last hand."""
    if not adapter.comparator:
        value = adapter.values(hands[:1])[0]
        before = str(value)
        adapter.values(hands[-1:])
        if str(value) != before:
            said = f"{adapter.name} returned {before}, and in its next call changed that to {value}"
            message = f"{said}. Return a new value each time."
            raise Fault(Finding("state", message, (tuple(hands[0].tolist()),)))


def _test_hands(adapter: FunctionAdapter, seed: int) -> Hands:
    """A few of each category, weakest first."""
    examples, classes = one_hand_per_class(adapter.variant, seed)
    categories = adapter.variant.oracle.category_of_class[classes]
    groups = (np.flatnonzero(categories == category) for category in distinct(categories))
    parts = (part for group in groups for part in np.array_split(group, _HANDS_A_CATEGORY))
    middles = [part[len(part) // 2] for part in parts if len(part)]
    return examples[middles]


def _share_wrong(adapter: FunctionAdapter, hands: Hands) -> tuple[float, bool]:
    """In whichever direction has fewer mistakes, and whether lower values win in that one."""
    values = np.concatenate([adapter.values(hand[None]) for hand in hands])
    stronger = np.concatenate([values[step:] for step in _STEPS])
    weaker = np.concatenate([values[:-step] for step in _STEPS])
    rising, falling = float(np.mean(stronger > weaker)), float(np.mean(stronger < weaker))
    return 1 - max(rising, falling), falling > rising


def _advice(adapter: FunctionAdapter, hands: Hands, most_wrong: float) -> str:
    """For the convention with the fewest mistakes. Those nearest the given one are tried first."""
    given, advice = adapter.convention, ""
    for convention in sorted(adapter.conventions(), key=given.differences):
        other = adapter.with_convention(convention)
        with suppress(Fault, SystemExit), other.started():
            wrong, lower_wins = _share_wrong(other, hands)
            if wrong < most_wrong:
                most_wrong, flags = wrong, _flags(given, convention, lower_wins)
                right = f"{1 - wrong:.0%} of the pairs tried"
                advice = f"Try {flags}. It then orders {right} correctly."
        if not most_wrong:
            break
    return advice


def _flags(given: Convention, fitting: Convention, lower_wins: bool) -> str:
    """All the options that are needed, and not only those that change."""
    plain = Convention()
    options = PluginOptions(
        cards=None if fitting.cards == given.cards == plain.cards else fitting.cards,
        takes=None if fitting.takes == given.takes == plain.takes else fitting.takes,
        compares=fitting.compares,
        lower_wins=lower_wins,
    )
    dropped = ["without --compares"] if given.compares and not fitting.compares else []
    return " ".join([*call_flags(options), *dropped])
