"""A report's sections in their order, with those on each suite, on costs and on the machine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from testbed.model.suite import Workload
from testbed.reporting import charts
from testbed.reporting.document import Block, Cell, Chart, Fold, Section, Table, Verbatim
from testbed.reporting.history import histories
from testbed.reporting.overview import advice, other_failures, own_entrants
from testbed.reporting.standings import Run, main_workloads, speed
from testbed.reporting.verdicts import agreements, commit_in_words, notes, verdict
from testbed.reporting.workloads import headline_section, marks, workload_folds
from testbed.results.records import Timing
from testbed.util.text import duration, three_digits

_KEY = "Under each speed are ✓, for a passed check, and the place in that column; = marks a tie."
_MOST_UNFOLDED_ROWS = 20
_METHODS = {
    "1": "it repeated the same cases and left out child processes. It flatters an entrant that "
    "remembers its answers, and cannot be compared with later methods.",
    "2": "a figure is the median of the rounds' best turns, in CPU time. It leaves out pauses and "
    "waits, and cannot be compared with later methods.",
    "3": "each round has new processes and new cases. Entrants are warmed up, and then take many "
    "short turns. A figure is the mean of all that work, with its pauses and waits.",
}
_ENVIRONMENT = {
    "cpu_model_name": "CPU",
    "cpu_model": "CPU model",
    "vector_instructions": "Vector instructions",
    "cpu_count": "Cores",
    "platform": "System",
    "compiler": "Compiler",
    "cflags": "Flags",
    "python_version": "Python",
    "testbed_version": "card-testbed",
    "perf_version": "pyperf",
    "numpy_version": "NumPy",
    "cffi_version": "cffi",
    "pluggy_version": "pluggy",
    "seed": "Seed",
    "check_seed": "Seed of the check",
    "effort": "Effort",
    "rounds": "Rounds",
    "run_date": "Date",
    "timing_method": "Timing method",
}


def preface(runs: Sequence[Run]) -> list[str]:
    """The lines under the title: where and when each run was made."""
    lines = [run.prefixed(_machine(run.environment)) for run in runs]
    if len({run.environment.get("timing_method") for run in runs}) > 1:
        lines.append(
            "These runs have different timing methods, so their speeds cannot be compared."
        )
    return lines


def sections(runs: Sequence[Run]) -> list[Section]:
    # Two runs may describe one workload in different words.
    distinct = {(w.suite, w.variant, w.name): w for run in runs for w in run.workloads}.values()
    workloads = sorted(distinct, key=lambda workload: bool(workload.named_variant))
    names = [check.suite for run in runs for check in run.checks] + [w.suite for w in workloads]
    suites = {name: [w for w in workloads if w.suite == name] for name in names if name}
    at_top, headline = headline_section(runs, workloads)
    charted = [workload for workload in main_workloads(workloads) if workload != at_top]
    by_variant = [block for name in suites for block in _by_variant(runs, name, suites[name])]
    found = [
        Section("History", list(_histories(runs))),
        own_entrants(runs),
        other_failures(runs),
        headline,
        Section("Entrants by variant", by_variant),
        advice(runs),
    ]
    for name, its_workloads in suites.items():
        details = [*_correctness(runs, name), *workload_folds(runs, its_workloads, charted)]
        found.append(Section(name, [*_by_workload(runs, its_workloads), *details]))
    found.append(Section("Memory and start-up", _costs(runs, workloads)))
    found.append(Section("Environment and method", list(_environment(runs))))
    return [section for section in found if section.blocks]


def _machine(facts: Mapping[str, str]) -> str:
    when = f", on {facts['run_date']}" if "run_date" in facts else ""
    sentence = f"Measured with {facts.get('cpu_model_name', 'a CPU of unknown model')}{when}."
    if facts.get("cpu_pinning") == "none":
        sentence += " The entrants were not kept on one core, so their times may vary more."
    return sentence


def _histories(runs: Sequence[Run]) -> Iterator[Block]:
    """Each is drawn on its first workload, and on any other on which a commit is slower."""
    found = [(run, each) for run in runs for each in histories(run.checks, run.timings)]
    if any(history.workloads for _, history in found):
        yield (
            "Commits are listed oldest first. A bar is the 95% interval of one speed. Two commits "
            "are compared on neighbouring turns, so they may differ though their bars overlap."
        )
    for number, (run, history) in enumerate(found, start=1):
        yield run.prefixed(f"{history.name}: {' '.join(history.sentences())}")
        items = {(w.suite, w.variant, w.name): w.item for w in run.workloads}
        for place, name in enumerate(history.workloads, start=1):
            if place == 1 or history.first_slower(name):
                timing = next(v.timings[name] for v in history.versions if name in v.timings)
                title = f"{name}: {items[timing.suite, timing.variant, name]}s a second"
                file = f"charts/{timing.suite}-history-{number}-{place}.svg"
                yield Chart(file, f"{title}, by commit", charts.by_commit(title, history, name))
        table = history.table()
        yield replace(table, head=[*map(str.capitalize, table.head[:3]), *table.head[3:]])


class _Column(NamedTuple):
    """A column of a table that has a row for each entrant of one suite."""

    suite: str
    variant: str
    workload: Workload | None  # None if nothing was timed in the variant

    def cells(self, run: Run) -> dict[str, Cell]:
        """By the entrants' names, in the order of their places."""
        cells = {}
        if self.workload:
            standings = run.standings(self.workload)
            timed = (timing for timing in standings.timings if not timing.baseline)
            cells = {timing.name: _speed_cell(timing, standings.place(timing)) for timing in timed}
        for check in run.checks:
            if (check.suite, check.variant) == (self.suite, self.variant):
                other = Cell("", "✓ not timed") if check.passed else Cell("FAILED", style="failed")
                cells.setdefault(check.name, other)
        return cells


