"""The results of a run, and the file that holds them.

The file is an ordinary pyperf suite. It has a benchmark for each timing, in seconds per item, with
one pyperf run for each round. The environment is the suite's metadata. Everything else is the JSON
of `Results`, in the metadata `testbed_record`, where the timings stand under their benchmarks'
names. The metadata `testbed_format` is the version of this layout.
"""

import io
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import cattrs
import pyperf

from testbed.model.findings import CheckResult
from testbed.model.mixins import AsJson
from testbed.model.settings import PathLike
from testbed.model.suite import Workload
from testbed.results import migrations
from testbed.results.records import RUN_METADATA, Footprint, Timing
from testbed.util.errors import InputError
from testbed.util.files import read_text
from testbed.util.outputs import Output

FORMAT = 4

_LARGEST_MB = 64
# These keys of a timing follow from its pyperf runs, so the record does not repeat them.
_FROM_RUNS = ("rounds", "seconds", "interval")


@dataclass(frozen=True)
class Results(AsJson):
    """The verdicts and times of one run. `environment` has its CPU, compiler, flags and seed.

    `own_entrants` are the names of the entrants that are not built in.
    """

    checks: tuple[CheckResult, ...]
    timings: tuple[Timing, ...]
    environment: dict[str, str]
    footprints: tuple[Footprint, ...] = field(repr=False)
    workloads: tuple[Workload, ...] = field(repr=False)
    own_entrants: tuple[str, ...] = field(repr=False)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def save(self, path: PathLike) -> None:
        """It replaces only results that the testbed saved, and that nobody has changed since."""
        results_file(path).write(self.file_text())

    def file_text(self) -> str:
        record = self.to_json()
        environment = {
            key: " ".join(text.split()) for key, text in record.pop("environment").items()
        }
        record["timings"] = {
            timing.benchmark: {key: data[key] for key in data if key not in _FROM_RUNS}
            for timing, data in zip(self.timings, record["timings"], strict=True)
        }
        suite = pyperf.BenchmarkSuite([pyperf.Benchmark(timing.runs) for timing in self.timings])
        suite.dump(dumped := io.StringIO())
        file = json.loads(dumped.getvalue())
        file["metadata"] = {
            **{key: text for key, text in environment.items() if text},  # pyperf refuses ""
            **file["metadata"],
            "testbed_format": FORMAT,
            "testbed_record": json.dumps(record),
        }
        return json.dumps(file, sort_keys=True) + "\n"


def results_file(path: PathLike) -> Output:
    return Output(Path(path), "results", "json")


def load_results(path: PathLike) -> Results:
    """Read a file that `bench` or `run` wrote."""
    return _parse(read_text(Path(path), limit_mb=_LARGEST_MB), str(path))


def as_results(given: Results | PathLike) -> Results:
    return given if isinstance(given, Results) else load_results(given)


def as_saved(results: Results) -> Results:
    """New results as their file gives them back, with pyperf's facts in their environment."""
    return _parse(results.file_text(), "the new results")


def _parse(text: str, place: str) -> Results:
    try:
        file = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is cut short, or is not a results file: {error}") from None
    metadata = file.get("metadata") if isinstance(file, dict) else None
    version = metadata.get("testbed_format") if isinstance(metadata, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{place} is not a results file of `testbed bench` or `testbed run`")
    if not 1 <= version <= FORMAT:
        raise InputError(
            f"{place} has the results format {version}, and this testbed reads 1 to {FORMAT}: "
            "upgrade it"
        )
    try:
        return _results(pyperf.BenchmarkSuite.loads(text), version)
    except cattrs.BaseValidationError as errors:
        problem = cattrs.transform_error(errors, "testbed_record")[0]
    except KeyError as error:
        problem = f"it has no entry for {error}"
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as error:
        problem = f"{type(error).__name__}: {error}"
    raise InputError(f"{place} is damaged: {problem}")


def _results(suite: Any, version: int) -> Results:
    metadata = suite.get_metadata()
    record = json.loads(metadata["testbed_record"])
    hidden = (*RUN_METADATA, "testbed_format", "testbed_record")
    record["environment"] = {key: value for key, value in metadata.items() if key not in hidden}
    if version < FORMAT:
        record = migrations.upgraded(record, suite, version)
    record["timings"] = [
        record["timings"][benchmark.get_name()]
        | {"rounds": [min(run.values) for run in benchmark.get_runs()]}
        for benchmark in suite
    ]
    results = Results.from_json(record)
    _require_consistent(results)

    timings = zip(results.timings, suite, strict=True)
    # Suites come in the order of their entrants, which is the order in which they were named.
    order = {name: n for n, name in enumerate(dict.fromkeys(c.suite for c in results.checks))}
    return replace(
        results,
        timings=tuple(replace(timing, runs=tuple(each.get_runs())) for timing, each in timings),
        workloads=tuple(sorted(results.workloads, key=lambda each: order.get(each.suite, 0))),
    )


def _require_consistent(results: Results) -> None:
    counts: dict[tuple[str, ...], int] = {}  # entrants are compared round by round
    for each in results.timings:
        for rounds in (each.rounds, *each.prefixes.values()):
            key = each.suite, each.variant, each.workload
            if counts.setdefault(key, len(rounds)) != len(rounds):
                raise ValueError("the benchmarks of a workload have different numbers of runs")
            if min(rounds) <= 0:
                raise ValueError("a time must be above zero")
    passed = {check.label for check in results.checks if check.passed}
    workloads = {(each.suite, each.variant, each.name) for each in results.workloads}
    for timing in results.timings:
        if not (timing.baseline or timing.label in passed):
            raise ValueError(f"{timing.label} has a time, but did not pass a check")
        if (timing.suite, timing.variant, timing.workload) not in workloads:
            raise ValueError(f"the workload of {timing.benchmark} is not described")
