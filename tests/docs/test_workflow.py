"""The GitHub workflow in the manual: its comparison, run on a pull request's merge commit."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, python_function, slow, write

PAGE = (ROOT / "docs" / "add-an-evaluator.md").read_text()
COMPARISON = re.search(r"- run: (testbed compare .*)", PAGE)[1]


def git(*words):
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *author, *words], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("base", "said"),
    [
        slow(None, "it did not exist yet"),
        slow("def score(cards): return 1", "it fails the check"),
        slow("def score(:", "it fails the check"),
    ],
)
def test_a_pull_request_that_adds_or_repairs_the_evaluator_passes(base, said):
    write("mine.py" if base else "README.md", base or "")
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "-m", "The base")
    git("switch", "-c", "change")
    python_function("score = right", "mine.py")
    git("add", ".")
    git("commit", "-m", "The pull request")
    git("switch", "main")
    git("merge", "--no-ff", "change", "-m", "The merge")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", COMPARISON], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert (done.returncode, said in done.stdout) == (0, True), done.stderr
