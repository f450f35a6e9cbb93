"""The check of a calculator: its exact tallies, and then its samples.

The true tallies are computed in a process where no entrant's code has run. An entrant may import
the plain calculator and replace a part of it, such as its evaluator. In that entrant's process the
reference would then be wrong in the same way as the entrant. It would be wrong for its rivals too,
since the entrants of one run share their references.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from testbed import Settings, games
from testbed.games import CheckResult, Finding, LoadedPlugin, counted, once_per_run
from testbed_equity.checks.cases import Case, cases_to_count, cases_to_sample
from testbed_equity.checks.changes import changed_cases
from testbed_equity.checks.counts import check_counts
from testbed_equity.checks.decisive import check_decisive
from testbed_equity.checks.draws import ONE_OUT, draws
from testbed_equity.checks.explaining import Covered
from testbed_equity.checks.samples import check_samples
from testbed_equity.checks.showdowns import showdowns

_MORE_TRIALS_IF_EXHAUSTIVE = 25

_SECONDS_BETWEEN_HEARTBEATS = 0.05


def check(calculator: LoadedPlugin, variant: str, settings: Settings) -> CheckResult:
    """No check can have every matchup, so `--exhaustive` only makes the samples larger."""
    seed, scale = settings.seed, _MORE_TRIALS_IF_EXHAUSTIVE if settings.depth == "exhaustive" else 1
    counts, samples = "count" in calculator.hooks, "sample" in calculator.hooks
    decisive, to_count, to_sample = cases_for(variant, seed, counts=counts, samples=samples)
    played = (calculator.info and calculator.info.variants) or [variant]
    decisive = [case for case in decisive if not case.earlier or case.earlier.variant in played]

    findings: list[Finding] = []
    answers: dict[str, str] = {}
    in_counts, in_samples = Covered("counted"), Covered("sampled")
    if counts:
        # Any count shows a missing card. Draws that were too large for the reference to count, as
        # with a random hand in Omaha, are for samplers alone.
        small = (case for case in decisive if case.topic != ONE_OUT and case.truth.cases)
        to_count = [*to_count, *small]
        findings += check_counts(calculator, to_count, in_counts, answers)
    if samples:
        findings += check_samples(calculator, to_sample, seed, scale, in_samples)
        findings += check_decisive(calculator, decisive, seed, scale, in_samples)
    if not (cases := len(in_counts.answered) + len(in_samples.answered)) and not findings:
        said = f"{calculator.name} answered no matchup of {variant}"
        findings = [Finding("no_answer", f"{said}. It needs equity_count or equity_sample.")]
    details = "; ".join(str(part) for part in (in_counts, in_samples) if part.answered)
    coverage = f"{counted(cases, 'matchup')}: {details}".removesuffix(": ")
    return CheckResult(cases, coverage, findings, answers=answers)


@once_per_run
def cases_for(variant: str, seed: int, *, counts: bool, samples: bool) -> list[list[Case]]:
    """The decisive cases, the others to count, and the others to sample."""
    games.doing("waiting for the reference's answers")
    with _staying_alive(), games.connect("equity", "equity.plain") as clean_process:
        return clean_process.call(_all_cases, variant, seed, counts, samples)


def _all_cases(
    _: LoadedPlugin, variant: str, seed: int, counts: bool, samples: bool
) -> list[list[Case]]:
    return [
        _decisive_cases(variant, seed),
        list(cases_to_count(variant, seed) if counts else ()),
        list(cases_to_sample(variant, seed) if samples else ()),
    ]


@once_per_run
def _decisive_cases(variant: str, seed: int) -> list[Case]:
    """The matchups that one rule or one card decides. Counts and samples both meet them."""
    return [*showdowns(variant, seed), *draws(variant, seed), *changed_cases(variant, seed)]


@contextmanager
def _staying_alive() -> Iterator[None]:
    """The wait is not the entrant's doing, and the other process has a time limit of its own."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(_SECONDS_BETWEEN_HEARTBEATS):
            games.alive()

    (thread := threading.Thread(target=beat)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
