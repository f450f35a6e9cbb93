"""A run as a report sees it, and who is ahead of whom in it.

Entrants are ranked only within one run, since two runs may have met different conditions.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from testbed.model.suite import Workload
from testbed.results.file import Results
from testbed.results.records import Timing
from testbed.util.text import rate


@dataclass(frozen=True)
class Standings:
    """The timings of one run on one workload."""

    workload: Workload
    timings: Sequence[Timing]

    @cached_property
    def ranked(self) -> list[Timing]:
        """The timings that have a place: sound ones, of the same work as the one that did most."""
        sound = [each for each in self.timings if not each.baseline and not each.unranked_reason]
        fullest = max(sound, key=lambda timing: timing.items, default=None)
        return [each for each in sound if fullest and each.on_same_work(fullest)]

    @property
    def by_quality(self) -> list[Timing]:
        """The timings that have a quality: best first by its figures in turn, and then fastest."""

        def badness(timing: Timing) -> tuple[list[float], float]:
            return [f.value if f.lower_wins else -f.value for f in timing.figures], timing.seconds

        return sorted((timing for timing in self.timings if timing.figures), key=badness)

    def among(self, timings: Iterable[Timing]) -> "Standings":
        return Standings(self.workload, list(timings))

    def in_order(self) -> "Standings":
        """Entrants with a place, fastest first; then those without one; and then the baselines."""

        def order(timing: Timing) -> tuple[bool, int, float]:
            ahead = self._ahead_of(timing) if timing in self.ranked else len(self.timings)
            return timing.baseline, ahead, timing.seconds

        return self.among(sorted(self.timings, key=order))

    def ties(self, timing: Timing) -> list[Timing]:
        """The ranked timings that cannot be told from this one, itself among them."""
        if timing not in self.ranked:
            return []
        return [each for each in self.ranked if not (each.beats(timing) or timing.beats(each))]

    def place(self, timing: Timing) -> str:
        """One more than the number of entrants that are clearly faster. `=` marks a tie."""
        if timing not in self.ranked:
            return "" if timing.baseline else "not ranked"
        return f"{self._ahead_of(timing) + 1}{'=' if self.ties(timing)[1:] else ''}"

    def unranked_reason(self, timing: Timing) -> str:
        """The end of a sentence about the entrant, or "" if nothing keeps it from a place."""
        if timing.baseline or timing in self.ranked:
            return ""
        other_work = "ran only a sample, which is not the same work as others did"
        return timing.unranked_reason or other_work

    def _ahead_of(self, timing: Timing) -> int:
        return sum(other.beats(timing) for other in self.ranked)


@dataclass(frozen=True)
class Run(Results):
    """Results with their label in a report: A, B, C, or nothing for a lone run."""

    label: str

    @classmethod
    def each_of(cls, results: Sequence[Results]) -> list["Run"]:
        letters = [ascii_uppercase[n % 26] * (1 + n // 26) for n in range(len(results))]
        labels = letters if results[1:] else [""]
        return [cls(**vars(r), label=label) for r, label in zip(results, labels, strict=True)]

    def tagged(self, name: str) -> str:
        return f"{name} ({self.label})" if self.label else name

    def prefixed(self, sentence: str) -> str:
        return f"Run {self.label}: {sentence}" if self.label else sentence

    def standings(self, workload: Workload) -> Standings:
        key = workload.suite, workload.variant, workload.name
        timings = [t for t in self.timings if (t.suite, t.variant, t.workload) == key]
        return Standings(workload, timings).in_order()

    def description(self, name: str) -> str:
        """An entrant's summary and its language, such as `Bit operations on suit masks (C)`."""
        for check in self.checks:
            if check.name == name:
                summary, language = (check.details.get(key, "") for key in ("summary", "language"))
                if runtime := check.details.get("runtime"):
                    language = runtime if language in runtime.split() else f"{language}, {runtime}"
                return f"{summary} ({language})" if summary and language else summary or language
        return "A baseline: it does no work, and shows the cost of the timed loop"


def main_workloads(workloads: Sequence[Workload]) -> list[Workload]:
    """Those of each suite's default (or else first) variant, and of any that has several."""
    counts = Counter((each.suite, each.variant) for each in workloads)
    first: dict[str, str] = {}
    for each in sorted(workloads, key=lambda each: bool(each.named_variant)):
        first.setdefault(each.suite, each.variant)
    return [w for w in workloads if w.variant == first[w.suite] or counts[w.suite, w.variant] > 1]


def workload_title(workload: Workload) -> str:
    """`deal`, or in a variant that is not the default, `omaha, deal`."""
    return ", ".join(filter(None, (workload.named_variant, workload.name)))


def speed(timing: Timing) -> str:
    return rate(1 / timing.seconds)


def unranked_notes(several: Iterable[Standings]) -> list[str]:
    """Sentences that say who has no place on which workloads, and why."""
    workloads: dict[tuple[str, str], list[str]] = {}
    for standings in several:
        for timing in standings.timings:
            if why := standings.unranked_reason(timing):
                workloads.setdefault((why, timing.name), []).append(timing.workload)
    names: dict[tuple[str, str], list[str]] = {}
    for (why, name), where in workloads.items():
        names.setdefault((why, ", ".join(where)), []).append(name)
    return [
        f"Not ranked on {where}: {', '.join(who)}. {'Each' if who[1:] else 'It'} {why}."
        for (why, where), who in names.items()
    ]


def quality_columns(workload: Workload, timings: Sequence[Timing]) -> dict[str, list[str]]:
    """Under each title, a cell for each timing: its figures, and how many cases are behind them."""
    texts = [{figure.title: figure.text for figure in timing.figures} for timing in timings]
    columns = {title: [row.get(title, "") for row in texts] for each in texts for title in each}
    cases = [f"{timing.quality.cases:,}" for timing in timings if timing.quality]
    return columns | {f"{workload.item.capitalize()}s judged": cases}
