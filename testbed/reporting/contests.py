"""All that a run found in one variant of a suite: speeds, quality, verdicts and costs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from testbed.reporting import cells
from testbed.reporting.document import Block, Cell, Chart, Facets, Fold, Point, Section, Table
from testbed.reporting.runs import Contest, Run
from testbed.reporting.standings import Standings, unranked_notes
from testbed.reporting.verdicts import agreements, commit_in_words, notes
from testbed.results.records import Timing
from testbed.util.text import counted, some_of, three_digits

_MOST_POINTS, _LEADERS = 16, 8
# More columns than this do not fit across a page.
_MOST_WORKLOADS = 7


def all_results(runs: Sequence[Run]) -> Section:
    """The first contest is open, or else the first that has one of the user's entrants."""
    contests = [each for run in runs for each in run.contests if each.suite]
    own = [c for c in contests if c.check_of.keys() & {*c.run.own_entrants}]
    opened = (own or contests)[:1]
    folds = [
        Fold(f"Results of {each.title}", [*_blocks(each)], _facets(each), is_open=each in opened)
        for each in contests
    ]
    return Section("All results", folds)


def _facets(contest: Contest) -> Facets:
    return {**contest.facets, "workload": [each.workload.name for each in contest.standings]}


def chart_file(contest: Contest, name: str) -> str:
    run = contest.run.letter if contest.run.label else ""
    stem = "-".join(filter(None, (contest.suite, contest.named_variant, name)))
    safe = re.sub(r"[^\w-]", "_", stem, flags=re.ASCII)[:80]
    return f"charts/{'-'.join(filter(None, (safe, run)))}.svg"


def _blocks(contest: Contest) -> Iterator[Block]:
    columns = sorted(contest.standings, key=lambda each: each.workload.scale or ())
    if contest.standings and contest.standings[0].ranked:
        yield _chart(contest, contest.standings[0])
    for start in range(0, len(columns), _MOST_WORKLOADS):
        yield _speeds(contest, columns[start : start + _MOST_WORKLOADS])
    yield from unranked_notes(columns)
    for standings in columns:
        yield from _quality(contest, standings)
    if contest.checks:
        yield _entrants(contest)
    yield from (*agreements(contest.checks), *notes(contest.checks))
    if columns:
        yield _workloads(columns)


def _chart(contest: Contest, standings: Standings) -> Chart:
    """If the entrants are many, it has the leaders, and then the user's own before any others."""
    ranked, workload, own = standings.ranked, standings.workload, contest.run.own_entrants
    by_claim = ranked[:_LEADERS] + sorted(ranked[_LEADERS:], key=lambda t: t.name not in own)
    kept = {timing.name for timing in by_claim[:_MOST_POINTS]}
    points = [
        Point(
            cells.entrant_cell(contest, each.name),
            cells.speed_cell(each, cells.batch_mark(each)),
            cells.speeds(each),
        )
        for each in ranked
        if each.name in kept
    ]
    some = f" It shows {len(kept)} of {len(ranked)} entrants." if len(kept) < len(ranked) else ""
    caption = (
        f"{workload.item.capitalize()}s a second on {workload.name}, in {contest.title}, with 95% "
        f"intervals. The scale is logarithmic.{some}"
    )
    return Chart(chart_file(contest, workload.name), caption, points, {"workload": [workload.name]})


def _speeds(contest: Contest, columns: Sequence[Standings]) -> Table:
    by_name = [{t.name: _speed(t, each) for t in each.timings} for each in columns]
    names = dict.fromkeys(name for each in by_name for name in each)
    rows = [
        [cells.entrant_cell(contest, name), *(each.get(name, "") for each in by_name)]
        for name in sorted(names, key=lambda name: name not in contest.check_of)
    ]
    head = [
        Cell(w.name, f"{w.item}s a second", facets={"workload": [w.name]})
        for w in (each.workload for each in columns)
    ]
    caption = (
        "Under each speed is its place, with = for a tie. Then comes its time as a multiple of the "
        "fastest's, on the cases that both ran. An entrant took no part where its cell is empty."
    )
    return Table(["Entrant", *head], rows, range(1, len(head) + 1), caption)


def _speed(timing: Timing, standings: Standings) -> Cell:
    place = standings.place(timing)
    is_best = place in ("1", "1=") and bool(standings.ranked[1:])
    if standings.ties(timing):
        place, fastest = f"place {place}", standings.ranked[0]
        if timing is not fastest and (ratio := fastest.speed_up(timing)):
            place += f", {three_digits(ratio)}\N{MULTIPLICATION SIGN} the time"
    return cells.speed_cell(timing, place, cells.batch_mark(timing), is_best=is_best)


def _quality(contest: Contest, standings: Standings) -> Iterator[Table]:
    workload, earlier = standings.workload, set[str]()
    for number, judging in enumerate(standings.judgings()):
        columns = judging.columns()
        rows = []
        for timing, quality in judging.qualities:
            figures = {f.title: Cell(f.text, order=f.value) for f in quality.figures}
            entrant = cells.entrant_cell(contest, timing.name)
            rows.append([entrant, *(figures.get(title, Cell("")) for title in columns)])
        cases = counted(judging.cases, workload.item)
        caption = f"Quality on the workload {workload.name}: the same {cases}, best first."
        if number:
            slow = [t.name for t, _ in judging.qualities if t.name not in earlier]
            caption = (
                f"Quality on a sample of {cases}, since {some_of(slow, 3)} did not run them all."
            )
        earlier |= {timing.name for timing, _ in judging.qualities}
        table = Table.of_figures(["Entrant", *columns], rows)
        yield replace(table, caption=caption, facets={"workload": [workload.name]})


def _entrants(contest: Contest) -> Table:
    rows = []
    for check in sorted(contest.checks, key=lambda check: check.passed):
        commit = Cell(commit_in_words(check.commit), check.commit.subject) if check.commit else ""
        *measured, installation = cells.cost_cells(contest, check.name)
        if packages := check.details.get("packages"):
            installation = Cell(str(installation), packages)
        entrant = cells.entrant_cell(contest, check.name)
        if check is not contest.check_of[check.name]:  # the second of two with one name
            entrant, measured = Cell(check.name, facets=cells.facets_of(check)), ["", ""]
        rows.append([entrant, cells.verdict_cell(check), *measured, installation, commit])
    head = ["Entrant", "Verdict", *cells.COSTS, "Commit"]
    return Table(
        head, rows, [2, 3], "What was checked, and what each costs."
    ).without_empty_columns()


def _workloads(columns: Sequence[Standings]) -> Table:
    rows = [
        [
            Cell(each.workload.name, facets={"workload": [each.workload.name]}),
            Cell(
                each.workload.summary,
                f"It has {counted(each.workload.size, each.workload.item)}, and was timed in "
                f"{counted(len(each.timings[0].rounds), 'round')}.",
            ),
        ]
        for each in columns
    ]
    return Table(["Workload", "What is timed"], rows)
