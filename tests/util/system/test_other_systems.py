"""Windows and macOS, as simulated/sitecustomize.py stands in for them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from support import SAMPLE_RESULTS, cli, real_cli, slow, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="simulates others on Linux")

SIMULATED = {"PYTHONPATH": str(Path(__file__).with_name("simulated"))}
WINDOWS = SIMULATED | {"SIMULATED_SYSTEM": "win32", "PYTHONIOENCODING": "cp1252"}
MACOS = SIMULATED | {"SIMULATED_SYSTEM": "darwin"}


def python(code, system):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | system)
    assert done.returncode == 0, done.stderr
    return done


def test_the_library_works_on_windows_through_numpy():
    code = """if True:
        import testbed, testbed.games, testbed.testing
        from testbed import poker
        for module in (testbed, testbed.games, poker):
            for name in module.__all__:
                getattr(module, name)
        print(poker.evaluate([[51, 50, 49, 48, 47]]), poker.judge("As Ks Qs Js Ts")[0].hand_class)
        print(poker.pot_shares([[51, 38], [50, 37]], [0, 14, 11]))
    """
    done = python(code, WINDOWS)
    assert done.stdout == "[7462] 7462\n[0. 1.]\n"
    assert "is using NumPy" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("eval", "A♠ K♠ Q♠ J♠ T♠"),
        ("eval", "--file", "named.csv"),
        ("compare", SAMPLE_RESULTS, SAMPLE_RESULTS),
        slow(("report", SAMPLE_RESULTS)),
    ],
    ids=["eval", "eval-file", "compare", "report"],
)
def test_commands_that_give_the_same_on_windows(arguments):
    write("named.csv", "name,cards\n李,As Ks Qs Js Ts\n")
    done = real_cli(*arguments, **WINDOWS)
    assert (done.returncode, done.stdout) == (0, cli(*arguments).stdout), done.stderr


def test_help_on_windows_lists_every_suites_commands():
    done = real_cli("--help", **WINDOWS)
    assert (done.returncode, done.stderr) == (0, "")
    assert {"eval", "equity", "eightoff", "guess", "gofish"} <= set(done.stdout.split())


def test_equity_on_windows_uses_the_plain_calculator():
    done = real_cli("equity", "AsAh", "KsKh", "--board", "2c 7d 9h Jc", **WINDOWS)
    assert (done.returncode, "95.45%" in done.stdout) == (0, True), done.stderr
    assert "The plain calculator is used" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "check HSH --sanitize",
        *map(slow, ["list", "run", "bench HSH", "profile HSH", "eval AsKsQsJsTs -p HSH"]),
        *map(slow, ["eightoff solve --deal 1", "guess score", "gofish solve"]),
    ],
)
def test_commands_that_need_a_worker_or_c_say_to_use_wsl(command):
    done = real_cli(*command.split(), **WINDOWS)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert done.stderr.startswith("Error: ")
    assert "use WSL" in done.stderr


@pytest.mark.parametrize("tick", [1, 125 / 3], ids=["native", "rosetta"])
def test_a_running_childs_time_is_counted_on_macos(tick):
    code = f"""if True:
        import subprocess, sys, psutil
        true = psutil.Process.cpu_times
        psutil.Process.cpu_times = lambda p: (t := true(p))._make(each / {tick} for each in t)
        from testbed.util.stopwatch import Stopwatch
        busy = "import time\\nwhile time.process_time() < 0.1: pass\\nprint(flush=True); input()"
        pipe, stopwatch = subprocess.PIPE, Stopwatch()
        with stopwatch:
            child = subprocess.Popen([sys.executable, "-Ic", busy], stdin=pipe, stdout=pipe)
            child.stdout.readline()
        child.communicate(b"\\n")
        print(stopwatch.cpu)
    """
    assert 0.07 < float(python(code, MACOS).stdout) < 2  # the child itself counts up to 0.1


@pytest.mark.slow
def test_a_run_on_macos_names_the_cpu_and_says_that_it_was_not_pinned():
    write("bin/sysctl", '#!/bin/sh\n[ "$*" = "-n machdep.cpu.brand_string" ] && echo Apple M2\n')
    Path("bin/sysctl").chmod(0o755)
    path = f"{Path('bin').absolute()}:{os.environ['PATH']}"
    code = """if True:
        import testbed
        from dataclasses import replace
        from testbed.timing.schedules import SCHEDULES
        brief = {"calibration_seconds": 0, "usual_rounds": 2, "budget_seconds": 0}
        SCHEDULES["normal"] = replace(SCHEDULES["quick"], **brief)
        results = testbed.bench("BIT", settings=testbed.Settings(workloads=["deal"]))
        print(results.passed, *map(results.environment.get, ["cpu_model_name", "cpu_pinning"]))
    """
    assert python(code, MACOS | {"PATH": path}).stdout == "True Apple M2 none\n"


@pytest.mark.slow
@pytest.mark.usefixtures("brief_rounds")
def test_a_pinned_run_has_no_such_note():
    results = testbed.bench("BIT", settings=testbed.Settings(workloads=["deal"]))
    assert "cpu_pinning" not in results.environment
