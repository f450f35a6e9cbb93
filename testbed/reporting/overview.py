"""The top of a report: how the user's own entrants did, what failed, and which entrant to use."""

from collections.abc import Iterator, Sequence

from testbed.model.findings import finding_lines
from testbed.reporting.document import Block, Cell, Fold, Section, Table, Verbatim
from testbed.reporting.standings import Run, Standings, main_workloads, speed, workload_title
from testbed.reporting.verdicts import verdict_with_coverage
from testbed.results.records import Timing
from testbed.util.text import some_of, three_digits


def own_entrants(runs: Sequence[Run]) -> Section:
    blocks: list[Block] = [*_failures(runs, own=True)]
    if rows := [row for run in runs for row in _own_rows(run)]:
        head = ["Entrant", "Verdict", "Workload", "Speed", "Place for speed", "Against the leader"]
        blocks.append(Table(head, rows, numeric=[3], prose=[1, 5]))
    return Section("Your entrants", blocks)


def other_failures(runs: Sequence[Run]) -> Section:
    any_own = any(run.own_entrants for run in runs)
    return Section("Other failures" if any_own else "Failures", _failures(runs, own=False))


def advice(runs: Sequence[Run]) -> Section:
    title = "Which should I use?"
    rows = [[need, *cells] for run in runs for need, cells in _recommendations(run)]
    if not rows:
        any_passed = any(check.passed for run in runs for check in run.checks)
        lack = "could be ranked" if any_passed else "passed its check"
        return Section(title, [f"None: no entrant {lack}."])
    lead = "Speeds are for one core. The lead is over the next fastest, on work that both did."
    table = Table(["Need", "Use", "What it is", "Speed", "Lead"], rows, numeric=[3], prose=[0, 2])
    return Section(title, [lead, table])


def _failures(runs: Sequence[Run], *, own: bool) -> list[Fold]:
    failed = [
        (run.tagged(check.label), check.findings)
        for run in runs
        for check in run.checks
        if not check.passed and (check.name in run.own_entrants) == own
    ]
    return [
        Fold(
            f"{name} FAILED: {some_of(list(dict.fromkeys(f.kind for f in findings)), 4)}",
            [Verbatim("\n".join(finding_lines(findings)))],
            is_open=len(failed) == 1,
            is_failure=True,
        )
        for name, findings in failed
    ]


def _own_rows(run: Run) -> Iterator[list[str | Cell]]:
    """One for each of the user's entrants that passed, in each of its variants."""
    for check in run.checks:
        if check.passed and check.name in run.own_entrants:
            name = Cell(run.tagged(check.label), style="own")
            yield [name, verdict_with_coverage(check), *_on_first_workload(run, check.label)]


def _on_first_workload(run: Run, label: str) -> list[str]:
    timed = {(t.suite, t.variant, t.workload): t for t in run.timings if t.label == label}
    for workload in run.workloads:
        if timing := timed.get((workload.suite, workload.variant, workload.name)):
            standings = run.standings(workload)
            out_of = f" of {len(standings.ranked)}" if timing in standings.ranked else ""
            gap = f"{_quality_gap(timing, standings)} {_speed_gap(timing, standings)}".strip()
            rate = f"{speed(timing)} {workload.item}s/s"
            return [workload.name, rate, standings.place(timing) + out_of, gap]
    return ["", "", "", "It was not timed."]


def _speed_gap(timing: Timing, standings: Standings) -> str:
    if why := standings.unranked_reason(timing):
        return f"It {why}."
    rival = next((each for each in standings.ranked if each != timing), None)
    if not rival or not (ratio := timing.speed_up(rival)):
        return "There is no other time to compare it with."
    if rival.beats(timing):
        leader = f"{rival.name}, in batches," if rival.batch else rival.name
        return f"{leader} is {three_digits(1 / ratio)} times as fast."
    if timing.beats(rival):
        return f"It leads, and is {three_digits(ratio)} times as fast as {rival.name}."
    return f"It ties with {rival.name}."


def _quality_gap(timing: Timing, standings: Standings) -> str:
    if not timing.figures:
        return ""
    rival = next((each for each in standings.by_quality if each != timing), None)
    against = f", against {rival.figures[0].text} for {rival.name}" if rival else ""
    return f"{timing.figures[0].title}: {timing.figures[0].text}{against}."


def _recommendations(run: Run) -> Iterator[tuple[str, list[str]]]:
    """Each need, with the other cells of its row."""
    in_python = {c.name for c in run.checks if c.details.get("language") == "Python"}
    first_workloads = {(w.suite, w.variant): w for w in reversed(run.workloads)}.values()
    for workload in main_workloads(run.workloads):
        everyone = run.standings(workload)
        sound = everyone.among(t for t in everyone.timings if not (t.baseline or t.unranked_reason))
        if not sound.ranked or not (workload.question or workload in first_workloads):
            continue
        need = f"{workload.question or f'For {workload.suite}'} ({workload_title(workload)})"
        if sound.by_quality:
            yield need, _best_player(run, sound)
            continue
        yield need, _fastest(run, sound)
        singles = [timing for timing in sound.ranked if not timing.batch]
        if sound.ranked[0].batch and singles:
            yield f"… one {workload.item} at a time", _fastest(run, sound.among(singles))
        pythons = [timing for timing in sound.ranked if timing.name in in_python]
        if workload in first_workloads and pythons and pythons != sound.ranked:
            yield "… among the Python plugins", _fastest(run, sound.among(pythons))


def _best_player(run: Run, standings: Standings) -> list[str]:
    """By the first figure, and among equals by speed. A figure from fewer cases is no match."""
    cases = {timing: timing.quality.cases for timing in standings.by_quality if timing.quality}
    fully_judged = [timing for timing in cases if cases[timing] == max(cases.values())]
    best = fully_judged[0].figures[0]
    level = (t for t in standings.timings if t in fully_judged and t.figures[0].value == best.value)
    *cells, lead = _fastest(run, standings.among(level))
    return [*cells, f"{best.title}: {best.text}; {lead}".removesuffix("; ")]


def _fastest(run: Run, standings: Standings) -> list[str]:
    best = standings.ranked[0]
    level = standings.ties(best)
    behind = [timing for timing in standings.ranked if timing not in level]
    lead = ["a tie"] if level[1:] else []
    if behind and (ratio := best.speed_up(behind[0])):
        lead.append(f"{three_digits(ratio)}x {behind[0].name}")
    names = " or ".join(timing.name for timing in level) + (", in batches" if best.batch else "")
    about = " / ".join(run.description(timing.name) for timing in level)
    return [
        run.tagged(names),
        about,
        f"{speed(best)} {standings.workload.item}s/s",
        "; ".join(lead),
    ]
