import json
import os
import pty
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pyperf
import pytest

import testbed
from support import COMMAND, c_evaluator, c_mask, cli, kinds, python_evaluator, refused
from testbed.results.noise import FEWEST_ROUNDS
from testbed.timing import rounds
from testbed.timing.provenance import seed_for_timing
from testbed.timing.schedules import SCHEDULES
from timed_rounds import time_in_rounds

pytestmark = pytest.mark.usefixtures("brief_rounds")


def only(*workloads, **settings):
    return testbed.Settings(depth="quick", workloads=workloads, **settings)


@pytest.mark.slow
def test_the_file_is_pyperfs_and_only_what_passed_has_a_time(tmp_path):
    wrong = c_evaluator(evaluate="BIT_evaluate(h) & ~0xFu")
    results = testbed.bench("VEC", "PRM", wrong, settings=only("deal", "random", seed=7))
    results.save("results.json")

    assert [check.passed for check in results.checks] == [True, True, False]
    suite = pyperf.BenchmarkSuite.load("results.json")
    names = [f"{name}/{w}" for name in ("VEC", "PRM", "NUL", "NOP") for w in ("deal", "random")]
    assert suite.get_benchmark_names() == names
    assert {(b.get_unit(), b.get_nrun()) for b in suite} == {("second", 2)}
    assert (suite.get_metadata()["seed"], results.environment["timing_method"]) == ("7", "3")
    assert {
        "compiler",
        "cpu_model",
        "cflags",
        "python_version",
        "testbed_version",
    } <= suite.get_metadata().keys()
    stats = [sys.executable, "-m", "pyperf", "stats", "results.json"]
    assert "VEC/deal" in subprocess.check_output(stats, text=True)

    timings = {f"{timing.name}/{timing.workload}": timing for timing in results.timings}
    assert [timings[name].batch for name in ("VEC/deal", "PRM/deal")] == [True, False]
    assert all(each.mean() == pytest.approx(timings[each.get_name()].seconds) for each in suite)
    assert timings["PRM/deal"].items < 2_000_000
    assert not timings["PRM/deal"].complete
    assert testbed.load_results("results.json").timings == results.timings

    text = Path("results.json").read_text()
    for private in (f'"{socket.gethostname()}"', str(tmp_path), sys.prefix, "hostname"):
        assert private not in text


@pytest.mark.slow
def test_a_wrong_checksum_voids_every_time():
    lone = c_mask("Kd Jc 9h 8s 6d 4c 3c")
    plugin = c_evaluator(optimised=True, evaluate=f"BIT_evaluate(h) + (*h == {lone})")
    results = testbed.bench(plugin, settings=only("random", "enumerate"))
    assert kinds(results.checks[0]) == ["checksum"]
    assert {timing.name for timing in results.timings} == {"NUL"}


@pytest.mark.slow
def test_a_crash_while_timing_spares_the_others():
    plugin = python_evaluator("""
        import traceback

        @hookimpl
        def pet_init():
            is_timed = "begin_round" in [frame.name for frame in traceback.extract_stack()]
            return os.abort() if is_timed else tab.pet_init()
    """)
    results = testbed.bench(plugin, "BIT", settings=only("random"))
    assert [kinds(check) for check in results.checks] == [["crash"], []]
    assert {timing.name for timing in results.timings} == {"BIT", "NUL", "NOP"}


def test_entrants_take_turns_and_each_round_has_new_processes(monkeypatch):
    turns = []

    class Watched(rounds.EntrantProcess):
        def resume(self):
            turns.append(self._worker._process.pid)
            return super().resume()

    def eight_turns_each(plans, schedule):
        return [replace(plan, items=100, turns=8) for plan in plans]

    monkeypatch.setattr(rounds, "EntrantProcess", Watched)
    monkeypatch.setattr(rounds, "final_plans", eight_turns_each)
    time_in_rounds(["BIT", "HSH"], ["random"])
    first, second = ([turns[n : n + 2] for n in range(k, k + 16, 2)] for k in (0, 18))
    for pairs in (first, second):
        assert len({frozenset(pair) for pair in pairs}) == 1
        assert len({tuple(pair) for pair in pairs}) == 2  # either may go first
    assert len(set(turns)) == 4


