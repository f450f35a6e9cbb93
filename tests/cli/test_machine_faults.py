"""A fault of the machine is a message and exit 2. It is never a finding, and never a traceback."""

import errno
import json
import os
import shlex
import subprocess
from pathlib import Path

import click
import pytest

from long_jobs import solver, survey
from support import COMMAND, cli, python_evaluator, refused, write
from testbed import Settings
from testbed.cli import main
from testbed.games import options
from testbed.loading.entrant_process import EntrantProcess, WorkerPlugins
from testbed.util.errors import MachineError
from testbed.workers import supervisor

needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def in_a_shell(line):
    line = line.replace("testbed", shlex.join(COMMAND))
    return subprocess.run(["sh", "-c", line], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        pytest.param("testbed --help >/dev/full", "standard output: No sp", marks=needs_dev_full),
        ("ulimit -f 0; testbed --version >out", "standard output: File too large"),
        ("testbed --help >&-", "standard output is closed"),
        ("testbed --help 2>&-", "standard error is closed"),
        ("testbed eval --file - <&-", "standard input: it is closed"),
        ("testbed guess play <&-", "standard input: it is closed"),
        ("ulimit -f 0; testbed check TAB --quick", "temporary directory"),
        ("ulimit -f 1; TESTBED_CACHE=new testbed eightoff solve --deal 1", "File too large"),
        ("ulimit -f 1; TESTBED_CACHE=new testbed check BIT --quick", "File too large"),
        ("mkdir gone; cd gone; rmdir ../gone; testbed list TAB", "folder no longer exists"),
    ],
)
def test_a_message_and_exit_2(line, words):
    done = in_a_shell(line)
    assert done.returncode == 2
    assert words in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def test_closed_input_is_no_fault_unless_it_is_read():
    assert in_a_shell("testbed list TAB <&-").returncode == 0


@needs_dev_full
def test_the_work_is_finished_although_its_warnings_are_lost():
    job = survey("greedy", "--checkpoint=saved.json", "--json", "--jobs=1")
    first = cli(*job)
    resumed = in_a_shell(f"testbed {shlex.join(job)} 2>/dev/full")
    assert (resumed.returncode, resumed.stdout) == (2, first.stdout)


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@needs_dev_full
def test_a_solver_that_meets_a_full_disk_is_not_blamed():
    plugin = solver("def on_deal_40(): open('/dev/full', 'wb', buffering=0).write(b'x')")
    assert "fault of the machine: No space left" in refused(*survey(plugin))


@needs_dev_full
def test_an_init_that_meets_a_full_disk_is_not_blamed():
    init = "@hookimpl\ndef pet_init(): open('/dev/full', 'wb', buffering=0).write(b'x')"
    assert "No space left" in refused("check", python_evaluator(init), "--quick")


def test_a_solver_that_opens_a_missing_file_is_blamed():
    assert cli(*survey(solver("def on_deal_40(): open('absent')"))).returncode == 1


@needs_dev_full
def test_no_room_for_the_heartbeat(monkeypatch):
    def on_a_full_disk(**more):
        return Path("/dev/full").open("wb", **more)

    monkeypatch.setattr(supervisor.tempfile, "TemporaryFile", on_a_full_disk)
    with (
        pytest.raises(MachineError, match="TMPDIR"),
        EntrantProcess(WorkerPlugins(), "XYZ", Settings()),
    ):
        pass


def test_a_worker_that_cannot_start_is_no_finding(tmp_path):
    write(
        "site/sitecustomize.py",
        "import os, sys\nif 'testbed.workers.main' in sys.orig_argv: os._exit(3)",
    )
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    assert "could not start" in refused("check", "TAB", PYTHONPATH=path)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "absent.py"], "there is no file"),
        (["check", "--no-such-option"], "No such option"),
        (["eightoff", "solve", "--deal=1", "--solver=absent"], "no entrant called"),
    ],
)
def test_bad_input_in_json(arguments, words):
    done = cli(*arguments, "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["finding"]) == (2, None)
    assert words in document["error"]
    assert words in done.stderr


def test_a_solvers_failure_in_json():
    plugin = solver("def always(): 1 / 0")
    done = cli("eightoff", "solve", "--deal=1", f"--solver={plugin}", "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, document["finding"]["kind"]) == (1, "exception")
    assert "ZeroDivisionError" in document["error"]


def test_an_error_after_the_results_adds_no_second_document(monkeypatch):
    @click.command()
    @options.as_json
    def late(as_json):
        options.print_json([1])
        raise OSError(errno.ENOSPC, "No space left on device", "out.json")

    monkeypatch.setitem(main.commands, "late", late)
    done = cli("late", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (2, [1])
    assert done.stderr == "Error: out.json: No space left on device\n"
