"""Checkpoints that the first release wrote must resume.

Everything in tests/data/release-1 and tests/data/checkpoints-format-1 was written by that release,
or for it. Never regenerate or edit it: the checkpoints hold digests of the plugins beside them.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from long_jobs import shards_done
from support import DATA, cli, cli_json, refused, slow

RELEASE = DATA / "release-1"
JOBS = json.loads((RELEASE / "jobs.json").read_text())

RENAMES = {
    "Game": "Suite",
    "Sequel": "ExhaustivePlan",
    "Solver": "LoadedPlugin",
    "SolverInfo": "PluginInfo",
    "Verdict": "CheckResult",
    "sequel": "exhaustive",
    "spread": "map_shards",
}


def follow_the_upgrade_step(folder):
    """Replace the names that the testbed no longer has, in the copies of the old plugins."""
    for file in folder.glob("*.py"):
        text = file.read_text()
        if (edited := re.sub(r"\w+", lambda word: RENAMES.get(word[0], word[0]), text)) != text:
            file.write_text(edited)


@pytest.fixture
def old_files(tmp_path, monkeypatch):
    """Work in a copy of the release's files. Returns the environment that installs its plugins."""
    shutil.copytree(DATA, "data")
    monkeypatch.chdir("data/release-1")
    follow_the_upgrade_step(Path("site"))
    # This checkpoint has no digest of the game's own file, and so goes by that file's date.
    Path("checkpoints/outside-game.json").touch()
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
    command = job["command"].replace("--random", "--games")  # the option has been renamed too
    done = cli(*command.split(), f"--checkpoint={file}", "--json", **environment)
    assert f"after {before} of" in done.stderr
    assert shards_done(file) > before
    now, then = json.loads(done.stdout), job["output"].copy()
    if isinstance(then, dict) and then.get("lower_bound"):  # a better proof may raise it
        assert now["lower_bound"] >= then.pop("lower_bound")
        then["optimal"] = now["lower_bound"] == then["total"]
    assert restricted(now, then) == then


@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("survey", "eightoff survey --games 64 --solver eightoff.py"),
        ("experiment", "eightoff experiment --batches 2 --solver eightoff.py"),
        ("score", "guess score --cards 2 --solver guess.py"),
        ("tournament", "gofish tournament gofish.py gofish.py --games 64"),
        ("check", "check OLD_eval.h --exhaustive"),
    ],
)
def test_a_checkpoint_of_a_plugin_that_is_given_by_path_resumes(name, job):
    shutil.copytree(DATA / "checkpoints-format-1", ".", dirs_exist_ok=True)
    follow_the_upgrade_step(Path())
    before = shards_done(f"{name}.json")
    done = cli(*job.split(), f"--checkpoint={name}.json", "--json", "--jobs=1")
    resumed = json.loads(done.stdout)
    assert done.returncode == 0
    assert "did not record the compiler" in done.stderr
    assert "two versions" not in done.stderr
    assert 0 < before < shards_done(f"{name}.json")
    if name == "check":
        assert (resumed[0]["passed"], resumed[0]["cases"]) == (True, 133_784_560)
    else:
        assert resumed == cli_json(*job.split(), "--jobs=1")


def test_no_other_edit_passes_as_a_part_of_the_upgrade_step():
    shutil.copytree(DATA / "checkpoints-format-1", ".", dirs_exist_ok=True)
    follow_the_upgrade_step(Path())
    Path("guess.py").write_text(Path("guess.py").read_text().replace("// 2", ">> 1"))
    job = ["guess", "score", "--cards=2", "--solver=guess.py", "--checkpoint=score.json"]
    assert "of other plugin code" in refused(*job)


def test_an_old_checkpoint_is_still_refused_for_another_job_or_plugin(old_files):
    saved, survey = "--checkpoint=checkpoints/survey.json", JOBS["survey"]["command"].split()
    assert "of a different job" in refused(*survey, saved, "--shorten=1")
    assert "of other plugin code" in refused(*survey, saved, "--solver=greedy")
    saved = "--checkpoint=checkpoints/check-evaluator.json"
    assert "of other plugin code" in refused("check", "BIT", "--exhaustive", saved)
