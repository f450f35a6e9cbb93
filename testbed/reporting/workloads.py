"""What a report says of workloads: speed, quality against speed, and speed against scale."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from testbed.model.suite import Workload
from testbed.reporting import charts
from testbed.reporting.charts import Mark
from testbed.reporting.document import (
    Block,
    Cell,
    Chart,
    Fold,
    Labelled,
    Section,
    Table,
    in_run,
    tagged,
)
from testbed.reporting.standings import (
    by_quality,
    figure_cells,
    figure_titles,
    how_measured,
    main_figure,
    places,
    ranked,
    speed,
    speed_interval,
    standings,
    unranked_notes,
    workload_title,
)
from testbed.results.records import Timing
from testbed.util.text import duration

Fields: TypeAlias = Mapping[str, Sequence[Timing]]  # the standings in each run, by its label

# With more than this, a chart is too long, or its labels cover each other.
_MOST_MARKS = 20
_LEADERS = 5


def headline_section(
    labelled: Labelled, workloads: Sequence[Workload]
) -> tuple[Workload | None, Section]:
    """The chart of the first workload that has times; if possible, one with a user's entrant."""
    own = {
        (t.suite, t.variant)
        for _, run in labelled
        for t in run.timings
        if t.name in run.own_entrants
    }
    for workload in sorted(workloads, key=lambda w: (w.suite, w.variant) not in own):
        if not workload.scale and (chart := _speed_chart(workload, marks(labelled, workload))):
            title = f"Speed: {workload.suite}, {workload_title(workload)}"
            return workload, Section(title, [workload.summary, *chart])
    return None, Section("Speed", [])


def workload_folds(
    labelled: Labelled, workloads: Sequence[Workload], charted: Collection[Workload]
) -> Iterator[Fold]:
    """Of one suite. A workload that is not `charted` has no chart of its speeds."""
    groups: dict[tuple[str, ...], list[Workload]] = {}
    for workload in workloads:
        name = "" if workload.scale else workload.name
        groups.setdefault((workload.variant, _scale_name(workload), name), []).append(workload)
    for first, *others in groups.values():
        fields = {
            w: {label: standings(run, w) for label, run in labelled} for w in (first, *others)
        }
        if others:
            yield _series(fields, first in charted)
        elif shown := marks(labelled, first):
            yield _speed(first, fields[first], shown if first in charted else [])
            if any(map(by_quality, fields[first].values())):
                yield _quality(first, fields[first], shown)


def marks(labelled: Labelled, workload: Workload) -> list[Mark]:
    """What a chart shows, fastest first. If they are many, the leaders and the user's own stay."""
    found = [
        Mark(label, timing, timing.name in run.own_entrants)
        for label, run in labelled
        for timing in standings(run, workload)
    ]
    names = list(dict.fromkeys(mark.timing.name for mark in found))
    found.sort(key=lambda mark: (mark.timing.baseline, names.index(mark.timing.name)))
    rest = sorted(found[_LEADERS:], key=lambda mark: not mark.is_own)
    kept = {*(found[:_LEADERS] + rest)[:_MOST_MARKS]}
    return [mark for mark in found if mark in kept]


def _speed_chart(workload: Workload, shown: Sequence[Mark]) -> list[Block]:
    if all(mark.timing.baseline for mark in shown):
        return []
    title = f"{workload_title(workload)}: {workload.item}s a second"
    chart = Chart(_file(workload, workload.name), title, charts.speeds(title, shown))
    note = f"A chart shows at most {_MOST_MARKS}. The tables have every entrant."
    return [chart, note] if len(shown) == _MOST_MARKS else [chart]


def _speed(workload: Workload, fields: Fields, shown: Sequence[Mark]) -> Fold:
    unit = f"{workload.item.capitalize()}s a second"
    if len(fields) == 1:
        (field,) = fields.values()
        head = ["Entrant", "Place", unit, "95% interval", f"Per {workload.item}", "Measured"]
        rows = [[t.name, place, *_speed_cells(t)] for t, place in places(field).items()]
        table = Table(head, rows, numeric=[2, 3, 4])
    else:
        found = {(label, t.name): t for label, field in fields.items() for t in field}
        names = dict.fromkeys(t.name for t in sorted(found.values(), key=lambda t: t.baseline))
        rows = [[name, *(_cell(found.get((label, name))) for label in fields)] for name in names]
        table = Table(["Entrant", *(f"Run {label}: {unit.lower()}" for label in fields)], rows)
    paragraph = f"{workload.summary} A complete pass is {workload.size:,} {workload.item}s."
    blocks = [paragraph, *_notes([fields]), *_speed_chart(workload, shown), table]
    return Fold(f"Speed: {workload_title(workload)}", blocks)


