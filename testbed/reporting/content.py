"""What a report says, section by section."""

from collections.abc import Iterator, Sequence

from testbed.model.suite import Workload
from testbed.reporting import charts, matrix
from testbed.reporting.advice import advice
from testbed.reporting.document import (
    Block,
    Cell,
    Chart,
    Fold,
    Labelled,
    Section,
    Table,
    Verbatim,
    in_run,
    tagged,
)
from testbed.reporting.own_entrants import other_failures, own_entrants
from testbed.reporting.standings import description, main_workloads, run_labels
from testbed.reporting.verdicts import agreements, notes, verdict
from testbed.reporting.workloads import headline_section, marks, workload_folds
from testbed.results.file import Results
from testbed.util.text import duration, three_digits

_ENVIRONMENT = {
    "cpu_model_name": "CPU",
    "cpu_count": "Cores",
    "platform": "System",
    "compiler": "Compiler",
    "cflags": "Flags",
    "python_version": "Python",
    "testbed_version": "card-testbed",
    "perf_version": "pyperf",
    "numpy_version": "NumPy",
    "cffi_version": "cffi",
    "pluggy_version": "pluggy",
    "seed": "Seed",
    "rounds": "Rounds",
    "run_date": "Date",
}


def preface(runs: Sequence[Results]) -> list[str]:
    """The lines under the title: where and when each run was made."""
    return [in_run(_machine(run), label) for label, run in zip(run_labels(runs), runs, strict=True)]


def sections(runs: Sequence[Results]) -> list[Section]:
    labelled = list(zip(run_labels(runs), runs, strict=True))
    # Two runs may describe one workload in different words.
    distinct = {(w.suite, w.variant, w.name): w for run in runs for w in run.workloads}.values()
    workloads = sorted(distinct, key=lambda workload: bool(workload.named_variant))
    names = [check.suite for run in runs for check in run.checks] + [w.suite for w in workloads]
    suites = {name: [w for w in workloads if w.suite == name] for name in names if name}
    main = main_workloads([w for each in suites.values() for w in each])
    at_top, headline = headline_section(labelled, workloads)
    charted = [workload for workload in main if workload != at_top]
    found = [
        own_entrants(labelled),
        other_failures(labelled),
        headline,
        matrix.by_variant(labelled, suites),
        advice(labelled),
        *(_suite(labelled, name, each, charted) for name, each in suites.items()),
        _costs(labelled, workloads),
        _environment(labelled),
    ]
    return [section for section in found if section.blocks]


def _machine(run: Results) -> str:
    facts = run.environment
    when = f", on {facts['run_date']}" if "run_date" in facts else ""
    cpu = facts.get("cpu_model_name", "a CPU of unknown model")
    sentence = f"Measured with {cpu}{when}."
    if facts.get("cpu_pinning") == "none":
        sentence += " The entrants were not kept on one core, so their times may vary more."
    return sentence


def _suite(
    labelled: Labelled, name: str, workloads: Sequence[Workload], charted: Sequence[Workload]
) -> Section:
    first_variant = [w for w in workloads if w.variant == workloads[0].variant]
    blocks = [
        *matrix.by_workload(labelled, first_variant),
        *_correctness(labelled, name),
        *workload_folds(labelled, workloads, charted),
    ]
    return Section(name, blocks)


def _correctness(labelled: Labelled, suite: str) -> Iterator[Fold]:
    rows: list[list[str | Cell]] = []
    sentences = []
    for label, run in labelled:
        checks = [check for check in run.checks if check.suite == suite]
        sentences += [in_run(each, label) for each in (*agreements(checks), *notes(checks))]
        for check in sorted(checks, key=lambda check: check.passed):
            name, about = tagged(check.label, label), description(run, check.name)
            outcome = Cell(verdict(check), style="" if check.passed else "failed")
            rows.append([name, outcome, about, check.coverage])
    if rows:
        table = Table(["Entrant", "Verdict", "What it is", "Coverage"], rows, prose=[2, 3])
        yield Fold("Correctness: what each entrant is, and what was checked", [table, *sentences])


def _costs(labelled: Labelled, workloads: Sequence[Workload]) -> Section:
    title = "Memory and start-up"
    costs = {
        (label, cost.name, cost.variant): cost for label, run in labelled for cost in run.footprints
    }
    if not costs:
        return Section(title, [])
    rows = []
    for (label, _, _), cost in costs.items():
        megabytes = cost.memory_bytes / 1e6
        memory = f"{three_digits(megabytes)} MB" if megabytes > 0.1 else "under 0.1 MB"
        start_ups = map(duration, (cost.cold_seconds, cost.cached_seconds))
        rows.append([tagged(cost.label, label), memory, *start_ups])
    head = ["Entrant", "Memory", "Cold start-up", "Cached start-up"]
    blocks: list[Block] = [Table(head, rows, numeric=[1, 2, 3])]
    for workload in workloads:  # speeds compare only on one workload, so take the first that can
        points = [
            (mark, costs[key])
            for mark in marks(labelled, workload)
            if (key := (mark.run, mark.timing.name, workload.variant)) in costs
        ]
        if points:
            svg = charts.costs(f"{workload.name}: {workload.item}s a second", points)
            blocks.insert(0, Chart("charts/costs.svg", "Speed against memory and start-up", svg))
            break
    paragraph = (
        "Start-up is import and init, without compiling: cold with no stored tables, and "
        "cached with them. Memory is what stays resident in use. Each is measured once."
    )
    return Section(title, [Fold("What each entrant costs", [paragraph, *blocks])])


def _environment(labelled: Labelled) -> Section:
    rows = [
        [title, *(run.environment.get(key, "not recorded") for _, run in labelled)]
        for key, title in _ENVIRONMENT.items()
        if any(key in run.environment for _, run in labelled)
    ]
    rows.append(
        ["Timing method", *(run.environment.get("timing_method", "") for _, run in labelled)]
    )
    head = ["", *(f"Run {label}" if label else "This run" for label, _ in labelled)]
    blocks: list[Block] = [
        "An entrant is an evaluator or a solver, and only those that passed the check are timed. "
        "They take short turns, and are restarted for every round. A figure is the median of the "
        "rounds' best turns, in CPU time. Leads and ties (=) come from comparing two entrants "
        "round by round; a difference under 3% is always a tie. A baseline does no work and shows "
        "the cost of the loop itself. Compare figures only within one run."
    ]
    if any(run.environment.get("timing_method", "") == "1" for _, run in labelled):
        blocks.append(
            "Timing method 1 repeated the same cases and left out child processes. It flatters an "
            "entrant that remembers its answers, and cannot be compared with later methods."
        )
    commands = [Verbatim(run.environment.get("command", "")) for _, run in labelled]
    fold = Fold("The machine, and the command to repeat the run", [Table(head, rows), *commands])
    return Section("Environment and method", [*blocks, fold])
