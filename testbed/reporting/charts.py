"""The report's charts, as SVG. Speeds are logarithmic: they span six powers of ten."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from testbed.reporting.history import History
from testbed.reporting.standings import Run, speed
from testbed.results.records import Footprint, Timing
from testbed.util.text import duration, one_line, rate

_WIDTH = 6.4  # inches: narrow enough that the text can be read on a phone
# Each kind has a colour and a shape, so that neither has to be seen alone.
_LOOKS = {
    "batch": ("#c2410c", "D"),
    "one at a time": ("#1d4ed8", "o"),
    "do-nothing baseline": ("#6b7280", "s"),
    "not ranked": ("#6b7280", "X"),
}
_FAILED = "#b91c1c"
_ERROR_BAR: Any = {"c": "#1f2937", "lw": 0.8, "capsize": 5, "capthick": 0.6, "zorder": 1.9}
_SIDES = ((6, 0), (-6, 0), (0, 10), (0, -11), (6, 10), (6, -11), (-6, 10), (-6, -11), (0, -22))
_SMALLEST_BYTES, _SMALLEST_SECONDS = 1e5, 1e-3  # anything less is drawn at the axis's start


@dataclass(frozen=True, eq=False)
class Mark:
    """A timing on a chart. The user's own entrants are named in bold."""

    run: Run
    timing: Timing

    @property
    def name(self) -> str:
        return self.run.tagged(self.timing.name)

    @property
    def is_own(self) -> bool:
        return self.timing.name in self.run.own_entrants

    @property
    def weight(self) -> str:
        return "bold" if self.is_own else "normal"


def speeds(title: str, marks: Sequence[Mark]) -> str:
    """One row for each timing, with its interval as an error bar."""
    timings = [mark.timing for mark in marks]
    with _figure(height=1.25 + 0.29 * len(marks)) as figure:
        axes = figure.subplots()
        slowest = min(1 / timing.interval[1] for timing in timings)
        fastest = max(1 / timing.interval[0] for timing in timings)
        left = slowest / 3
        rows, middles = range(len(marks)), [1 / timing.seconds for timing in timings]
        colours = [_LOOKS[_kind(timing)][0] for timing in timings]
        axes.hlines(rows, left, middles, colors=colours, alpha=0.18, linewidth=5, capstyle="butt")
        axes.errorbar(middles, rows, xerr=_spread(timings, of_speed=True), ls="", **_ERROR_BAR)
        for row, timing in enumerate(timings):
            axes.plot(middles[row], row, **_marker(timing))
            _label(axes, speed(timing), 1 / timing.interval[0], row, (8, 0))
        axes.set_xscale("log")
        axes.set_xlim(left, fastest * (fastest / left) ** 0.19)
        axes.set_ylim(len(marks) - 0.4, -0.6)
        axes.set_yticks(range(len(marks)), [_short_name(mark.name) for mark in marks])
        for text, mark in zip(axes.get_yticklabels(), marks, strict=True):
            text.set_fontweight(mark.weight)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        _log_ticks(axes.xaxis, _short_count)
        axes.set_title(one_line(title)[:60])
        _legend(figure, timings)
        return _svg(figure)


def costs(axis_title: str, points: Sequence[tuple[Mark, Footprint]]) -> str:
    """Speed against memory, and against start-up. Up and to the left is better."""
    memory = [max(cost.memory_bytes, _SMALLEST_BYTES) / 1e6 for _, cost in points]
    start_up = [max(cost.cached_seconds, _SMALLEST_SECONDS) * 1e3 for _, cost in points]
    with _figure(height=7.2) as figure:
        panels = figure.subplots(2, sharey=True)
        for axes, places, title in zip(
            panels, (memory, start_up), ("memory, MB", "cached start-up, ms"), strict=True
        ):
            for place, (mark, _) in zip(places, points, strict=True):
                axes.plot(place, 1 / mark.timing.seconds, **_marker(mark.timing))
            axes.set(xscale="log", yscale="log", xlabel=title, ylabel=one_line(axis_title)[:40])
            axes.set_xlim(min(places) / 2, max(places) * 4)
            axes.margins(y=0.12)
            axes.grid()
            _log_ticks(axes.xaxis, _short_count)
            _log_ticks(axes.yaxis, _short_count)
        _legend(figure, [mark.timing for mark, _ in points])
        ConstrainedLayoutEngine().execute(figure)  # labels need the points' final places
        for axes, places in zip(panels, (memory, start_up), strict=True):
            named = zip(places, points, strict=True)
            _label_apart(axes, [(mark, x, 1 / mark.timing.seconds) for x, (mark, _) in named])
        return _svg(figure)


