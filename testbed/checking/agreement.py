"""Comparing the entrants' answers with each other, without the suite's own rules."""

from collections.abc import Sequence
from dataclasses import replace

from testbed.model.findings import CheckResult, Finding, by_kind


def cross_check(results: Sequence[CheckResult]) -> list[CheckResult]:
    """Fail the entrants whose answers another has disproved, and say who agrees with whom."""
    judged = [_contradicted(result, results) for result in results]
    return [_compared(result, judged) for result in judged]


def _contradicted(ours: CheckResult, results: Sequence[CheckResult]) -> CheckResult:
    refuted = {
        question: Finding(
            "contradicted",
            f"{ours.name} says that {question} is {ours.answers[question]}, but "
            f"{theirs.name} shows it to be {theirs.answers[question]}.",
        )
        for theirs in _rivals(ours, results)
        for question in set(_disputed(ours, theirs)) & set(theirs.proved)
    }
    in_order = [refuted[question] for question in ours.answers if question in refuted]
    return replace(ours, findings=ours.findings or tuple(by_kind(in_order)))


def _compared(ours: CheckResult, results: Sequence[CheckResult]) -> CheckResult:
    rivals = _rivals(ours, results)
    return replace(
        ours,
        agrees_with=tuple(theirs.name for theirs in rivals if _agree(ours, theirs)),
        disagrees_with=tuple(theirs.name for theirs in rivals if _disputed(ours, theirs)),
    )


def _agree(one: CheckResult, other: CheckResult) -> bool:
    """Both passed, they differ on nothing, and each answered most of what the other did."""
    shared = len(one.answers.keys() & other.answers.keys())
    enough = 2 * shared > max(len(one.answers), len(other.answers))
    return one.passed and other.passed and enough and not _disputed(one, other)


def _disputed(one: CheckResult, other: CheckResult) -> list[str]:
    return [asked for asked, said in one.answers.items() if other.answers.get(asked, said) != said]


def _rivals(ours: CheckResult, results: Sequence[CheckResult]) -> list[CheckResult]:
    others = (each for each in results if each is not ours)
    return [each for each in others if (each.suite, each.variant) == (ours.suite, ours.variant)]
