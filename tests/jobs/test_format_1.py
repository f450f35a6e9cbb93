"""Checkpoints that the first release wrote must resume.

Everything in tests/data/release-1 was written by that release, or for it. Never regenerate it.
"""

import json
import shutil
from pathlib import Path

import pytest

from long_jobs import shards_done
from support import DATA, cli, cli_json, refused, slow

RELEASE = DATA / "release-1"
JOBS = json.loads((RELEASE / "jobs.json").read_text())


@pytest.fixture
def old_files(tmp_path, monkeypatch):
    """Work in a copy of the release's files. Returns the environment that installs its plugins."""
    shutil.copytree(DATA, "data")
    monkeypatch.chdir("data/release-1")
    return {"PYTHONPATH": str(Path("site").resolve())}


def restricted(new, old):
    """`new` without the fields that `old` lacks, since a release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: restricted(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(restricted, new, old))
    return new


@pytest.mark.parametrize("name", [slow(n) if "check" in JOBS[n]["command"] else n for n in JOBS])
def test_a_checkpoint_resumes_and_gives_the_old_result(name, old_files):
    if "fcsolve" in name and not cli_json("list", "eightoff.fcsolve")[0]["available"]:
        pytest.skip("needs fc-solve")
    file, job = f"checkpoints/{name}.json", JOBS[name]
    before = shards_done(file)
    environment = old_files if name.startswith("outside") else {}
    done = cli(*job["command"].split(), f"--checkpoint={file}", "--json", **environment)
    assert f"after {before} of" in done.stderr
    assert shards_done(file) > before
    now, then = json.loads(done.stdout), job["output"].copy()
    if isinstance(then, dict) and then.get("lower_bound"):  # a better proof may raise it
        assert now["lower_bound"] >= then.pop("lower_bound")
        then["optimal"] = now["lower_bound"] == then["total"]
    assert restricted(now, then) == then


def test_an_old_checkpoint_is_still_refused_for_another_job_or_plugin(old_files):
    saved, survey = "--checkpoint=checkpoints/survey.json", JOBS["survey"]["command"].split()
    assert "of a different job" in refused(*survey, saved, "--shorten=1")
    assert "of other plugin code" in refused(*survey, saved, "--solver=greedy")
    saved = "--checkpoint=checkpoints/check-evaluator.json"
    assert "of other plugin code" in refused("check", "BIT", "--exhaustive", saved)
