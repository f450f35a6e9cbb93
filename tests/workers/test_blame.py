"""A finding names whose code raised an exception, and when."""

import json
import os

from support import cli, write

GAME = """
    import testbed
    from testbed import games

    class Hooks:
        @games.hookspec
        def twice_info(self): ...
        @games.hookspec
        def twice_double(self, number): ...

    def judge(number, answer):
        return int(answer) - 2 * number

    class Twice(games.Suite):
        name, hooks, workloads = "twice", Hooks, ()

        def check(self, solver, settings):
            double = solver.hooks["double"]
            found = games.examine(range(9), lambda number: judge(number, double(number)))
            return games.CheckResult(9, "nine numbers", found)

        def task(self, solver, workload, seed): ...

    @testbed.hookimpl
    def testbed_suite():
        return Twice()
"""
SOLVER = """
    import testbed, twice, helper

    @testbed.hookimpl
    def twice_info():
        return testbed.PluginInfo("{0}")

    @testbed.hookimpl
    def twice_double(number):
        return {1} if number == 2 else 2 * number
"""
# What each solver answers to the third case, and then whose code raises, and in which file.
SOLVERS = {
    "silent": ("None", "The game twice", "twice.py"),
    "raises": ("int(None)", "twice.raises", "raises.py"),
    "misuses": ("twice.judge(1, None)", "twice.misuses", "twice.py"),
    "lazy": ("helper.Lazy()", "twice.lazy", "helper.py"),
}


def test_the_true_culprit_and_phase(tmp_path):
    write("site/twice-1.dist-info/METADATA", "Name: twice\nVersion: 1\n")
    write("site/twice-1.dist-info/entry_points.txt", "[testbed.suites]\ntwice = twice\n")
    write("site/twice.py", GAME)
    write("helper.py", "class Lazy:\n    def __int__(self): return int(None)")
    files = [write(f"{name}.py", SOLVER.format(name, SOLVERS[name][0])) for name in SOLVERS]
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    done = cli("check", *files, "--json", PYTHONPATH=path)
    for result, (_, culprit, file) in zip(json.loads(done.stdout), SOLVERS.values(), strict=True):
        (finding,) = result["findings"]
        assert finding["message"].startswith(f"{culprit} raised TypeError")
        assert f"({file}, line" in finding["message"]
        assert "while working on case 3 of 9" in finding["message"]
