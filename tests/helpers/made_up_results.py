"""Results that no run gave: any number of entrants in any variants, with known speeds."""

import random

from testbed import Results, parse_cards
from testbed.model.findings import CheckResult, Finding
from testbed.model.suite import Workload
from testbed.poker.rules.variants import BUILT_IN
from testbed.results.records import Footprint, Timing

VARIANTS = [variant.name for variant in BUILT_IN]
WORKLOADS = ["deal", "random", "enumerate", "showdown", "latency", "call"]
HOSTILE = (
    '=1+1;@SUM(1) <script>alert("x")</script> | [a](http://x.invalid) ![b](c) **d** `e` $f$'
    " \x1b[2J\n```\n# g \"'><img src=x onerror=alert(1)>&amp;\uffff"
)
WHEEL = Finding(
    "split_tie",
    "These two hands tie: Ac Jh 8s 5d 4c 3h 2s and Ah Td 8c 5s 4h 3d 2c. Each is a straight.",
    (parse_cards("Ac Jh 8s 5d 4c 3h 2s"), parse_cards("Ah Td 8c 5s 4h 3d 2c")),
    count=213,
    group="straight",
)
# How an entrant is called, and whether it takes batches. The entrants have these in turn.
_WAYS = [
    ({"language": "C", "compiler": "cc 12"}, True),
    ({"language": "C", "compiler": "cc 12"}, False),
    ({"language": "Python"}, True),
    ({"language": "JavaScript", "runtime": "Node.js 20"}, False),
    ({"language": "Python"}, False),
]


def made_up(names, variants=("holdem",), workloads=("deal",), *, failing=(), own=(), **facts):
    """Each entrant takes a quarter longer than the one before. `names` may be just a number."""
    names = [f"E{n}" for n in range(names)] if isinstance(names, int) else names
    rng, checks, timings, footprints, described = random.Random(1), [], [], [], []
    for variant in variants:
        where = {"variant": variant, "default_variant": "holdem"}
        for name in workloads:
            words = "Random hands, each built from its cards.", f"To {name}" * (name != "call")
            more = where | {"suite": "poker", "called_from": "Python" * (name == "call")}
            described.append(Workload(name, 10**6, *words, item="hand", **more))
        for number, name in enumerate(names):
            details, batch = _WAYS[number % len(_WAYS)]
            about = {"summary": f"Looks hands up in a table of kind {number}, built at first"}
            checks.append(
                CheckResult(
                    93_536,
                    "93,536 hands, in all 4,824 classes",
                    [WHEEL] if name in failing else [],
                    name=name,
                    suite="poker",
                    details=details | about | {"installation": f"pip install {name}"},
                    **where,
                )
            )
            if name in failing:
                continue
            footprints.append(Footprint(name, 0.5, 0.002, 10**6 * (number + 1), **where))
            items = 10**6 if batch else 4096
            for workload in workloads:
                rounds = tuple(1e-9 * 1.25**number * rng.uniform(0.99, 1.01) for _ in range(8))
                fields = name, "poker", workload, rounds, items, batch, batch, False
                timings.append(Timing(*fields, at_random=True, **where))
    environment = {"cpu_model_name": "A CPU", "seed": "7", "command": "testbed run", **facts}
    parts = checks, timings, footprints, described, own
    return Results(*map(tuple, parts[:2]), environment, *map(tuple, parts[2:]))
