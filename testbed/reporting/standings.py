"""Who is ahead of whom within one run. Runs are never ranked against each other.

A `field` is the timings of all the entrants on one workload.
"""

from collections.abc import Sequence
from string import ascii_uppercase

from testbed.core.suite import Figure, Workload
from testbed.core.text import rate
from testbed.results.records import Results, Timing


def run_labels(runs: Sequence[Results]) -> list[str]:
    """A, B, C; or one empty label for a lone run, which needs none."""
    if len(runs) == 1:
        return [""]
    return [ascii_uppercase[n % 26] * (1 + n // 26) for n in range(len(runs))]


def standings(run: Results, workload: Workload) -> list[Timing]:
    """Fastest first, with the baselines at the end."""
    timings = [t for t in run.timings if (t.suite, t.workload) == (workload.suite, workload.name)]
    return sorted(timings, key=lambda t: (t.baseline, _ahead_of(t, timings), t.seconds))


def _ahead_of(timing: Timing, field: Sequence[Timing]) -> int:
    return sum(other.beats(timing) for other in field if not other.baseline)


def ties(timing: Timing, field: Sequence[Timing]) -> list[Timing]:
    """The entrants that cannot be told from this one, itself among them."""
    return [t for t in field if not (t.baseline or t.beats(timing) or timing.beats(t))]


def place(timing: Timing, field: Sequence[Timing]) -> str:
    """One more than the number of entrants that are clearly faster; `=` marks a tie."""
    if timing.baseline:
        return ""
    number = _ahead_of(timing, field) + 1
    return f"{number}=" if len(ties(timing, field)) > 1 else str(number)


def description(run: Results, name: str) -> str:
    """An entrant's own summary and its language, such as `Bit operations on suit masks (C)`."""
    for check in run.checks:
        if check.name == name:
            summary, language = (check.details.get(key, "") for key in ("summary", "language"))
            return f"{summary} ({language})" if summary and language else summary or language
    return "A baseline: it does no work, and shows the cost of the timed loop"


def speed(timing: Timing) -> str:
    return rate(1 / timing.seconds)


def speed_interval(timing: Timing) -> str:
    shortest, longest = timing.interval
    return f"{rate(1 / longest)} to {rate(1 / shortest)}"


def how_measured(timing: Timing) -> str:
    how = "baseline" if timing.baseline else "batch" if timing.batch else "one at a time"
    return f"{how}, {'complete' if timing.complete else f'sample of {timing.items:,}'}"


def headline(timing: Timing) -> Figure | None:
    """The first and most important of its figures of quality."""
    return timing.quality.figures[0] if timing.quality and timing.quality.figures else None


def by_quality(field: Sequence[Timing]) -> list[Timing]:
    """Those that have a quality, best first by its figures in turn, and then fastest first."""

    def badness(timing: Timing) -> list[float]:
        figures = timing.quality.figures if timing.quality else ()
        return [each.value if each.lower_wins else -each.value for each in figures]

    return sorted(filter(headline, field), key=lambda timing: (badness(timing), timing.seconds))


def figure_titles(field: Sequence[Timing]) -> list[str]:
    return list(dict.fromkeys(f.title for t in field if t.quality for f in t.quality.figures))


def figure_cells(timing: Timing, titles: Sequence[str]) -> list[str]:
    """Its figures under those titles, and then the number of cases behind them."""
    if not timing.quality:
        return [""] * (len(titles) + 1)
    texts = {figure.title: figure.text for figure in timing.quality.figures}
    return [*(texts.get(title, "") for title in titles), f"{timing.quality.cases:,}"]
