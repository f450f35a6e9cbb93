"""Stopping a long job and going on with it."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from long_jobs import greedys_result, shards_done, solver, survey
from support import COMMAND, DATA, c_evaluator, cli, cli_json, refused, write
from testbed.native import compiler

SAVED = "--checkpoint=saved.json"
FAILS_ON_REQUEST = """
    import helper
    def always(): print("solving")
    def on_deal_40(): assert not os.environ.get("FAIL")
"""


@pytest.fixture
def stopped():
    """A solver whose survey has got as far as deal 39."""
    write("helper.py", "")
    plugin = solver(FAILS_ON_REQUEST)
    assert cli(*survey(plugin, SAVED), FAIL="1").returncode == 1
    assert shards_done("saved.json") == 7
    return plugin


def test_a_resumed_job_does_only_what_is_left_even_in_another_folder(stopped):
    Path("moved").mkdir()
    for name in ("helper.py", stopped):
        shutil.move(name, "moved")
    for left in (9, 0):
        done = cli(*survey("moved" / stopped, SAVED, "--json", "--jobs=1"))
        assert done.stderr.count("solving") == left
        assert json.loads(done.stdout) == greedys_result()


def test_ctrl_c_saves_the_job(monkeypatch):
    monkeypatch.setenv("MARK", "waiting")
    plugin = solver("import time\ndef on_deal_40(): first_time() and time.sleep(600)")
    with subprocess.Popen(
        [*COMMAND, *survey(plugin, SAVED, "--jobs=1")],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        while not Path("waiting").exists() and job.poll() is None:
            time.sleep(0.02)
        job.send_signal(signal.SIGINT)
    assert job.returncode == 130
    assert 0 < shards_done("saved.json") < 8
    assert cli_json(*survey(plugin, SAVED)) == greedys_result()


def test_the_checkpoint_of_anything_else_is_refused_and_kept(stopped):
    before = Path("saved.json").read_bytes()
    other_deals = ["eightoff", "survey", "--deals=34-49", f"--solver={stopped}", SAVED]
    assert "of another seed" in refused(*survey(stopped, SAVED, "--seed=2"))
    assert "of a different job" in refused(*other_deals)
    assert "of a different job" in refused(*survey(stopped, SAVED, "--max-positions=9"))
    assert "of other plugin code" in refused(*survey("greedy", SAVED))
    write("helper.py", "changed = True")
    assert "of other plugin code" in refused(*survey(stopped, SAVED))
    assert Path("saved.json").read_bytes() == before


def test_a_spoilt_checkpoint_is_refused_and_kept(stopped):
    good = Path("saved.json").read_text()
    for text, words in [
        (good[:-30], "cut short"),
        ("my notes", "is not a checkpoint"),
        ("[1]", "is not a checkpoint"),
        (good.replace('"done": 7', '"done": 6'), "damaged"),
        (good.replace('"testbed_checkpoint": 3', '"testbed_checkpoint": 4'), "upgrade"),
        (good.replace('"testbed_checkpoint": 3', '"testbed_checkpoint": 2'), "damaged"),
        (good.replace('"testbed_checkpoint": 3', '"testbed_checkpoint": null'), "damaged"),
    ]:
        write("saved.json", text)
        assert words in refused(*survey(stopped, SAVED))
        assert Path("saved.json").read_text() == text


@pytest.mark.parametrize(
    "use",
    [
        "import sys; sys.path.insert(0, 'far'); import part",
        "def on_deal_40(): import sys; sys.path.insert(0, 'far'); import part",
        "def on_deal_40(): open('far/part.py').read()",
        "import runpy; runpy.run_path('far/part.py')",
    ],
)
def test_a_file_that_the_plugin_used_in_any_shard_is_part_of_it(use, monkeypatch):
    write("far/part.py", "N = 1")
    job = survey(solver(use, "near/mine.py"), SAVED, "--jobs=1")
    assert cli(*job).returncode == 0
    monkeypatch.setenv("TESTBED_CACHE", "empty")  # the checkpoint alone must know
    assert "after 16 of 16" in cli(*job).stderr
    write("far/part.py", "N = 22")
    assert "other plugin code: ../far/part.py is new or has changed" in refused(*job)


def test_a_file_that_it_only_names_or_writes_is_no_part_of_it():
    keeps_a_count = """
        NOTES = "notes.txt"
        def always():
            count = int(open("count").read())
            open("count", "w").write(str(count + 1))
    """
    write("notes.txt", "before")
    write("count", "0")
    job = survey(solver(keeps_a_count), SAVED, "--jobs=1")
    assert cli(*job).returncode == 0
    write("notes.txt", "after")
    assert "after 16 of 16" in cli(*job).stderr


@pytest.mark.parametrize("use", ["import part", "def always(): import part"])
def test_another_module_of_the_same_name_is_refused(use):
    for version in "12":
        write(f"v{version}/part.py", f"N = {version}")
    stops = "def on_deal_40(): assert os.environ['PART'] == 'v2'"
    plugin = solver(f"import sys; sys.path.insert(0, os.environ['PART'])\n{use}\n{stops}")
    assert cli(*survey(plugin, SAVED), PART="v1").returncode == 1
    assert "v2/part.py is new" in refused(*survey(plugin, SAVED), PART="v2", TESTBED_CACHE="empty")
    assert shards_done("saved.json") == 7


def test_a_moved_plugin_still_finds_what_it_imports_by_an_absolute_path(tmp_path):
    write("far/part.py", "")
    solver(f"import sys; sys.path.insert(0, {str(tmp_path / 'far')!r}); import part", "a/mine.py")
    assert cli(*survey("a/mine.py", SAVED)).returncode == 0
    shutil.move("a", "b/c/a")
    assert "after 16 of 16" in cli(*survey("b/c/a/mine.py", SAVED)).stderr
    write("far/part.py", "changed = True")
    assert "other plugin code" in refused(*survey("b/c/a/mine.py", SAVED))


def test_what_load_c_compiled_is_part_of_it():
    write("core.h", "int n(void);")
    write("core.c", '#include "deep/my n.h"\nint n(void) { return N; }')
    write("deep/my n.h", "#define N 1")
    job = survey(
        solver("from testbed import games\ndef on_deal_40(): games.load_c('core.c')"), SAVED
    )
    assert cli(*job).returncode == 0
    write("deep/my n.h", "#define N 2")
    assert "deep/my n.h is new or has changed" in refused(*job)


def test_code_that_is_edited_while_the_job_runs_stops_it(monkeypatch):
    monkeypatch.setenv("MARK", "crashed")
    write("helper.py", "")
    edits = "os.system('echo N = 2 > helper.py') or os.abort()"  # a new worker then loads it
    plugin = solver(f"import helper\ndef on_deal_40(): first_time() and ({edits})")
    assert "helper.py was changed while the job ran" in refused(*survey(plugin, SAVED, "--jobs=1"))
    assert shards_done("saved.json") == 7


@pytest.mark.parametrize(
    "statement",
    ["import parts.inner.n", "from parts.inner import n", "from parts.inner.n import N"],
)
def test_a_plugins_source_includes_what_it_imports_from_a_namespace_package(statement):
    write("parts/inner/n.py", "from ..other import N")
    write("parts/other.py", "N = 1")
    plugin = solver(statement)
    assert cli(*survey(plugin, SAVED, "--jobs=1")).returncode == 0
    write("parts/other.py", "N = 22")
    assert "other plugin code" in refused(*survey(plugin, SAVED))


LISTS_A_FILE = """
    @testbed.hookimpl
    def eightoff_info():
        return testbed.PluginInfo("mine", data_files=[f"table-{number}" for number in [1]])