def test_each_run_has_a_new_seed_unless_one_is_given():
    def seeds(**given):
        return {seed_for_timing(replace(testbed.Settings(**given), jobs=1)) for _ in range(3)}

    assert (len(seeds()), seeds(seed=1), seeds(seed=0)) == (3, {1}, {0})
    assert testbed.Settings().seed == 1  # for the check, and for checkpoints


@pytest.mark.slow
def test_cleanup_follows_a_fault_in_mid_round():
    plugin = python_evaluator("""
        import io, sys

        @hookimpl
        def pet_evaluate(hand):
            if isinstance(sys.stdout, io.StringIO):  # only during a turn
                open("log", "w").close()
                raise RuntimeError
            return tab.pet_evaluate(hand)

        @hookimpl
        def pet_cleanup():
            open("log", "w").write("cleanup")
    """)
    assert kinds(testbed.bench(plugin, settings=only("random")).checks[0]) == ["exception"]
    assert Path("log").read_text() == "cleanup"


@pytest.mark.slow
def test_start_up_is_measured_cold_and_cached_with_its_memory():
    plugin = python_evaluator("""
        @hookimpl
        def pet_init():
            global ballast
            ballast = b"x" * 80_000_000
            kept = os.path.join(os.environ["TESTBED_TABLES"], "xyz")
            with open("log", "a") as log:
                log.write("cached " if os.path.exists(kept) else "cold ")
            open(kept, "w").close()
            return tab.pet_init()
    """)
    (footprint,) = testbed.bench(plugin, settings=only("random")).to_json()["footprints"]
    assert 80e6 < footprint["memory_bytes"] < 110e6
    assert Path("log").read_text().split()[-4:-2] == ["cold", "cached"]


def test_run_leaves_a_report_even_when_nothing_passes():
    results = testbed.run(python_evaluator("1 / 0"), output="out")
    assert not results.passed
    assert "ZeroDivisionError" in Path("out/index.html").read_text()


def test_run_from_the_command_line(monkeypatch):
    assert SCHEDULES["quick"].usual_rounds >= FEWEST_ROUNDS
    monkeypatch.setitem(SCHEDULES, "quick", SCHEDULES["normal"])  # the brief one
    monkeypatch.delitem(SCHEDULES, "normal")
    done = cli("run", "BIT", "--quick", "--workload", "random", "--json", "--verbose")
    assert done.returncode == 0
    assert done.stderr.splitlines()[:-1] == [
        *("Checking BIT", "Timing poker: calibrating"),
        "Timing poker: the start-up of BIT",
        *(f"Timing poker: round {number} of random" for number in (1, 2)),
        "Writing the report",
    ]
    assert (
        json.loads(done.stdout)["environment"]["command"]
        == (
            " ".join(f"{v}={os.environ[v]}" for v in ("CC", "CXX") if v in os.environ)
            + " testbed run BIT --workload=random --quick"
        ).strip()
    )
    files = {path.name for path in Path("reports/latest").iterdir()}
    assert files == {"results.json", "index.html", "README.md", "results.csv", "charts"}


def test_progress_shows_on_a_terminal_only():
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "check", "BIT", "--quick"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    assert b"checking BIT" in shown
    assert cli("check", "BIT", "--quick").stderr == ""


@pytest.mark.slow
def test_less_effort_in_timing_leaves_the_check_whole():
    done = cli("run", "HSH", "--effort=quick", "--workload=random", "--json")
    results = json.loads(done.stdout)
    assert (results["checks"][0]["cases"], results["environment"]["effort"]) == (
        133_784_560,
        "quick",
    )
    assert results["environment"]["command"].endswith("--effort=quick")
    assert "cannot be used together" in refused("run", "--effort=normal", "--quick")


def test_watching_a_plugins_files_costs_it_nothing_on_the_clock():
    plugin = python_evaluator("""
        import sys, traceback

        class Probe:  # only an audit hook asks for its path
            def __fspath__(self):
                is_timed = "begin_round" in [frame.name for frame in traceback.extract_stack()]
                open("watched", "a").write("timed " if is_timed else "checked ")
                return "nothing"

        @hookimpl
        def pet_init():
            sys.audit("sqlite3.connect", Probe())
            return 0
    """)
    time_in_rounds([plugin], ["deal"])
    assert set(Path("watched").read_text().split()) == {"checked"}
