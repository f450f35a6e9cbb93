"""What a report says of workloads: speed, quality against speed, and speed against scale."""

import re
from collections.abc import Collection, Iterator, Sequence

from testbed.model.suite import Workload
from testbed.reporting import charts
from testbed.reporting.charts import Mark
from testbed.reporting.document import Block, Cell, Chart, Fold, Section, Table
from testbed.reporting.standings import Run, quality_columns, speed, unranked_notes, workload_title
from testbed.results.records import MOST_WAITING, Timing
from testbed.util.text import duration, rate

# With more marks than this, a chart is too long, or its labels cover each other.
_MOST_MARKS = 20
_LEADERS = 5


def headline_section(
    runs: Sequence[Run], workloads: Sequence[Workload]
) -> tuple[Workload | None, Section]:
    """The chart of the first workload that has times; if possible, one with a user's entrant."""
    own = {(t.suite, t.variant) for run in runs for t in run.timings if t.name in run.own_entrants}
    for workload in sorted(workloads, key=lambda w: (w.suite, w.variant) not in own):
        if not workload.scale and (chart := _speed_chart(runs, workload)):
            title = f"Speed: {workload.suite}, {workload_title(workload)}"
            return workload, Section(title, [workload.summary, *chart])
    return None, Section("Speed", [])


def workload_folds(
    runs: Sequence[Run], workloads: Sequence[Workload], charted: Collection[Workload]
) -> Iterator[Fold]:
    """Of one suite. A workload that is not `charted` has no chart of its speeds."""
    groups: dict[tuple[str, ...], list[Workload]] = {}
    for each in workloads:
        key = (each.variant, "scale", each.scale[0]) if each.scale else (each.variant, each.name)
        groups.setdefault(key, []).append(each)
    for first, *others in groups.values():
        if others:
            yield _series(runs, [first, *others], with_chart=first in charted)
        elif shown := marks(runs, first):
            yield _speed(runs, first, with_chart=first in charted)
            yield from _quality(runs, first, shown)


def marks(runs: Sequence[Run], workload: Workload) -> list[Mark]:
    """What a chart shows, fastest first. If they are many, the leaders and the user's own stay."""
    found = [Mark(run, timing) for run in runs for timing in run.standings(workload).timings]
    names = [mark.timing.name for mark in found]
    found.sort(key=lambda mark: (mark.timing.baseline, names.index(mark.timing.name)))
    rest = sorted(found[_LEADERS:], key=lambda mark: not mark.is_own)
    kept = (found[:_LEADERS] + rest)[:_MOST_MARKS]
    return [mark for mark in found if mark in kept]


def _speed_chart(runs: Sequence[Run], workload: Workload) -> list[Block]:
    shown = marks(runs, workload)
    if all(mark.timing.baseline for mark in shown):
        return []
    title = f"{workload_title(workload)}: {workload.item}s a second"
    chart = Chart(_file(workload, workload.name), title, charts.speeds(title, shown))
    note = f"A chart shows at most {_MOST_MARKS}. The tables have every entrant."
    return [chart, note] if len(shown) == _MOST_MARKS else [chart]


def _speed(runs: Sequence[Run], workload: Workload, *, with_chart: bool) -> Fold:
    blocks = [
        f"{workload.summary} It has {workload.size:,} {workload.item}s.",
        *_notes(runs, [workload]),
        *(_speed_chart(runs, workload) if with_chart else ()),
        _side_by_side(runs, workload) if runs[1:] else _speed_table(runs[0], workload),
    ]
    return Fold(f"Speed: {workload_title(workload)}", blocks)


def _speed_table(run: Run, workload: Workload) -> Table:
    standings, unit = run.standings(workload), f"{workload.item.capitalize()}s a second"
    head = ["Entrant", "Place", unit, "95% interval", f"Per {workload.item}", "Measured"]
    rows = [
        [t.name, standings.place(t), speed(t), _interval(t), duration(t.seconds), _how_measured(t)]
        for t in standings.timings
    ]
    return Table(head, rows, numeric=[2, 3, 4])


