"""A report as HTML, Markdown and CSV. In each, whatever a plugin wrote stays text."""

import base64
import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2

from testbed.core import variants
from testbed.core.text import finding_line, one_line, printable, table
from testbed.reporting.document import Section
from testbed.reporting.standings import run_labels
from testbed.results.records import Results

TITLE = "card-testbed report"

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|(?<=www)\.|:(?=//|\w+:)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_CSV_COLUMNS = (
    *("run", "suite", "name", "workload", "passed", "baseline", "batch", "complete", "items"),
    *("items_per_second", "seconds_per_item", "seconds_low", "seconds_high"),
    *("cold_seconds", "cached_seconds", "memory_bytes", "summary", "coverage", "findings"),
    *("judged", "quality", "unseen", "variant"),
)


def as_html(sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return printable(environment.from_string(template).render(title=TITLE, sections=sections))


def as_markdown(sections: Sequence[Section]) -> str:
    blocks = [f"# {TITLE}"]
    for section in sections:
        blocks += [f"## {_escaped(section.title)}", *map(_escaped, section.paragraphs)]
        if section.chart:
            blocks.append(f"![{_escaped(section.chart.description)}]({section.chart.file})")
        if shown := section.table:
            head, *rows = ([*map(_escaped, row)] for row in (shown.head, *shown.rows))
            blocks.append(table(head, rows, shown.numeric, style="pipe"))
        for text in section.verbatim:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            blocks.append(f"{fence}text\n{printable(text)}\n{fence}")
    return "\n\n".join(blocks) + "\n"


def as_csv(runs: Sequence[Results]) -> str:
    """One row for each timing, and one for each entrant that has none."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for label, run in zip(run_labels(runs), runs, strict=True):
        for row in _csv_rows(run):
            writer.writerow({"run": label or "A"} | {key: _inert(row[key]) for key in row})
    return text.getvalue()


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def _csv_rows(run: Results) -> Iterator[dict[str, object]]:
    about: dict[str, dict[str, object]] = {
        variants.label(check): {
            "suite": check.suite,
            "variant": check.variant,
            "name": check.name,
            "passed": check.passed,
            "summary": check.details.get("summary", ""),
            "coverage": check.coverage,
            "findings": " ".join(map(finding_line, check.findings)),
        }
        for check in run.checks
    }
    for cost in run._footprints:
        about.setdefault(variants.label(cost), {}).update(vars(cost))
    for timing in run.timings:
        figures = timing.quality.figures if timing.quality else ()
        yield {
            **about.get(variants.label(timing), {}),
            **{key: value for key, value in vars(timing).items() if key in _CSV_COLUMNS},
            "judged": timing.quality.cases if timing.quality else "",
            "quality": ", ".join(f"{f.title}: {f.text}" for f in figures),
            "items_per_second": 1 / timing.seconds,
            "seconds_per_item": timing.seconds,
            **dict(zip(("seconds_low", "seconds_high"), timing.interval, strict=True)),
        }
    timed = set(map(variants.label, run.timings))
    yield from (row for name, row in about.items() if name not in timed)


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a new cell starts after each one.
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", one_line(value))
