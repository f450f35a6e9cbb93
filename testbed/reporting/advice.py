"""For a reader who is choosing: which entrant to use, by variant and by the way to call it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from testbed.reporting import cells
from testbed.reporting.document import Block, Cell, Fold, Section, Table
from testbed.reporting.runs import Contest, Run
from testbed.reporting.standings import Standings, speed
from testbed.results.records import Timing
from testbed.util.text import counted, some_of


class _Way(NamedTuple):
    """A way to call an entrant."""

    language: str
    batch: bool

    def heading(self, item: str, *, says_how: bool) -> Cell:
        many = f"arrays of {item}s" if self.language == "Python" else "in batches"
        how = f", {many if self.batch else f'one {item} at a time'}" if says_how else ""
        return Cell(f"From {self.language}{how}", facets={"language": [self.language]})


def advice(runs: Sequence[Run]) -> Section:
    blocks: list[Block] = []
    for run in runs:
        for suite, contests in groupby(run.contests, lambda contest: contest.suite):
            folds = {each: fold for each in contests if (fold := _in_one_variant(each))}
            parts: list[Block] = [*_overview(folds)]
            if parts or len(folds) > 1:
                parts += [replace(fold, is_open=not parts) for fold in folds.values()]
                blocks.append(Section(run.tagged(f"For {suite}"), parts))
            else:
                blocks += [Section(fold.title, fold.blocks, fold.facets) for fold in folds.values()]
    if not blocks:
        any_passed = any(check.passed for run in runs for check in run.checks)
        blocks = [f"None: no entrant {'could be ranked' if any_passed else 'passed its check'}."]
    return Section("Which should I use?", blocks)


def _questions(contest: Contest) -> list[Standings]:
    """The workloads that stand for a need; or if none does, the first."""
    contested = [each for each in contest.standings if each.ranked]
    return [each for each in contested if each.workload.question] or contested[:1]


def _by_way(contest: Contest, standings: Standings) -> dict[_Way, Standings]:
    """Python comes first. A sample may be ranked among its like, though not among everyone."""
    groups = defaultdict[_Way, list[Timing]](list)
    for timing in standings.timings:
        if not (timing.baseline or timing.unranked_reason):
            groups[_Way(cells.called_from(contest.check_of[timing.name]), timing.batch)] += [timing]
    return {way: standings.among(groups[way]) for way in sorted(groups, key=_python_first)}


def _python_first(way: _Way) -> tuple[bool, _Way]:
    return way.language != "Python", way


def _says_how(ways: Sequence[_Way], contest: Contest) -> bool:
    """A game's solvers are all called alike, and may take many items in a call without a batch."""
    return bool(contest.footprints) or set(ways) != {_Way("Python", batch=False)}


def _overview(folds: dict[Contest, Fold]) -> Iterator[Table]:
    """Of a suite in several variants: the fastest in each, on the first workload that all have."""
    if len(folds) < 2:
        return
    first = next(iter(folds))
    workload = _questions(first)[0].workload
    leaders = {
        contest: _by_way(contest, standings)
        for contest in folds
        for standings in _questions(contest)
        if standings.workload.name == workload.name and not any(standings.judgings())
    }
    ways = sorted({way for each in leaders.values() for way in each}, key=_python_first)
    if not workload.question or len(leaders) < len(folds):
        return

    def leader(contest: Contest, way: _Way) -> str | Cell:
        if not (rivals := leaders[contest].get(way)):
            return "none was timed this way"
        best = rivals.ranked[0]
        tie = "in a tie" if rivals.ties(best)[1:] else ""
        marks = filter(None, (cells.sample_mark(best), tie))
        note = "; ".join([cells.description(contest.check_of[best.name]), *marks])
        return Cell(f"{best.name}: {speed(best)}", note, order=best.seconds)

    says_how = _says_how(ways, first)
    head = [Cell("Variant"), *(way.heading(workload.item, says_how=says_how) for way in ways)]
    rows = [
        [Cell(c.variant, link=folds[c].title, facets=c.facets), *(leader(c, way) for way in ways)]
        for c in leaders
    ]
    caption = (
        f"The fastest in each variant, in {workload.item}s a second on one core. "
        f"{workload.summary} Open a variant for its leads and costs."
    )
    facets = {"workload": [workload.name], "verdict": ["passed"]}
    yield Table(head, rows, caption=caption, facets=facets)


def _in_one_variant(contest: Contest) -> Fold | None:
    tables = [_table(contest, standings) for standings in _questions(contest)]
    return Fold(f"For {contest.title}", tables, contest.facets) if tables else None


def _table(contest: Contest, standings: Standings) -> Table:
    workload, ways = standings.workload, _by_way(contest, standings)
    rows = [*_best_player(contest, standings)]
    if rows or not workload.question:  # such a workload may call everyone from one language
        rows.append(_fastest(contest, Cell("The fastest"), standings))
    else:
        says_how = _says_how(list(ways), contest)
        for way, rivals in ways.items():
            rows.append(_fastest(contest, way.heading(workload.item, says_how=says_how), rivals))
    unit = f"{workload.item.capitalize()}s a second"
    head = ["Need", "Use", unit, "Lead", *cells.COSTS]
    caption = f"{workload.question or 'Speed'} (the workload {workload.name}). {workload.summary}"
    table = Table(head, rows, [2, 4, 5], caption, {"workload": [workload.name]})
    return table.without_empty_columns()


def _best_player(contest: Contest, standings: Standings) -> Iterator[list[str | Cell]]:
    """Among those judged on the most cases; and any that does better on the sample that it ran."""
    sound = standings.among(t for t in standings.timings if not t.unranked_reason)
    earlier: set[str] = set()
    for judging in sound.judgings():
        (best, quality), *others = judging.qualities
        is_ahead = any(theirs.figures != quality.figures for _, theirs in others[:1])
        if not earlier or (best.name not in earlier and is_ahead):
            figures = "; ".join(f"{figure.title}: {figure.text}" for figure in quality.figures)
            note = f"on {counted(judging.cases, standings.workload.item)}"
            for rival, theirs in others[:1]:
                note += f", on which {rival.name} has {'; '.join(f.text for f in theirs.figures)}"
            need = Cell("The best play, on a sample" if earlier else "The best play")
            yield _row(contest, need, best, Cell(figures, note))
        earlier |= {timing.name for timing, _ in judging.qualities}


def _fastest(contest: Contest, need: Cell, rivals: Standings) -> list[str | Cell]:
    best, *others = rivals.ranked
    lead = Cell("the only one")
    if tied := rivals.ties(best)[1:]:
        about = cells.description(contest.check_of[tied[0].name]) if not tied[1:] else ""
        lead = Cell(f"a tie with {some_of([each.name for each in tied], 3)}", about)
    elif others and (ratio := others[0].ratio_to(best)):
        about = cells.description(contest.check_of[others[0].name])
        lead = Cell(f"{cells.times(ratio)} as fast as {others[0].name}", about)
    elif rivals.timings[1:]:
        lead = Cell("the others did only a sample")
    return _row(contest, need, best, lead)


def _row(contest: Contest, need: Cell, timing: Timing, lead: Cell) -> list[str | Cell]:
    entrant = replace(cells.entrant_cell(contest, timing.name), style="best")
    chosen = [entrant, cells.speed_cell(timing), lead, *cells.cost_cells(contest, timing.name)]
    return [replace(need, facets=entrant.facets), *chosen]