def _side_by_side(runs: Sequence[Run], workload: Workload) -> Table:
    found = [(run, timing) for run in runs for timing in run.standings(workload).timings]
    found.sort(key=lambda pair: pair[1].baseline)
    cells = {
        (r.label, t.name): f"{speed(t)} ({_interval(t)}), {_how_measured(t)}" for r, t in found
    }
    names = dict.fromkeys(name for _, name in cells)
    head = ["Entrant", *(f"Run {run.label}: {workload.item.lower()}s a second" for run in runs)]
    return Table(head, [[n, *(cells.get((run.label, n), "") for run in runs)] for n in names])


def _interval(timing: Timing) -> str:
    shortest, longest = timing.interval
    return f"{rate(1 / longest)} to {rate(1 / shortest)}"


def _how_measured(timing: Timing) -> str:
    how = "baseline" if timing.baseline else "batch" if timing.batch else "one at a time"
    words = [how, "complete" if timing.complete else f"sample of {timing.items:,}"]
    if timing.waiting_share > MOST_WAITING:
        words.append(f"{timing.waiting_share:.0%} of its time spent waiting")
    return ", ".join(words)


def _quality(runs: Sequence[Run], workload: Workload, shown: Sequence[Mark]) -> Iterator[Fold]:
    judged = {run.tagged(t.name): t for run in runs for t in run.standings(workload).by_quality}
    if not judged:
        return
    columns = quality_columns(workload, list(judged.values()))
    times = [duration(timing.seconds) for timing in judged.values()]
    rows = list(zip(judged, *columns.values(), times, strict=True))
    blocks: list[Block] = [Table.of_figures(["Entrant", *columns, f"Per {workload.item}"], rows)]
    if points := [mark for mark in shown if mark.timing.figures]:
        title = f"{workload.name}: {next(iter(columns)).lower()} against time"
        svg = charts.trade_off(title, f"time per {workload.item}", points)
        blocks.insert(0, Chart(_file(workload, f"{workload.name}-quality"), title, svg))
    yield Fold(f"Quality: {workload_title(workload)}", blocks)


def _series(runs: Sequence[Run], workloads: Sequence[Workload], *, with_chart: bool) -> Fold:
    """Of workloads that have a scale of the same name, such as the number of players."""
    scales = sorted(((w.scale, w) for w in workloads if w.scale), key=lambda pair: pair[0])
    (scale_name, _), first = scales[0]
    lines: dict[str, dict[int, Timing]] = {}
    for (_, size), workload in scales:
        for run in runs:
            for timing in run.standings(workload).timings:
                lines.setdefault(run.tagged(timing.name), {})[size] = timing
    paragraph = f"{first.summary} The workloads are {', '.join(w.name for _, w in scales)}."
    blocks: list[Block] = [paragraph, *_notes(runs, workloads)]
    if lines and with_chart:
        title = f"time per {first.item} against {scale_name}"
        svg = charts.series(title, scale_name, dict(list(lines.items())[:_MOST_MARKS]))
        blocks.append(Chart(_file(first, f"by-{scale_name}"), title, svg))
    sizes = [size for (_, size), _ in scales]
    head = [f"Time per {first.item}", *(f"{size} {scale_name}" for size in sizes)]
    rows = [[name, *(_time(line.get(size)) for size in sizes)] for name, line in lines.items()]
    blocks.append(Table.of_figures(head, rows))
    variant = f"{first.variant}, " if first.named_variant else ""
    return Fold(f"Speed: {variant}by {scale_name}", blocks)


def _time(timing: Timing | None) -> str | Cell:
    if not timing:
        return ""
    shortest, longest = map(duration, timing.interval)
    sample = "" if timing.complete else f", sample of {timing.items:,}"
    return Cell(duration(timing.seconds), f"{shortest} to {longest}{sample}")


def _notes(runs: Sequence[Run], workloads: Sequence[Workload]) -> Iterator[str]:
    for run in runs:
        several = [run.standings(workload) for workload in workloads]
        yield from map(run.prefixed, unranked_notes(several))
        if any(len({t.items for t in each.ranked if not t.at_random}) > 1 for each in several):
            yield run.prefixed(
                "A sample is the workload's first cases, which may be easier or harder than the "
                "rest. So places and leads come from only the cases that both entrants ran."
            )


def _file(workload: Workload, name: str) -> str:
    stem = "-".join(filter(None, (workload.suite, workload.named_variant, name)))
    safe = re.sub(r"[^\w-]", "_", stem, flags=re.ASCII)[:80]
    return f"charts/{safe}.svg"
