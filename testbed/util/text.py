"""Numbers and tables as people read them, and plugins' text made safe to show."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Replace the characters that control a terminal, or that reorder the text around them."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def three_digits(number: float) -> str:
    """`0.0123`, `1.20`, `4,130`."""
    if number <= 0:
        return "0"
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.{max(0, 2 - math.floor(math.log10(rounded)))}f}"


def rate(per_second: float) -> str:
    """Billions are also written in millions, so that the fast entrants compare at a glance."""
    if per_second >= 999_500:
        return f"{three_digits(per_second / 1e6)} M"
    if per_second >= 999.5:
        return f"{three_digits(per_second / 1e3)} k"
    return three_digits(per_second)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{three_digits(seconds / size)} {unit}"
    return f"{three_digits(seconds / 1e-9)} ns"


def megabytes(size: int) -> str:
    return f"{three_digits(size / 1e6)} MB" if size > 1e5 else "under 0.1 MB"


def long_duration(seconds: float) -> str:
    """`12 minutes`, `3 hours`: an estimate, in the largest unit of which it has at least two."""
    for unit, size in (("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def listing(names: Iterable[str]) -> str:
    """`A, B and C`."""
    return _joined(names, "and")


def any_of(choices: Iterable[object]) -> str:
    """`5, 6 or 7`."""
    return _joined(map(str, choices), "or")


def _joined(words: Iterable[str], last_link: str) -> str:
    *first, last = words
    return f"{', '.join(first)} {last_link} {last}" if first else last


def some_of(names: Sequence[str], most: int = 20) -> str:
    """A listing that ends, if it is long, in `and 5 more`."""
    return listing([*names[:most], f"{len(names) - most} more"] if names[most:] else names)


def counted(number: int, one: str, several: str = "") -> str:
    """`1 card`, `1,326 hands`, `2 guesses`."""
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"


def table(
    head: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Collection[int] = (),
    style: str = "simple",
) -> str:
    """The `numeric` columns are aligned right. `style` is one of tabulate's formats."""
    from tabulate import tabulate

    titles, *cells = ([one_line(cell) for cell in row] for row in (head, *rows))
    align = ["right" if n in numeric else "left" for n in range(len(cells[0]))] if cells else None
    return tabulate(cells, titles, style, disable_numparse=True, colalign=align)


def columns(rows: Iterable[Sequence[object]], align: str) -> str:
    """Rows in columns, with no heading. `align` has a `<` or a `>` for each column."""
    numeric = [n for n, sign in enumerate(align) if sign == ">"]
    return table([], [list(map(str, row)) for row in rows], numeric, "plain")


def histogram(title: str, unit: str, counts: Mapping[str, int]) -> str:
    """A line and a bar for each count."""
    most = max([1, *counts.values()])
    rows = [(label, f"{n:,}", "#" * math.ceil(40 * n / most)) for label, n in counts.items()]
    return columns([(title, unit, ""), *rows], ">><")
