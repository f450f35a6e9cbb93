"""A run as a report sees it: named by how it differs from the others, and divided by variant."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase

from testbed.model.findings import CheckResult
from testbed.model.suite import Workload
from testbed.reporting.document import Facets
from testbed.reporting.standings import Standings
from testbed.results.file import Results
from testbed.results.records import Footprint, Timing
from testbed.util.text import some_of

#: The titles of what a run records, beginning with what most affects a speed.
FACTS = {
    "commit": "Commit",
    "cpu_model_name": "CPU",
    "cpu_model": "CPU model",
    "vector_instructions": "Vector instructions",
    "compiler": "Compiler",
    "cflags": "Flags",
    "python_version": "Python",
    "timing_method": "Timing method",
    "testbed_version": "card-testbed",
    "numpy_version": "NumPy",
    "platform": "System",
    "cpu_count": "Cores",
    "cffi_version": "cffi",
    "pluggy_version": "pluggy",
    "perf_version": "pyperf",
    "effort": "Effort",
    "run_date": "Date",
    "seed": "Seed",
    "check_seed": "Seed of the check",
}
# A value of these says what it is without its title.
_SPEAK_FOR_THEMSELVES = ("cpu_model_name", "vector_instructions", "compiler", "cflags", "run_date")
# A run's name has these if they differ, even if it would be told apart without them.
_CAUSES, _MOST_CAUSES = ("commit", "cpu_model_name", "compiler", "cflags", "python_version"), 2
NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Run(Results):
    """`letter` is A, B, C and so on. `label` is its name in a report, or empty for a lone run."""

    letter: str
    label: str

    @classmethod
    def each_of(cls, results: Sequence[Results]) -> list["Run"]:
        letters = [ascii_uppercase[n % 26] * (1 + n // 26) for n in range(len(results))]
        named = zip(results, letters, _labels(results), strict=True)
        return [cls(**vars(each), letter=letter, label=label) for each, letter, label in named]

    def tagged(self, name: str) -> str:
        return f"{name} ({self.label})" if self.label else name

    @cached_property
    def contests(self) -> list["Contest"]:
        """Suites keep their order, and each begins with its default variant."""
        found: dict[tuple[str, str], Contest] = {}
        members: list[Workload | CheckResult] = [*self.workloads, *self.checks]
        for each in sorted(members, key=lambda each: bool(each.named_variant)):
            key = each.suite, each.variant
            found.setdefault(key, Contest(self, *key, each.named_variant))
        timings = defaultdict[tuple[str, str, str], list[Timing]](list)
        for timing in self.timings:
            timings[timing.suite, timing.variant, timing.workload].append(timing)
        for workload in self.workloads:
            if its := timings[workload.suite, workload.variant, workload.name]:
                found[workload.suite, workload.variant].standings.append(Standings(workload, its))
        footprints = {each.label: each for each in self.footprints}
        for check in self.checks:
            contest = found[check.suite, check.variant]
            contest.checks.append(check)
            if check.label in footprints:
                contest.footprints[check.name] = footprints[check.label]
        suites = list(dict.fromkeys(each.suite for each in members))
        return sorted(found.values(), key=lambda contest: suites.index(contest.suite))


@dataclass(eq=False)
class Contest:
    """What a run has of one suite in one variant. A plugin that cannot be loaded has no suite."""

    run: Run
    suite: str
    variant: str
    named_variant: str
    checks: list[CheckResult] = field(default_factory=list)
    #: One for each workload that has a time.
    standings: list[Standings] = field(default_factory=list)
    #: By the entrant's name.
    footprints: dict[str, Footprint] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """Such as `poker, omaha`."""
        return self.run.tagged(", ".join(filter(None, (self.suite, self.variant))))

    @property
    def facets(self) -> Facets:
        """A game that has no variants is chosen by its own name."""
        return {"variant": [self.variant or self.suite]} if self.suite else {}

    @cached_property
    def check_of(self) -> dict[str, CheckResult]:
        """By the entrant's name. A baseline has none. Of two namesakes, the second has failed."""
        return {check.name: check for check in reversed(self.checks)}


def facts_of(results: Results) -> dict[str, str]:
    """Its environment, with the commits of the plugins that were not named by a revision."""
    commits = [c.commit for c in results.checks if c.commit and "@" not in c.name]
    if not commits:
        return results.environment
    ids = some_of(list(dict.fromkeys(each.short_id for each in commits)), 2)
    has_changes = any(each.has_changes for each in commits)
    return results.environment | {"commit": f"{ids} with changes" if has_changes else ids}


def _labels(results: Sequence[Results]) -> list[str]:
    """From the first facts that tell the runs apart, and failing that from their order."""
    if not results[1:]:
        return [""]
    facts, labels = [*map(facts_of, results)], [tuple[str, ...]() for _ in results]
    for key, title in FACTS.items():
        if not all(key in each for each in facts):  # an older release did not record it
            continue
        words = [each[key] for each in facts]
        if key == "compiler" and len({*map(_name_and_version, words)}) == len({*words}):
            words = [*map(_name_and_version, words)]
        if key not in _SPEAK_FOR_THEMSELVES:
            words = [f"{title} {word}" for word in words]
        longer = [(*label, word) for label, word in zip(labels, words, strict=True)]
        is_a_cause = key in _CAUSES and len(set(words)) > 1 and len(labels[0]) < _MOST_CAUSES
        if is_a_cause or len(set(longer)) > len(set(labels)):
            labels = longer
    if len(set(labels)) < len(labels):
        labels = [(*label, f"run {number}") for number, label in enumerate(labels, start=1)]
    return [", ".join(label) for label in labels]


def _name_and_version(compiler: str) -> str:
    """`cc 12.2.0` for `cc (Debian 12.2.0-14) 12.2.0`, and `clang 14.0.6` likewise."""
    found = re.search(r"(\S+) (?:\(.*?\)|version) ([\d.]+)", compiler)
    return " ".join(found.groups()) if found else compiler
