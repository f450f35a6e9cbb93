"""The parts that a report is made of. They hold plain text; the formats only dress it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from testbed.results.file import Results

#: Each run with its label: A, B, C, or nothing for a lone run.
Labelled: TypeAlias = Sequence[tuple[str, Results]]
#: A string is a paragraph.
Block: TypeAlias = "str | Table | Chart | Verbatim | Fold"


@dataclass(frozen=True)
class Cell:
    """A cell of a table that is more than a string. Its `note` goes under it, in small print."""

    text: str
    note: str = ""
    style: Literal["", "failed", "best", "own"] = ""


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()  # the columns to align right
    prose: Sequence[int] = ()  # the columns of sentences, which get a line each on a phone


@dataclass(frozen=True)
class Chart:
    file: str
    description: str
    svg: str


@dataclass(frozen=True)
class Verbatim:
    text: str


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


def charts_in(blocks: Sequence[Block]) -> list[Chart]:
    folded = [
        chart for each in blocks if isinstance(each, Fold) for chart in charts_in(each.blocks)
    ]
    return [each for each in blocks if isinstance(each, Chart)] + folded


def tagged(name: str, label: str) -> str:
    return f"{name} ({label})" if label else name


def in_run(sentence: str, label: str) -> str:
    return f"Run {label}: {sentence}" if label else sentence
