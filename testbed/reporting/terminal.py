"""What a terminal shows of results, and of a comparison."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from testbed.reporting.cells import description
from testbed.reporting.document import Table, TextBlock, Verbatim, as_text
from testbed.reporting.history import history_blocks
from testbed.reporting.runs import Run
from testbed.reporting.standings import Standings, speed, unranked_notes
from testbed.reporting.verdicts import checks_text
from testbed.results.comparing import Change, Comparison
from testbed.results.file import Results
from testbed.results.records import Timing
from testbed.util.text import counted, duration, listing, one_line, some_of, three_digits

_MARKS = "b: in batches   s: a sample   =: within noise of another entrant   n: not ranked"
_RATIOS = "times as long"
_KEY = f"{_RATIOS}: as the fastest, with a 95% interval"


def results_text(results: Sequence[Results]) -> str:
    return as_text(block for run in Run.each_of(results) for block in _run(run))


def comparison_text(comparison: Comparison) -> str:
    rows = [
        [
            _subject(change, is_race=bool(comparison.checks)),
            duration(change.old_seconds),
            duration(change.new_seconds),
            _ratio(change.ratio),
            " to ".join(map(_ratio, change.interval)),
            "SLOWER" if change.verdict == "slower" else change.verdict,
        ]
        for change in comparison.changes
    ]
    blocks, lines = list[TextBlock](), list[str]()
    if comparison.checks:
        blocks.append(Verbatim(checks_text(comparison.checks)))
    else:
        lines.append(f"Ratios allow for a drift of {comparison.drift - 1:+.0%} in the baselines.")
        if failing := comparison.newly_failing:
            lines.append(f"Passed before and FAILED now: {listing(failing)}.")
    if rows:
        head = ["benchmark", "old", "new", "new/old", "95% interval", "verdict"]
        blocks.append(Table(head, rows, numeric=[1, 2, 3, 4]))
    names_by_reason = defaultdict[str, list[str]](list)
    for name, why in comparison.not_compared.items():
        names_by_reason[why].append(name)
    lines += [f"Not compared: {some_of(names)}; {why}." for why, names in names_by_reason.items()]
    return as_text([*blocks, _lines([*lines, _conclusion(comparison)])])


def _subject(change: Change, *, is_race: bool) -> str:
    """In a race, a row is of two entrants, and so has neither's name."""
    parts = ("" if is_race else change.name, change.named_variant, change.workload)
    return "/".join(filter(None, parts))


def _conclusion(comparison: Comparison) -> str:
    verdicts, margin = {c.verdict for c in comparison.changes}, f"{100 * comparison.margin:g}%"
    if comparison.newly_failing or "slower" in verdicts:
        return "There is a regression."
    if "unsure" in verdicts:
        doubt = f"It is unsure whether the change is within {margin}."
        if comparison.regressed:
            doubt = f"It is unsure, but an estimate over {margin} slower counts as a regression."
        if comparison.checks:
            return f"{doubt} With --rigorous, the race goes on for longer."
        return f"{doubt} For a sure verdict, give the two plugins to `testbed compare`."
    if not comparison.changes:
        return "No speeds were compared."
    if comparison.not_compared:
        return "What was compared did not regress, but not everything was compared."
    return "There is no regression."


def _run(run: Run) -> Iterator[TextBlock]:
    if run.label:
        yield f"Run {run.letter}: {run.label}"
    yield Verbatim(checks_text(run.checks))
    for contest in run.contests:
        for item in dict.fromkeys(each.workload.item for each in contest.standings):
            yield from _tables([each for each in contest.standings if each.workload.item == item])
    yield from history_blocks(run)
    yield Verbatim(f"{_MARKS}\n{_KEY}")
    names = dict.fromkeys(t.name for t in sorted(run.timings, key=lambda timing: timing.baseline))
    checks = {check.name: check for check in reversed(run.checks)}
    yield Table(["entrant", "what it is"], [[n, description(checks.get(n))] for n in names])


def _tables(columns: Sequence[Standings]) -> Iterator[TextBlock]:
    """Speeds side by side, and then the quality on each workload that has one."""
    cells = [{timing.name: _cell(timing, each) for timing in each.timings} for each in columns]
    baseline = {timing.name: timing.baseline for each in columns for timing in each.timings}
    rows = [
        [f"{name} (baseline)" if baseline[name] else name, *(each.get(name, "") for each in cells)]
        for name in sorted(baseline, key=baseline.__getitem__)
    ]
    variant, unit = columns[0].workload.named_variant, f"{columns[0].workload.item}s a second"
    corner = f"{variant}: {unit}" if variant else unit
    yield Table.of_figures([corner, *(each.workload.name for each in columns)], rows)
    if contested := [each for each in columns if each.ranked[1:]]:
        yield _against_the_fastest(contested)
    if notes := unranked_notes(columns):
        yield _lines(notes)
    for standings in columns:
        for judging in standings.judgings():
            figures, workload = judging.columns(), standings.workload
            by_entrant = zip((t.name for t, _ in judging.qualities), *figures.values(), strict=True)
            corner = f"{workload.name}, {counted(judging.cases, workload.item)}"
            yield Table.of_figures([corner, *figures], list(by_entrant))


def _against_the_fastest(columns: Sequence[Standings]) -> Table:
    def cell(timing: Timing, fastest: Timing) -> str:
        if timing is fastest or not (ratio := timing.ratio_to(fastest)):
            return "fastest" if timing is fastest else ""
        return f"{three_digits(ratio.value)} ({three_digits(ratio.low)}-{three_digits(ratio.high)})"

    cells = [{t.name: cell(t, each.ranked[0]) for t in each.ranked} for each in columns]
    names = dict.fromkeys(name for each in cells for name in each)
    rows = [[name, *(each.get(name, "") for each in cells)] for name in names]
    return Table.of_figures([_RATIOS, *(each.workload.name for each in columns)], rows)


def _ratio(number: float) -> str:
    return f"{number:.3f}" if 0.1 <= number < 10 else three_digits(number)


def _cell(timing: Timing, standings: Standings) -> str:
    tied, unranked = standings.ties(timing)[1:], standings.unranked_reason(timing)
    applies = {"b": timing.batch, "s": not timing.complete, "=": tied, "n": unranked}
    marks = "".join(mark for mark in applies if applies[mark])
    return f"({marks}) {speed(timing)}" if marks else speed(timing)


def _lines(sentences: Sequence[str]) -> Verbatim:
    return Verbatim("\n".join(map(one_line, sentences)))
