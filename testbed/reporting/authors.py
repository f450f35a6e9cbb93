"""For an author: whether an entrant is right, why not, and where it stands."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from testbed.model.findings import CheckResult
from testbed.reporting import cells
from testbed.reporting.document import Cell, Section, Table
from testbed.reporting.failures import MOST_IN_FULL, failure_cell, failure_folds
from testbed.reporting.runs import Contest, Run
from testbed.reporting.standings import Standings
from testbed.results.records import Timing
from testbed.util.text import counted, listing

_Entry: TypeAlias = tuple[Contest, CheckResult]


def own_entrants(runs: Sequence[Run]) -> Section:
    return _section("Your entrants", _entries(runs, lambda run, c: c.name in run.own_entrants))


def other_failures(runs: Sequence[Run]) -> Section:
    title = "Other failures" if any(run.own_entrants for run in runs) else "Failures"
    failed = _entries(runs, lambda run, c: not (c.passed or c.name in run.own_entrants))
    return _section(title, failed)


def _entries(runs: Sequence[Run], is_wanted: Callable[[Run, CheckResult], bool]) -> list[_Entry]:
    """Failures come first. The commits of a history are left to that history."""
    entries = [
        (contest, check)
        for run in runs
        for contest in run.contests
        for check in contest.checks
        if is_wanted(run, check) and not (check.commit and check.commit.history)
    ]
    return sorted(entries, key=lambda entry: entry[1].passed)


def _section(title: str, entries: Sequence[_Entry]) -> Section:
    """Each entrant has one row, so that no entrant's findings push another's verdict away."""
    if not entries:
        return Section(title, [])
    failed = [(contest, check) for contest, check in entries if not check.passed]
    outcome = "Why" if len(failed) == len(entries) else "Where it stands"
    head = [
        "Entrant",
        "Verdict",
        f"{outcome}, or why it failed" if 0 < len(failed) < len(entries) else outcome,
    ]
    rows = [_row(*entry, has_a_fold=n < MOST_IN_FULL) for n, entry in enumerate(entries)]
    return Section(title, [Table(head, rows), *failure_folds(failed)])


def _row(contest: Contest, check: CheckResult, *, has_a_fold: bool) -> list[Cell]:
    entrant = Cell(
        contest.run.tagged(check.label),
        cells.description(check),
        facets={**contest.facets, **cells.facets_of(check)},
    )
    if check.passed:
        return [entrant, cells.verdict_cell(check), _standing(contest, check.name)]
    return [entrant, cells.verdict_cell(check), failure_cell(contest, check, has_a_fold=has_a_fold)]


def _standing(contest: Contest, name: str) -> Cell:
    """On the first workload on which it was timed."""
    for standings in contest.standings:
        for timing in (each for each in standings.timings if each.name == name):
            workload = standings.workload
            speed = cells.speed_cell(timing, cells.batch_mark(timing))
            place = f"Place {standings.place(timing)} of {len(standings.ranked)}"
            if standings.unranked_reason(timing):
                place = "Not ranked"
            figure = f"{speed.text} {workload.item}s a second" + f" ({speed.note})" * bool(
                speed.note
            )
            gaps = [_speed_gap(contest, timing, standings), _quality_gap(timing, standings)]
            text = f"{place} on {workload.name}: {figure}"
            return Cell(text, " ".join(filter(None, gaps)), order=speed.order)
    if workloads := [each.workload.name for each in contest.standings]:
        return Cell("Not timed", f"It took no part in {listing(workloads)}, the run's workloads.")
    return Cell("Not timed", f"This run timed no workload of {contest.suite}.")


def _speed_gap(contest: Contest, timing: Timing, standings: Standings) -> str:
    """To the leader, and also to the fastest of those that are called in the same way."""
    if why := standings.unranked_reason(timing):
        return f"It {why}."

    def way(each: Timing) -> cells.Way:
        return cells.Way.of(contest, standings.workload, each)

    def against(rival: Timing) -> str:
        name = f"{rival.name} in batches" if rival.batch and not timing.batch else rival.name
        if rival.beats(timing) and (ratio := timing.ratio_to(rival)):
            gap = f"{name} is {cells.times(ratio)} as fast"
        elif timing.beats(rival) and (ratio := rival.ratio_to(timing)):
            gap = f"It is {cells.times(ratio)} as fast as {name}"
        else:
            gap = f"It ties with {name}"
        return f"{gap}. {rival.name}: {cells.description(contest.check_of[rival.name])}."

    leader = next((each for each in standings.ranked if each is not timing), None)
    if not leader:
        return "There is no other time to compare it with."
    peer = next((e for e in standings.ranked if e is not timing and way(e) == way(timing)), leader)
    if peer is leader:
        return against(leader)
    alike = way(timing).in_words(standings.workload.item)
    return f"{alike}: {against(peer)} Of all entrants: {against(leader)}"


def _quality_gap(timing: Timing, standings: Standings) -> str:
    for judging in standings.judgings():
        firsts = {each.name: quality.figures[0] for each, quality in judging.qualities}
        if own := firsts.pop(timing.name, None):
            cases = counted(judging.cases, standings.workload.item)
            rivals = [f", against {figure.text} for {name}" for name, figure in firsts.items()]
            return f"{own.title}, on {cases}: {own.text}{''.join(rivals[:1])}."
    return ""
