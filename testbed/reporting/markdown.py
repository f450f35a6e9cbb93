"""A report as Markdown, for GitHub."""

import html
import re
from collections.abc import Sequence

from testbed.reporting.document import (
    TITLE,
    Block,
    Cell,
    Chart,
    Fold,
    Section,
    Table,
    Verbatim,
    WithCards,
    anchor,
)
from testbed.util.text import one_line, printable

# The second line is what starts a list or a rule.
_MARKDOWN = re.compile(
    r"[\\`*_\[\]|~]"
    r"|^[-+](?=[- ])|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)
# GitHub finds maths, mentions, addresses, issues and emoji after it has removed the backslashes.
# Only an element around the sign stops it.
_GITHUB = re.compile(r"[$@#]|(?<=www)\.|:(?=//|[\w+-]+:)", re.IGNORECASE)


def as_markdown(preface: Sequence[Block], sections: Sequence[Section]) -> str:
    contents = " · ".join(f"[{_escaped(each.title)}](#{anchor(each.title)})" for each in sections)
    return "\n\n".join([f"# {TITLE}", _blocks(preface, 2), contents, _blocks(sections, 2)]) + "\n"


def _blocks(blocks: Sequence[Block], level: int) -> str:
    """`level` is that of their headings."""
    return "\n\n".join(_block(each, level) for each in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case str():
            return _escaped(block)
        case Table():
            return f"{_escaped(block.caption)}\n\n{_table(block)}".lstrip()
        case Verbatim():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}text\n{printable(block.text)}\n{fence}"
        case Chart():
            return f"![{_escaped(block.caption)}]({block.file})"
        case Section():
            return f"{'#' * level} {_escaped(block.title)}\n\n{_blocks(block.blocks, level + 1)}"
        case Fold():
            tag = "<details open>" if block.is_open else "<details>"
            start = f"{tag}<summary>{_escaped_in_html(block.title)}</summary>"
            return f"{start}\n\n{_blocks(block.blocks, level)}\n\n</details>"


def _table(table: Table) -> str:
    """Its columns are not padded, since the notes in its cells would make the lines very long."""
    rule = ["--:" if column in table.numeric else "---" for column in range(len(table.head))]
    head, *rows = (map(_cell, row) for row in (table.head, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))


def _cell(cell: str | Cell) -> str:
    if isinstance(cell, str):
        return _escaped(cell)
    text = f"<b>{_escaped(cell.text)}</b>" if cell.style else _escaped(cell.text)
    return f"{text}<br><sub>{_escaped(cell.note)}</sub>" if cell.note else text


def _escaped(text: str) -> str:
    if not isinstance(text, WithCards):
        return _escaped_in_html(_MARKDOWN.sub(r"\\\g<0>", one_line(text)))
    parts = [
        _escaped(part) if isinstance(part, str) else " ".join(map("<kbd>{}</kbd>".format, part))
        for part in text.parts()
    ]
    return re.sub(r"(?<=</kbd>) (?=[,.;:)])", "", " ".join(filter(None, parts)))


def _escaped_in_html(text: str) -> str:
    return _GITHUB.sub(r"<span>\g<0></span>", html.escape(one_line(text), quote=False))