def _by_variant(runs: Sequence[Run], suite: str, workloads: Sequence[Workload]) -> list[Block]:
    """If the suite was run in several variants, a table of the first workload in each."""
    checked = [check.variant for run in runs for check in run.checks if check.suite == suite]
    firsts = {workload.variant: workload for workload in reversed(workloads)}
    variants = [*(workload.variant for workload in workloads), *checked]
    columns = {variant: _Column(suite, variant, firsts.get(variant)) for variant in variants}
    if len(columns) < 2:
        return []
    units = dict.fromkeys(f"{w.item}s a second on {w.name}" for w in firsts.values())
    caption = f"In {suite}: {', or '.join(units) or 'nothing was timed'}. {_KEY}"
    return [caption, _entrants_table(runs, columns)]


def _by_workload(runs: Sequence[Run], of_suite: Sequence[Workload]) -> list[Block]:
    """A table of the workloads in the suite's first variant."""
    workloads = [each for each in of_suite if each.variant == of_suite[0].variant]
    table = _entrants_table(runs, {w.name: _Column(w.suite, w.variant, w) for w in workloads})
    if not table.rows:
        return []
    units = " or ".join(dict.fromkeys(f"{workload.item}s" for workload in workloads))
    where = f", in {variant}" if (variant := workloads[0].variant) else ""
    blocks: list[Block] = [f"{units.capitalize()} a second on each workload{where}. {_KEY}", table]
    return blocks if len(table.rows) <= _MOST_UNFOLDED_ROWS else [Fold("Speed by workload", blocks)]


def _entrants_table(runs: Sequence[Run], columns: Mapping[str, _Column]) -> Table:
    """Entrants that failed come first, and then the others in the order of the first column."""
    rows = []
    for run in runs:
        cells = [column.cells(run) for column in columns.values()]
        for name in dict.fromkeys(name for each in cells for name in each):
            entrant = Cell(run.tagged(name), style="own" if name in run.own_entrants else "")
            rows.append([entrant, *(each.get(name, Cell("")) for each in cells)])
    rows.sort(key=lambda row: all(cell.style != "failed" for cell in row))
    return Table.of_figures(["Entrant", *columns], rows)


