"""Making and reading a results file.

The file is an ordinary pyperf suite. Each benchmark is `NAME/WORKLOAD` or `NAME/VARIANT/WORKLOAD`,
in seconds per item, with one pyperf run for each round, whose one value is the round's best turn.
What pyperf has no place for is a JSON document in the metadata `testbed_record`. `_Record` is its
layout, and the metadata `testbed_format` is its version.

Format 2 adds variants other than hold'em. A file that has none is still written as format 1.
"""

import io
import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NotRequired, TypedDict

import cattrs
import pyperf

from testbed.model.findings import CheckResult, Finding, finding_from_json
from testbed.model.settings import PathLike
from testbed.model.suite import Quality, Workload
from testbed.results.records import Footprint, Results, Timing, Turn
from testbed.util.errors import InputError
from testbed.util.files import read_text
from testbed.util.outputs import DIGEST_FIELD
from testbed.util.system.cpus import cpu_name, pinnable_cores

FORMAT = 2
# Formats 1 and 2 leave this variant out of a benchmark's name.
DEFAULT_VARIANT = "holdem"

_LARGEST_MB = 64
# pyperf also records the host's name and local paths, which a file made for sharing should not.
_RUN_METADATA = ("name", "unit", "loops", "inner_loops", "batch", "date", "load_avg_1min")
_MACHINE_METADATA = ("cpu_model_name", "cpu_count", "platform", "python_version", "perf_version")


class _StoredCheck(TypedDict):
    name: str
    suite: str
    variant: NotRequired[str]
    verdict: NotRequired[str]
    cases: int
    coverage: str
    findings: tuple[Finding, ...]
    agrees_with: tuple[str, ...]
    disagrees_with: NotRequired[tuple[str, ...]]
    details: dict[str, str]


class _StoredWorkload(TypedDict):
    suite: str
    item: str
    name: str
    size: int
    summary: str
    question: str
    variant: NotRequired[str]
    scale_name: NotRequired[str]
    scale: NotRequired[int]


class _StoredTiming(TypedDict):
    at_random: bool
    unseen: float
    waits: float
    prefixes: dict[int, tuple[float, ...]]


class _Record(TypedDict):
    checks: list[_StoredCheck]
    own_entrants: NotRequired[list[str]]  # the names of those that are not built in
    baselines: dict[str, str]  # the suite of each
    footprints: tuple[Footprint, ...]
    workloads: list[_StoredWorkload]
    qualities: NotRequired[dict[str, Quality]]  # by benchmark
    timings: NotRequired[dict[str, _StoredTiming]]  # by benchmark; from timing method 2 on


def make_results(
    turns: Mapping[str, Sequence[Sequence[Turn]]],
    *,
    checks: Sequence[CheckResult],
    own_entrants: Collection[str],
    baselines: Mapping[str, str],
    footprints: Sequence[Footprint],
    workloads: Sequence[Workload],
    qualities: Mapping[str, Quality],
    environment: Mapping[str, str],
) -> Results:
    """`turns` has, for each benchmark, the turns of each round."""
    record = {
        "checks": [check.to_json() for check in checks],
        "own_entrants": sorted(own_entrants),
        "baselines": dict(baselines),
        "footprints": [asdict(footprint) for footprint in footprints],
        "workloads": [_stored_workload(workload) for workload in workloads],
        "qualities": {benchmark: asdict(quality) for benchmark, quality in qualities.items()},
        "timings": {benchmark: _stored_timing(rounds) for benchmark, rounds in turns.items()},
    }
    shared = {key: " ".join(value.split()) for key, value in environment.items() if value.strip()}
    if not pinnable_cores():
        shared["cpu_pinning"] = "none"
    version = FORMAT if any(check.named_variant for check in checks) else 1
    ours = {**shared, "testbed_format": version, "testbed_record": json.dumps(record)}

    def one_run(name: str, turns: Sequence[Turn]) -> Any:
        # pyperf finds the name of the CPU only where /proc/cpuinfo has it.
        given = {"cpu_model_name": cpu_name()} | turns[0].run.get_metadata() | {"name": name}
        kept = {key: given[key] for key in (*_RUN_METADATA, *_MACHINE_METADATA) if key in given}
        best = min(value for turn in turns for value in turn.run.values)
        return pyperf.Run([best], None, kept | ours, collect_metadata=False)

    benchmarks = [
        pyperf.Benchmark([one_run(name, each) for each in rounds]) for name, rounds in turns.items()
    ]
    text = io.StringIO()
    pyperf.BenchmarkSuite(benchmarks).dump(text)
    return _parse(text.getvalue(), "the new results")


def load_results(path: PathLike) -> Results:
    """Read a file that `bench` or `run` wrote."""
    return _parse(read_text(Path(path), limit_mb=_LARGEST_MB), str(path))


def as_results(given: Results | PathLike) -> Results:
    return given if isinstance(given, Results) else load_results(given)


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
    file.pop(DIGEST_FIELD, None)  # it belongs to that file, and `save` writes a new one
    try:
        return _results(pyperf.BenchmarkSuite.loads(text), file)
    except cattrs.BaseValidationError as errors:
        problem = cattrs.transform_error(errors, "testbed_record")[0]
        raise InputError(f"{place} is damaged: {problem}") from None
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{place} is damaged: {type(error).__name__}: {error}") from None


