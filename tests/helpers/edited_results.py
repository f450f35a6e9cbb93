"""Copies of the saved sample of results, with times or words changed."""

import json
from copy import deepcopy
from pathlib import Path

from support import SAMPLE_RESULTS


def edited(path, *, cost=lambda name: 1, record=lambda record: None, own=(), **metadata):
    """`cost` gives a factor for a benchmark's times; `record` changes the record in place."""
    file = json.loads(SAMPLE_RESULTS.read_text())
    for benchmark in file["benchmarks"]:
        for run in benchmark["runs"]:
            run["values"] = [v * cost(benchmark["metadata"]["name"]) for v in run["values"]]
    document = json.loads(file["metadata"]["testbed_record"])
    document["own_entrants"] = list(own)
    record(document)
    file["metadata"] |= {"testbed_record": json.dumps(document), **metadata}
    file["benchmarks"] = [b for b in file["benchmarks"] if cost(b["metadata"]["name"])]
    Path(path).write_text(json.dumps(file))
    return path


def crowded(path, copies, **metadata):
    """With entrants COPY0, COPY1 and so on, each a tenth slower than the one before."""

    def add_checks(record):
        (hsh,) = (check for check in record["checks"] if check["name"] == "HSH")
        record["checks"] += [hsh | {"name": f"COPY{n}"} for n in range(copies)]

    file = json.loads(Path(edited(path, record=add_checks, **metadata)).read_text())
    for benchmark in [b for b in file["benchmarks"] if b["metadata"]["name"].startswith("HSH/")]:
        for n in range(copies):
            copy = deepcopy(benchmark)
            copy["metadata"]["name"] = copy["metadata"]["name"].replace("HSH", f"COPY{n}")
            for run in copy["runs"]:
                run["values"] = [value * 1.1 ** (n + 1) for value in run["values"]]
            file["benchmarks"].append(copy)
    Path(path).write_text(json.dumps(file))
    return path
