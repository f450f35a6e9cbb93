"""Somebody else's game, written against the first release. It uses every part of `Game`."""

import dataclasses
import time

import click

import testbed
from testbed import games
from testbed.games import options


def judge(number, answer):
    if answer != 2 * number:
        raise games.Fault(games.Finding("sum", f"{number} doubled is not {answer}."))


class Hooks:
    @games.hookspec
    def pips_info(self): ...

    @games.hookspec
    def pips_double(self, number): ...


class Pips(games.Game):
    name = "pips"
    hooks = Hooks
    required = ("double",)
    workloads = (games.Workload("double", 100, "Small numbers.", "To double", item="number"),)

    def check(self, solver, settings):
        assert isinstance(solver, games.Solver)
        findings = games.examine(range(10), lambda n: judge(n, solver.hooks["double"](n)))
        sequel = games.Sequel(shards=8, cases=90, coverage="ninety numbers")
        verdict = games.Verdict(10, "ten numbers", findings, answers={"1": "2"}, sequel=sequel)
        assert verdict.sequel is sequel
        return dataclasses.replace(verdict, sequel=None) if settings.depth == "quick" else verdict

    def check_shard(self, solver, shard, seed):
        numbers = range(10 * shard + 10, 10 * shard + 20)
        return games.examine(numbers, lambda n: judge(n, solver.hooks["double"](n)))

    def task(self, solver, workload, seed):
        return games.Task(case=int, attempt=solver.hooks["double"], verify=judge)

    def quality(self, solver, workload, seed):
        return games.Quality(5, [games.Figure("Right", 5, "all five")])


def _add_up(solvers, shard, shards, pause):
    time.sleep(pause)
    return {"total": sum(map(solvers[0].hooks["double"], shards[shard]))}


@click.command()
@options.solver("adder")
@options.long_job
@options.as_json
def pips(solver, as_json, **chosen):
    shards, settings = games.Shards(range(640), 10), testbed.Settings(**chosen)
    total = games.spread(
        game="pips", solvers=[solver], function=_nothing, shards=1, settings=testbed.Settings()
    )
    total |= games.spread(
        "pips", [solver], _add_up, shards, 0.01, shards=len(shards), settings=settings
    )
    options.show(total, str, as_json)


def _nothing(solvers, shard):
    return {"name": solvers[0].name}


@testbed.hookimpl
def testbed_suite():
    return Pips()


@testbed.hookimpl
def testbed_commands():
    return [pips]
