"""Where a chart's points and ticks go, and the lines of text in a chart that is a file."""

import math
import textwrap
from collections.abc import Iterator
from itertools import count, takewhile

from testbed.reporting.document import Cell, Chart
from testbed.util.text import one_line, rate

# Commits often differ by little. An axis is never so short that noise looks like a change.
_LEAST_SPAN = 1.3
# Percent of the width that stays free at each end, for half of a tick's label.
_MARGIN = 8
_MOST_TICKS = 4
#: A file's text is in a font of fixed width, so that this many characters are sure to fit.
_COLUMNS = 68


class Axis:
    """It is logarithmic, since speeds span six powers of ten."""

    def __init__(self, chart: Chart) -> None:
        speeds = [speed for point in chart.points for speed in point.speeds or ()]
        spare = math.sqrt(max(_LEAST_SPAN * min(speeds) / max(speeds), 1))
        self._low, self._high = min(speeds) / spare, max(speeds) * spare

    def place(self, speed: float) -> str:
        """As a percentage of the chart's width."""
        share = math.log(speed / self._low) / math.log(self._high / self._low)
        return f"{_MARGIN + share * (100 - 2 * _MARGIN):.1f}%"

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """The place and the label of each."""
        speeds = [each for each in self._round_speeds() if self._low <= each <= self._high]
        every = math.ceil(len(speeds) / _MOST_TICKS) or 1
        return [(self.place(speed), _short(speed)) for speed in speeds[::every]]

    def _round_speeds(self) -> Iterator[float]:
        span, power = self._high / self._low, math.floor(math.log10(self._low))
        speeds: Iterator[float]
        if span < 5:
            least_step = (self._high - self._low) / _MOST_TICKS
            unit = 10.0 ** math.floor(math.log10(least_step))
            step = next(n * unit for n in (1, 2, 5, 10) if n * unit >= least_step)
            speeds = (n * step for n in count(math.floor(self._low / step)))
        else:
            digits = (1, 2, 5) if span < 100 else (1,)
            speeds = (digit * 10.0**n for n in count(power) for digit in digits)
        return takewhile(lambda speed: speed <= self._high, speeds)


def wrapped(*parts: str | Cell) -> list[str]:
    """The parts, joined by commas and broken into lines that fit an SVG file."""
    return textwrap.wrap(", ".join(filter(None, (one_line(str(p)) for p in parts))), _COLUMNS)


def _short(speed: float) -> str:
    """`2 M` for `2.00 M`."""
    number, _, unit = rate(speed).partition(" ")
    return f"{number.rstrip('0').rstrip('.') if '.' in number else number} {unit}".strip()
