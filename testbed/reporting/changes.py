"""For a maintainer: what changed between runs, or along a range of commits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from testbed.reporting import cells
from testbed.reporting.contests import chart_file
from testbed.reporting.document import Block, Cell, Chart, Fold, Point, Section, Table
from testbed.reporting.failures import failure_folds
from testbed.reporting.history import History, histories
from testbed.reporting.runs import FACTS, NOT_RECORDED, Contest, Run, facts_of
from testbed.results.comparing import MARGIN_BETWEEN_RUNS, Change, compare_runs
from testbed.results.records import Timing
from testbed.util.errors import InputError
from testbed.util.text import counted, listing, rate, three_digits

# In the order in which a maintainer wants to see them.
_VERDICTS = {"slower": "▼ SLOWER", "faster": "▲ faster", "unsure": "unsure", "same": "same"}


def between_runs(runs: Sequence[Run]) -> Section:
    """Each later run is set beside the first."""
    first, *later = runs
    blocks: list[Block] = []
    for run in later:
        compared = [
            *_verdicts_that_changed(first, run),
            *_speeds(first, run),
            *_quality(first, run),
        ]
        blocks.append(Section(f"{first.label} → {run.label}", compared))
    facts = [facts_of(run) for run in runs]
    rows = [
        [title, *(each.get(key, NOT_RECORDED) for each in facts)] for key, title in FACTS.items()
    ]
    if differing := [row for row in rows if len(set(row[1:])) > 1]:
        table = Table(["Fact", *(run.label for run in runs)], differing)
        blocks.append(Fold("All that differs between the runs", [table]))
    return Section("What changed", blocks)


def _entrant(contest: Contest, name: str, workload: str = "") -> Cell:
    cell = cells.entrant_cell(contest, name)
    facets = {**cell.facets, **contest.facets, **({"workload": [workload]} if workload else {})}
    return replace(cell, text=contest.check_of[name].label, facets=facets)


def _verdicts_that_changed(old: Run, new: Run) -> Iterator[Table]:
    """A new entrant that fails counts too: it may be an old one that can no longer be loaded."""
    before, rows = {check.label: check for check in reversed(old.checks)}, list[list[str | Cell]]()
    for contest in new.contests:
        for check in reversed(contest.check_of.values()):
            earlier = before.get(check.label)
            if check.passed != (earlier.passed if earlier else True):
                was = cells.verdict_cell(earlier) if earlier else "not entered"
                rows.append([_entrant(contest, check.name), was, cells.verdict_cell(check)])
    if rows:
        yield Table(["Entrant", old.label, new.label], rows)


def _speeds(old: Run, new: Run) -> Iterator[Block]:
    """By the rules of `testbed compare`."""
    try:
        comparison = compare_runs(old, new, MARGIN_BETWEEN_RUNS)
    except InputError as error:
        yield f"Nothing can be compared: {error}."
        return
    changes = {f"{each.label}/{each.workload}": each for each in comparison.changes}
    before, rows = {timing.benchmark: timing for timing in old.timings}, []
    for contest in new.contests:
        for standings in contest.standings:
            work = Cell(standings.workload.name, f"{standings.workload.item}s a second")
            for timing in (each for each in standings.timings if not each.baseline):
                if earlier := before.get(timing.benchmark):
                    change = changes.get(timing.benchmark)
                    why_not = comparison.not_compared.get(timing.benchmark, "")
                    entrant = _entrant(contest, timing.name, timing.workload)
                    rows.append([entrant, work, *_side_by_side(earlier, timing, change, why_not)])
    verdicts = [each.verdict for each in comparison.changes]
    counts = [f"{verdicts.count(each):,} {each}" for each in _VERDICTS if each in verdicts]
    if counts:
        yield f"Of {counted(len(verdicts), 'speed')}: {listing(counts)}."
    if rows:
        rows.sort(key=lambda row: row[-1].order or 0)
        head = ["Entrant", "Workload", old.label, new.label, "Times as long", "Verdict"]
        yield Table(head, rows, numeric=[2, 3, 4]).without_empty_columns()
        yield (
            f"A change of under {comparison.margin:.0%} counts as the same. Unsure means that the "
            "95% interval, under the ratio, allows more than one verdict. Where the baselines show "
            "that the machine itself changed speed, that drift is divided out of the ratio."
        )
    yield from (f"Note: {warning}." for warning in comparison.warnings)


def _side_by_side(old: Timing, new: Timing, change: Change | None, why_not: str) -> list[Cell]:
    speeds = [cells.speed_cell(each, cells.batch_mark(each)) for each in (old, new)]
    if why_not or not change:
        return [*speeds, Cell(""), Cell("not compared", why_not, order=len(_VERDICTS))]
    if not (old.at_random or old.items == new.items):
        shared = f"on the cases that both ran: {rate(1 / change.old_seconds)}, and then "
        why_not = shared + rate(1 / change.new_seconds)
    interval = " to ".join(map(three_digits, change.interval))
    if abs((measured := change.new_seconds / change.old_seconds) / change.ratio - 1) > 0.01:
        interval += f"; {three_digits(measured)} before drift"
    verdict = Cell(_VERDICTS[change.verdict], why_not, order=[*_VERDICTS].index(change.verdict))
    if change.verdict in ("slower", "faster"):
        verdict = replace(verdict, style="failed" if change.verdict == "slower" else "best")
    return [*speeds, Cell(three_digits(change.ratio), interval, order=change.ratio), verdict]


def _quality(old: Run, new: Run) -> Iterator[Table]:
    """The figures that differ, on the most cases on which both runs judged the entrant."""
    before, rows = {t.benchmark: t.quality.by_cases for t in old.timings if t.quality}, []
    for contest in new.contests:
        for timing in (each for standings in contest.standings for each in standings.timings):
            was, now = before.get(timing.benchmark, {}), timing.quality
            if not now or not (shared := was.keys() & now.by_cases.keys()):
                continue
            texts = {figure.title: figure.text for figure in was[max(shared)].figures}
            for figure in now.by_cases[max(shared)].figures:
                if (earlier := texts.get(figure.title, "")) != figure.text:
                    what = Cell(figure.title, f"{timing.workload}, {counted(max(shared), 'case')}")
                    entrant = _entrant(contest, timing.name, timing.workload)
                    rows.append([entrant, what, Cell(earlier), Cell(figure.text)])
    if rows:
        yield Table(["Entrant", "Quality", old.label, new.label], rows, numeric=[2, 3])


def along_commits(runs: Sequence[Run]) -> Section:
    blocks: list[Block] = []
    for run in runs:
        contest_of = {check.label: contest for contest in run.contests for check in contest.checks}
        for history in histories(run.checks, run.timings):
            versions = [(contest_of[each.check.label], each.check) for each in history.versions]
            contest = max((contest for contest, _ in versions), key=lambda c: bool(c.suite))
            table = history.table()
            units = {e.workload.name: f"{e.workload.item}s a second" for e in contest.standings}
            speeds = [Cell(name, units[name]) for name in history.workloads]
            table = replace(table, head=["Commit", "Subject", "Verdict", *speeds])
            every_speed = f"Every speed of {run.tagged(history.name)}"
            parts: list[Block] = [
                " ".join([*history.sentences(), *_on_the_latest(history)]),
                *_charts(contest, history, len(blocks) + 1),
                *failure_folds([entry for entry in versions if not entry[1].passed]),
                Fold(every_speed, [table], is_open=not history.workloads),
            ]
            blocks.append(Section(run.tagged(history.name), parts, contest.facets))
    return Section("History", blocks)


def _on_the_latest(history: History) -> Iterator[str]:
    if history.first_wrong and (latest := history.versions[-1]) is not history.first_wrong:
        outcome = "passes again" if latest.check.passed else "still fails"
        yield f"The latest commit, {latest.commit.short_id}, {outcome}."


def _charts(contest: Contest, history: History, number: int) -> Iterator[Chart]:
    """On the first workload, and on any other on which a commit is slower."""
    items = {each.workload.name: each.workload.item for each in contest.standings}
    for place, workload in enumerate(history.workloads, start=1):
        slowdown, points = history.first_slower(workload), []
        if place > 1 and not slowdown:
            continue
        for version in history.versions:
            label = Cell(
                version.commit.short_id,
                version.commit.subject,
                facets=cells.facets_of(version.check),
            )
            if version is history.first_wrong or (slowdown and slowdown.version is version):
                mark = "✗ first wrong" if version.is_wrong else "▼ first slower"
                label = replace(label, text=f"{label.text} {mark}", style="failed")
            if timing := version.timings.get(workload):
                figure = cells.speed_cell(timing, cells.batch_mark(timing))
            else:
                outcome = "not timed" if version.check.passed else version.outcome
                figure = Cell(outcome, style="failed" if version.is_wrong else "")
            points.append(Point(label, figure, cells.speeds(timing) if timing else None))
        caption = (
            f"{items[workload].capitalize()}s a second on {workload}, oldest commit first, with "
            "95% intervals. The commits ran side by side and are compared in pairs, so two may "
            "differ though their intervals overlap."
        )
        file = chart_file(contest, f"history-{number}-{place}")
        yield Chart(file, caption, points, {"workload": [workload]})
