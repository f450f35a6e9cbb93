"""The blocks that a report is made of, and their form in a terminal.

Blocks hold plain text. Each form escapes it, so that whatever a plugin wrote stays text.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from testbed.model.cards import FACES, SUITS
from testbed.util.text import one_line, printable, table

#: A string is a paragraph.
Block: TypeAlias = "str | Table | Verbatim | Chart | Fold | Section"
#: The blocks that a terminal can show.
TextBlock: TypeAlias = "str | Table | Verbatim"
#: What something is about, for the page's filters: under "variant", "language", "verdict" or
#: "workload", the choices that keep it in view. A filter that is left out never hides it.
Facets: TypeAlias = Mapping[str, Sequence[str]]

TITLE = "card-testbed report"

_CARD = f"[{FACES}][{SUITS}]"
# One card alone could be a word, such as "As".
_HAND = re.compile(rf"(?<![\w'\"])({_CARD}(?: {_CARD})+)\b")
_SIGN_OF_SUIT = dict(zip(SUITS, "♣♦♥♠", strict=True))


class WithCards(str):
    """Text in which each hand, such as `As Kd`, is to be drawn as cards."""

    def parts(self) -> Iterator[str | list[str]]:
        """Its words as strings, and each hand as a list of cards such as `A♠`."""
        for number, part in enumerate(_HAND.split(self)):
            is_a_hand = number % 2
            yield [card[0] + _SIGN_OF_SUIT[card[1]] for card in part.split()] if is_a_hand else part


@dataclass(frozen=True)
class Cell:
    """A cell that is more than a string. On a page, its `note` goes under it, in small print."""

    text: str
    note: str = ""
    _: KW_ONLY
    style: Literal["", "failed", "best", "own"] = ""
    #: What the reader's sorting goes by, least first, if not by the text.
    order: float | None = None
    #: The title of a fold that says more.
    link: str = ""
    #: Those of the row or the column that it heads.
    facets: Facets = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.text} {self.note}"


@dataclass(frozen=True)
class Table:
    head: Sequence[str | Cell]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()  # the columns to align right
    caption: str = ""
    facets: Facets = field(default_factory=dict)

    @classmethod
    def of_figures(cls, head: Sequence[str], rows: Sequence[Sequence[str | Cell]]) -> "Table":
        """The first column has names, and all the others have figures."""
        return cls(head, rows, numeric=range(1, len(head)))

    def without_empty_columns(self) -> "Table":
        kept = [n for n in range(len(self.head)) if any(row[n] for row in self.rows)]
        head, *rows = ([row[n] for n in kept] for row in (self.head, *self.rows))
        numeric = [place for place, n in enumerate(kept) if n in self.numeric]
        return replace(self, head=head, rows=rows, numeric=numeric)


@dataclass(frozen=True)
class Verbatim:
    """Text whose lines and spaces are kept."""

    text: str


class Point(NamedTuple):
    """A row of a chart. `speeds` are the ends of its interval, with its value between them."""

    label: Cell
    figure: Cell
    speeds: tuple[float, float, float] | None


@dataclass(frozen=True)
class Chart:
    """Speeds along one axis. At least one point has some. `file` is where Markdown finds it."""

    file: str
    caption: str
    points: Sequence[Point]
    facets: Facets = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    facets: Facets = field(default_factory=dict)


@dataclass(frozen=True)
class Fold:
    """Detail that the reader opens by clicking on its title."""

    title: str
    blocks: Sequence[Block]
    facets: Facets = field(default_factory=dict)
    is_open: bool = False


def as_cell(cell: str | Cell) -> Cell:
    return Cell(cell) if isinstance(cell, str) else cell


def anchor(title: str) -> str:
    """The one that GitHub gives a heading with this title."""
    return re.sub(r"[^\w -]", "", one_line(title).lower()).replace(" ", "-")


def charts_in(blocks: Sequence[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Fold | Section):
            yield from charts_in(block.blocks)


def as_text(blocks: Iterable[TextBlock]) -> str:
    return "\n\n".join(map(_text, blocks))


def _text(block: TextBlock) -> str:
    match block:
        case str():
            return one_line(block)
        case Table():
            head, *rows = ([*map(str, row)] for row in (block.head, *block.rows))
            return table(head, rows, block.numeric)
        case Verbatim():
            return printable(block.text)
