"""Asking a calculator, checking the form of its answer, and adding up answers given in parts."""

import math
import operator
from collections.abc import Iterable
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, TypeAlias

from testbed.games import Fault, Finding, LoadedPlugin, doing
from testbed_equity.rules import Matchup, Tally, is_array

# For a calculator that gives no estimate: one player's hand, as plain Python would evaluate it.
_SECONDS_FOR_A_HAND = 1e-5
#: Some calculators work in single precision.
ROUNDING = 1e-6

#: JSON data: `cases`, lists with a number for each player, and perhaps a `breakdown`.
Sums: TypeAlias = dict[str, Any]


def in_process(plugin: Any) -> LoadedPlugin:
    """A built-in calculator, to call without a worker process."""
    info = plugin.equity_info()
    names = ("count", "count_part", "sample", "seconds")
    hooks = {name: getattr(plugin, f"equity_{name}") for name in names}
    return LoadedPlugin(f"equity.{info.name}", hooks, info=info)


def ask(
    calculator: LoadedPlugin, matchup: Matchup, trials: int | None = None, seed: int = 0
) -> Tally | None:
    """The exact tally, or else a sample. None if the calculator does not offer it."""
    if not (hook := calculator.hooks.get("count" if trials is None else "sample")):
        return None
    doing(f"{'counting' if trials is None else 'sampling'} {matchup.in_words}")
    answer = hook(copied(matchup)) if trials is None else hook(copied(matchup), trials, seed)
    return None if answer is None else well_formed(calculator, matchup, answer)


def ask_part(calculator: LoadedPlugin, matchup: Matchup, part: int, parts: int) -> Tally | None:
    """One part of the exact tally. The calculator must have the hook for that."""
    doing(f"counting part {part} of {parts} of {matchup.in_words}")
    if (answer := calculator.hooks["count_part"](copied(matchup), part, parts)) is None:
        return None
    if (tally := well_formed(calculator, matchup, answer)).cases is None:
        said = f"For a part of {matchup.in_words}, {calculator.name} does not give its cases."
        raise Fault(Finding("answer", said))
    return tally


def copied(matchup: Matchup) -> Matchup:
    """A copy to give a calculator, which could otherwise change the right answer by editing it."""
    ranges = tuple(hands if is_array(hands) else hands and dict(hands) for hands in matchup.ranges)
    return Matchup(ranges, matchup.board, matchup.dead, matchup.variant, matchup.by)


def well_formed(calculator: LoadedPlugin, matchup: Matchup, answer: object) -> Tally:
    """The same tally in Python's own numbers. Raises a Fault if it is no tally of this matchup."""
    players = len(matchup.ranges)

    def wrong(what: str) -> Fault:
        return Fault(Finding("answer", f"For {matchup.in_words}, {calculator.name} gives {what}."))

    def number(value: object, name: str) -> float:
        # The abstract types admit NumPy's numbers. They are slow to test for, so they come last.
        if not isinstance(value, (int, float, Real)) or not 0 <= float(value) < math.inf:
            raise wrong(f"{value!r:.40} in {name}, which must be a number, and 0 or more")
        if not isinstance(value, float) and isinstance(value, (int, Integral)):
            return int(value)
        return float(value)

    if not isinstance(answer, Tally):
        raise wrong(f"{answer!r:.60}, and not a testbed_equity.Tally")
    parts: dict[str, Any] = {}
    for name in (each.name for each in fields(Tally)):
        if (given := getattr(answer, name)) is None and name != "equities":
            continue
        if name == "breakdown":
            parts[name] = given if matchup.by else None
        elif name == "cases":
            parts[name] = number(given, name)
        elif isinstance(given, Iterable) and len(values := list(given)) == players:
            parts[name] = tuple(number(value, name) for value in values)
        else:
            raise wrong(f"{name} of {given!r:.60}, where each of {players} players needs a number")
    if max(parts["equities"]) > 1 + ROUNDING:
        raise wrong(f"an equity of {max(parts['equities']):g}, where 1 is the whole pot")
    return Tally(**parts)


def require_one_pot(name: str, matchup: Matchup, exact: Tally) -> None:
    if abs((total := sum(exact.equities)) - 1) > ROUNDING * len(exact.equities):
        said = f"For {matchup.in_words}, the equities of {name} add up to {total:.6f}, and not 1."
        raise Fault(Finding("equity", said))


def seconds(calculator: LoadedPlugin, matchup: Matchup, trials: int | None = None) -> float:
    """About how long `ask` takes."""
    if not (hook := calculator.hooks.get("seconds")):
        return (trials or matchup.most_cases) * len(matchup.ranges) * _SECONDS_FOR_A_HAND
    estimate = hook(copied(matchup), trials)
    if not isinstance(estimate, Real) or not float(estimate) >= 0:
        raise Fault(Finding("hook", f"equity_seconds must give 0 or more, not {estimate!r:.40}."))
    return float(estimate)


def sums_of(tally: Tally, trials: int | None = None) -> Sums:
    """A sample counts as its `trials`, even if the calculator found that it could count instead."""
    cases = trials or tally.cases or 0
    scale = cases / tally.cases if tally.cases and tally.cases != cases else 1
    lists = {
        "pots": [equity * cases for equity in tally.equities],
        "wins": tally.wins and [wins * scale for wins in tally.wins],
        "ties": tally.ties and [ties * scale for ties in tally.ties],
        # The parts of a sample are independent, so the squares of their errors add up.
        "squares": tally.margins and [(margin * cases) ** 2 for margin in tally.margins],
        "breakdown": tally.breakdown,
    }
    return {"cases": cases} | {name: each for name, each in lists.items() if each}


def add_sums(total: Sums, more: Sums) -> Sums:
    """A list that either lacks is left out."""
    names = [name for name in total if name in more and name != "cases"]
    lists = {name: [*map(operator.add, total[name], more[name])] for name in names}
    return {"cases": total["cases"] + more["cases"], **lists}


def tally_of(sums: Sums) -> Tally:
    cases = sums["cases"]
    pots, wins, ties, squares = (sums.get(name, []) for name in ("pots", "wins", "ties", "squares"))
    margins = tuple(math.sqrt(square) / cases for square in squares)
    equities, breakdown = [pot / cases for pot in pots], sums.get("breakdown")
    return Tally(equities, cases, wins or None, ties or None, margins or None, breakdown)
