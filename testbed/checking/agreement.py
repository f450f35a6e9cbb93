"""Comparing the entrants' answers with each other, without the suite's own rules."""

from collections.abc import Sequence
from dataclasses import replace

from testbed.core.findings import CheckResult, Finding, by_kind


def cross_check(results: Sequence[CheckResult]) -> list[CheckResult]:
    """Two entrants of a suite agree if they were asked a common question, and differ on none."""
    return [_compared(result, results) for result in results]


def _compared(ours: CheckResult, results: Sequence[CheckResult]) -> CheckResult:
    agreeing: list[str] = []
    differing: list[str] = []
    refuted = {}
    for theirs in results:
        shared = [question for question in ours.answers if question in theirs.answers]
        if theirs is ours or theirs.suite != ours.suite or not shared:
            continue
        disputed = [each for each in shared if ours.answers[each] != theirs.answers[each]]
        (differing if disputed else agreeing).append(theirs.name)
        for question in set(disputed) & set(theirs.proved):
            refuted[question] = Finding(
                "contradicted",
                f"{ours.name} says that {question} is {ours.answers[question]}, but "
                f"{theirs.name} shows it to be {theirs.answers[question]}.",
            )
    in_order = [refuted[question] for question in ours.answers if question in refuted]
    return replace(
        ours,
        findings=ours.findings or tuple(by_kind(in_order)),
        agrees_with=tuple(agreeing),
        disagrees_with=tuple(differing),
    )
