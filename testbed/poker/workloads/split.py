"""The workload `deal`, split between addcard and evaluate for `testbed profile`."""

from collections.abc import Callable
from dataclasses import replace

from testbed.model.suite import Task
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.loops import Loop
from testbed.poker.rules.hands import Hands
from testbed.poker.workloads import workloads_of


def split_tasks(adapter: Adapter, seed: int) -> dict[str, Task]:
    deal = workloads_of(adapter.variant)["deal"]

    def task(name: str, loop: Callable[[Hands], Loop]) -> Task:
        verified = replace(deal, loop=lambda loops: loop).task(adapter, seed, is_baseline=False)
        assert verified is not None
        has_values = name in ("evaluate", "together")
        return verified if has_values else replace(verified, verify=lambda case, checksum: None)

    return {name: task(name, loop) for name, loop in adapter.loops.split_by_hook().items()}
