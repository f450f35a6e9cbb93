"""The blocks that a report is made of, and their three forms: a terminal's text, Markdown and HTML.

Blocks hold plain text. Each form escapes it, so that whatever a plugin wrote stays text.
"""

import base64
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from testbed.util.text import one_line, printable, table

#: A string is a paragraph.
Block: TypeAlias = "str | Table | Verbatim | Chart | Fold"
#: The blocks that a terminal can show.
TextBlock: TypeAlias = "str | Table | Verbatim"

_TITLE = "card-testbed report"

# The second line is what starts a list or a rule.
_MARKDOWN = re.compile(
    r"[\\`*_\[\]|~]"
    r"|^[-+](?=[- ])|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)
# GitHub finds maths, mentions, addresses, issues and emoji after it has removed the backslashes.
# Only an element around the sign stops it.
_GITHUB = re.compile(r"[$@#]|(?<=www)\.|:(?=//|[\w+-]+:)", re.IGNORECASE)


@dataclass(frozen=True)
class Cell:
    """A cell that is more than a string. On a page, its `note` goes under it, in small print."""

    text: str
    note: str = ""
    style: Literal["", "failed", "best", "own"] = ""

    def __str__(self) -> str:
        return f"{self.text} {self.note}"


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()  # the columns to align right
    prose: Sequence[int] = ()  # the columns of sentences, which get a line each on a phone

    @classmethod
    def of_figures(cls, head: Sequence[str], rows: Sequence[Sequence[str | Cell]]) -> "Table":
        """The first column has names, and all the others have figures."""
        return cls(head, rows, numeric=range(1, len(head)))


@dataclass(frozen=True)
class Verbatim:
    """Text whose lines and spaces are kept."""

    text: str


@dataclass(frozen=True)
class Chart:
    file: str
    description: str
    svg: str


@dataclass(frozen=True)
class Fold:
    """Detail that the reader opens by clicking on its title."""

    title: str
    blocks: Sequence[Block]
    is_open: bool = False
    is_failure: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    @property
    def anchor(self) -> str:
        """The one that GitHub gives a heading with this title."""
        return re.sub(r"[^\w -]", "", self.title.lower()).replace(" ", "-")


def charts_in(blocks: Sequence[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Fold):
            yield from charts_in(block.blocks)


def as_text(blocks: Iterable[TextBlock]) -> str:
    return "\n\n".join(map(_text, blocks))


def as_markdown(preface: Sequence[str], sections: Sequence[Section]) -> str:
    contents = " · ".join(f"[{_escaped(each.title)}](#{each.anchor})" for each in sections)
    parts = [f"# {_TITLE}", *map(_escaped, preface), contents]
    for section in sections:
        parts += [f"## {_escaped(section.title)}", *map(_markdown, section.blocks)]
    return "\n\n".join(parts) + "\n"


def as_html(preface: Sequence[str], sections: Sequence[Section]) -> str:
    import jinja2  # slow to import, and a terminal's text does without it

    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    page = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return printable(page.render(title=_TITLE, preface=preface, sections=sections))


def _text(block: TextBlock) -> str:
    match block:
        case str():
            return one_line(block)
        case Table():
            return table(block.head, [list(map(str, row)) for row in block.rows], block.numeric)
        case Verbatim():
            return printable(block.text)


def _markdown(block: Block) -> str:
    match block:
        case str():
            return _escaped(block)
        case Table():
            head, *rows = ([*map(_markdown_cell, row)] for row in (block.head, *block.rows))
            return table(head, rows, block.numeric, style="pipe")
        case Verbatim():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}text\n{printable(block.text)}\n{fence}"
        case Chart():
            return f"![{_escaped(block.description)}]({block.file})"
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
