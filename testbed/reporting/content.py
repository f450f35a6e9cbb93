"""What a report says, section by section."""

from collections.abc import Iterator, Sequence

from testbed.core import variants
from testbed.core.text import duration, finding_lines, three_digits
from testbed.reporting import charts
from testbed.reporting.advice import advice
from testbed.reporting.document import Chart, Labelled, Section, Table, per_run, tagged
from testbed.reporting.standings import description, run_labels
from testbed.reporting.verdicts import agreements, notes, verdict
from testbed.reporting.workloads import workload_sections
from testbed.results.records import Results, is_largely_unseen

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


def sections(runs: Sequence[Results]) -> list[Section]:
    labelled = list(zip(run_labels(runs), runs, strict=True))
    return [
        advice(labelled),
        _correctness(labelled),
        *workload_sections(labelled),
        *_costs(labelled),
        _environment(labelled),
    ]


def _correctness(labelled: Labelled) -> Section:
    rows = [
        [label, variants.label(check), verdict(check), description(run, check.name), check.coverage]
        for label, run in labelled
        for check in run.checks
    ]
    findings = [
        f"{variants.label(check)}{f' in run {label}' if label else ''}: {line}"
        for label, run in labelled
        for check in run.checks
        for line in finding_lines(check.findings)
    ]
    sentences = [
        f"{f'Run {label}: ' if label else ''}{sentence}"
        for label, run in labelled
        for sentence in (*agreements(run.checks), *notes(run.checks))
    ]
    table = per_run(["Entrant", "Verdict", "What it is", "Coverage"], rows, prose=[2, 3])
    return Section("Correctness", sentences, table=table, verbatim=findings)


def _costs(labelled: Labelled) -> Iterator[Section]:
    rows, points, axis = [], [], ""
    for label, run in labelled:
        for cost in run._footprints:
            name = variants.label(cost)
            timing = next((t for t in run.timings if variants.label(t) == name), None)
            if timing and not is_largely_unseen(timing):
                points.append((tagged(name, label), timing, cost))
                item = next(w.item for w in run._workloads if w.suite == timing.suite)
                axis = f"{timing.workload}: {item}s a second"
            megabytes = cost.memory_bytes / 1e6
            memory = f"{three_digits(megabytes)} MB" if megabytes > 0.1 else "under 0.1 MB"
            start_ups = map(duration, (cost.cold_seconds, cost.cached_seconds))
            rows.append([label, name, memory, *start_ups])
    if points:
        paragraph = (
            "Start-up is import and init, without compiling: cold with no stored tables, and "
            "cached with them. Memory is what stays resident in use. Each is measured once."
        )
        title = "Speed against memory and start-up"
        chart = Chart("charts/costs.svg", title, charts.costs(axis, points))
        head = ["Entrant", "Memory", "Cold start-up", "Cached start-up"]
        yield Section(title, [paragraph], chart, per_run(head, rows, numeric=[1, 2, 3]))


def _environment(labelled: Labelled) -> Section:
    rows = [
        [title, *(run.environment.get(key, "") for _, run in labelled)]
        for key, title in _ENVIRONMENT.items()
        if any(key in run.environment for _, run in labelled)
    ]
    rows.append(["Timing method", *(run._timing_method for _, run in labelled)])
    head = ["", *(f"Run {label}" if label else "This run" for label, _ in labelled)]
    method = (
        "Entrants take short turns on one core, and are restarted for every round. A figure is the "
        "median of the rounds' best turns, in CPU time. Leads and ties (=) come from comparing "
        "two entrants round by round; a difference under 3% is always a tie. A baseline does no "
        "work and shows the cost of the loop itself. Compare figures only within one run. The "
        "command below repeats it."
    )
    commands = [run.environment.get("command", "") for _, run in labelled]
    paragraphs = [method]
    if any(run._timing_method == "1" for _, run in labelled):
        paragraphs.append(
            "Timing method 1 repeated the same cases and left out child processes. It flatters an "
            "entrant that remembers its answers, and cannot be compared with later methods."
        )
    return Section("Environment and method", paragraphs, table=Table(head, rows), verbatim=commands)
