"""Long jobs on a real Dask scheduler and two workers, all on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import distributed
import pytest

from long_jobs import greedys_result, shards_done, solver, survey
from programs import program
from repositories import commit
from support import c_evaluator, cli, cli_json, real_cli, refused, write
from testbed import InputError, Settings, games
from testbed.jobs import cluster, dask_worker
from testbed.jobs.bundle import Bundle

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def start_dask(folder, *arguments, **environment):
    """Dask's processes have a folder and a cache of their own."""
    theirs = {"TESTBED_CACHE": str(folder / "cache")}
    theirs |= {"MARK": str(folder / "mark"), "TMPDIR": str(folder)}
    file = f"--scheduler-file={folder / 'scheduler.json'}"
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, file]
    return subprocess.Popen(command, cwd=folder, env=os.environ | theirs | environment)


def start_worker(folder, *options, **environment):
    return start_dask(folder, "worker", "--nthreads=1", "--no-nanny", *options, **environment)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def dask_cluster(folder, flags=("-DON_A_WORKER", "-DON_A_WORKER"), **schedulers_environment):
    """Yield its option, and its processes with the scheduler first, which are killed at the end.

    There is a worker for each of `flags`.
    """
    file, processes = folder / "scheduler.json", []
    try:
        processes.append(start_dask(folder, "scheduler", "--port=0", **schedulers_environment))
        processes += [start_worker(folder, CFLAGS=each) for each in flags]
        while not file.exists():
            assert processes[0].poll() is None
            time.sleep(0.05)
        with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == len(flags))
            option = f"--scheduler={client.scheduler.address}"
        yield option, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    """Its scheduler cannot import the testbed, so every test shows that a scheduler needs none."""
    folder = tmp_path_factory.mktemp("cluster")
    write(folder / "hidden/testbed/__init__.py", "raise ModuleNotFoundError('no testbed here')")
    with dask_cluster(folder, PYTHONPATH=str(folder / "hidden")) as (option, processes):
        yield folder, option, processes


@pytest.fixture
def scheduler(shared_cluster):
    return shared_cluster[1]


def test_a_built_in_gives_the_local_result(scheduler):
    job = ["eightoff", "survey", "--deals=460-479"]
    found = cli_json(*job, scheduler)
    assert found["unsolvable"] == [465]
    assert found == cli_json(*job)


READS_NUMBERS = """
    import sys
    from pathlib import Path
    HERE = Path(__file__).parent
    assert (HERE / "numbers.txt").read_text() == "42"
"""


def test_a_plugin_travels_with_the_code_that_it_loaded_and_what_it_declares(scheduler, tmp_path):
    for name in (
        "my solver/numbers.txt",
        "my solver/.env",
        "notes.txt",
        "src/engine.py",
        "src/late.py",
    ):
        write(name, "42")
    code = f"""{READS_NUMBERS}
    info = testbed.PluginInfo("mine", data_files=["numbers.txt"])
    eightoff_info = testbed.hookimpl(lambda: info)
    sys.path.append({str(tmp_path)!r} + "/src" if "MARK" not in os.environ else "")
    import engine
    PRIVATE = [name for name in (".env", "../notes.txt") if (HERE / name).exists()]
    SECRETS = [(HERE / name).read_text() for name in PRIVATE]
    def always(): assert "MARK" not in os.environ or not PRIVATE
    def on_deal_40(): import late
    """
    done = cli(*survey(solver(code, "my solver/mine.py"), scheduler, "--json"))
    assert json.loads(done.stdout) == greedys_result()
    listed = "to the cluster:\n  my solver/mine.py\n  my solver/numbers.txt\n  src/engine.py\n"
    assert f"Sending 3 files {listed}" in done.stderr
    assert f"Sending 4 files {listed}  src/late.py\n" in done.stderr


def test_a_revision_travels_as_it_was(scheduler):
    write("engine.py", ""), solver("import engine"), commit()
    write("engine.py", "broken today")
    done = cli(*survey("mine.py@HEAD", scheduler, "--json"))
    assert json.loads(done.stdout) == greedys_result()
    assert "to the cluster:\n  engine.py\n  mine.py\n" in done.stderr


def test_a_file_that_it_needs_but_does_not_declare_is_named(scheduler):
    write("numbers.txt", "42")
    message = refused(*survey(solver(READS_NUMBERS), scheduler))
    assert "where it opens numbers.txt. A file that it opens is sent only if" in message


@pytest.mark.slow
def test_a_failure_in_cleanup_is_a_finding(scheduler):
    plugin = c_evaluator(cleanup='getenv("MARK") ? abort() : BIT_cleanup()')
    done = cli("check", plugin, "--exhaustive", scheduler)
    assert (done.returncode, "crashed (Aborted) while running cleanup" in done.stdout) == (1, True)


