"""Who is ahead of whom within one run. Runs are never ranked against each other.

A `field` is the timings of all the entrants on one workload.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from testbed.model.suite import Figure, Workload
from testbed.results.file import Results
from testbed.results.records import Timing
from testbed.util.text import rate


def run_labels(runs: Sequence[Results]) -> list[str]:
    """A, B, C; or one empty label for a lone run, which needs none."""
    if len(runs) == 1:
        return [""]
    return [ascii_uppercase[n % 26] * (1 + n // 26) for n in range(len(runs))]


def standings(run: Results, workload: Workload) -> list[Timing]:
    """Those with a place, fastest first; then those without; and then the baselines."""
    key = workload.suite, workload.variant, workload.name
    field = [t for t in run.timings if (t.suite, t.variant, t.workload) == key]
    ahead = _numbers_ahead(field)
    return sorted(field, key=lambda t: (t.baseline, ahead.get(t, len(field)), t.seconds))


def main_workloads(workloads: Sequence[Workload]) -> list[Workload]:
    """Those of each suite's default (or else first) variant, and of any that has several."""
    counts = Counter((each.suite, each.variant) for each in workloads)
    first: dict[str, str] = {}
    for each in sorted(workloads, key=lambda each: bool(each.named_variant)):
        first.setdefault(each.suite, each.variant)
    return [w for w in workloads if w.variant == first[w.suite] or counts[w.suite, w.variant] > 1]


def workload_title(workload: Workload) -> str:
    """`deal`, or `omaha, deal`."""
    return f"{workload.variant}, {workload.name}" if workload.named_variant else workload.name


def ranked(field: Sequence[Timing]) -> list[Timing]:
    """Those with no flaw that did the same work as the one of them that did the most."""
    sound = [t for t in field if not t.baseline and not t.unranked_reason]
    fullest = max(sound, key=lambda t: t.items, default=None)
    return [t for t in sound if fullest and t.on_same_work(fullest)]


def why_not_ranked(timing: Timing, field: Sequence[Timing]) -> str:
    """The end of a sentence about the entrant, or "" if nothing keeps it from having a place."""
    if timing.baseline or timing in ranked(field):
        return ""
    return timing.unranked_reason or "ran only a sample, which is not the same work as others did"


def unranked_notes(fields: Iterable[Sequence[Timing]]) -> list[str]:
    """Sentences that say who has no place on which workloads, and why."""
    workloads: dict[tuple[str, str], list[str]] = {}
    for field in fields:
        for timing in field:
            if why := why_not_ranked(timing, field):
                workloads.setdefault((why, timing.name), []).append(timing.workload)
    names: dict[tuple[str, str], list[str]] = {}
    for (why, name), where in workloads.items():
        names.setdefault((why, ", ".join(where)), []).append(name)
    return [
        f"Not ranked on {where}: {', '.join(who)}. {'Each' if who[1:] else 'It'} {why}."
        for (why, where), who in names.items()
    ]


def ties(timing: Timing, field: Sequence[Timing]) -> list[Timing]:
    """The ranked entrants that cannot be told from this one, itself among them."""
    if timing not in (placed := ranked(field)):
        return []
    return [t for t in placed if not (t.beats(timing) or timing.beats(t))]


def places(field: Sequence[Timing]) -> dict[Timing, str]:
    """A place is one more than the number of entrants that are clearly faster; `=` marks a tie."""
    found = {t: "" if t.baseline else "not ranked" for t in field}
    for timing, ahead in _numbers_ahead(field).items():
        found[timing] = f"{ahead + 1}=" if len(ties(timing, field)) > 1 else str(ahead + 1)
    return found


def _numbers_ahead(field: Sequence[Timing]) -> dict[Timing, int]:
    """For each ranked entrant, how many others are clearly faster."""
    placed = ranked(field)
    return {timing: sum(other.beats(timing) for other in placed) for timing in placed}


def description(run: Results, name: str) -> str:
    """An entrant's own summary and its language, such as `Bit operations on suit masks (C)`."""
    for check in run.checks:
        if check.name == name:
            summary, language = (check.details.get(key, "") for key in ("summary", "language"))
            if runtime := check.details.get("runtime"):
                language = runtime if language in runtime.split() else f"{language}, {runtime}"
            return f"{summary} ({language})" if summary and language else summary or language
    return "A baseline: it does no work, and shows the cost of the timed loop"


def speed(timing: Timing) -> str:
    return rate(1 / timing.seconds)


def speed_interval(timing: Timing) -> str:
    shortest, longest = timing.interval
    return f"{rate(1 / longest)} to {rate(1 / shortest)}"


def how_measured(timing: Timing) -> str:
    how = "baseline" if timing.baseline else "batch" if timing.batch else "one at a time"
    unseen = f", {timing.waiting_share:.0%} of its time unseen" if timing.is_largely_waiting else ""
    return f"{how}, {'complete' if timing.complete else f'sample of {timing.items:,}'}{unseen}"


def main_figure(timing: Timing) -> Figure | None:
    """The first and most important of its figures of quality."""
    return timing.quality.figures[0] if timing.quality and timing.quality.figures else None


def by_quality(field: Sequence[Timing]) -> list[Timing]:
    """Those that have a quality, best first by its figures in turn, and then fastest first."""

    def badness(timing: Timing) -> list[float]:
        figures = timing.quality.figures if timing.quality else ()
        return [each.value if each.lower_wins else -each.value for each in figures]

    return sorted(filter(main_figure, field), key=lambda timing: (badness(timing), timing.seconds))


def figure_titles(field: Sequence[Timing]) -> list[str]:
    return list(dict.fromkeys(f.title for t in field if t.quality for f in t.quality.figures))


def figure_cells(timing: Timing, titles: Sequence[str]) -> list[str]:
    """Its figures under those titles, and then the number of cases behind them."""
    if not timing.quality:
        return [""] * (len(titles) + 1)
    texts = {figure.title: figure.text for figure in timing.quality.figures}
    return [*(texts.get(title, "") for title in titles), f"{timing.quality.cases:,}"]
