"""What a terminal shows of results, and of a comparison between two runs."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from testbed.model.suite import Workload
from testbed.reporting.document import Table, TextBlock, Verbatim, as_text
from testbed.reporting.standings import Run, Standings, quality_columns, speed, unranked_notes
from testbed.reporting.verdicts import checks_text
from testbed.results.comparing import Comparison
from testbed.results.file import Results
from testbed.results.records import Timing
from testbed.util.text import duration, listing, one_line

_MARKS = "b: in batches   s: a sample   =: within noise of another entrant   n: not ranked"


def results_text(results: Sequence[Results]) -> str:
    return as_text(block for run in Run.each_of(results) for block in _run(run))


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
    lines = [f"Changes allow for a drift of {comparison.drift - 1:+.0%}, seen in the baselines."]
    if failing := comparison.newly_failing:
        lines.append(f"Passed before and FAILED now: {listing(failing)}.")
    lines += [f"Not compared: {name}; {why}." for name, why in comparison.not_compared.items()]
    if comparison.regressed:
        lines.append("There is a regression.")
    elif comparison.not_compared:
        lines.append("What was compared did not regress, but not everything was compared.")
    else:
        lines.append("There is no regression.")
    table = Table(["benchmark", "old", "new", "time", "verdict"], rows, numeric=[1, 2, 3])
    return as_text([table, _lines(lines)])


def _run(run: Run) -> Iterator[TextBlock]:
    if run.label:
        yield f"Run {run.label}"
    yield Verbatim(checks_text(run.checks))
    kind_of = attrgetter("suite", "variant", "item")
    for kind in dict.fromkeys(map(kind_of, run.workloads)):
        yield from _tables(run, [each for each in run.workloads if kind_of(each) == kind])
    yield Verbatim(_MARKS)
    names = dict.fromkeys(t.name for t in sorted(run.timings, key=lambda timing: timing.baseline))
    yield Table(["entrant", "what it is"], [[name, run.description(name)] for name in names])


def _tables(run: Run, workloads: Sequence[Workload]) -> Iterator[TextBlock]:
    """Speeds side by side, and then the quality on each workload that has one."""
    columns = [standings for standings in map(run.standings, workloads) if standings.timings]
    cells = [{timing.name: _cell(timing, each) for timing in each.timings} for each in columns]
    baseline = {timing.name: timing.baseline for each in columns for timing in each.timings}
    rows = [
        [f"{name} (baseline)" if baseline[name] else name, *(each.get(name, "") for each in cells)]
        for name in sorted(baseline, key=baseline.__getitem__)
    ]
    if rows:
        variant, unit = workloads[0].named_variant, f"{workloads[0].item}s a second"
        corner = f"{variant}: {unit}" if variant else unit
        yield Table.of_figures([corner, *(each.workload.name for each in columns)], rows)
    if notes := unranked_notes(columns):
        yield _lines(notes)
    for standings in columns:
        if judged := standings.by_quality:
            figures = quality_columns(standings.workload, judged)
            by_entrant = zip((timing.name for timing in judged), *figures.values(), strict=True)
            yield Table.of_figures([standings.workload.name, *figures], list(by_entrant))


def _cell(timing: Timing, standings: Standings) -> str:
    tied, unranked = standings.ties(timing)[1:], standings.unranked_reason(timing)
    applies = {"b": timing.batch, "s": not timing.complete, "=": tied, "n": unranked}
    marks = "".join(mark for mark in applies if applies[mark])
    return f"({marks}) {speed(timing)}" if marks else speed(timing)


def _lines(sentences: Sequence[str]) -> Verbatim:
    return Verbatim("\n".join(map(one_line, sentences)))