def trade_off(title: str, axis_title: str, marks: Sequence[Mark]) -> str:
    """Each entrant's first figure of quality against its time. Up and to the left is better."""
    timings, first = [mark.timing for mark in marks], marks[0].timing.figures[0]
    points = [(mark, mark.timing.seconds, mark.timing.figures[0].value) for mark in marks]
    with _figure(height=3.9) as figure:
        axes = figure.subplots()
        for mark, x, y in points:
            axes.errorbar(x, y, xerr=_spread([mark.timing]), **_ERROR_BAR)
            axes.plot(x, y, **_marker(mark.timing))
        times = [timing.seconds for timing in timings]
        axes.set(xscale="log", xlim=(min(times) / 3, max(times) * 6))
        axes.set(xlabel=one_line(axis_title)[:40], ylabel=one_line(first.title)[:40])
        axes.margins(y=0.15)
        axes.yaxis.set_inverted(first.lower_wins)
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.grid()
        _log_ticks(axes.xaxis, _short_duration)
        axes.set_title(one_line(title)[:60])
        _legend(figure, timings)
        ConstrainedLayoutEngine().execute(figure)  # labels need the points' final places
        _label_apart(axes, points)
        return _svg(figure)


def series(title: str, axis_title: str, lines: Mapping[str, Mapping[int, Timing]]) -> str:
    """A line for each entrant, of its time against the size of the problem."""
    with _figure(height=3.9) as figure:
        axes = figure.subplots()
        for (name, line), (colour, marker) in zip(lines.items(), cycle(_LOOKS.values())):
            times = [timing.seconds for timing in line.values()]
            axes.errorbar(list(line), times, _spread(line.values()), linestyle="", **_ERROR_BAR)
            axes.plot(list(line), times, color=colour, marker=marker)
            _label(axes, name, max(line), times[-1], (8, 0))
        scales = sorted({scale for line in lines.values() for scale in line})
        axes.set(yscale="log", xlabel=one_line(axis_title)[:40], xticks=scales)
        axes.set_xlim(right=scales[-1] + 0.25 * (scales[-1] - scales[0] or 1))
        axes.grid()
        _log_ticks(axes.yaxis, _short_duration)
        axes.set_title(one_line(title)[:60])
        return _svg(figure)