def _speed_cells(timing: Timing) -> list[str]:
    return [speed(timing), speed_interval(timing), duration(timing.seconds), how_measured(timing)]


def _cell(timing: Timing | None) -> str:
    return f"{speed(timing)} ({speed_interval(timing)}), {how_measured(timing)}" if timing else ""


def _quality(workload: Workload, fields: Fields, shown: Sequence[Mark]) -> Fold:
    judged = [(label, timing) for label, field in fields.items() for timing in by_quality(field)]
    titles = figure_titles([timing for _, timing in judged])
    rows = [
        [tagged(t.name, label), *figure_cells(t, titles), duration(t.seconds)]
        for label, t in judged
    ]
    head = ["Entrant", *titles, f"{workload.item.capitalize()}s judged", f"Per {workload.item}"]
    blocks: list[Block] = [Table(head, rows, numeric=range(1, len(head)))]
    if points := [mark for mark in shown if main_figure(mark.timing)]:
        title = f"{workload.name}: {titles[0].lower()} against time"
        svg = charts.trade_off(title, f"time per {workload.item}", points)
        blocks.insert(0, Chart(_file(workload, f"{workload.name}-quality"), title, svg))
    return Fold(f"Quality: {workload_title(workload)}", blocks)


def _series(fields: Mapping[Workload, Fields], with_chart: bool) -> Fold:
    workloads = sorted(fields, key=_scale)
    first, scale_name = workloads[0], _scale_name(workloads[0])
    lines: dict[str, dict[int, Timing]] = {}
    for workload in workloads:
        for label, field in fields[workload].items():
            for timing in field:
                lines.setdefault(tagged(timing.name, label), {})[_scale(workload)] = timing
    paragraph = f"{first.summary} The workloads are {', '.join(w.name for w in workloads)}."
    blocks: list[Block] = [paragraph, *_notes(list(fields.values()))]
    if lines and with_chart:
        title = f"time per {first.item} against {scale_name}"
        svg = charts.series(title, scale_name, dict(list(lines.items())[:_MOST_MARKS]))
        blocks.append(Chart(_file(first, f"by-{scale_name}"), title, svg))
    head = [f"Time per {first.item}", *(f"{_scale(w)} {scale_name}" for w in workloads)]
    rows: list[list[str | Cell]] = [
        [name, *(_time(line.get(_scale(w))) for w in workloads)] for name, line in lines.items()
    ]
    blocks.append(Table(head, rows, numeric=range(1, len(head))))
    variant = f"{first.variant}, " if first.named_variant else ""
    return Fold(f"Speed: {variant}by {scale_name}", blocks)


def _notes(workloads: Sequence[Fields]) -> Iterator[str]:
    for label in workloads[0]:
        fields = [each[label] for each in workloads]
        notes = unranked_notes(fields)
        if any(len({t.items for t in ranked(field) if not t.at_random}) > 1 for field in fields):
            notes.append(
                "A sample is the workload's first cases, which may be easier or harder than the "
                "rest. So places and leads come from only the cases that both entrants ran."
            )
        yield from (in_run(note, label) for note in notes)


def _scale_name(workload: Workload) -> str:
    return workload.scale[0] if workload.scale else ""


def _scale(workload: Workload) -> int:
    return workload.scale[1] if workload.scale else 0


def _time(timing: Timing | None) -> Cell:
    if not timing:
        return Cell("")
    shortest, longest = map(duration, timing.interval)
    sample = "" if timing.complete else f", sample of {timing.items:,}"
    return Cell(duration(timing.seconds), f"{shortest} to {longest}{sample}")


def _file(workload: Workload, name: str) -> str:
    variant = f"-{workload.variant}" if workload.named_variant else ""
    stem = re.sub(r"[^\w-]", "_", f"{workload.suite}{variant}-{name}", flags=re.ASCII)[:80]
    return f"charts/{stem}.svg"
