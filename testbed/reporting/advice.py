"""A report's advice: which entrant to use for what."""

from collections.abc import Iterator, Sequence

from testbed.model.suite import Workload
from testbed.reporting.document import Labelled, Section, Table, tagged
from testbed.reporting.standings import (
    by_quality,
    description,
    main_figure,
    main_workloads,
    ranked,
    speed,
    standings,
    ties,
    workload_title,
)
from testbed.results.file import Results
from testbed.results.noise import speed_up
from testbed.results.records import Timing
from testbed.util.text import three_digits


def advice(labelled: Labelled) -> Section:
    title = "Which should I use?"
    rows = [
        [need, tagged(use, label), *rest]
        for label, run in labelled
        for need, use, *rest in _recommendations(run)
    ]
    if not rows:
        any_passed = any(check.passed for _, run in labelled for check in run.checks)
        lack = "could be ranked" if any_passed else "passed its check"
        return Section(title, [f"None: no entrant {lack}."])
    lead = "Speeds are for one core. The lead is over the next fastest, on work that both did."
    table = Table(["Need", "Use", "What it is", "Speed", "Lead"], rows, numeric=[3], prose=[0, 2])
    return Section(title, [lead, table])


def _recommendations(run: Results) -> Iterator[list[str]]:
    in_python = {c.name for c in run.checks if c.details.get("language") == "Python"}
    first_workloads = {(w.suite, w.variant): w for w in reversed(run.workloads)}.values()
    for workload in main_workloads(run.workloads):
        sound = [t for t in standings(run, workload) if not (t.baseline or t.unranked_reason)]
        field = ranked(sound)
        if not field or not (workload.question or workload in first_workloads):
            continue
        need = f"{workload.question or f'For {workload.suite}'} ({workload_title(workload)})"
        if by_quality(sound):
            yield [need, *_best_player(run, sound, workload)]
            continue
        yield [need, *_winner(run, field, workload)]
        singles = [timing for timing in field if not timing.batch]
        if field[0].batch and singles:
            yield [f"… one {workload.item} at a time", *_winner(run, singles, workload)]
        pythons = [timing for timing in field if timing.name in in_python]
        if workload in first_workloads and pythons and pythons != field:
            yield ["… among the Python plugins", *_winner(run, pythons, workload)]


def _best_player(run: Results, field: Sequence[Timing], workload: Workload) -> list[str]:
    """By the first figure, and among equals by speed. A figure from fewer cases is no match."""
    judged = by_quality(field)
    most = max(timing.quality.cases for timing in judged if timing.quality)
    figures = {t: main_figure(t) for t in judged if t.quality and t.quality.cases == most}
    best = next(iter(figures.values()))
    assert best is not None
    level = [timing for timing, figure in figures.items() if figure and figure.value == best.value]
    *cells, margin = _winner(run, ranked([t for t in field if t in level]), workload)
    return [*cells, f"{best.title}: {best.text}; {margin}".removesuffix("; ")]


def _winner(run: Results, field: Sequence[Timing], workload: Workload) -> list[str]:
    best, level = field[0], ties(field[0], field)
    behind = [timing for timing in field if timing not in level]
    margin = ""
    if behind and (rounds := best.on_same_work(behind[0])):
        margin = f"{three_digits(speed_up(*rounds).median)}x {behind[0].name}"
    if len(level) > 1:
        margin = f"a tie; {margin}".removesuffix("; ")
    names = " or ".join(timing.name for timing in level)
    if best.batch:
        names += ", in batches"
    about = " / ".join(description(run, timing.name) for timing in level)
    return [names, about, f"{speed(best)} {workload.item}s/s", margin]
