"""A forked worker must be like a new process, whatever the host or earlier workers have done."""

import os
import signal
import sys
from pathlib import Path

import pytest

import testbed
from support import QUICK, only_finding, python_evaluator, write
from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.workers import fork_server
from timed_rounds import time_in_rounds

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")


def seen_by_a_worker(expression, before=""):
    plugin = write(
        "mine.py",
        f"""
        import os, sys, tempfile, testbed
        {before}

        @testbed.hookimpl
        def guess_info():
            return testbed.PluginInfo("mine", summary=str({expression}))

        @testbed.hookimpl
        def guess_choose(remaining): ...
        """,
    )
    (entrant,) = testbed.list_plugins(plugin)
    assert entrant.available, entrant.unavailable
    return entrant.summary


def test_a_worker_inherits_nothing_from_an_earlier_one():
    assert seen_by_a_worker("sys.mark", "sys.mark = 'left'") == "left"
    assert seen_by_a_worker("hasattr(sys, 'mark')") == "False"


def test_a_worker_has_the_hosts_present_folder_and_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("COLOUR", "red")
    assert seen_by_a_worker("os.environ['COLOUR']") == "red"
    monkeypatch.delenv("COLOUR")
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TMPDIR", str(folder))
    seen = seen_by_a_worker("[os.environ.get('COLOUR'), os.getcwd(), tempfile.gettempdir()]")
    assert seen == str([None, str(folder), str(folder)])


def test_variables_that_python_reads_as_it_starts_still_count(monkeypatch):
    assert seen_by_a_worker(0) == "0"  # so that a server is running
    monkeypatch.setenv("PYTHONPATH", "lib")
    for folder in ("a", "b"):
        write(f"{folder}/lib/where.py", f"NAME = {folder!r}")
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            assert seen_by_a_worker("where.NAME", "import where") == folder


def test_two_workers_draw_different_random_numbers():
    testbed.check("BIT", settings=testbed.Settings(depth="quick"))  # the server now has NumPy
    draw = "random.random(), numpy.random.random()"
    first, second = (seen_by_a_worker(f"[{draw}]", "import random, numpy") for _ in range(2))
    assert not set(first.split(",")) & set(second.split(","))


def test_a_server_that_was_killed_is_replaced():
    assert seen_by_a_worker(1) == "1"
    fork_server.server._process.kill()
    fork_server.server._process.wait()
    assert seen_by_a_worker(2) == "2"


def test_a_plugin_that_kills_its_parent_is_a_finding():
    kill = f"os.kill(os.getppid(), {int(signal.SIGKILL)})"
    plugin = python_evaluator(f"@hookimpl\ndef pet_init(): import time; {kill}; time.sleep(9)")
    assert only_finding(plugin).kind == "crash"


def test_a_fork_of_the_host_has_a_server_of_its_own():
    assert seen_by_a_worker(1) == "1"
    ours = fork_server.server._process.pid
    if (child := os.fork()) == 0:
        try:
            is_right = seen_by_a_worker(2) == "2" and fork_server.server._process.pid != ours
            fork_server.server.stop()
            os._exit(0 if is_right else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert (seen_by_a_worker(3), fork_server.server._process.pid) == ("3", ours)


def test_a_worker_ends_as_python_does():
    ending = "import atexit; log = open('log', 'w'); atexit.register(log.write, 'never closed')"
    assert seen_by_a_worker(1, ending) == "1"
    assert Path("log").read_text() == "never closed"


def test_a_plugins_own_module_is_not_hidden_by_one_that_was_preloaded_for_another():
    assert seen_by_a_worker("'zipfile' in sys.modules") == "True"
    write("zipfile.py", "WHOSE = 'mine'")
    assert seen_by_a_worker("zipfile.WHOSE", "import zipfile") == "mine"


def test_a_worker_has_the_hosts_present_umask():
    assert seen_by_a_worker(1) == "1"
    before = os.umask(0o057)
    try:
        assert seen_by_a_worker("oct(os.umask(0))") == "0o57"
    finally:
        os.umask(before)


def test_a_host_that_ignores_its_children_still_learns_how_a_worker_ended():
    (server := fork_server.server).stop()
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with EntrantProcess(WorkerPlugins(), "XYZ", QUICK) as process:
            process.stop()
            process.wait()  # which raises a Fault for a crash
            assert process._worker._process.returncode == 0
    finally:
        server.stop()
        signal.signal(signal.SIGCHLD, before)


def test_each_round_of_timing_has_another_layout_of_memory(brief_rounds):
    plugin = python_evaluator("""
        import traceback

        @hookimpl
        def pet_init():
            if "begin_round" in [frame.name for frame in traceback.extract_stack()]:
                print([id(bytes(10**n)) for n in range(2, 8)], file=open("places", "a"))
            return 0
    """)
    time_in_rounds([plugin], ["deal"])
    assert len(set(Path("places").read_text().splitlines())) == 2
