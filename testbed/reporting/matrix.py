"""Tables with a row for each entrant, and a column for each variant or each workload."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from testbed.model.suite import Workload
from testbed.reporting.document import Block, Cell, Fold, Labelled, Section, Table, tagged
from testbed.reporting.standings import main_figure, places, speed, standings
from testbed.results.file import Results
from testbed.results.records import Timing

_KEY = "Under each speed are ✓, for a passed check, and the place in that column; = marks a tie."
_MOST_UNFOLDED = 20  # rows


class _Column(NamedTuple):
    suite: str
    variant: str
    workload: Workload | None  # None if nothing was timed in the variant


def by_variant(labelled: Labelled, suites: Mapping[str, Sequence[Workload]]) -> Section:
    """A table for each suite that was run in several variants, of the first workload in each."""
    blocks: list[Block] = []
    for suite, workloads in suites.items():
        checked = [c.variant for _, run in labelled for c in run.checks if c.suite == suite]
        firsts = {workload.variant: workload for workload in reversed(workloads)}
        names = [*(workload.variant for workload in workloads), *checked]
        columns = {name: _Column(suite, name, firsts.get(name)) for name in names}
        if len(columns) > 1:
            units = dict.fromkeys(f"{w.item}s a second on {w.name}" for w in firsts.values())
            caption = f"In {suite}: {', or '.join(units) or 'nothing was timed'}. {_KEY}"
            blocks += [caption, _table(labelled, columns)]
    return Section("Entrants by variant", blocks)


def by_workload(labelled: Labelled, workloads: Sequence[Workload]) -> list[Block]:
    """The workloads must be of one variant."""
    table = _table(labelled, {w.name: _Column(w.suite, w.variant, w) for w in workloads})
    if not table.rows:
        return []
    units = " or ".join(dict.fromkeys(f"{workload.item}s" for workload in workloads))
    where = f", in {variant}" if (variant := workloads[0].variant) else ""
    blocks: list[Block] = [f"{units.capitalize()} a second on each workload{where}. {_KEY}", table]
    return blocks if len(table.rows) <= _MOST_UNFOLDED else [Fold("Speed by workload", blocks)]


def _table(labelled: Labelled, columns: Mapping[str, _Column]) -> Table:
    """Entrants that failed come first, and then the others in the order of the first column."""
    rows = []
    for label, run in labelled:
        cells = [_cells(run, column) for column in columns.values()]
        for name in dict.fromkeys(name for each in cells for name in each):
            entrant = Cell(tagged(name, label), style="own" if name in run.own_entrants else "")
            rows.append([entrant, *(each.get(name, Cell("")) for each in cells)])
    rows.sort(key=lambda row: all(cell.style != "failed" for cell in row))
    return Table(["Entrant", *columns], rows, numeric=range(1, len(columns) + 1))


def _cells(run: Results, column: _Column) -> dict[str, Cell]:
    field = standings(run, column.workload) if column.workload else []
    cells = {t.name: _timed(t, place) for t, place in places(field).items() if not t.baseline}
    for check in run.checks:
        if (check.suite, check.variant) == (column.suite, column.variant):
            untimed = Cell("", "✓ not timed") if check.passed else Cell("FAILED", style="failed")
            cells.setdefault(check.name, untimed)
    return cells


def _timed(timing: Timing, place: str) -> Cell:
    note = f"✓ {place}, batch" if timing.batch else f"✓ {place}"
    if figure := main_figure(timing):  # then the fastest need not be the best
        return Cell(speed(timing), f"{note} · {figure.title}: {figure.text}")
    return Cell(speed(timing), note, "best" if place in ("1", "1=") else "")
