"""A report's sections in their order, and what a sceptic wants to know of how a run was made."""

from collections.abc import Iterator, Sequence

from testbed.reporting.advice import advice
from testbed.reporting.authors import other_failures, own_entrants
from testbed.reporting.changes import along_commits, between_runs
from testbed.reporting.contests import all_results
from testbed.reporting.document import Block, Section, Table, Verbatim
from testbed.reporting.runs import FACTS, NOT_RECORDED, Run, facts_of
from testbed.util.text import counted, listing

# A longer command would fill a phone's first screen, so it is left to the last section.
_LONGEST_COMMAND_AT_THE_TOP = 160
_METHODS = {
    "1": "it repeated the same cases and left out child processes. It flatters an entrant that "
    "remembers its answers, and cannot be compared with later methods.",
    "2": "a figure is the median of the rounds' best turns, in CPU time. It leaves out pauses and "
    "waits, and cannot be compared with later methods.",
    "3": "each round has new processes and new cases. Entrants are warmed up, and then take many "
    "short turns. A figure is the mean of all that work, with its pauses and waits.",
}
_HOW_TO_READ = (
    "An entrant is an evaluator or a solver, and only those that passed the check are timed. One "
    "that is proved was right on every case that there is. A class is a set of hands that all tie.",
    "Speeds are for one core, and ± gives a 95% interval. An entrant that is too slow for all of a "
    "workload's cases runs a sample of them in each round.",
    "Ratios and places come from comparing two entrants round by round, on the cases that both "
    "ran. Going down from the fastest, an entrant joins the tie above it (=), unless a member of "
    "that tie is clearly faster. Places then go on as in a race: 1=, 1=, 3.",
    "Start-up is import and init, without compiling. Memory is what stays resident in use. Each is "
    "measured once. A baseline has hooks that do no work. A plain function or a batch needs fewer "
    "calls than hooks do, and so can be faster than a baseline.",
)


def preface(runs: Sequence[Run]) -> list[Block]:
    """What stands under the title."""
    blocks: list[Block] = [*map(_in_short, runs)]
    if len({run.environment.get("timing_method") for run in runs}) > 1:
        blocks.append(
            "These runs have different timing methods, so their speeds cannot be compared."
        )
    commands = {run.environment.get("command", "") for run in runs}
    if len(commands) == 1 and 0 < len(command := commands.pop()) <= _LONGEST_COMMAND_AT_THE_TOP:
        blocks.append(Verbatim(command))
    return blocks


def sections(runs: Sequence[Run]) -> list[Section]:
    found = [
        between_runs(runs),
        along_commits(runs),
        own_entrants(runs),
        other_failures(runs),
        advice(runs),
        all_results(runs),
        Section("How it was measured", list(_method(runs))),
    ]
    return [section for section in found if section.blocks]


def _in_short(run: Run) -> str:
    facts = run.environment
    failed = len({check.name for check in run.checks if not check.passed})
    entrants = counted(len({check.name for check in run.checks}), "entrant")
    outcome = f"{entrants}, of which {failed} failed" if failed else f"{entrants}, with no failure"
    when = f" on {facts['run_date']}" if "run_date" in facts else ""
    machine = facts.get("cpu_model_name", "a CPU of unknown model")
    if run.label:  # its name says what is particular to it, and the last section has the rest
        text = f"{run.label}: {outcome}. Measured{when} with {machine}."
    else:
        if vectors := facts.get("vector_instructions"):
            machine += f" ({vectors})"
        keys = ("testbed_version", "python_version", "compiler", "seed")
        titles = FACTS | {"compiler": "", "seed": "seed"}
        others = [f"{titles[key]} {facts[key]}".strip() for key in keys if key in facts]
        text = f"{outcome}. Measured{when} with {listing([machine, *others])}."
    if facts.get("cpu_pinning") == "none":
        text += " The entrants were not kept on one core, so their times may vary more."
    return text


def _method(runs: Sequence[Run]) -> Iterator[Block]:
    yield from _HOW_TO_READ
    for method in sorted({run.environment.get("timing_method", "") for run in runs} & {*_METHODS}):
        yield f"Timing method {method}: {_METHODS[method]}"
    for run in (run for run in runs if "command" in run.environment):
        seed, command = run.environment.get("seed"), run.environment["command"]
        same = (
            f" Add --seed={seed} to time the same cases."
            if seed and "--seed" not in command
            else ""
        )
        yield f"To repeat {run.tagged('the run')}, type this in the folder where it was made.{same}"
        yield Verbatim(command)
    facts = [facts_of(run) for run in runs]
    rows = [
        [title, *(each.get(key, NOT_RECORDED) for each in facts)]
        for key, title in FACTS.items()
        if any(key in each for each in facts)
    ]
    if runs[1:]:
        rows.append(["In results.csv", *(run.letter for run in runs)])
    yield Table(["Fact", *(run.label or "This run" for run in runs)], rows)