def by_commit(title: str, history: History, workload: str) -> str:
    """A row for each commit, oldest first, with its speed and interval, or else why it has none."""
    versions, slowdown = history.versions, history.first_slower(workload)
    timed = {n: v.timings[workload] for n, v in enumerate(versions) if workload in v.timings}
    rows, middles = list(timed), [1 / timing.seconds for timing in timed.values()]
    with _figure(height=1.0 + 0.29 * len(versions)) as figure:
        axes = figure.subplots()
        axes.plot(middles, rows, color=_LOOKS["one at a time"][0], alpha=0.25)
        spread = _spread(timed.values(), of_speed=True)
        axes.errorbar(middles, rows, xerr=spread, ls="", **_ERROR_BAR)
        for row, version in enumerate(versions):
            if timing := timed.get(row):
                is_first = slowdown is not None and slowdown.version is version
                axes.plot(1 / timing.seconds, row, **_marker(timing))
                words = f"{speed(timing)}, first slower" if is_first else speed(timing)
                label = _label(axes, words, 1 / timing.interval[0], row, (8, 0))
                label.set(**({"color": _FAILED, "weight": "bold"} if is_first else {}))
            else:
                colour = _FAILED if version.is_wrong else _LOOKS["not ranked"][0]
                words = "not timed" if version.check.passed else f"✕ {version.outcome}"
                axes.axhspan(row - 0.4, row + 0.4, color=colour, alpha=0.1, linewidth=0)
                place = axes.get_yaxis_transform()
                axes.text(0.02, row, words, color=colour, va="center", transform=place)
        slowest = min(1 / timing.interval[1] for timing in timed.values())
        fastest = max(1 / timing.interval[0] for timing in timed.values())
        # Commits often differ by little, so the axis is narrow, but never so narrow that noise
        # looks like a change.
        span = max(fastest / slowest, 1.25)
        axes.set_xscale("log")
        axes.set_xlim(slowest / span**0.15, slowest * span**1.65)
        _log_ticks(axes.xaxis, _short_count)
        if span < 4:
            axes.xaxis.set_major_locator(MaxNLocator(5))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: rate(value)))
        names = [f"{each.commit.short_id} {one_line(each.commit.subject)}" for each in versions]
        axes.set_yticks(
            range(len(names)), [f"{n[:29]}…" if n[30:] else n for n in names], ha="left"
        )
        # The ids are in a column, which is as far from the axis as the longest label is wide.
        widest = max(label.get_window_extent().width for label in axes.get_yticklabels())
        axes.tick_params(axis="y", pad=widest * 72 / figure.dpi + 6)
        axes.set_ylim(len(versions) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        axes.set_title(one_line(title)[:40])
        return _svg(figure)


def _spread(timings: Iterable[Timing], *, of_speed: bool = False) -> list[tuple[float, ...]]:
    """How far the error bars reach below each figure, and how far above."""
    power = -1 if of_speed else 1
    figures = (sorted(each**power for each in (t.seconds, *t.interval)) for t in timings)
    return list(zip(*((middle - low, high - middle) for low, middle, high in figures), strict=True))


@contextmanager
def _figure(height: float) -> Iterator[Figure]:
    # The reset undoes the user's matplotlibrc.
    style = matplotlib.style.context(Path(__file__).with_suffix(".mplstyle"), after_reset=True)
    with style, warnings.catch_warnings():
        # Matplotlib's font only measures the text. The reader's browser draws it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield Figure(figsize=(_WIDTH, height), layout="constrained")


def _kind(timing: Timing) -> str:
    if timing.baseline:
        return "do-nothing baseline"
    if timing.unranked_reason:
        return "not ranked"
    return "batch" if timing.batch else "one at a time"


def _marker(timing: Timing) -> dict[str, Any]:
    return _look(_kind(timing), hollow=not timing.complete)


def _look(kind: str, *, hollow: bool) -> dict[str, Any]:
    colour, marker = _LOOKS[kind]
    face = "white" if hollow else colour
    return {"color": colour, "marker": marker, "markerfacecolor": face, "linestyle": ""}


def _legend(figure: Figure, timings: Sequence[Timing]) -> None:
    kinds = [kind for kind in _LOOKS if kind in map(_kind, timings)]
    handles = [Line2D([], [], label=kind, **_look(kind, hollow=False)) for kind in kinds]
    if not all(timing.complete for timing in timings):
        hollow = _look("one at a time", hollow=True)
        handles.append(Line2D([], [], label="hollow: a sample", **hollow))
    figure.legend(handles=handles, loc="outside lower center", ncols=5)


def _log_ticks(axis: Any, words: Callable[[float], str]) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 100 else (1,), numticks=6))
    axis.set_major_formatter(FuncFormatter(lambda value, _: words(value)))
    axis.set_minor_locator(NullLocator())


def _short_name(name: str) -> str:
    """The middle goes, since long names often differ only at the end."""
    name = one_line(name)
    return name if len(name) <= 22 else f"{name[:12]}…{name[-9:]}"


def _short_count(value: float) -> str:
    for suffix, size in ((" M", 1e6), (" k", 1e3)):
        if value >= 10 * size or (value >= size and suffix == " M"):
            return f"{value / size:,.0f}{suffix}"
    return f"{value:,g}"


def _short_duration(seconds: float) -> str:
    return re.sub(r"\.0+ ", " ", duration(seconds))


def _label(
    axes: Axes, text: str, x: float, y: float, offset: tuple[int, int], weight: str = "normal"
) -> Any:
    side = "left" if offset[0] > 0 else "right" if offset[0] < 0 else "center"
    style: Any = {"textcoords": "offset points", "ha": side, "va": "center", "fontsize": 9}
    label = axes.annotate(_short_name(text), (x, y), offset, weight=weight, **style)
    label.set_in_layout(False)
    return label


def _label_apart(axes: Axes, points: Sequence[tuple[Mark, float, float]]) -> None:
    """Each label takes the first side of its point on which it covers no point and no label."""
    taken = [line.get_window_extent() for line in axes.lines]
    for mark, x, y in points:
        for offset in _SIDES:
            label = _label(axes, mark.name, x, y, offset, mark.weight)
            if not label.get_window_extent().count_overlaps(taken):
                break
            label.remove()
        else:
            label = _label(axes, mark.name, x, y, (6, 0), mark.weight)
        taken.append(label.get_window_extent())


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    canvas: Any = FigureCanvasSVG(figure)
    canvas.print_svg(text, metadata=no_metadata)  # `savefig` would draw the figure twice
    return text.getvalue()
