"""The suite as the host sees it: its check, and its one workload."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from testbed import Settings
from testbed.games import (
    CheckResult,
    Fault,
    Finding,
    LoadedPlugin,
    Suite,
    Task,
    Workload,
    doing,
)
from testbed_pots.hookspecs import PotsHooks
from testbed_pots.refereeing import arguments_for, call_in_words, judge
from testbed_pots.rules import Table
from testbed_pots.tables import random_table, simpler_tables, small_tables

_RANDOM_TABLES = {"quick": 500, "auto": 2000, "exhaustive": 50_000}


class Pots(Suite):
    name = "pots"
    hooks = PotsHooks
    required = ("pay",)
    template = Path(__file__).with_name("payer.py.jinja")
    workloads = (
        Workload(
            "tables",
            2000,
            "Tables of 2 to 9 players with all-ins and folds, from their cards to the payouts.",
            "To pay a table",
            item="table",
        ),
    )

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        small, count = [*small_tables()], _RANDOM_TABLES[settings.depth]
        tables = small + [random_table(settings.seed, number) for number in range(count)]
        failing: dict[str, list[Table]] = {}
        for table in tables:
            if finding := _finding(solver.hooks["pay"], table):
                failing.setdefault(finding.kind, []).append(table)
        findings = [
            replace(_shrunk(solver.hooks["pay"], min(its, key=_size), kind), count=len(its))
            for kind, its in failing.items()
        ]
        coverage = f"{len(small):,} small tables and {count:,} seeded ones"
        return CheckResult(len(tables), coverage, findings)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task:
        pay = solver.hooks["pay"]

        def case(number: int) -> tuple[Table, Any]:
            table = random_table(seed, number)
            return table, arguments_for(table)

        return Task(
            case,
            lambda case: list(pay(*case[1])),
            lambda case, answer: judge(case[0], answer),
            population=sys.maxsize,
        )


def _size(table: Table) -> tuple[int, int]:
    return len(table.stakes), sum(table.stakes)


def _finding(pay: Callable[..., Any], table: Table) -> Finding | None:
    """An exception is a finding like any other, so that its table is shrunk too."""
    doing(f"paying the stakes {table.stakes}")
    try:
        answer = pay(*arguments_for(table))
    except Exception as error:
        return Finding("exception", f"{call_in_words(table)} raised {error!r:.200}.")
    try:
        judge(table, answer)
    except Fault as fault:
        return fault.finding
    return None


def _shrunk(pay: Callable[..., Any], table: Table, kind: str) -> Finding:
    """The finding at a table where no player and no chip can go without curing it."""
    finding = _finding(pay, table)
    if not finding or finding.kind != kind:
        return Finding("state", f"{call_in_words(table)} gave two different answers.")
    while True:
        tries = ((each, _finding(pay, each)) for each in simpler_tables(table))
        simpler = next(((each, f) for each, f in tries if f and f.kind == kind), None)
        if not simpler:
            return finding
        table, finding = simpler
