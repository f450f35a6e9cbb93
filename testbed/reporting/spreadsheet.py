"""A report's figures as CSV: a row for each timing, and one for each entrant that has none."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from testbed.model.findings import finding_line
from testbed.reporting.runs import Run
from testbed.util.text import one_line

# Excel reads UTF-8 only after this mark. A program that does not expect the mark takes it for part
# of the first column's name, so the first column is the one that is least often needed.
_BYTE_ORDER_MARK = "\ufeff"
_COLUMNS = (
    *("run", "suite", "name", "workload", "passed", "baseline", "batch", "complete"),
    *("items", "items_per_second", "seconds_per_item", "seconds_low", "seconds_high"),
    *("cold_seconds", "cached_seconds", "memory_bytes", "summary", "coverage", "findings"),
    *("judged", "quality", "waiting_share", "variant", "verdict", "cases"),
    *("commit", "has_changes", "subject", "history"),
)


def as_csv(runs: Sequence[Run]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for run in runs:
        for row in _rows(run):
            row["run"] = run.letter
            writer.writerow(_inert(row.get(column, "")) for column in _COLUMNS)
    return _BYTE_ORDER_MARK + text.getvalue()


def _rows(run: Run) -> Iterator[dict[str, object]]:
    """A column that has the name of a key in a record's JSON takes that key's value."""
    entrants = {
        check.label: check.to_json()
        | {
            "summary": check.details.get("summary", ""),
            "findings": " ".join(map(finding_line, check.findings)),
        }
        | (vars(check.commit) | {"commit": check.commit.id} if check.commit else {"commit": ""})
        for check in run.checks
    }
    for footprint in run.footprints:
        entrants.setdefault(footprint.label, {}).update(vars(footprint))
    for timing in run.timings:
        yield {
            **entrants.get(timing.label, {}),
            **timing.to_json(),
            "items_per_second": 1 / timing.seconds,
            "seconds_per_item": timing.seconds,
            "seconds_low": timing.interval[0],
            "seconds_high": timing.interval[1],
            "judged": timing.quality.cases if timing.quality else "",
            "quality": ", ".join(f"{each.title}: {each.text}" for each in timing.figures),
            "waiting_share": timing.waiting_share,
        }
    timed = {timing.label for timing in run.timings}
    yield from (row for label, row in entrants.items() if label not in timed)


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a new cell starts after each one.
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", one_line(value))
