"""A forked worker must be like a new process, whatever the host or earlier workers have done."""

import os
import signal
import sys
from pathlib import Path

import pytest

import testbed
from support import only_finding, python_evaluator, write
from testbed.workers import fork_server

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
    fork_server._server._process.kill()
    fork_server._server._process.wait()
    assert seen_by_a_worker(2) == "2"


def test_a_plugin_that_kills_its_parent_is_a_finding():
    kill = f"os.kill(os.getppid(), {int(signal.SIGKILL)})"
    plugin = python_evaluator(f"@hookimpl\ndef pet_init(): import time; {kill}; time.sleep(9)")
    assert only_finding(plugin).kind == "crash"


def test_a_fork_of_the_host_has_a_server_of_its_own():
    assert seen_by_a_worker(1) == "1"
    ours = fork_server._server._process.pid
    if (child := os.fork()) == 0:
        try:
            is_right = seen_by_a_worker(2) == "2" and fork_server._server._process.pid != ours
            fork_server._server.stop()
            os._exit(0 if is_right else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert (seen_by_a_worker(3), fork_server._server._process.pid) == ("3", ours)


def test_a_worker_ends_as_python_does():
    ending = "import atexit; log = open('log', 'w'); atexit.register(log.write, 'never closed')"
    assert seen_by_a_worker(1, ending) == "1"
    assert Path("log").read_text() == "never closed"
