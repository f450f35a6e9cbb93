"""How an entrant, its verdict, its speed and its costs read, wherever a report shows them."""

from typing import NamedTuple

from testbed.model.findings import CheckResult
from testbed.model.suite import Workload
from testbed.reporting.document import Cell, Facets
from testbed.reporting.runs import Contest
from testbed.reporting.standings import speed
from testbed.reporting.verdicts import verdict_with_coverage
from testbed.results.noise import Estimate
from testbed.results.records import MOST_WAITING, Timing
from testbed.util.text import duration, megabytes, rate, three_digits

COSTS = ("Start-up", "Memory", "To install")

# A wider interval is too lopsided to be given as "plus or minus".
_WIDEST_PLUS_OR_MINUS = 0.25


def description(check: CheckResult | None) -> str:
    """Such as `Bit operations on suit masks (C)`. A baseline has no check."""
    if not check:
        return "A baseline: the cost of calling hooks that do no work"
    summary, language = (check.details.get(key, "") for key in ("summary", "language"))
    if runtime := check.details.get("runtime"):
        language = runtime if language in runtime.split() else f"{language}, {runtime}"
    return f"{summary} ({language})" if summary and language else summary or language


def called_from(check: CheckResult) -> str:
    """The language of the loop that timed it. Python calls all but a header and a program."""
    has_own_loop = "compiler" in check.details or "runtime" in check.details
    return check.details.get("language", "") if has_own_loop else "Python"


class Way(NamedTuple):
    """A way to call an entrant."""

    language: str
    batch: bool

    @classmethod
    def of(cls, contest: Contest, workload: Workload, timing: Timing) -> "Way":
        return cls(workload.called_from or called_from(contest.check_of[timing.name]), timing.batch)

    def in_words(self, item: str) -> str:
        many = f"arrays of {item}s" if self.language == "Python" else "in batches"
        return f"From {self.language}, {many if self.batch else f'one {item} at a time'}"


def facets_of(check: CheckResult | None) -> Facets:
    """A solver in C that Python calls is of both languages. What is proved has also passed."""
    if not check:
        return {"language": [], "verdict": []}
    languages = dict.fromkeys((called_from(check), check.details.get("language", "")))
    verdicts = ["passed", "proved"] if check.verdict == "proved" else [check.verdict]
    if not check.suite:  # it could not be loaded, so its language is not known
        return {"verdict": verdicts}
    return {"language": list(filter(None, languages)), "verdict": verdicts}


def entrant_cell(contest: Contest, name: str) -> Cell:
    check, is_own = contest.check_of.get(name), name in contest.run.own_entrants
    return Cell(name, description(check), style="own" if is_own else "", facets=facets_of(check))


def verdict_cell(check: CheckResult) -> Cell:
    """With how much was checked."""
    verdict, _, evidence = verdict_with_coverage(check).partition(" ")
    if check.passed:
        return Cell(f"✓ {verdict}", evidence)
    return Cell("✗ FAILED", evidence, style="failed")


def speed_cell(timing: Timing, *notes: str, is_best: bool = False) -> Cell:
    """The speed with its 95% interval, and the `notes` with whatever else limits its meaning."""
    slowest, value, fastest = speeds(timing)
    text, words = speed(timing), [*notes]
    if (reach := max(fastest / value - 1, 1 - slowest / value)) <= _WIDEST_PLUS_OR_MINUS:
        text += f" ±{max(reach, 0.01):.0%}"
    else:
        words.insert(0, f"{rate(slowest)} to {rate(fastest)}")
    words.append(sample_mark(timing))
    if timing.waiting_share > MOST_WAITING:
        words.append(f"waiting {timing.waiting_share:.0%} of the time")
    note = ", ".join(filter(None, words))
    return Cell(text, note, style="best" if is_best else "", order=value)


def speeds(timing: Timing) -> tuple[float, float, float]:
    shortest, longest = timing.interval
    return 1 / longest, 1 / timing.seconds, 1 / shortest


def sample_mark(timing: Timing) -> str:
    return "" if timing.complete else f"sample of {timing.items:,}"


def batch_mark(timing: Timing) -> str:
    return "in batches" if timing.batch else ""


def times(ratio: Estimate) -> str:
    """`2.50 (2.41 to 2.62) times`."""
    low, value, high = map(three_digits, ratio)
    return f"{value} ({low} to {high}) times"


def cost_cells(contest: Contest, name: str) -> list[str | Cell]:
    """Under the titles `COSTS`. Only some suites measure start-up and memory."""
    installation = contest.check_of[name].details.get("installation", "")
    if not (cost := contest.footprints.get(name)):
        return ["", "", installation]
    # Less of a difference is noise, and not the work of building tables.
    is_slower_cold = cost.cold_seconds > 1.5 * cost.cached_seconds + 0.02
    first = f"{duration(cost.cold_seconds)} the first time" if is_slower_cold else ""
    return [
        Cell(duration(cost.cached_seconds), first, order=cost.cached_seconds),
        Cell(megabytes(cost.memory_bytes), order=cost.memory_bytes),
        installation,
    ]
