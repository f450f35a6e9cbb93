"""The GitHub workflow in the manual: its comparison, run on a pull request's merge commit."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from support import ROOT, python_function, slow, write

PAGE = (ROOT / "docs" / "add-an-evaluator.md").read_text()
COMPARISON = textwrap.dedent(re.search(r"(?s)run: \|\n(.*?)```", PAGE)[1])


def git(*words):
    author = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", "-C", "new", *author, *words], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("base", "said"),
    [
        (None, "The evaluator is new"),
        slow("def score(cards): return 1", "The old version fails"),
        slow("def score(:", "The old version fails"),
    ],
)
def test_a_pull_request_that_adds_or_repairs_the_evaluator_passes(base, said):
    write("new/mine.py" if base else "new/README.md", base or "")
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "-m", "The base")
    git("switch", "-c", "change")
    python_function("score = right", "new/mine.py")
    git("add", ".")
    git("commit", "-m", "The pull request")
    git("switch", "main")
    git("merge", "--no-ff", "change", "-m", "The merge")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", COMPARISON], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert (done.returncode, said in done.stdout) == (0, True), done.stderr
