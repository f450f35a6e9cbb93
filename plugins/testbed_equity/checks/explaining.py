"""The words of a finding, and of what a check covered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from testbed.games import Fault, Finding, counted
from testbed_equity.calculators import plain
from testbed_equity.checks.cases import Case
from testbed_equity.checks.mistakes import MISTAKES

_MOST_CASES_TO_EXPLAIN = 2_000_000


@dataclass
class Covered:
    """The topic of each matchup that a calculator has counted or sampled, or has declined to."""

    done: str
    answered: list[str] = field(default_factory=list)
    declined: list[str] = field(default_factory=list)
    trials: int = 0
    has_intervals: bool = False

    def __str__(self) -> str:
        """`counted 40 of 55 (left out: weights)`."""
        words = f"{self.done} {len(self.answered):,}"
        if self.declined:
            words += f" of {len(self.answered) + len(self.declined):,}"
        if missed := [each for each in dict.fromkeys(self.declined) if each not in self.answered]:
            words += f" (left out: {', '.join(missed)})"
        if self.trials:
            words += f" in {counted(self.trials, 'trial')}"
        return f"{words}, with intervals" if self.has_intervals else words


def fault(kind: str, case: Case, what: str, explanation: str = "") -> Fault:
    asked = case.matchup.in_words
    after = f", when asked just after {case.earlier.in_words}" if case.earlier else ""
    message = f"For {asked}{after}, {what}.{explanation}"
    return Fault(Finding(kind, message, group=case.topic, example=asked))


def explanation(case: Case, equities: Sequence[float], tolerance: float) -> str:
    """A sentence that names the mistake that leads to these equities, if a common one does."""
    for words, theirs in _mistaken_equities(case):
        if all(abs(a - b) <= tolerance for a, b in zip(equities, theirs, strict=False)):
            return f" That is what comes of {words}."
    return ""


def _mistaken_equities(case: Case) -> Iterator[tuple[str, Sequence[float]]]:
    truth = case.truth
    if case.earlier and case.mistaken is not None:
        yield "remembering the earlier answer", [case.mistaken]
    if truth.cases and truth.wins and truth.ties and any(truth.ties):
        for words, part in (("a loss", 0), ("half the pot", 0.5), ("the whole pot", 1)):
            counts = zip(truth.wins, truth.ties, strict=True)
            yield f"counting a tie as {words}", [(w + part * t) / truth.cases for w, t in counts]
    is_small = case.matchup.most_cases <= _MOST_CASES_TO_EXPLAIN
    for words, mistake in MISTAKES.items() if is_small else ():
        other = mistake(case.matchup)
        if other != case.matchup and other.most_cases <= _MOST_CASES_TO_EXPLAIN:
            yield words, plain.plugin.equity_count(other).equities
