"""Long jobs on a real Dask scheduler and two workers, all on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import distributed
import pytest

from long_jobs import shards_done, solver, survey
from programs import program
from support import c_evaluator, cli, cli_json, real_cli, refused, write
from testbed import InputError, Settings, games
from testbed.jobs import cluster

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@contextmanager
def dask_cluster(folder, flags=("-DON_A_WORKER", "-DON_A_WORKER")):
    """Yield its option, and its processes with the scheduler first.

    There is a worker for each of `flags`. They have a folder and a cache of their own.
    """
    theirs = {"TESTBED_CACHE": str(folder / "cache")}
    theirs |= {"MARK": str(folder / "mark"), "TMPDIR": str(folder)}
    file, processes = folder / "scheduler.json", []

    def start(*arguments, **more):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, f"--scheduler-file={file}"]
        processes.append(subprocess.Popen(command, cwd=folder, env=os.environ | theirs | more))

    try:
        start("scheduler", "--port=0")
        for each in flags:
            start("worker", "--nthreads=1", "--no-nanny", CFLAGS=each)
        while not file.exists():
            assert processes[0].poll() is None
            time.sleep(0.05)
        with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(len(flags), timeout=120)
            option = f"--scheduler={client.scheduler.address}"
        yield option, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster")) as (option, _):
        yield option


def test_a_built_in_gives_the_local_result(scheduler):
    job = ["eightoff", "survey", "--deals=400-700"]
    found = cli_json(*job, scheduler)
    assert found["unsolvable"] == [465, 644]
    assert found == cli_json(*job)


def test_a_plugin_travels_with_its_modules_and_data(scheduler, tmp_path):
    write("my solver/numbers.txt", "42")
    write(
        "my solver/helper.py",
        """
        from pathlib import Path
        NUMBER = int(Path(__file__).with_name("numbers.txt").read_text())
    """,
    )
    away_from_home = f"""
        import helper
        def always():
            assert helper.NUMBER == 42
            for file in (__file__, helper.__file__):
                assert not file.startswith({str(tmp_path)!r})
    """
    plugin = solver(away_from_home, "my solver/mine.py")
    assert cli_json(*survey(plugin, scheduler)) == cli_json(*survey("greedy"))
    assert cli(*survey(plugin)).returncode == 1


def test_a_program_travels_and_is_built_on_the_workers(scheduler):
    folder = program(first_line='getenv("MARK") ? "error on a worker" : "testbed 1 C"')
    done = cli("check", folder, "--exhaustive", scheduler)
    assert "OWN could not start: on a worker." in done.stdout


def test_c_is_built_on_the_workers(scheduler):
    write("more/where.h", "int where(void);")
    write(
        "where.c",
        """
        #include "where.h"
        #ifdef ON_A_WORKER
        int where(void) { return 77; }
        #else
        int where(void) { return 0; }
        #endif
    """,
    )
    write("XYZ.toml", 'sources = ["where.c"]\ninclude = ["more"]')
    plugin = c_evaluator('#include "where.h"', init="where() ? where() : BIT_init()")
    done = cli("check", plugin, "--exhaustive", scheduler, "--json")
    ((finding,),) = (each["findings"] for each in json.loads(done.stdout))
    assert (done.returncode, finding["kind"]) == (1, "init")
    assert "77" in finding["message"]
    assert cli_json("check", plugin, "--quick")[0]["passed"]


def test_a_crash_is_a_finding_and_the_cluster_goes_on(scheduler):
    done = cli(*survey(solver("def on_deal_40(): os.abort()"), scheduler))
    assert done.returncode == 1
    assert "crashed (Aborted) while solving deal 40" in done.stderr
    assert cli_json(*survey("greedy", scheduler))["games"] == 64


def test_a_plugin_that_is_installed_only_here_is_refused(scheduler, tmp_path):
    write("site/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    write("site/mine-1.dist-info/entry_points.txt", "[testbed]\neightoff.mine = mine\n")
    solver(path="site/mine.py")
    message = refused(*survey("mine", scheduler), PYTHONPATH=str(tmp_path / "site"))
    assert "a worker lacks eightoff.mine" in message


def test_a_killed_dask_worker_loses_nothing_and_counts_nothing_twice(tmp_path):
    plugin = solver("def on_deal_40(): first_time() and os.kill(os.getppid(), 9)")
    Path("cluster").mkdir()
    with dask_cluster(tmp_path / "cluster") as (scheduler, (_, *workers)):
        assert cli_json(*survey(plugin, scheduler)) == cli_json(*survey("greedy"))
        assert {worker.poll() for worker in workers} == {None, -9}


@pytest.mark.slow
def test_a_lost_scheduler_is_explained_and_the_job_resumes(tmp_path):
    Path("cluster").mkdir()
    with dask_cluster(tmp_path / "cluster", flags=[""]) as (scheduler, processes):
        stop = f"(os.kill({processes[0].pid}, 15), __import__('time').sleep(15))"
        plugin = solver(f"def on_deal_40(): 'MARK' in os.environ and first_time() and {stop}")
        job = survey(plugin, "--checkpoint=saved.json")
        done = real_cli(*job, scheduler)
    assert done.returncode == 2
    assert "connection to its scheduler broke. The same command resumes it from" in done.stderr
    assert "Traceback" not in done.stderr
    assert 0 < shards_done("saved.json") < 40
    assert cli_json(*job) == cli_json(*survey("greedy"))


@pytest.mark.slow
def test_a_check_is_refused_on_workers_whose_builds_differ(tmp_path):
    Path("cluster").mkdir()
    with dask_cluster(tmp_path / "cluster", flags=["-O1", "-O2"]) as (scheduler, _):
        message = refused("check", "BIT", "--exhaustive", scheduler)
    assert all(words in message for words in ("two builds", "-O1", "-O2", "every Dask worker"))


@pytest.mark.slow
def test_a_check_says_that_the_clusters_build_is_not_this_machines(scheduler):
    done = cli("check", "HSH", "--exhaustive", scheduler)
    assert done.returncode == 0
    assert re.search(r"was of the cluster's build.*\n.*-DON_A_WORKER", done.stderr)


def test_a_shard_is_not_awaited_for_ever_once_the_client_has_closed():
    finished, forgotten = Future(), Future()
    finished.set_result(1)
    with cluster._failing_once_closed(SimpleNamespace(status="closed"), [finished, forgotten]):
        assert isinstance(forgotten.exception(timeout=60), ConnectionError)
    assert finished.result() == 1


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = Settings(scheduler=f"127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot reach a Dask scheduler at 127\.0\.0\.1"):
            games.map_shards("eightoff", ["greedy"], print, shards=1, settings=settings)


def test_an_address_of_another_kind_is_refused_at_once():
    message = refused("eightoff", "survey", "--deals=1-5", "--scheduler=http://127.0.0.1:1")
    assert "cannot reach a Dask scheduler" in message
