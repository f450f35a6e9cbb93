"""When a function fails, finding the options that would fit it.

Called in the wrong way, a function may raise an exception, or it may give nonsense. Either way,
the common calling conventions are tried on a few hands. The one that fits is only suggested.
"""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from testbed.model import heartbeat
from testbed.model.cards import FACES
from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.settings import PluginOptions, call_flags
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.checks.winners import random_tables
from testbed.poker.evaluators.convention import Convention
from testbed.poker.evaluators.fields import fields_of
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.winners import wrong_tables
from testbed.poker.rules.hands import Hands, distinct
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, variant_named
from testbed.util.files import start_folder
from testbed.util.text import any_of

_HANDS_A_CATEGORY, _TABLES = 4, 40
_FEWEST_HANDS_THAT_SHOW_A_FIT = 12
_STEPS = (1, 4, 13)  # each hand is compared with those this many places stronger
# Shares of those pairs. A function that has bugs of its own still fits its convention.
_SUSPICIOUS, _FITS = 0.04, 0.15
# With fewer mistakes than this, a function is meant for seven cards, even if it is right on five.
_NOT_FOR_SEVEN_CARDS = 0.25
_FIVE = variant_named("five")


class _Trial(NamedTuple):
    """How well one way of calling the function fits it."""

    wrong: float
    lower_wins: bool
    convention: Convention
    variant: Variant


def check_with_advice(
    adapter: FunctionAdapter, seed: int, check: Callable[[], CheckResult]
) -> CheckResult:
    """The result of `check`, or else one finding that says which options to use.

    The result is saved before other conventions are tried, since one may crash the function.
    """
    hands, failure = _test_hands(adapter.variant, seed), None
    with adapter.started():
        try:
            if adapter.convention.winners:
                _require_lasting_winners(adapter, seed)
            wrong = _trial(adapter, seed).wrong
            _require_lasting_values(adapter, hands)
        except Fault as fault:
            failure = fault.finding
    if failure:
        result = CheckResult(findings=[failure])
        first_hands = {*map(tuple, _enough_to_show_a_fit(hands).tolist())}
        has_fitted = failure.hands and first_hands.isdisjoint(failure.hands)
        if failure.kind == "state" or (has_fitted and not adapter.convention.winners):
            return result
        heartbeat.conclude(result)
        advice = _advice(adapter, seed, _FITS) or _about_its_fields(adapter, seed)
        advice = advice or adapter.how_it_is_called(failure.hands or hands.tolist())
        advised = replace(failure, message=f"{failure.message} {advice}".rstrip())
        return CheckResult(findings=[advised])

    result = check()
    if wrong > _SUSPICIOUS and not result.passed:
        heartbeat.conclude(result)
        if advice := _advice(adapter, seed, min(_FITS, wrong / 2)):
            said = f"{adapter.name} puts {wrong:.0%} of the pairs of hands tried in the wrong order"
            if adapter.convention.winners:
                said = f"{adapter.name} names the wrong winners at {wrong:.0%} of the tables tried"
            return CheckResult(findings=[Finding("convention", f"{said}. {advice}")])
    return result