def _results(benchmarks: Any, file: dict[str, Any]) -> Results:
    metadata = benchmarks.get_metadata()
    record = _CONVERTER.structure(json.loads(metadata["testbed_record"]), _Record)
    checks = tuple(map(_check, record["checks"]))
    # Suites come in the order of their entrants, which is the order in which they were named.
    order = {suite: n for n, suite in enumerate(dict.fromkeys(check.suite for check in checks))}
    workloads = sorted(map(_workload, record["workloads"]), key=lambda w: order.get(w.suite, 0))
    suite_of = {check.name: check.suite for check in checks if check.passed} | record["baselines"]
    sizes = {(each.suite, each.variant, each.name): each.size for each in workloads}

    def timing(benchmark: Any) -> Timing:
        entrant, workload = benchmark.get_name().rsplit("/", 1)
        name, _, variant = entrant.partition("/")
        if not variant and (suite_of[name], DEFAULT_VARIANT, workload) in sizes:
            variant = DEFAULT_VARIANT  # a benchmark's name leaves it out
        items = int(benchmark.get_inner_loops())
        complete = items >= sizes[suite_of[name], variant, workload]
        # Method 1 stored none of these. Of its passes, only poker's were random draws.
        at_random = suite_of[name] == "poker" and not (workload == "enumerate" and complete)
        stored = record.get("timings", {}).get(benchmark.get_name())
        return Timing(
            name,
            suite_of[name],
            workload,
            variant=variant,
            default_variant=_default_variant(variant),
            rounds=tuple(_finite(min(run.values)) for run in benchmark.get_runs()),
            items=items,
            complete=complete,
            batch=bool(benchmark.get_metadata()["batch"]),
            baseline=name in record["baselines"],
            quality=record.get("qualities", {}).get(benchmark.get_name()),
            **(stored or _StoredTiming(at_random=at_random, unseen=0.0, waits=0.0, prefixes={})),
        )

    timings = tuple(map(timing, benchmarks))
    every = [rounds for each in timings for rounds in (each.rounds, *each.prefixes.values())]
    if min(map(min, every)) <= 0:
        raise ValueError("a time must be above zero")
    if len(set(map(len, every))) != 1:
        raise ValueError("its benchmarks have different numbers of runs")
    hidden = (*_RUN_METADATA, "testbed_format", "testbed_record")
    environment = {key: str(value) for key, value in metadata.items() if key not in hidden}
    footprints = tuple(
        replace(each, variant=_variant(suite_of.get(each.name, ""), each.variant))
        for each in record["footprints"]
    )
    footprints = tuple(replace(f, default_variant=_default_variant(f.variant)) for f in footprints)
    own = frozenset(record.get("own_entrants", ()))
    return Results(checks, timings, environment, footprints, tuple(workloads), file, own)


def _variant(suite: str, stored: str | None) -> str:
    """Earlier releases stored no variant, and had one only in poker."""
    return stored or (DEFAULT_VARIANT if suite == "poker" else "")


def _default_variant(variant: str) -> str:
    return DEFAULT_VARIANT if variant else ""


def _check(stored: _StoredCheck) -> CheckResult:
    fields: dict[str, Any] = {k: v for k, v in stored.items() if k in _StoredCheck.__annotations__}
    fields["variant"] = _variant(stored["suite"], stored.get("variant"))
    fields["default_variant"] = _default_variant(fields["variant"])
    # Before verdicts were stored, a proof showed only in the words of its coverage.
    had_every_hand = stored["suite"] == "poker" and stored["coverage"].startswith("exhaustive: all")
    is_proof = fields.pop("verdict", "proved" if had_every_hand else "") == "proved"
    return CheckResult(**fields, is_proof=is_proof)


def _stored_timing(rounds: Sequence[Sequence[Turn]]) -> _StoredTiming:
    first = rounds[0][0]
    return _StoredTiming(
        at_random=first.at_random,
        # Other programs can add to a wait, so the quietest round says most about the entrant.
        unseen=min(fmean(turn.unseen for turn in turns) for turns in rounds),
        waits=min(fmean(turn.waits for turn in turns) for turns in rounds),
        prefixes={n: tuple(turns[0].prefixes[n] for turns in rounds) for n in first.prefixes},
    )


def _stored_workload(workload: Workload) -> dict[str, Any]:
    stored = {key: getattr(workload, key) for key in _StoredWorkload.__required_keys__}
    scale_name, scale = workload.scale or ("", 0)
    return dict(
        sorted(stored.items()), variant=workload.variant, scale_name=scale_name, scale=scale
    )


def _workload(stored: _StoredWorkload) -> Workload:
    fields: dict[str, Any] = dict(stored)
    scale = fields.pop("scale_name", ""), fields.pop("scale", 0)
    fields["variant"] = _variant(stored["suite"], stored.get("variant"))
    fields["default_variant"] = _default_variant(fields["variant"])
    return Workload(**fields, scale=scale if scale[0] else None)


def _finite(number: Any) -> float:
    if not math.isfinite(float(number)):
        raise ValueError(f"{number} is not a possible measurement")
    return float(number)


def _count(number: Any) -> int:
    if _finite(number) < 0:
        raise ValueError(f"{number} is not a possible count")
    return int(number)


_CONVERTER = cattrs.Converter()
_CONVERTER.register_structure_hook(float, lambda number, _: _finite(number))
_CONVERTER.register_structure_hook(int, lambda number, _: _count(number))
_CONVERTER.register_structure_hook(bool, lambda flag, _: bool(flag))
_CONVERTER.register_structure_hook(Finding, lambda data, _: finding_from_json(data))
