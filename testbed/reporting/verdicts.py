"""The outcome of a check in words. `testbed check` needs only this, so it imports nothing slow."""

import textwrap
from collections.abc import Iterator, Sequence

from testbed.model.findings import CheckResult, Commit, finding_lines
from testbed.util.text import listing, one_line


def checks_text(checks: Sequence[CheckResult]) -> str:
    """For a terminal: a line for each entrant, with its findings below it."""
    width = max((len(check.label) for check in checks), default=0)
    lines = []
    for check in checks:
        lines.append(f"{one_line(check.label):{width}}  {one_line(verdict_with_coverage(check))}")
        lines += [textwrap.indent(line, "    ") for line in finding_lines(check.findings)]
    return "\n".join([*lines, *map(one_line, [*notes(checks), *agreements(checks)])])


def verdict(check: CheckResult) -> str:
    return check.verdict if check.passed else "FAILED"


def verdict_with_coverage(check: CheckResult) -> str:
    """`proved on all 133,784,560 hands`, or `passed on 1,010,613 hands`."""
    # In older results files, the coverage begins with the depth of the check.
    coverage = check.coverage.removeprefix("quick: ").removeprefix("exhaustive: ")
    if check.passed:
        return f"{verdict(check)} on {coverage}"
    return f"FAILED in a check of {coverage}" if check.cases else f"FAILED: {coverage}"


def commit_in_words(commit: Commit) -> str:
    return commit.short_id + (", with changes" if commit.has_changes else "")


def notes(checks: Sequence[CheckResult]) -> Iterator[str]:
    """A sentence for each note, such as that an optional hook is missing, with whom it is about."""
    names_by_note: dict[str, list[str]] = {}
    for check in checks:
        if check.passed and "note" in check.details:
            names_by_note.setdefault(check.details["note"], []).append(check.name)
    return (f"{listing(dict.fromkeys(names))}: {note}." for note, names in names_by_note.items())


def agreements(checks: Sequence[CheckResult]) -> Iterator[str]:
    """A sentence for each suite and variant whose entrants could be compared with each other."""
    for suite, variant in dict.fromkeys((check.suite, check.named_variant) for check in checks):
        if sentence := _agreement(
            [c for c in checks if (c.suite, c.named_variant) == (suite, variant)]
        ):
            yield f"In {variant}, {sentence}" if variant else sentence


def _agreement(rivals: Sequence[CheckResult]) -> str:
    # A results file may say that an entrant that failed agrees with others. It does not count.
    passed = {c.name for c in rivals if c.passed}
    compared = [c for c in rivals if c.disagrees_with or (c.passed and passed & {*c.agrees_with})]
    if not compared[1:] and not any(c.disagrees_with for c in compared):
        return ""
    # An entrant that gave few answers may agree with both sides of a dispute.
    leader = max(compared, key=lambda c: (c.passed, len(c.agrees_with), len(c.disagrees_with)))
    group = [leader.name]
    for check in compared:
        if check.passed and all(name in check.agrees_with for name in group):
            group.append(check.name)
    agreeing = [check.name for check in compared if check.name in group]
    others = [check.name for check in compared if check.name not in group]
    if len(agreeing) == 1:
        return f"{leader.name} does not agree with {listing(leader.disagrees_with or others)}."
    if others:
        return f"{listing(agreeing)} agree; {listing(others)} did not match them."
    return f"{listing(agreeing)} agree with each other."
