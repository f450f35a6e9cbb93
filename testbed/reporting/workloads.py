"""A report's sections on workloads: speed, quality against speed, and speed against scale."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from testbed.core.suite import Workload
from testbed.core.text import duration
from testbed.core.variants import is_named
from testbed.reporting import charts
from testbed.reporting.document import Chart, Labelled, Section, Table, per_run, tagged
from testbed.reporting.standings import (
    by_quality,
    figure_cells,
    figure_titles,
    how_measured,
    place,
    ranked,
    speed,
    speed_interval,
    standings,
    unranked_notes,
    workload_title,
)
from testbed.results.records import Timing

Fields: TypeAlias = Mapping[str, Sequence[Timing]]  # the standings in each run, by its label


def workload_sections(labelled: Labelled) -> Iterator[Section]:
    groups: dict[tuple[str, ...], dict[str, Workload]] = {}
    for workload in (workload for _, run in labelled for workload in run._workloads):
        name = "" if workload.scale else workload.name
        key = (workload.suite, workload.variant, _scale_name(workload), name)
        groups.setdefault(key, {})[workload.name] = workload
    for group in groups.values():
        fields = {w: {label: standings(run, w) for label, run in labelled} for w in group.values()}
        if len(group) > 1:
            yield _series(fields)
            continue
        ((workload, field),) = fields.items()
        yield _speed(workload, field)
        if any(map(by_quality, field.values())):
            yield _quality(workload, field)


def _speed(workload: Workload, fields: Fields) -> Section:
    unit = f"{workload.item.capitalize()}s a second"
    found = {(label, timing.name): timing for label, field in fields.items() for timing in field}
    names = list(dict.fromkeys(t.name for t in sorted(found.values(), key=lambda t: t.baseline)))

    if len(fields) == 1:
        (field,) = fields.values()
        head = ["Place", "Entrant", unit, "95% interval", f"Per {workload.item}", "Measured"]
        rows = [[place(t, field), t.name, *_speed_cells(t)] for t in field]
        table = Table(head, rows, numeric=[2, 3, 4])
    else:
        rows = [[name, *(_cell(found.get((label, name))) for label in fields)] for name in names]
        table = Table(["Entrant", *(f"Run {label}: {unit.lower()}" for label in fields)], rows)

    marks = [
        (tagged(name, label), found[label, name])
        for name in names
        for label in fields
        if (label, name) in found
    ]
    title = f"{workload_title(workload)}: {unit.lower()}"
    file = _file(workload, workload.name)
    chart = Chart(file, title, charts.speeds(title, marks)) if marks else None
    paragraph = f"{workload.summary} A complete pass is {workload.size:,} {workload.item}s."
    heading = f"Speed: {workload.suite}, {workload_title(workload)}"
    return Section(heading, [paragraph, *_notes([fields])], chart, table)


def _speed_cells(timing: Timing) -> list[str]:
    return [speed(timing), speed_interval(timing), duration(timing.seconds), how_measured(timing)]


def _cell(timing: Timing | None) -> str:
    return f"{speed(timing)} ({speed_interval(timing)}), {how_measured(timing)}" if timing else ""


def _quality(workload: Workload, fields: Fields) -> Section:
    judged = [(label, timing) for label, field in fields.items() for timing in by_quality(field)]
    titles = figure_titles([timing for _, timing in judged])
    rows = [[label, t.name, *figure_cells(t, titles), duration(t.seconds)] for label, t in judged]
    head = ["Entrant", *titles, f"{workload.item.capitalize()}s judged", f"Per {workload.item}"]
    title = f"{workload.name}: {titles[0].lower()} against time"
    points = [(tagged(timing.name, label), timing) for label, timing in judged]
    svg = charts.trade_off(title, f"time per {workload.item}", points)
    return Section(
        f"Quality: {workload.suite}, {workload_title(workload)}",
        chart=Chart(_file(workload, f"{workload.name}-quality"), title, svg),
        table=per_run(head, rows, numeric=range(1, len(head))),
    )


def _series(fields: Mapping[Workload, Fields]) -> Section:
    workloads = sorted(fields, key=_scale)
    first, scale_name = workloads[0], _scale_name(workloads[0])
    lines: dict[str, dict[int, Timing]] = {}
    for workload in workloads:
        for label, field in fields[workload].items():
            for timing in field:
                lines.setdefault(tagged(timing.name, label), {})[_scale(workload)] = timing
    rows = [
        [str(_scale(w)), *(_time(line.get(_scale(w))) for line in lines.values())]
        for w in workloads
    ]
    title = f"time per {first.item} against {scale_name}"
    file = _file(first, f"by-{scale_name}")
    chart = Chart(file, title, charts.series(title, scale_name, lines)) if lines else None
    paragraph = f"{first.summary} The workloads are {', '.join(w.name for w in workloads)}."
    table = Table([scale_name.capitalize(), *lines], rows, numeric=range(len(lines) + 1))
    return Section(
        f"Speed: {first.suite}, by {scale_name}",
        [paragraph, *_notes(list(fields.values()))],
        chart,
        table,
    )


def _notes(workloads: Sequence[Fields]) -> Iterator[str]:
    for label in workloads[0]:
        fields = [each[label] for each in workloads]
        notes = unranked_notes(fields)
        if any(len({t.items for t in ranked(field) if not t.at_random}) > 1 for field in fields):
            notes.append(
                "A sample is the workload's first cases, which may be easier or harder than the "
                "rest. So places and leads come from only the cases that both entrants ran."
            )
        yield from (f"Run {label}: {note}" if label else note for note in notes)


def _scale_name(workload: Workload) -> str:
    return workload.scale[0] if workload.scale else ""


def _scale(workload: Workload) -> int:
    return workload.scale[1] if workload.scale else 0


def _time(timing: Timing | None) -> str:
    if not timing:
        return ""
    shortest, longest = map(duration, timing.interval)
    sample = "" if timing.complete else f", sample of {timing.items:,}"
    return f"{duration(timing.seconds)} ({shortest} to {longest}){sample}"


def _file(workload: Workload, name: str) -> str:
    variant = f"-{workload.variant}" if is_named(workload.variant) else ""
    stem = re.sub(r"[^\w-]", "_", f"{workload.suite}{variant}-{name}", flags=re.ASCII)[:80]
    return f"charts/{stem}.svg"
