"""The top of a report: how the user's own entrants did, and what failed."""

from collections.abc import Iterator, Sequence

from testbed.model.findings import finding_lines
from testbed.reporting.document import Block, Cell, Fold, Labelled, Section, Table, Verbatim, tagged
from testbed.reporting.standings import (
    by_quality,
    main_figure,
    places,
    ranked,
    speed,
    standings,
    why_not_ranked,
)
from testbed.reporting.verdicts import verdict_with_coverage
from testbed.results.file import Results
from testbed.results.noise import speed_up
from testbed.results.records import Timing
from testbed.util.text import some_of, three_digits


def own_entrants(labelled: Labelled) -> Section:
    blocks: list[Block] = [*_findings(labelled, own=True)]
    if rows := [row for label, run in labelled for row in _rows(label, run)]:
        head = ["Entrant", "Verdict", "Workload", "Speed", "Place for speed", "Against the leader"]
        blocks.append(Table(head, rows, numeric=[3], prose=[1, 5]))
    return Section("Your entrants", blocks)


def other_failures(labelled: Labelled) -> Section:
    any_own = any(check.name in run.own_entrants for _, run in labelled for check in run.checks)
    return Section("Other failures" if any_own else "Failures", _findings(labelled, own=False))


def _findings(labelled: Labelled, *, own: bool) -> list[Fold]:
    failed = [
        (tagged(check.label, label), check.findings)
        for label, run in labelled
        for check in run.checks
        if not check.passed and (check.name in run.own_entrants) == own
    ]
    return [
        Fold(
            f"{name} FAILED: {some_of(list(dict.fromkeys(f.kind for f in findings)), 4)}",
            [Verbatim("\n".join(finding_lines(findings)))],
            is_open=len(failed) == 1,
            is_failure=True,
        )
        for name, findings in failed
    ]


def _rows(label: str, run: Results) -> Iterator[list[str | Cell]]:
    """One for each entrant and variant that passed, about the first workload that it ran."""
    own = {c.label: c for c in run.checks if c.passed and c.name in run.own_entrants}
    cells: dict[str, list[str]] = {}
    for workload in run.workloads if own else ():
        field = standings(run, workload)
        for timing, place in places(field).items():
            if (name := timing.label) in own and name not in cells:
                out_of = f" of {len(ranked(field))}" if timing in ranked(field) else ""
                gap = f"{_quality_gap(timing, field)} {_speed_gap(timing, field)}".strip()
                rate = f"{speed(timing)} {workload.item}s/s"
                cells[name] = [workload.name, rate, place + out_of, gap]
    for name, check in own.items():
        figures = cells.get(name, ["", "", "", "It was not timed."])
        yield [Cell(tagged(name, label), style="own"), verdict_with_coverage(check), *figures]


def _speed_gap(timing: Timing, field: Sequence[Timing]) -> str:
    if why := why_not_ranked(timing, field):
        return f"It {why}."
    rival = next((each for each in ranked(field) if each != timing), None)
    if not rival or not (rounds := timing.on_same_work(rival)):
        return "There is no other time to compare it with."
    ratio = speed_up(*rounds).median
    if rival.beats(timing):
        leader = f"{rival.name}, in batches," if rival.batch else rival.name
        return f"{leader} is {three_digits(1 / ratio)} times as fast."
    if timing.beats(rival):
        return f"It leads, and is {three_digits(ratio)} times as fast as {rival.name}."
    return f"It ties with {rival.name}."


def _quality_gap(timing: Timing, field: Sequence[Timing]) -> str:
    if not (ours := main_figure(timing)):
        return ""
    rival = next((each for each in by_quality(field) if each != timing), None)
    if not rival or not (theirs := main_figure(rival)):
        return f"{ours.title}: {ours.text}."
    return f"{ours.title}: {ours.text}, against {theirs.text} for {rival.name}."