def _enough_to_show_a_fit(hands: Hands) -> Hands:
    """The first that have every face and suit. A function that takes them is called rightly."""
    parts = np.divmod(hands.ravel(), len(FACES))
    last_new_card = max(np.unique(part, return_index=True)[1].max() for part in parts)
    return hands[: max(_FEWEST_HANDS_THAT_SHOW_A_FIT, last_new_card // hands.shape[1] + 1)]


def _require_lasting_values(adapter: FunctionAdapter, hands: Hands) -> None:
    """Otherwise every finding would quote the value of the last hand."""
    if not (adapter.comparator or adapter.convention.winners):
        value = adapter.values(hands[:1])[0]
        before = str(value)
        adapter.values(hands[-1:])
        if str(value) != before:
            said = f"{adapter.name} returned {before}, and in its next call changed that to {value}"
            message = f"{said}. Return a new value each time."
            raise Fault(Finding("state", message, (tuple(hands[0].tolist()),)))


def _require_lasting_winners(adapter: FunctionAdapter, seed: int) -> None:
    """If it fills one list again and again, each table seems to get the answer for the next."""
    tables = random_tables(adapter.variant, [seed], _TABLES)
    together = adapter.call(tables)
    if isinstance(together[0], list | set | np.ndarray):
        later = [*map(str, together)]
        at_once = [str(adapter.call(table[None])[0]) for table in tables]
        if any(later[n + 1] == later[n] != at_once[n] for n in range(len(tables) - 1)):
            said = f"{adapter.name} changes a list that it has returned, in its next call"
            raise Fault(Finding("state", f"{said}. Return a new value each time."))


@cache  # every convention is tried on them
def _test_hands(variant: Variant, seed: int) -> Hands:
    """A few of each category, weakest first."""
    examples, classes = one_hand_per_class(variant, seed)
    categories = variant.oracle.category_of_class[classes]
    groups = (np.flatnonzero(categories == category) for category in distinct(categories))
    parts = (part for group in groups for part in np.array_split(group, _HANDS_A_CATEGORY))
    middles = [part[len(part) // 2] for part in parts if len(part)]
    return examples[middles]


def _trial(adapter: FunctionAdapter, seed: int) -> _Trial:
    """Its values are taken in whichever direction has fewer mistakes."""
    variant, convention = adapter.variant, adapter.convention
    if convention.winners:
        tables = random_tables(variant, [seed], _TABLES)
        wrong = len(wrong_tables(variant, tables, adapter.asked(tables))) / len(tables)
        return _Trial(wrong, False, convention, variant)
    hands = _test_hands(variant, seed)
    calls = [hands] if convention.takes == "array" else hands[:, None]  # a fault names its hand
    values = np.concatenate([*map(adapter.values, calls)])
    stronger = np.concatenate([values[step:] for step in _STEPS])
    weaker = np.concatenate([values[:-step] for step in _STEPS])
    rising, falling = float(np.mean(stronger > weaker)), float(np.mean(stronger < weaker))
    return _Trial(1 - max(rising, falling), falling > rising, convention, variant)


def _advice(adapter: FunctionAdapter, seed: int, most_wrong: float) -> str:
    """For the convention with the fewest mistakes. Those nearest the given one are tried first."""
    given, advice = adapter.convention, ""
    for convention in sorted(adapter.conventions(), key=given.differences):
        for trial in _trials(adapter.with_convention(convention), seed, given.value):
            if trial.wrong < most_wrong:
                most_wrong, advice = trial.wrong, _in_words(adapter, trial)
        if not most_wrong:
            break
    return advice


def _trials(adapter: FunctionAdapter, seed: int, given_field: str) -> Iterator[_Trial]:
    """Of its convention, and of each field of what it returns; on five cards, if seven fail."""
    convention, variant, trials = adapter.convention, adapter.variant, list[_Trial]()
    fields: list[str] = []
    with suppress(Fault, SystemExit), adapter.started():
        fields = _fields(adapter, seed)
        trials.append(_trial(adapter, seed))
    for field in dict.fromkeys(filter(None, [given_field, *fields] if fields else ())):
        other = adapter.with_convention(replace(convention, value=field))
        with suppress(Fault, SystemExit), other.started():
            trials.append(_trial(other, seed))
    yield from trials
    may_take_five = variant == HOLDEM and not convention.winners
    if may_take_five and all(each.wrong > _NOT_FOR_SEVEN_CARDS for each in trials):
        yield from _trials(adapter.with_convention(convention, _FIVE), seed, given_field)


def _fields(adapter: FunctionAdapter, seed: int) -> list[str]:
    """Those of what it returns that may hold its answer."""
    return fields_of(adapter.call(adapter.calls_for(_test_hands(adapter.variant, seed)[:1]))[0])


def _about_its_fields(adapter: FunctionAdapter, seed: int) -> str:
    if not adapter.convention.value:
        with suppress(Fault, SystemExit), adapter.started():
            if fields := _fields(adapter, seed):
                return f"Its value could be {any_of(fields)}, but none of those orders the hands."
    return ""


def _in_words(adapter: FunctionAdapter, trial: _Trial) -> str:
    """With all the options that are needed, and not only those that change."""
    manifest, given, fitting = adapter.manifest, adapter.convention, trial.convention
    bare = Manifest(command=manifest.command, takes=fitting.takes, make_card=fitting.make_card)
    options = PluginOptions(**asdict(fitting), lower_wins=trial.lower_wins)
    if fitting.cards == given.cards == bare.convention.cards:
        options = replace(options, cards=None)
    if fitting.takes == given.takes == Convention.takes:
        options = replace(options, takes=None)
    if fitting.make_card == given.make_card and manifest.card_file:
        options = replace(options, make_card=_from_here(manifest.card_file, given.make_card))
    if manifest.file:
        plugin = os.path.relpath(manifest.file, start_folder())
    elif Path(manifest.function).is_absolute():
        plugin = _from_here(manifest.path, manifest.function)
    else:
        plugin = manifest.function
    words = [plugin, *call_flags(options)]
    words += ["--variant", trial.variant.name] if trial.variant != HOLDEM else []
    command = f"`testbed check {shlex.join(words)}`"
    # An option can replace a manifest's key, but cannot take it away.
    dropped = [key for key, value in asdict(given).items() if value and not getattr(fitting, key)]
    dropped += ["lower_wins"] * (adapter.lower_wins and not trial.lower_wins)
    if dropped and manifest.file:
        command += f", with no {any_of(dropped)} in the manifest"
    right = f"orders {1 - trial.wrong:.0%} of the pairs tried correctly"
    if fitting.winners:
        right = f"names the winners at {1 - trial.wrong:.0%} of the tables tried"
    five = "It seems to take only five cards. " if trial.variant != adapter.variant else ""
    return f"{five}Try {command}. It then {right}."


def _from_here(file: Path, reference: str) -> str:
    """`FILE:FUNCTION` with a relative path, since a finding may be shared."""
    return f"{os.path.relpath(file, start_folder())}:{reference.rpartition(':')[2]}"
