"""A report as one HTML page, and a chart as an SVG file."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import jinja2

from testbed.reporting.charts import Axis, wrapped
from testbed.reporting.document import TITLE, Block, Chart, Section, anchor, as_cell
from testbed.util.text import one_line, printable

_TEMPLATES = Path(__file__).with_name("templates")


class _Ids:
    """The ids of one page. Titles that differ only in case or punctuation get different ones."""

    def __init__(self) -> None:
        self._by_title: dict[str, str] = {}
        self._counts, self._placed = Counter[str](), set[str]()
        self.next_table = count(1).__next__

    def of(self, title: str) -> str:
        if title not in self._by_title:
            self._counts[name := anchor(title)] += 1
            self._by_title[title] = name + f"_{self._counts[name]}" * (self._counts[name] > 1)
        return self._by_title[title]

    def is_first(self, title: str) -> bool:
        """Of several parts that have one title, only the first gets the id."""
        is_new = title not in self._placed
        self._placed.add(title)
        return is_new


def as_html(preface: Sequence[Block], sections: Sequence[Section]) -> str:
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    # The browser is to run this script and no other, and to fetch nothing.
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    return _render(
        "page.html",
        title=TITLE,
        preface=preface,
        sections=sections,
        style=style,
        script=script,
        policy=policy,
        ids=_Ids(),
    )


def as_svg(chart: Chart) -> str:
    return _render("chart.svg", chart=chart)


def _render(template: str, **values: Any) -> str:
    text = printable(_environment().get_template(template).render(values))
    return text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")  # XML forbids these two


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"Axis": Axis, "wrapped": wrapped}
    environment.filters |= {"as_cell": as_cell, "one_line": one_line}
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
