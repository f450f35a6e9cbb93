"""The entrants of `PLUGIN@A..B` in their order: which commit is the first to be wrong, or slower.

`testbed check` needs this too, so it imports nothing slow.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from testbed.model.findings import CheckResult, Commit
from testbed.reporting.document import Cell, Table, TextBlock, Verbatim
from testbed.results.noise import MARGIN
from testbed.util.text import listing, one_line, rate, three_digits

if TYPE_CHECKING:
    from testbed.results.file import Results
    from testbed.results.records import Timing

# With one of these findings, an entrant never gave an answer that could be wrong.
_NOT_STARTED = {
    "missing": "missing",
    "compile": "does not build",
    "import": "does not import",
    **dict.fromkeys(("hook", "init", "unavailable", "working_tree"), "does not start"),
}
_WRONG = "WRONG"
_LONGEST_SUBJECT = 50


class Version(NamedTuple):
    """The plugin at one commit, with its timings by the names of their workloads."""

    commit: Commit
    check: CheckResult
    timings: Mapping[str, Timing]

    @property
    def outcome(self) -> str:
        if self.check.passed:
            return self.check.verdict
        otherwise = _WRONG if self.check.suite else _NOT_STARTED["import"]  # as after a crash
        return _NOT_STARTED.get(self.check.findings[0].kind, otherwise)

    @property
    def is_wrong(self) -> bool:
        return self.outcome == _WRONG

    @property
    def title(self) -> str:
        return f'{self.commit.short_id} "{self.commit.subject}"'


class Slowdown(NamedTuple):
    """`version` takes `ratio` times as long as the earlier one, `than`."""

    version: Version
    than: Version
    ratio: float


def is_slower(later: Timing, earlier: Timing) -> bool:
    """A history has many pairs, so the whole interval must be past the margin, and not just 1."""
    ratio = later.ratio_to(earlier)
    return ratio is not None and ratio.low > 1 + MARGIN


@dataclass(frozen=True)
class History:
    """One range of one plugin, in one variant. The first version is the starting point."""

    name: str
    versions: Sequence[Version]

    @property
    def workloads(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.versions for name in each.timings))

    @property
    def first_wrong(self) -> Version | None:
        return next((each for each in self.versions if each.is_wrong), None)

    def first_slower(self, workload: str) -> Slowdown | None:
        """Any earlier commit counts, so that small steps are seen once they have added up."""
        timed = [
            (each, each.timings[workload]) for each in self.versions if workload in each.timings
        ]
        for number, (version, timing) in enumerate(timed):
            slowdowns = [
                Slowdown(version, earlier, ratio)
                for earlier, theirs in timed[:number]
                if is_slower(timing, theirs) and (ratio := theirs.speed_up(timing))
            ]
            if slowdowns:
                return slowdowns[-1]
        return None

    def sentences(self) -> list[str]:
        return [self._on_correctness(), *self._on_speed()]

    def table(self) -> Table:
        rows: list[list[str | Cell]] = [
            [
                each.commit.short_id,
                _shortened(each.commit.subject),
                Cell(each.outcome, style="" if each.check.passed else "failed"),
                *(_speed(each.timings.get(workload)) for workload in self.workloads),
            ]
            for each in self.versions
        ]
        head = ["commit", "subject", "verdict", *self.workloads]
        return Table(head, rows, numeric=range(3, len(head)))

    def to_json(self) -> dict[str, Any]:
        slower = {name: found for name in self.workloads if (found := self.first_slower(name))}
        return {
            "name": self.name,
            "entrants": [each.check.name for each in self.versions],
            "first_wrong": self.first_wrong.commit.id if self.first_wrong else None,
            "first_slower": {
                name: {"commit": version.commit.id, "than": than.commit.id, "ratio": ratio}
                for name, (version, than, ratio) in slower.items()
            },
        }

    def _on_correctness(self) -> str:
        if not (wrong := self.first_wrong):
            if all(each.check.passed for each in self.versions):
                return "No commit is wrong."
            any_passed = any(each.check.passed for each in self.versions)
            return "No commit that runs is wrong." if any_passed else "No commit runs."
        if wrong is self.versions[0]:
            return f"It is already wrong at the start, {wrong.title}."
        return f"The first wrong commit is {wrong.title}.{self._doubt(wrong)}"

    def _on_speed(self) -> Iterator[str]:
        for workload in self.workloads:
            if found := self.first_slower(workload):
                version, than, ratio = found
                yield (
                    f"The first slower commit on {workload} is {version.title}: it takes "
                    f"{three_digits(ratio)} times as long as {than.commit.short_id}."
                    f"{self._doubt(version)}"
                )
        compared = [w for w in self.workloads if sum(w in v.timings for v in self.versions) > 1]
        if others := [each for each in compared if not self.first_slower(each)]:
            yield f"No commit was found to be slower on {listing(others)}."

    def _doubt(self, version: Version) -> str:
        """The commits just before it may have brought the change, if they could not be judged."""
        earlier = reversed(self.versions[: self.versions.index(version)])
        failed = takewhile(
            lambda each: not each.check.passed and each.outcome != "missing", earlier
        )
        ids = [each.commit.short_id for each in failed][::-1]
        return f" The cause may also lie in {listing(ids)}, which failed before it." if ids else ""


def histories(checks: Sequence[CheckResult], timings: Sequence[Timing] = ()) -> list[History]:
    members: dict[str, list[Version]] = {}
    for check in checks:
        if check.commit and check.commit.history:
            own = {each.workload: each for each in timings if each.label == check.label}
            members.setdefault(check.commit.history, []).append(Version(check.commit, check, own))
    found = []
    for name, versions in members.items():
        # A commit that could not be loaded has no variant, and so belongs in each.
        variants = dict.fromkeys(each.check.named_variant for each in versions if each.check.suite)
        for variant in variants or [""]:
            those = [v for v in versions if v.check.named_variant == variant or not v.check.suite]
            found.append(History(f"{name} in {variant}" if variant else name, those))
    return found


def history_blocks(run: Results) -> Iterator[TextBlock]:
    """For a terminal, after `bench` or `run`."""
    for history in histories(run.checks, run.timings):
        yield f"The history of {history.name}, oldest first:"
        yield history.table()
        yield Verbatim("\n".join(map(one_line, history.sentences())))


def history_lines(checks: Sequence[CheckResult]) -> list[str]:
    """For a terminal, after `check`."""
    return [one_line(f"{each.name}: {' '.join(each.sentences())}") for each in histories(checks)]


def _speed(timing: Timing | None) -> str | Cell:
    if not timing:
        return ""
    return Cell(f"{rate(1 / timing.seconds)}/s", "" if timing.complete else "(sample)")


def _shortened(subject: str) -> str:
    return subject if len(subject) <= _LONGEST_SUBJECT else f"{subject[: _LONGEST_SUBJECT - 1]}…"
