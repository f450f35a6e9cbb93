"""Checkpoints that the second release wrote. Never change them, or the plugins beside them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from long_jobs import shards_done
from support import DATA, cli, cli_json, refused, slow
from testbed.jobs.checkpoints import _digest
from testbed.native.compiler import builds_here

CHECK = "check {} --exhaustive --jobs=1"
JOBS = {
    "hooks": CHECK.format("hooks/five_eval.py"),
    "function": CHECK.format("function/mine.py:score --variant=five --cards=suit-major"),
    "header": CHECK.format("./header"),
    "js": CHECK.format("js/mine.js:score --variant=five"),
    "program": CHECK.format("./program"),
    "installed": CHECK.format("OWN"),
    "built-in": CHECK.format("BIT"),
    "survey": "eightoff survey --deals=1-20000",
}


def old_job(name):
    """The command and its environment. Its copy of the checkpoint names this machine's tools."""
    if name == "js" and not shutil.which("node"):
        pytest.skip("needs Node.js")
    shutil.copytree(DATA / "checkpoints-format-2", ".", dirs_exist_ok=True)
    file = Path(f"{name}.json")
    body = json.loads(file.read_text())
    del body["testbed_checkpoint"], body["sha256"]
    body["builds"] = builds_here(body["builds"])
    if name == "js":
        version = subprocess.check_output(["node", "-p", "process.versions.node"], text=True)
        body["job"]["runtime"] = f"Node.js {version.strip()}"
    file.write_text(json.dumps({"testbed_checkpoint": 2, "sha256": _digest(body), **body}))
    environment = {"PYTHONPATH": str(Path("site").resolve())} if name == "installed" else {}
    return [*JOBS[name].split(), f"--checkpoint={file}"], environment


@pytest.mark.parametrize("name", [name if name == "function" else slow(name) for name in JOBS])
def test_it_resumes_and_is_saved_in_the_present_format(name):
    job, environment = old_job(name)
    before = shards_done(f"{name}.json")
    done = cli(*job, "--json", **environment)
    assert (done.returncode, f"after {before} of" in done.stderr) == (0, True), done.stderr
    saved = json.loads(Path(f"{name}.json").read_text())
    assert (saved["testbed_checkpoint"], saved["done"]) == (3, saved["shards"])
    if name == "survey":
        assert json.loads(done.stdout) == cli_json(*JOBS[name].split())
    assert f"after {saved['done']} of" in cli(*job, **environment).stderr


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("function", "src/engine.py"),  # which that release did not see
        slow("hooks", "hooks/engine.py"),
        slow("header", "header/lib/stop.h"),
        slow("js", "js/node_modules/faces/index.js"),
        slow("program", "program/engine.py"),
        slow("installed", "site/own_eval.py"),  # under the same revision
    ],
)
def test_it_proves_nothing_about_code_that_has_changed(name, changed):
    job, environment = old_job(name)
    before, saved_at = Path(f"{name}.json").read_bytes(), Path(f"{name}.json").stat().st_mtime
    Path(changed).write_text(Path(changed).read_text() + "\n")
    os.utime(changed, (saved_at + 3, saved_at + 3))
    assert "of other plugin code" in refused(*job, **environment)
    assert Path(f"{name}.json").read_bytes() == before
