"""Git repositories for the tests, made in the current folder."""

import os
import subprocess
from pathlib import Path

from support import write

_WHO = {"NAME": "Ann Author", "EMAIL": "ann@example.org", "DATE": "2020-01-01T00:00:00Z"}
_ENVIRONMENT = {
    **{f"GIT_{role}_{key}": _WHO[key] for role in ("AUTHOR", "COMMITTER") for key in _WHO},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


def git(*arguments, folder="."):
    command = ["git", "-C", folder, "-c", "protocol.file.allow=always", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | _ENVIRONMENT)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(subject="A change", files=None, folder="."):
    """Write the files, and commit everything. Returns the short id."""
    for name, text in (files or {}).items():
        write(Path(folder, name), text)
    if not Path(folder, ".git").exists():
        git("init", "--initial-branch=main", folder=folder)
    git("add", "--all", folder=folder)
    git("commit", "--allow-empty", "-m", subject, folder=folder)
    return git("rev-parse", "HEAD", folder=folder)[:7]


def says(summary):
    """The text of a plugin that can be listed, whose summary is that Python expression."""
    return f"""
import testbed
pet_info = testbed.hookimpl(lambda: testbed.EvaluatorInfo("XYZ", 1, summary={summary}))
pet_makecard = testbed.hookimpl(lambda card: card)
pet_addcard = testbed.hookimpl(lambda hand, card: None)
pet_evaluate = testbed.hookimpl(lambda hand: 0)
"""
