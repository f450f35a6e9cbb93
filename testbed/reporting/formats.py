"""A report as HTML, Markdown and CSV. In each, whatever a plugin wrote stays text."""

import base64
import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2

from testbed.model.findings import finding_line
from testbed.reporting.document import Block, Cell, Chart, Fold, Section, Table, Verbatim
from testbed.reporting.standings import run_labels
from testbed.results.file import Results
from testbed.util.text import one_line, printable, table

TITLE = "card-testbed report"

# The second line is what starts a list or a rule.
_MARKDOWN = re.compile(
    r"[\\`*_\[\]|~]"
    r"|^[-+](?=[- ])|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)
# GitHub finds maths, mentions, addresses, issues and emoji after it has removed the backslashes.
# Only an element around the sign stops it.
_GITHUB = re.compile(r"[$@#]|(?<=www)\.|:(?=//|[\w+-]+:)", re.IGNORECASE)
# Excel reads UTF-8 only after a byte order mark, which other programs take for part of the first
# column's name. So that column is a spare: they find `run`, with the same values, at the end.
_BYTE_ORDER_MARK = "\ufeff"
_CSV_COLUMNS = (
    *("from_run", "suite", "name", "workload", "passed", "baseline", "batch", "complete"),
    *("items", "items_per_second", "seconds_per_item", "seconds_low", "seconds_high"),
    *("cold_seconds", "cached_seconds", "memory_bytes", "summary", "coverage", "findings"),
    *("judged", "quality", "unseen", "variant", "verdict", "cases", "run"),
)


def as_html(preface: Sequence[str], sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(title=TITLE, preface=preface, sections=sections)
    return printable(page)


def as_markdown(preface: Sequence[str], sections: Sequence[Section]) -> str:
    contents = " · ".join(f"[{_escaped(each.title)}](#{each.anchor})" for each in sections)
    parts = [f"# {TITLE}", *map(_escaped, preface), contents]
    for section in sections:
        parts += [f"## {_escaped(section.title)}", *map(_markdown, section.blocks)]
    return "\n\n".join(parts) + "\n"


def as_csv(runs: Sequence[Results]) -> str:
    """One row for each timing, and one for each entrant that has none."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS, lineterminator="\n")
    text.write(_BYTE_ORDER_MARK)
    writer.writeheader()
    for label, run in zip(run_labels(runs), runs, strict=True):
        for row in _csv_rows(run):
            cells = {key: _inert(value) for key, value in row.items()}
            writer.writerow(cells | dict.fromkeys(("from_run", "run"), label or "A"))
    return text.getvalue()


def _markdown(block: Block) -> str:
    match block:
        case str():
            return _escaped(block)
        case Chart():
            return f"![{_escaped(block.description)}]({block.file})"
        case Table():
            head, *rows = ([*map(_markdown_cell, row)] for row in (block.head, *block.rows))
            return table(head, rows, block.numeric, style="pipe")
        case Verbatim():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}text\n{printable(block.text)}\n{fence}"
        case Fold():
            tag = "<details open>" if block.is_open else "<details>"
            start = f"{tag}<summary>{_escaped_in_html(block.title)}</summary>"
            return "\n\n".join([start, *map(_markdown, block.blocks), "</details>"])


def _markdown_cell(cell: str | Cell) -> str:
    if isinstance(cell, str):
        return _escaped(cell)
    text = f"<b>{_escaped(cell.text)}</b>" if cell.style else _escaped(cell.text)
    return f"{text}<br><sub>{_escaped(cell.note)}</sub>" if cell.note else text


def _escaped(text: str) -> str:
    return _escaped_in_html(_MARKDOWN.sub(r"\\\g<0>", one_line(text)))


def _escaped_in_html(text: str) -> str:
    return _GITHUB.sub(r"<span>\g<0></span>", html.escape(one_line(text), quote=False))


def _csv_rows(run: Results) -> Iterator[dict[str, object]]:
    about: dict[str, dict[str, object]] = {
        check.label: {
            "suite": check.suite,
            "variant": check.variant,
            "name": check.name,
            "passed": check.passed,
            "verdict": check.verdict,
            "cases": check.cases,
            "summary": check.details.get("summary", ""),
            "coverage": check.coverage,
            "findings": " ".join(map(finding_line, check.findings)),
        }
        for check in run.checks
    }
    for cost in run.footprints:
        about.setdefault(cost.label, {}).update(
            {key: value for key, value in vars(cost).items() if key in _CSV_COLUMNS}
        )
    for timing in run.timings:
        figures = timing.quality.figures if timing.quality else ()
        yield {
            **about.get(timing.label, {}),
            **{key: value for key, value in vars(timing).items() if key in _CSV_COLUMNS},
            "unseen": timing.waiting_share,
            "judged": timing.quality.cases if timing.quality else "",
            "quality": ", ".join(f"{f.title}: {f.text}" for f in figures),
            "items_per_second": 1 / timing.seconds,
            "seconds_per_item": timing.seconds,
            **dict(zip(("seconds_low", "seconds_high"), timing.interval, strict=True)),
        }
    timed = {timing.label for timing in run.timings}
    yield from (row for name, row in about.items() if name not in timed)


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a new cell starts after each one.
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", one_line(value))