"""


def test_a_plugins_source_includes_its_data_files():
    plugin = solver(LISTS_A_FILE)
    assert "there is no data file" in refused(*survey(plugin, SAVED))
    write("table-1", "before")
    assert cli(*survey(plugin, SAVED)).returncode == 0
    write("table-1", "after")
    assert "other plugin code" in refused(*survey(plugin, SAVED))


def test_only_its_revision_carries_an_installed_plugin_over_an_edit(monkeypatch, tmp_path):
    write("site/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    write("site/mine-1.dist-info/entry_points.txt", "[testbed]\neightoff.mine = mine\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))

    def run(revision, comment):
        info = f"testbed.PluginInfo('mine', revision={revision!r})"
        solver(f"eightoff_info = testbed.hookimpl(lambda: {info})  # {comment}", "site/mine.py")
        return cli(*survey("mine", SAVED, "--jobs=1"))

    assert run("7", "first").returncode == 0
    assert "two versions" not in run("7", "first").stderr
    assert "other plugin code" in run("8", "tuned").stderr
    assert "mix two versions" in run("7", "tuned").stderr

    Path("saved.json").unlink()
    assert run("", "first").returncode == 0
    assert "other plugin code" in run("", "tuned").stderr


def test_a_second_job_on_one_checkpoint_is_refused(monkeypatch):
    monkeypatch.setenv("MARK", "waiting")
    waits = "first_time()\n    while not os.path.exists('go'): time.sleep(0.02)"
    plugin = solver(f"import time\ndef on_deal_40():\n    {waits}")
    Path("link.json").symlink_to("saved.json")
    with subprocess.Popen([*COMMAND, *survey(plugin, SAVED, "--jobs=1")]) as job:
        try:
            while not Path("waiting").exists() and job.poll() is None:
                time.sleep(0.02)
            for name in ("saved.json", "link.json"):
                assert "another process is using" in refused(
                    *survey("greedy", f"--checkpoint={name}")
                )
        finally:
            write("go", "")
    assert (job.returncode, shards_done("saved.json")) == (0, 16)
    assert not list(Path().glob(".*"))


def test_a_file_that_appears_while_the_job_runs_is_kept():
    plugin = solver("def on_deal_40(): open('saved.json', 'w').write('my notes')")
    assert "changed by something else" in refused(*survey(plugin, SAVED))
    assert Path("saved.json").read_text() == "my notes"


def test_a_pipe_is_no_checkpoint():
    os.mkfifo("saved.json")
    assert "a pipe" in refused(*survey("greedy", SAVED))


def test_a_check_does_not_resume_under_another_build(monkeypatch):
    # The first shard of the exhaustive check passes, and the second stops it.
    stops = """
        import testbed.poker.checks.shards as check
        from testbed.poker import Header
        plugin = Header("XYZ_eval.h")
        check_shard = check.check_shard
        check.check_shard = lambda own, shard, *more: check_shard(own, 0 // (1 - shard), *more)
    """
    c_evaluator(decode=None)
    job = ["check", write("stops.py", stops), "--exhaustive", "--jobs=1", SAVED]
    assert cli(*job).returncode == 1
    before = Path("saved.json").read_bytes()
    assert shards_done("saved.json") == 1

    message = refused(*job, CFLAGS="-O1")
    assert re.search(r"(?s)two builds.*now: .*-O1.*delete saved.json", message)
    assert "Resuming" in cli(*job).stderr
    monkeypatch.setattr(compiler, "cpu_name", lambda: "another CPU")
    assert re.search(r"now: .*another CPU", refused(*job))
    assert Path("saved.json").read_bytes() == before


def test_a_survey_resumes_under_another_build_with_a_note():
    uses_c = """
        from testbed_eightoff.solvers import search
        def always(): search.eightoff_solve(numbered_deal(1), Limits(positions=1))
        def on_deal_40(): assert not os.environ.get("FAIL")
        from testbed_eightoff.hookspecs import Limits
    """
    job = survey(solver(uses_c), SAVED, "--jobs=1")
    assert "two builds" not in cli(*job, FAIL="1").stderr
    done = cli(*job, CFLAGS="-O0")
    assert (done.returncode, done.stderr.count("mixes two builds")) == (0, 1)


def test_a_proof_does_not_resume_under_another_build():
    job = ["guess", "search", "--cards=1", "--against=180", "--jobs=1", SAVED]
    first = cli_json(*job)
    before = Path("saved.json").read_bytes()
    assert re.search(r"(?s)one proof cannot cover two builds.*-O1", refused(*job, CFLAGS="-O1"))
    assert Path("saved.json").read_bytes() == before
    assert cli_json(*job) == first


def test_a_survey_of_the_first_release_says_each_time_that_its_solver_has_changed():
    shutil.copy(DATA / "release-1" / "checkpoints" / "survey.json", "saved.json")
    for _ in range(2):
        done = cli("eightoff", "survey", "--deals=1-1500", "--jobs=1", SAVED)
        assert (done.returncode, done.stderr.count("move counts mix two versions")) == (0, 1)
