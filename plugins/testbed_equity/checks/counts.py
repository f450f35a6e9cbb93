"""Exact tallies, compared with the plain calculator's and with known counts."""

import math
from collections.abc import Sequence
from functools import reduce

from testbed import games
from testbed.games import Finding, LoadedPlugin
from testbed_equity.checks.cases import FLOP, Case
from testbed_equity.checks.explaining import Covered, explanation, fault
from testbed_equity.refereeing import (
    ROUNDING,
    add_sums,
    ask,
    ask_part,
    require_one_pot,
    seconds,
    sums_of,
    tally_of,
)
from testbed_equity.rules import Matchup, Tally

#: A matchup with more hands to evaluate is left out if the calculator expects it to take longer.
_FEW_HANDS, _MOST_SECONDS = 50_000, 3.0
#: A matchup that is this quick is also counted in parts.
_SECONDS_TO_CUT = 0.02
_TRIALS_BEFORE_A_COUNT = 5
#: Weighted counts are sums of products, which round. Whole counts must be equal.
_WEIGHTED_ROUNDING = 1e-9


def check_counts(
    calculator: LoadedPlugin, cases: Sequence[Case], covered: Covered, answers: dict[str, str]
) -> list[Finding]:
    """Check each case's count. Adds to `covered`, and to the `answers` that the host compares."""

    explained: set[str] = set()  # topics

    def judge(case: Case) -> None:
        matchup = case.matchup
        is_small = matchup.most_cases * len(matchup.ranges) <= _FEW_HANDS
        is_quick = is_small or seconds(calculator, matchup) <= _MOST_SECONDS
        if is_quick and case.earlier:
            if is_small or _question(case.earlier) not in answers:  # a large one is asked only once
                ask(calculator, case.earlier)
            if is_small and len(matchup.board) == FLOP:  # a count must not give back a sample
                ask(calculator, matchup, _TRIALS_BEFORE_A_COUNT)
        if not (tally := is_quick and ask(calculator, matchup)):
            covered.declined.append(case.topic)
            return
        covered.answered.append(case.topic)
        # Answers that differ only by rounding must read the same, for the host to compare them.
        is_true = _has_true_equities(case, tally)
        answers[_question(matchup)] = f"{(case.truth if is_true else tally).equities[0]:.7f}"
        # An explanation takes more counts, and only a topic's first wrong equity is shown.
        is_shown = not is_true and case.topic not in explained
        explained.update([case.topic] if is_shown else [])
        require_true(calculator.name, case, tally, explains=is_shown)
        can_be_cut = "count_part" in calculator.hooks and case.mistaken is None
        if (
            can_be_cut
            and matchup.most_cases > 1
            and seconds(calculator, matchup) <= _SECONDS_TO_CUT
        ):
            in_parts = _in_parts(calculator, case, parts=2 + len(covered.answered) % 4)
            require_true(f"{calculator.name}, when it counts in parts,", case, in_parts)

    return games.examine(cases, judge)


def _question(matchup: Matchup) -> str:
    return f"the first player's equity in {matchup.in_words}"


def require_true(name: str, case: Case, tally: Tally, *, explains: bool = True) -> None:
    """Raise a Fault unless the tally is right. With `explains`, it may name the mistake."""
    truth = case.truth
    for player, (theirs, true) in enumerate(zip(tally.equities, truth.equities, strict=False), 1):
        if abs(theirs - true) > ROUNDING:
            what = f"{name} gives player {player} an equity of {theirs:.6f}, and not {true:.6f}"
            why = explanation(case, tally.equities, ROUNDING) if explains else ""
            raise fault("equity", case, what, why)
    require_one_pot(name, case.matchup, tally)
    if tally.cases is not None and truth.cases and _differ(tally.cases, truth.cases):
        raise fault("cases", case, f"{name} counts {tally.cases:,} cases, and not {truth.cases:,}")
    for kind in ("wins", "ties"):
        pairs = zip(getattr(tally, kind) or (), getattr(truth, kind) or (), strict=False)
        for player, (theirs, true) in enumerate(pairs, start=1):
            if _differ(theirs, true, truth.cases or 0):
                what = f"{name} gives player {player} {theirs:,} {kind}, and not {true:,}"
                raise fault(kind, case, what)
    if tally.margins and any(tally.margins):
        raise fault("interval", case, f"{name} gives margins, although its answer is exact")


def _in_parts(calculator: LoadedPlugin, case: Case, parts: int) -> Tally:
    tallies = [ask_part(calculator, case.matchup, part, parts) for part in range(parts)]
    sums = [sums_of(tally) for tally in tallies if tally]
    if len(sums) < parts or not any(each["cases"] for each in sums):
        raise fault("cases", case, f"{calculator.name} counts the whole, but not its parts")
    return tally_of(reduce(add_sums, sums))


def _has_true_equities(case: Case, tally: Tally) -> bool:
    pairs = zip(tally.equities, case.truth.equities, strict=False)
    return all(abs(theirs - true) <= ROUNDING for theirs, true in pairs)


def _differ(theirs: float, true: float, cases: float = 0) -> bool:
    if isinstance(true, int):
        return theirs != true
    tolerance = _WEIGHTED_ROUNDING
    return not math.isclose(theirs, true, rel_tol=tolerance, abs_tol=tolerance * cases)
