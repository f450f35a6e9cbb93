"""For a reader who is choosing: which entrant to use, by variant and by the way to call it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from testbed.reporting import cells
from testbed.reporting.cells import Way
from testbed.reporting.document import Block, Cell, Fold, Section, Table
from testbed.reporting.history import histories
from testbed.reporting.runs import Contest, Run
from testbed.reporting.standings import Standings, speed
from testbed.results.records import Timing
from testbed.util.text import counted, some_of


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
    """The workloads that have a question to head their advice; or if none has, the first.

    Of a history, only the latest commit can be advised.
    """
    earlier = {v.check.name for each in histories(contest.checks) for v in each.versions[:-1]}
    current = (
        each.among(t for t in each.timings if t.name not in earlier) if earlier else each
        for each in contest.standings
    )
    contested = [each for each in current if each.ranked]
    return [each for each in contested if each.workload.question] or contested[:1]


def _by_way(contest: Contest, standings: Standings) -> dict[Way, Standings]:
    """Python comes first. Entrants that all ran only a sample can be ranked among themselves."""
    groups = defaultdict[Way, list[Timing]](list)
    for timing in standings.timings:
        if not (timing.baseline or timing.unranked_reason):
            groups[Way.of(contest, standings.workload, timing)].append(timing)
    return {way: standings.among(groups[way]) for way in sorted(groups, key=_python_first)}


def _python_first(way: Way) -> tuple[bool, Way]:
    return way.language != "Python", way


def _headings(ways: Sequence[Way], contest: Contest, item: str) -> list[Cell]:
    """Only poker measures start-up, and only there is "one at a time" a choice that users have."""
    has_a_choice = contest.footprints or set(ways) != {Way("Python", batch=False)}
    return [
        Cell(
            way.in_words(item) if has_a_choice else "From Python",
            facets={"language": [way.language]},
        )
        for way in ways
    ]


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
    if len(leaders) < len(folds):
        return

    def leader(contest: Contest, way: Way) -> str | Cell:
        if not (rivals := leaders[contest].get(way)):
            return "none was timed this way"
        best = rivals.ranked[0]
        tie = "in a tie" if rivals.ties(best)[1:] else ""
        marks = filter(None, (cells.sample_mark(best), tie))
        note = "; ".join([cells.description(contest.check_of[best.name]), *marks])
        return Cell(f"{best.name}: {speed(best)}", note, order=1 / best.seconds)

    head = [Cell("Variant"), *_headings(ways, first, workload.item)]
    rows = [
        [Cell(c.variant, link=folds[c].title, facets=c.facets), *(leader(c, way) for way in ways)]
        for c in leaders
    ]
    caption = (
        f"The fastest in each variant, in {workload.item}s a second on one core. "
        f"{workload.summary} Each variant below says more, such as what to install."
    )
    facets = {"workload": [workload.name], "verdict": ["passed"]}
    yield Table(head, rows, caption=caption, facets=facets)


def _in_one_variant(contest: Contest) -> Fold | None:
    tables = [_table(contest, standings) for standings in _questions(contest)]
    return Fold(f"For {contest.title}", tables, contest.facets) if tables else None


def _table(contest: Contest, standings: Standings) -> Table:
    workload, ways = standings.workload, _by_way(contest, standings)
    rows = [*_best_player(contest, standings)]
    if any(standings.judgings()):
        rows.append(_fastest(contest, Cell("The fastest"), standings))
    else:
        headings = _headings(list(ways), contest, workload.item)
        rows += [_fastest(contest, *each) for each in zip(headings, ways.values(), strict=True)]
    unit = f"{workload.item.capitalize()}s a second"
    head = ["Need", "Use", unit, "Against the next best", *cells.COSTS]
    caption = f"{workload.question or 'Speed'} (the workload {workload.name}). {workload.summary}"
    table = Table(head, rows, [2, 4, 5], caption, {"workload": [workload.name]})
    return table.without_empty_columns()


def _best_player(contest: Contest, standings: Standings) -> Iterator[list[str | Cell]]:
    """Among those judged on the most cases; and any that does better on the sample that it ran."""
    sound = standings.among(t for t in standings.timings if not t.unranked_reason)
    earlier: set[str] = set()
    for judging in (judgings := [*sound.judgings()]):
        (best, quality), *others = judging.qualities
        cases = counted(judging.cases, standings.workload.item)
        pairs = zip(quality.figures, others[0][1].figures, strict=False) if others else ()
        gap = next(((ours, theirs) for ours, theirs in pairs if ours.text != theirs.text), None)
        if gap and best.name not in earlier:
            rival, (ours, theirs) = others[0][0], gap
            text = f"{ours.title}: {ours.text}, against {theirs.text} for {rival.name}, on {cases}"
            lead = Cell(text, cells.description(contest.check_of[rival.name]))
            is_sample = judging is not judgings[0]
            yield _row(contest, Cell(f"The best play{', on a sample' * is_sample}"), best, lead)
        if others:
            earlier |= {timing.name for timing, _ in judging.qualities}


def _fastest(contest: Contest, need: Cell, rivals: Standings) -> list[str | Cell]:
    best, *others = rivals.ranked
    lead = Cell("no other was timed this way")
    if tied := rivals.ties(best)[1:]:
        about = cells.description(contest.check_of[tied[0].name]) if not tied[1:] else ""
        lead = Cell(f"a tie with {some_of([each.name for each in tied], 3)}", about)
    elif others and (ratio := others[0].ratio_to(best)):
        about = cells.description(contest.check_of[others[0].name])
        lead = Cell(f"{cells.times(ratio)} as fast as {others[0].name}", about)
    elif rivals.timings[1:]:
        lead = Cell("the others ran only a sample, which is other work")
    return _row(contest, need, best, lead)


def _row(contest: Contest, need: Cell, timing: Timing, lead: Cell) -> list[str | Cell]:
    entrant = replace(cells.entrant_cell(contest, timing.name), style="best")
    chosen = [entrant, cells.speed_cell(timing), lead, *cells.cost_cells(contest, timing.name)]
    return [replace(need, facets={**entrant.facets, **need.facets}), *chosen]
