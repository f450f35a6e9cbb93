"""Who is ahead of whom on one workload.

Entrants are ranked only within one run, since two runs may have met different conditions.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from testbed.model.suite import Quality, Workload
from testbed.results.noise import TIE_WITHIN
from testbed.results.records import Timing
from testbed.util.text import rate


class Judging(NamedTuple):
    """How well some entrants did on the same first `cases`, best first and then fastest."""

    cases: int
    qualities: list[tuple[Timing, Quality]]

    def columns(self) -> dict[str, list[str]]:
        """Under the title of each figure, its text for each entrant."""
        texts = [{f.title: f.text for f in quality.figures} for _, quality in self.qualities]
        return {title: [row.get(title, "") for row in texts] for each in texts for title in each}


class Standings:
    """The timings of one run on one workload."""

    def __init__(self, workload: Workload, timings: Iterable[Timing]) -> None:
        self.workload, given = workload, list(timings)
        sound = [each for each in given if not each.baseline and not each.unranked_reason]
        fullest = max(sound, key=lambda timing: timing.items, default=None)
        paces = {t.name: pace for t in sound if fullest and (pace := fullest.speed_up(t))}
        #: The timings that have a place, fastest first. Each is measured against the entrant that
        #: ran the most cases, on the cases that both ran. One that shares none has no place.
        self.ranked = sorted((t for t in sound if t.name in paces), key=lambda t: paces[t.name])
        others = (each for each in given if each.name not in paces)
        #: Those with a place; then those without one; and then the baselines.
        self.timings = [*self.ranked, *sorted(others, key=lambda t: (t.baseline, t.seconds))]

        self._ties: dict[str, tuple[int, list[Timing]]] = {}
        place, tied = 1, list[Timing]()
        for number, timing in enumerate(self.ranked, start=1):
            # Comparing rounds is slow, and is of no use for two whose paces are this close.
            ahead = (t for t in tied if paces[t.name] * (1 + TIE_WITHIN / 2) < paces[timing.name])
            if any(each.beats(timing) for each in ahead):
                place, tied = number, []
            tied.append(timing)
            self._ties[timing.name] = place, tied

    def among(self, timings: Iterable[Timing]) -> "Standings":
        return Standings(self.workload, timings)

    def ties(self, timing: Timing) -> Sequence[Timing]:
        """Those that share its place, itself among them. None of them is clearly faster."""
        return self._ties[timing.name][1] if timing.name in self._ties else []

    def place(self, timing: Timing) -> str:
        """As in a race: after `1=`, `1=` and `1=` comes `4`."""
        if timing.name not in self._ties:
            return "" if timing.baseline else "not ranked"
        place, tied = self._ties[timing.name]
        return f"{place}=" if tied[1:] else str(place)

    def unranked_reason(self, timing: Timing) -> str:
        """The end of a sentence about the entrant, or "" if nothing keeps it from a place."""
        if timing.baseline or timing.name in self._ties:
            return ""
        other_work = "ran only a sample, which is not the same work as others did"
        return timing.unranked_reason or other_work

    def judgings(self) -> Iterator[Judging]:
        """First the entrants that were judged on the most cases, and then the slower ones.

        A slower one stands beside all who were judged on its cases too. Figures are kept only for
        certain numbers of cases, so the largest number that both have is used.
        """
        judged = [(t, t.quality.by_cases) for t in self.timings if t.quality and t.figures]
        fullest = max((known for _, known in judged), key=max, default={})
        shared = {max(known.keys() & fullest.keys() or known) for _, known in judged}
        for cases in sorted(shared, reverse=True):
            qualities = [(timing, known[cases]) for timing, known in judged if cases in known]
            yield Judging(cases, sorted(qualities, key=lambda pair: _badness(pair[1])))


def _badness(quality: Quality) -> list[float]:
    return [figure.value if figure.lower_wins else -figure.value for figure in quality.figures]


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