def test_each_worker_is_sent_the_files_once_and_deletes_them(scheduler, monkeypatch, tmp_path):
    sent = []
    state_of = Bundle.__getstate__
    monkeypatch.setattr(Bundle, "__getstate__", lambda self: sent.append(1) or state_of(self))
    says_where = f"def always(): print(__file__, file=open({str(tmp_path / 'where')!r}, 'a'))"
    write("parts/n.py", "")
    assert cli_json(*survey(solver(f"from parts import n\n{says_where}"), scheduler))["games"] == 16
    copies = set(Path("where").read_text().splitlines())
    assert len(sent) == 1  # the scheduler passes it on to both workers
    assert 1 <= len(copies) <= 2
    wait_until(lambda: not any(map(os.path.exists, copies)))


def test_a_worker_forgets_the_job_of_a_host_that_is_silent(monkeypatch):
    folders = []
    monkeypatch.setattr(dask_worker, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(dask_worker, "WorkerPool", lambda job: Mock())
    bundle = SimpleNamespace(unpack=lambda job, folder: folders.append(folder))
    dask_worker.receive_job("run", "job", bundle)
    dask_worker.run_shard("run", 0)
    assert dask_worker.has_job("run")
    assert folders[0].is_dir()

    with monkeypatch.context() as patch:
        patch.setattr(dask_worker, "_SILENT_SECONDS", 0)
        wait_until(lambda: not folders[0].exists())
    with pytest.raises(distributed.Reschedule):
        dask_worker.run_shard("run", 1)


@pytest.mark.slow
def test_workers_that_join_an_empty_cluster_or_restart_are_all_kept_busy(tmp_path):
    # No deal is played until six have begun, which is more than one thread's window of shards.
    waits = f"""
        import pathlib, time
        def always():
            pathlib.Path({str(tmp_path)!r}, f"began-{{os.getpid()}}").touch()
            while not os.path.exists({str(tmp_path / "go")!r}): time.sleep(0.05)
    """
    (folder := tmp_path / "cluster").mkdir()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        same_address = f"--worker-port={free.getsockname()[1]}"

    def wait_for_shards(count):
        wait_until(lambda: job.done() or len(list(Path().glob("began-*"))) >= count)

    with ThreadPoolExecutor() as threads, dask_cluster(folder, flags=[]) as (option, processes):
        try:
            job = threads.submit(real_cli, *survey(solver(waits), option, "--json"))
            with distributed.Client(option.partition("=")[2], set_as_default=False) as client:
                wait_until(
                    lambda: client.run_on_scheduler(
                        lambda dask_scheduler: len(dask_scheduler.tasks)
                    )
                )
            processes.append(first := start_worker(folder, same_address))
            wait_for_shards(1)
            processes.append(start_worker(folder, "--nthreads=5"))
            wait_for_shards(6)
            first.kill()
            first.wait()
            processes.append(start_worker(folder, same_address))
            wait_for_shards(7)
        finally:
            write("go", "")
        done = job.result()
    assert "no workers yet" in done.stderr
    assert json.loads(done.stdout) == greedys_result()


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
    plugin = c_evaluator('#include "where.h"', init="where() ? where() : BIT_init()", decode=None)
    done = cli("check", plugin, "--exhaustive", scheduler, "--json")
    ((finding,),) = (each["findings"] for each in json.loads(done.stdout))
    assert (done.returncode, finding["kind"]) == (1, "init")
    assert "77" in finding["message"]
    assert cli_json("check", plugin, "--quick")[0]["passed"]


def test_a_crash_is_a_finding_and_the_cluster_goes_on(scheduler):
    done = cli(*survey(solver("def on_deal_40(): os.abort()"), scheduler))
    assert done.returncode == 1
    assert "crashed (Aborted) while solving deal 40" in done.stderr
    assert cli_json(*survey("greedy", scheduler))["games"] == 16


def test_a_plugin_that_is_installed_only_here_is_refused(scheduler, tmp_path):
    write("site/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    write("site/mine-1.dist-info/entry_points.txt", "[testbed]\neightoff.mine = mine\n")
    solver(path="site/mine.py")
    message = refused(*survey("mine", scheduler), PYTHONPATH=str(tmp_path / "site"))
    assert "a worker lacks eightoff.mine" in message


def test_a_killed_dask_worker_loses_nothing_and_counts_nothing_twice(shared_cluster):
    """Any test that comes after this one has a single worker, which is enough."""
    _, scheduler, (_, *workers) = shared_cluster
    plugin = solver(f"""
        def on_deal_40():
            import psutil
            ours = [p for p in psutil.Process().parents() if p.pid in {[w.pid for w in workers]}]
            first_time() and ours[0].kill()
    """)
    assert cli_json(*survey(plugin, scheduler)) == greedys_result()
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
    assert 0 < shards_done("saved.json") < 8
    assert cli_json(*job) == greedys_result()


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