def _speed_cell(timing: Timing, place: str) -> Cell:
    note = f"✓ {place}, batch" if timing.batch else f"✓ {place}"
    if timing.figures:  # then the fastest need not be the best
        return Cell(speed(timing), f"{note} · {timing.figures[0].title}: {timing.figures[0].text}")
    return Cell(speed(timing), note, "best" if place in ("1", "1=") else "")


def _correctness(runs: Sequence[Run], suite: str) -> Iterator[Fold]:
    rows: list[list[str | Cell]] = []
    sentences: list[str] = []
    for run in runs:
        checks = [check for check in run.checks if check.suite == suite]
        sentences += map(run.prefixed, (*agreements(checks), *notes(checks)))
        for check in sorted(checks, key=lambda check: check.passed):
            outcome = Cell(verdict(check), style="" if check.passed else "failed")
            about = run.description(check.name)
            commit = (
                Cell(commit_in_words(check.commit), check.commit.subject) if check.commit else ""
            )
            rows.append([run.tagged(check.label), outcome, about, check.coverage, commit])
    if rows:
        head = ["Entrant", "Verdict", "What it is", "Coverage"]
        head += ["Commit"] if any(row[-1] for row in rows) else []
        table = Table(head, [row[: len(head)] for row in rows], prose=range(2, len(head)))
        yield Fold("Correctness: what each entrant is, and what was checked", [table, *sentences])


def _costs(runs: Sequence[Run], workloads: Sequence[Workload]) -> list[Block]:
    costs = {run.tagged(cost.label): cost for run in runs for cost in run.footprints}
    if not costs:
        return []
    blocks: list[Block] = [
        "Start-up is import and init, without compiling: cold with no stored tables, and "
        "cached with them. Memory is what stays resident in use. Each is measured once."
    ]
    for workload in workloads:  # speeds compare only on one workload, so take the first that can
        shown = {mark.run.tagged(mark.timing.label): mark for mark in marks(runs, workload)}
        if points := [(mark, costs[name]) for name, mark in shown.items() if name in costs]:
            svg = charts.costs(f"{workload.name}: {workload.item}s a second", points)
            blocks.append(Chart("charts/costs.svg", "Speed against memory and start-up", svg))
            break
    rows = []
    for name, cost in costs.items():
        megabytes = cost.memory_bytes / 1e6
        memory = f"{three_digits(megabytes)} MB" if megabytes > 0.1 else "under 0.1 MB"
        rows.append([name, memory, duration(cost.cold_seconds), duration(cost.cached_seconds)])
    blocks.append(Table.of_figures(["Entrant", "Memory", "Cold start-up", "Cached start-up"], rows))
    return [Fold("What each entrant costs", blocks)]


def _environment(runs: Sequence[Run]) -> Iterator[Block]:
    yield (
        "An entrant is an evaluator or a solver, and only those that passed the check are timed. "
        "Leads and ties (=) come from comparing two entrants round by round. A baseline does no "
        "work and shows the cost of the loop itself. Compare figures only within one run."
    )
    for method in sorted({run.environment.get("timing_method", "") for run in runs} & {*_METHODS}):
        yield f"Timing method {method}: {_METHODS[method]}"
    head = ["", *(f"Run {run.label}" if run.label else "This run" for run in runs)]
    rows = [
        [title, *(run.environment.get(key, "not recorded") for run in runs)]
        for key, title in _ENVIRONMENT.items()
        if any(key in run.environment for run in runs)
    ]
    commands = [Verbatim(run.environment.get("command", "")) for run in runs]
    yield Fold("The machine, and the command to repeat the run", [Table(head, rows), *commands])
