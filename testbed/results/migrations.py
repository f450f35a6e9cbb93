"""Results files of formats 1 to 3, which earlier releases wrote.

In all of them, a round's time is its best turn's CPU time.

The record of formats 1 and 2 has no whole timings. A timing's entrant, variant and workload are in
its benchmark's name, its size is in pyperf's metadata, and the record has `baselines`, `qualities`
and `timings` for the rest. Format 2 differs only in that it may have variants other than hold'em.
Both formats gained keys from release to release, so an older file may lack those that are read with
a default.
"""

from typing import Any

Json = dict[str, Any]

# Whatever the suite, a benchmark's name left this variant out.
_DEFAULT_VARIANT = "holdem"


def upgraded(old: Json, benchmarks: Any, version: int) -> Json:
    """The record in today's format. `benchmarks` is the file as a pyperf suite."""
    record = old if version == 3 else _as_format_3(old, benchmarks)
    for timing in record["timings"].values():
        timing["of_best_turns"] = True
    for workload in record["workloads"]:
        if (workload["suite"], workload["name"]) == ("poker", "call"):
            workload["called_from"] = "Python"
    return record


def _as_format_3(old: Json, benchmarks: Any) -> Json:
    suite_of = {check["name"]: check["suite"] for check in old["checks"]} | old["baselines"]
    workloads = list(map(_workload, old["workloads"]))
    return {
        "environment": {"timing_method": "1"} | old["environment"],
        "checks": list(map(_check, old["checks"])),
        "footprints": [_with_variant(f, suite_of.get(f["name"], "")) for f in old["footprints"]],
        "workloads": workloads,
        "own_entrants": old.get("own_entrants", []),
        "timings": {
            each.get_name(): _timing(each, old, suite_of, workloads) for each in benchmarks
        },
    }


def _with_variant(old: Json, suite: str) -> Json:
    """The first release stored no variant, and had one only in poker."""
    variant = old.get("variant") or (_DEFAULT_VARIANT if suite == "poker" else "")
    return old | {"variant": variant, "default_variant": _DEFAULT_VARIANT if variant else ""}


def _check(old: Json) -> Json:
    # Before verdicts were stored, a proof showed only in the words of its coverage.
    had_every_hand = old["suite"] == "poker" and old["coverage"].startswith("exhaustive: all")
    is_proof = old["verdict"] == "proved" if "verdict" in old else had_every_hand
    return _with_variant(old, old["suite"]) | {"is_proof": is_proof}


def _workload(old: Json) -> Json:
    scale = (old["scale_name"], old["scale"]) if old.get("scale_name") else None
    return _with_variant(old, old["suite"]) | {"scale": scale}


def _timing(benchmark: Any, old: Json, suite_of: dict[str, str], workloads: list[Json]) -> Json:
    label, workload = benchmark.get_name().rsplit("/", 1)
    name, _, variant = label.partition("/")
    suite, items = suite_of[name], benchmark.get_inner_loops()
    sizes = {
        w["variant"]: w["size"] for w in workloads if (w["suite"], w["name"]) == (suite, workload)
    }
    if not variant and _DEFAULT_VARIANT in sizes:
        variant = _DEFAULT_VARIANT
    if variant not in sizes:
        raise ValueError(f"the workload of {benchmark.get_name()} is not described")
    complete = items >= sizes[variant]
    # Timing method 1 stored nothing more. Of its passes, only poker's were random draws.
    at_random = suite == "poker" and not (workload == "enumerate" and complete)
    more = old.get("timings", {}).get(benchmark.get_name(), {"at_random": at_random, "unseen": 0})
    return _with_variant({"variant": variant}, suite) | {
        **more,
        "name": name,
        "suite": suite,
        "workload": workload,
        "items": items,
        "complete": complete,
        "batch": benchmark.get_metadata()["batch"],
        "baseline": name in old["baselines"],
        "quality": old.get("qualities", {}).get(benchmark.get_name()),
        "waiting_share": more["unseen"],
    }
