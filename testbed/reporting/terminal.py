"""Results as text for a terminal."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from testbed.model.suite import Workload
from testbed.reporting.standings import (
    by_quality,
    description,
    figure_cells,
    figure_titles,
    run_labels,
    speed,
    standings,
    ties,
    unranked_notes,
    why_not_ranked,
)
from testbed.reporting.verdicts import checks_text
from testbed.results.comparing import Comparison
from testbed.results.file import Results
from testbed.results.records import Timing
from testbed.util.text import duration, listing, one_line, table

_MARKS = "b: in batches   s: a sample   =: within noise of another entrant   n: not ranked"


def results_text(runs: Sequence[Results]) -> str:
    blocks = []
    for label, run in zip(run_labels(runs), runs, strict=True):
        if label:
            blocks.append(f"Run {label}")
        blocks.append(checks_text(run.checks))
        kind_of = attrgetter("suite", "variant", "item")
        for kind in dict.fromkeys(map(kind_of, run.workloads)):
            blocks += _tables(run, [w for w in run.workloads if kind_of(w) == kind])
        blocks += [_MARKS, _legend(run)]
    return "\n\n".join(blocks)


def comparison_text(comparison: Comparison) -> str:
    rows = [
        [
            f"{change.label}/{change.workload}",
            duration(change.old_seconds),
            duration(change.new_seconds),
            f"{change.ratio - 1:+.0%}",
            "SLOWER" if change.verdict == "slower" else change.verdict,
        ]
        for change in comparison.changes
    ]
    lines = [table(["benchmark", "old", "new", "time", "verdict"], rows, numeric=[1, 2, 3]), ""]
    drift = comparison.drift - 1
    lines.append(f"Changes allow for a drift of {drift:+.0%}, seen in the baselines.")
    if failing := comparison.newly_failing:
        lines.append(one_line(f"Passed before and FAILED now: {listing(failing)}."))
    lines += [
        one_line(f"Not compared: {name}; {why}.") for name, why in comparison.not_compared.items()
    ]
    if comparison.regressed:
        lines.append("There is a regression.")
    elif comparison.not_compared:
        lines.append("What was compared did not regress, but not everything was compared.")
    else:
        lines.append("There is no regression.")
    return "\n".join(lines)


def _legend(run: Results) -> str:
    """What each entrant that was timed is."""
    names = dict.fromkeys(t.name for t in sorted(run.timings, key=lambda timing: timing.baseline))
    return table(["entrant", "what it is"], [[name, description(run, name)] for name in names])


def _tables(run: Results, workloads: Sequence[Workload]) -> Iterator[str]:
    """Speeds side by side, and then the quality on each workload that has one."""
    fields = {w.name: field for w in workloads if (field := standings(run, w))}
    cells = [{t.name: _cell(t, field) for t in field} for field in fields.values()]
    baseline = {timing.name: timing.baseline for field in fields.values() for timing in field}
    rows = [
        [f"{name} (baseline)" if baseline[name] else name, *(each.get(name, "") for each in cells)]
        for name in sorted(baseline, key=baseline.__getitem__)
    ]
    if rows:
        variant, unit = workloads[0].named_variant, f"{workloads[0].item}s a second"
        head = [f"{variant}: {unit}" if variant else unit, *fields]
        yield table(head, rows, numeric=range(1, len(head)))
    if notes := unranked_notes(fields.values()):
        yield "\n".join(map(one_line, notes))
    for workload in workloads:
        if judged := by_quality(fields.get(workload.name, [])):
            titles = figure_titles(judged)
            rows = [[t.name, *figure_cells(t, titles)] for t in judged]
            head = [workload.name, *titles, f"{workload.item.capitalize()}s judged"]
            yield table(head, rows, numeric=range(1, len(head)))


def _cell(timing: Timing, field: Sequence[Timing]) -> str:
    tied, unranked = len(ties(timing, field)) > 1, bool(why_not_ranked(timing, field))
    applies = {"b": timing.batch, "s": not timing.complete, "=": tied, "n": unranked}
    marks = "".join(mark for mark in applies if applies[mark])
    return f"({marks}) {speed(timing)}" if marks else speed(timing)
