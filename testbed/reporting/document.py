"""The parts that a report is made of. They hold plain text; the formats only dress it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from testbed.results.records import Results

#: Each run with its label: A, B, C, or nothing for a lone run.
Labelled: TypeAlias = Sequence[tuple[str, Results]]


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int] = ()  # the columns to align right
    prose: Sequence[int] = ()  # the columns of sentences, which get a line each on a phone


@dataclass(frozen=True)
class Chart:
    file: str
    description: str
    svg: str


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    chart: Chart | None = None
    table: Table | None = None
    verbatim: Sequence[str] = ()


def per_run(head: Sequence[str], rows: Sequence[Sequence[str]], **columns: Sequence[int]) -> Table:
    """Each row starts with its run's label. A lone run has none, and loses the column."""
    if any(row[0] for row in rows):
        shifted = {kind: [column + 1 for column in each] for kind, each in columns.items()}
        return Table(["Run", *head], rows, **shifted)
    return Table(head, [row[1:] for row in rows], **columns)


def tagged(name: str, label: str) -> str:
    return f"{name} ({label})" if label else name
